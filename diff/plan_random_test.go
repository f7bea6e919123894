package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

const plainTables = "CREATE TABLE t (id int PRIMARY KEY, a int, b varchar(9) NOT NULL); CREATE TABLE u (id int, a int, b varchar(9));"

var planTables = map[string]string{
	"oracle":   plainTables + "CREATE TABLE p (id int PRIMARY KEY, a int) PARTITION BY RANGE (id) (PARTITION p1 VALUES LESS THAN (10), PARTITION p2 VALUES LESS THAN (20));",
	"mysql":    plainTables + "CREATE TABLE p (id int PRIMARY KEY, a int) PARTITION BY RANGE (id) (PARTITION p1 VALUES LESS THAN (10), PARTITION p2 VALUES LESS THAN (20));",
	"postgres": plainTables + "CREATE TABLE p (id int PRIMARY KEY, a int) PARTITION BY RANGE (id); CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10);",
	// These have a column and a table too few.
	"starrocks":  "CREATE TABLE t (id int NOT NULL, a int) PRIMARY KEY (id) DISTRIBUTED BY HASH (id); CREATE TABLE p (id int, a int) DISTRIBUTED BY HASH (id);",
	"clickhouse": "CREATE TABLE t (id Int32, a Nullable(Int32)) ENGINE = ReplacingMergeTree ORDER BY id; CREATE TABLE p (id Int32, a Int32) ENGINE = MergeTree ORDER BY id;",
	"paimon":     "CREATE TABLE t (id INT NOT NULL, a INT, PRIMARY KEY (id) NOT ENFORCED); CREATE TABLE p (id INT, a INT);",
}

// In a shape, # stands for a table, @ for a column and ^ for a type.
var changeShapes = map[string][]string{
	"": {"ALTER TABLE # ADD @ ^", "ALTER TABLE # ADD @ ^ DEFAULT 1 NOT NULL", "ALTER TABLE # DROP COLUMN @", "ALTER TABLE # RENAME COLUMN @ TO @", "ALTER TABLE # RENAME TO #",
		"DROP TABLE #", "TRUNCATE TABLE #", "CREATE TABLE # (id int PRIMARY KEY, a ^)", "CREATE TABLE # AS SELECT * FROM #", "CREATE UNIQUE INDEX x ON # (@)",
		"ALTER TABLE # ADD PRIMARY KEY (@)", "ALTER TABLE # ADD FOREIGN KEY (@) REFERENCES # (id)", "UPDATE # SET @ = 1", "INSERT INTO # SELECT * FROM #", "DROP TABLE IF EXISTS #",
		"CREATE TABLE IF NOT EXISTS # (id int)", "CREATE VIEW v AS SELECT 1 FROM #"},
	"oracle": {"ALTER TABLE # MODIFY (@ ^)", "ALTER TABLE # MODIFY (@ NULL)", "ALTER TABLE # SET UNUSED (@)", "ALTER TABLE # MODIFY (@ INVISIBLE)", "ALTER TABLE # DROP PRIMARY KEY", "RENAME # TO #",
		"ALTER TABLE p DROP PARTITION p1", "ALTER TABLE p TRUNCATE PARTITION p2", "ALTER TABLE p EXCHANGE PARTITION p1 WITH TABLE #", "ALTER TABLE p ADD PARTITION p3 VALUES LESS THAN (30)",
		"ALTER TABLE # ADD (@ AS (id + 1))", "COMMENT ON TABLE # IS 'x'"},
	"mysql": {"ALTER TABLE # CHANGE @ @ ^ FIRST", "ALTER TABLE # MODIFY @ ^ AFTER @", "ALTER TABLE # DROP @, ADD @ ^", "ALTER TABLE # DROP PRIMARY KEY", "RENAME TABLE # TO #, # TO #",
		"CREATE TABLE # LIKE #", "ALTER TABLE # CONVERT TO CHARACTER SET latin1", "ALTER TABLE # ADD @ ^, RENAME TO #", "ALTER TABLE p DROP PARTITION p1", "ALTER TABLE p REMOVE PARTITIONING",
		"ALTER TABLE p TRUNCATE PARTITION ALL", "ALTER TABLE # CHANGE a b int, CHANGE b a int", "SET sql_log_bin = 0", "CREATE OR REPLACE TABLE # (id int)", "ALTER TABLE # ENGINE = InnoDB"},
	"postgres": {"ALTER TABLE # ALTER @ TYPE ^ USING id + 1", "ALTER TABLE # ALTER @ SET NOT NULL, ALTER @ TYPE ^", "ALTER TABLE # DROP COLUMN IF EXISTS @", "ALTER TABLE IF EXISTS # ADD IF NOT EXISTS @ ^",
		"ALTER TABLE p DETACH PARTITION p1", "ALTER TABLE p ATTACH PARTITION # DEFAULT", "CREATE TABLE # PARTITION OF p FOR VALUES FROM (10) TO (20)", "DROP TABLE p1", "TRUNCATE p1",
		"ALTER TABLE p1 RENAME TO #", "ALTER TABLE # SET SCHEMA other", "DROP SCHEMA public CASCADE", "CREATE PUBLICATION pub FOR TABLE #", "ALTER TABLE # REPLICA IDENTITY FULL",
		"CREATE TABLE # () INHERITS (#)", "ALTER TABLE IF EXISTS # RENAME @ TO @"},
}

