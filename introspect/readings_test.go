package introspect_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func eachServer(t *testing.T, test func(*testing.T, *dbtest.Server)) {
	for _, engine := range dbtest.Engines {
		t.Run(string(engine), func(t *testing.T) { test(t, dbtest.Start(t, engine)) })
	}
}

func load(t *testing.T, source introspect.Source) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func text(location, content string) introspect.Source {
	return introspect.Source{Location: location, Stdin: strings.NewReader(content)}
}

// everyFeature is the engine's fixture, without what an old server lacks.
func everyFeature(t *testing.T, server *dbtest.Server) string {
	script, err := os.ReadFile("../fixtures/engines/" + string(server.Engine) + ".sql")
	if err != nil {
		t.Fatal(err)
	}
	if older, _, _ := strings.Cut(string(script), "-- Later releases only."); strings.HasPrefix(server.Admin().Exec(t, "SELECT version()"), "5.") {
		return older
	}
	return string(script)
}

func TestReadingsAgree(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		script := everyFeature(t, server)
		db := server.Create(t, script)
		live := load(t, introspect.Source{Location: db.URL()})
		if live.Engine != server.Engine || len(live.Tables) < 7 || len(live.Gaps) > 0 || live.Position == "" || live.ReadAt.IsZero() ||
			live.Logging.WALLevel != "logical" && live.Logging.BinlogFormat != "ROW" {
			t.Fatalf("incomplete reading: %+v", live)
		}
		d, err := dialects.For(live.Engine)
		if err != nil {
			t.Fatal(err)
		}
		essence := func(expression string) string { return ddl.Essence(d.Syntax, expression) }

		t.Run("dump", func(t *testing.T) {
			options := []string{"--routines", "--databases"}
			if server.Engine == schema.Postgres {
				options = nil
			}
			dumped := load(t, text("-", db.Dump(t, options...)))
			if dumped.Engine != live.Engine {
				t.Errorf("the dump was taken for %s", dumped.Engine)
			}
			// MariaDB names a column's check after the column; from DDL it gets MySQL's kind of name.
			for _, table := range dumped.Tables {
				for i, k := range table.Constraints {
					if live.Engine == schema.MariaDB && k.Name == "modern_chk_1" {
						table.Constraints[i].Name = "age"
					}
				}
			}
			dbtest.Agree(t, live, dumped, essence)
		})
		t.Run("snapshot", func(t *testing.T) {
			var first, second bytes.Buffer
			if err := live.WriteSnapshot(&first); err != nil {
				t.Fatal(err)
			}
			reopened := load(t, text("-", first.String()))
			dbtest.Agree(t, live, reopened, strings.Clone)
			reopened.Name = live.Name
			if err := reopened.WriteSnapshot(&second); err != nil || first.String() != second.String() {
				t.Errorf("written again, the snapshot differs (%v)", err)
			}
		})
		t.Run("typed", func(t *testing.T) {
			typed := load(t, text(string(server.Engine)+":-", script))
			itself := map[string]bool{}
			for _, f := range findings(t, live, live) {
				itself[f.Rule+f.Table+f.Column] = true
			}
			for _, f := range append(findings(t, typed, live), findings(t, live, typed)...) {
				if !itself[f.Rule+f.Table+f.Column] {
					t.Errorf("%s %s.%s: %s | %s: %s", f.Rule, f.Table, f.Column, f.Source, f.Target, f.Message)
				}
			}
		})
	})
}

func findings(t *testing.T, source, target *schema.Catalog) []diff.Finding {
	t.Helper()
	report, err := diff.Compare(source, target, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}
