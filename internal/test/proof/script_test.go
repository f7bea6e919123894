package proof

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func errorRules(r *diff.Report) []string {
	var rules []string
	for _, f := range r.Findings {
		if f.Severity == diff.Error {
			rules = append(rules, f.Rule)
		}
	}
	return rules
}

// failedWith reports whether there is an error that has some lower-case words, in any case.
func failedWith(err error, words string) bool {
	return err != nil && strings.Contains(strings.ToLower(err.Error()), words)
}

func TestScriptsKeepWhatTheTargetHas(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		engineScenarios := mysqlScenarios
		currentSchema := "DATABASE()"
		if server.Engine == schema.Postgres {
			engineScenarios = postgresScenarios
			currentSchema = "'public'"
		}

		for _, s := range slices.Concat(portableScenarios, engineScenarios) {
			s.unchanged = strings.ReplaceAll(s.unchanged, "{schema}", currentSchema)
			t.Run(s.name, func(t *testing.T) { s.check(t, server) })
		}
	})
}

func (s scenario) check(t *testing.T, server *dbtest.Server) {
	source := read(t, server.Create(t, s.source))
	db := server.Create(t, s.target)
	before := db.Exec(t, s.unchanged)
	if before == "" {
		t.Fatal("the query that must not change returns nothing")
	}

	r := planRepair(t, source, read(t, db), s.target)
	if len(errorRules(r.report)) == 0 {
		t.Fatal("the drift gives no error")
	}
	db.Exec(t, r.script)
	if after := db.Exec(t, s.unchanged); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}

	second := compare(t, source, read(t, db))
	if left := errorRules(second); !slices.Equal(left, s.errorsLeft) {
		t.Errorf("the errors left are %q, want %q", left, s.errorsLeft)
	}
	if again := statements(script(t, second, "target")); again != "" {
		t.Errorf("second script: %s", again)
	}
}

func TestTheSourcesScriptSetsReplicaIdentity(t *testing.T) {
	t.Parallel()
	const (
		tables = `CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id);
			CREATE TABLE "t;1" PARTITION OF t DEFAULT;
			CREATE TABLE u (id int PRIMARY KEY);`
		faults = `ALTER TABLE "t;1" REPLICA IDENTITY NOTHING;
			ALTER TABLE u SET UNLOGGED;
			INSERT INTO t VALUES (1);
			CREATE PUBLICATION everything FOR ALL TABLES;`
		update = "UPDATE t SET id = 2;"
	)
	source := dbtest.Start(t, schema.Postgres).Create(t, tables+faults)
	target := parse(t, schema.Postgres, tables)
	if _, err := source.Run(update); !failedWith(err, "replica identity") {
		t.Fatalf("before the script, an update gave %v", err)
	}

	first := compare(t, read(t, source), target)
	if changes := statements(script(t, first, "target")); changes != "" {
		t.Errorf("the target's script runs %s", changes)
	}

	source.Exec(t, script(t, first, "source")+update)
	if second := compare(t, read(t, source), target); second.Failed() {
		t.Errorf("left: %s", script(t, second, "source"))
	}
}

func TestAKeyThatRowsDoNotFitLeavesTheOldOne(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		source := parse(t, server.Engine, "CREATE TABLE t (a int NOT NULL, b int PRIMARY KEY);")
		db := server.Create(t, "CREATE TABLE t (a int PRIMARY KEY, b int NOT NULL); INSERT INTO t VALUES (1, 1), (2, 1);")

		_, err := db.Run(script(t, compare(t, source, read(t, db)), "target"))
		if !failedWith(err, "duplicate") {
			t.Errorf("a key on duplicates gave %v", err)
		}

		key := read(t, db).Tables[0].PrimaryKey()
		if key == nil || !slices.Equal(key.Columns, []string{"a"}) {
			t.Errorf("the key is now %+v", key)
		}
	})
}

func TestADoctoredTypeCannotEndAStatement(t *testing.T) {
	const doctored = "int; DROP TABLE t; --"
	for _, engine := range []schema.Engine{schema.Oracle, schema.MySQL, schema.Postgres} {
		source := parse(t, engine, "CREATE TABLE t (id int PRIMARY KEY, c int);")
		source.Tables[0].Columns[1].Type = doctored
		target := parse(t, engine, "CREATE TABLE t (id int PRIMARY KEY);\n")

		changes := statements(script(t, compare(t, source, target), "target"))
		if !strings.Contains(changes, " '"+doctored+"'") {
			t.Errorf("%s: %s", engine, changes)
		}
	}
}

func TestAScriptKeepsTheLineBreaksInNames(t *testing.T) {
	t.Parallel()
	for _, engine := range []schema.Engine{schema.MySQL, schema.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			server := dbtest.Start(t, engine)
			create := func(length string) dbtest.Database {
				const start = "PREPARE s FROM 'CREATE TABLE `a\\r\\nb` (id int PRIMARY KEY, `c\\r\\r\\nd` varchar("
				return server.Create(t, start+length+"))'; EXECUTE s;")
			}
			source := read(t, create("20"))
			db := create("10")

			db.Exec(t, script(t, compare(t, source, read(t, db)), "target"))
			table := read(t, db).Tables[0]
			if column := table.Column("c\r\r\nd"); table.Name != "a\r\nb" || column == nil || column.Type != "varchar(20)" {
				t.Errorf("the table is now %+v", table)
			}
		})
	}
}