type planSetup struct {
	source, target, kind string
	settings             map[string]string
}

var planSetups = []planSetup{
	{"oracle", "oracle", "goldengate", nil},
	{"oracle", "oracle", "goldengate", map[string]string{"ddl": "on"}},
	{"oracle", "postgres", "debezium", map[string]string{"schema.evolution": "basic"}},
	{"oracle", "mysql", "", nil},
	{"mysql", "mysql", "mysql-replication", nil},
	{"mysql", "mysql", "mysql-replication", map[string]string{"online-ddl": "gh-ost"}},
	{"mysql", "oracle", "", nil},
	{"mysql", "starrocks", "flink-cdc", nil},
	{"mysql", "paimon", "flink-cdc", map[string]string{"schema.change.behavior": "evolve"}},
	{"mysql", "starrocks", "datasail", map[string]string{"create-table": "apply", "drop-column": "apply"}},
	{"postgres", "postgres", "postgres-logical", nil},
	{"postgres", "clickhouse", "", nil},
	{"postgres", "postgres", "flink-cdc", map[string]string{"schema.change.behavior": "try_evolve", "schema-change.enabled": "true"}},
}

func randomScript(r *rand.Rand, engine string) (script string) {
	shapes := slices.Concat(changeShapes[""], changeShapes[engine])
	words := map[rune][]string{'#': {"t", "t", "t", "u", "p", "n", "n"}, '@': {"id", "a", "a", "b", "c", "c"}, '^': {"int", "varchar(4)", "varchar(40)", "decimal(9,2)", "date"}}
	for range 1 + r.IntN(3) {
		for _, c := range shapes[r.IntN(len(shapes))] + ";\n" {
			if choices := words[c]; choices != nil {
				script += choices[r.IntN(len(choices))]
			} else {
				script += string(c)
			}
		}
	}
	return script
}

func planCatalogs(t testing.TB) map[string]*schema.Catalog {
	catalogs := map[string]*schema.Catalog{}
	for engine, script := range planTables {
		catalogs[engine] = load(t, engine, script)
	}
	return catalogs
}

// tryPlan holds that a plan never panics, and that its steps are whole. It reports whether there was one.
func tryPlan(t *testing.T, catalogs map[string]*schema.Catalog, s planSetup, source, target string) bool {
	t.Helper()
	input := fmt.Sprintf("%v\n%s-- on the target:\n%s", s, source, target)
	defer func() {
		if failure := recover(); failure != nil {
			t.Log(input)
			panic(failure)
		}
	}()
	change := diff.Proposal{Source: []string{"s.sql"}, Files: fstest.MapFS{"s.sql": {Data: []byte(source)}, "t.sql": {Data: []byte(target)}}}
	if target != "" {
		change.Target = []string{"t.sql"}
	}
	report, err := diff.Plan(catalogs[s.source], catalogs[s.target], change, diff.Options{Pipeline: diff.Pipeline{Inputs: strings.Fields(s.kind), Settings: s.settings}})
	if err != nil {
		return false
	}
	if slices.ContainsFunc(report.Steps, func(step diff.Step) bool {
		return step.Run == "" || step.Why == "" || step.Verify == "" || step.Undo == ""
	}) {
		t.Errorf("a step lacks a part: %s\n%+v", input, report.Steps)
	}
	return true
}

func TestPlanTakesRandomChanges(t *testing.T) {
	const rounds = 1500
	catalogs, r, planned := planCatalogs(t), rand.New(rand.NewPCG(1, 2)), 0
	for i := range rounds {
		s := planSetups[i%len(planSetups)]
		source := randomScript(r, s.source)
		if tryPlan(t, catalogs, s, source, []string{"", "", source, randomScript(r, s.target)}[r.IntN(4)]) {
			planned++
		}
	}
	if planned < rounds/10 {
		t.Errorf("only %d of %d changes could be planned", planned, rounds)
	}
}

func FuzzPlan(f *testing.F) {
	catalogs, r := planCatalogs(f), rand.New(rand.NewPCG(3, 4))
	for i, s := range planSetups {
		f.Add(uint8(i), randomScript(r, s.source), "")
	}
	f.Add(uint8(0), `{"table_name": "n", "partition_key": "a", "partitions": [{"name": "p", "less_than": 5}], "columns": [{"name": "a", "type": "int"}]}`, "DROP TABLE u;")
	f.Fuzz(func(t *testing.T, setup uint8, source, target string) {
		tryPlan(t, catalogs, planSetups[int(setup)%len(planSetups)], source, target)
	})
}
