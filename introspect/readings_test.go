package introspect_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// One schema is read from the server, from its dump, from a snapshot and from the script that made it.
func TestReadingsAgree(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		script := everyFeature(t, server)
		db := server.Create(t, script)
		live := loadFrom(t, db.URL())

		hasTables := len(live.Tables) >= 7 && len(live.Gaps) == 0
		hasMoment := live.Position != "" && !live.ReadAt.IsZero()
		hasLogging := live.Logging.WALLevel == "logical" || live.Logging.BinlogFormat == "ROW"
		if live.Engine != server.Engine || !hasTables || !hasMoment || !hasLogging {
			t.Fatalf("incomplete reading: %+v", live)
		}

		t.Run("dump", func(t *testing.T) { expectDumpAgrees(t, live, db) })
		t.Run("snapshot", func(t *testing.T) { expectSnapshotAgrees(t, live) })
		t.Run("script", func(t *testing.T) { expectScriptAgrees(t, live, script) })
	})
}

func expectDumpAgrees(t *testing.T, live *schema.Catalog, db dbtest.Database) {
	var options []string
	if db.Engine != schema.Postgres {
		options = []string{"--routines", "--databases"}
	}
	dumped := load(t, onStdin("-", db.Dump(t, options...)))
	if dumped.Engine != live.Engine {
		t.Errorf("the dump was taken for %s", dumped.Engine)
	}

	// MariaDB names a column's check after the column; from DDL it gets MySQL's kind of name.
	for _, table := range dumped.Tables {
		for i, constraint := range table.Constraints {
			if live.Engine == schema.MariaDB && constraint.Name == "modern_chk_1" {
				table.Constraints[i].Name = "age"
			}
		}
	}

	if isMySQL5(t, db.Server) {
		expectNoNewFindings(t, live, dumped)
		nameDefaultCollations(dumped)
	}

	dialect, err := dialects.For(live.Engine)
	if err != nil {
		t.Fatal(err)
	}
	dbtest.Agree(t, live, dumped, func(expression string) string { return ddl.NormalForm(dialect.Syntax, expression) })
}

// nameDefaultCollations adds those that the dumps of MySQL 5 leave out.
func nameDefaultCollations(dumped *schema.Catalog) {
	for _, table := range dumped.Tables {
		table.Collation = cmp.Or(table.Collation, table.Charset+"_general_ci")
		for i := range table.Columns {
			if column := &table.Columns[i]; column.Charset != "" {
				column.Collation = cmp.Or(column.Collation, column.Charset+"_general_ci")
			}
		}
	}
}

func expectSnapshotAgrees(t *testing.T, live *schema.Catalog) {
	snapshot := snapshotOf(t, live)
	reopened := load(t, onStdin("-", snapshot))
	dbtest.Agree(t, live, reopened, strings.Clone)

	reopened.Name = live.Name
	if snapshotOf(t, reopened) != snapshot {
		t.Error("written again, the snapshot differs")
	}
}

// expectScriptAgrees compares by findings, since the server adds names and defaults to what was typed.
func expectScriptAgrees(t *testing.T, live *schema.Catalog, script string) {
	typed := load(t, onStdin(string(live.Engine)+":-", script))
	typed.Version = live.Version // default collations depend on it
	expectNoNewFindings(t, live, typed)
}

func expectNoNewFindings(t *testing.T, live, other *schema.Catalog) {
	type subject struct{ rule, table, column string }
	inherent := map[subject]bool{}
	for _, f := range findings(t, live, live) {
		inherent[subject{rule: f.Rule, table: f.Table, column: f.Column}] = true
	}

	for _, f := range slices.Concat(findings(t, other, live), findings(t, live, other)) {
		if !inherent[subject{rule: f.Rule, table: f.Table, column: f.Column}] {
			t.Errorf("%s %s.%s: %s | %s: %s", f.Rule, f.Table, f.Column, f.Source, f.Target, f.Message)
		}
	}
}
