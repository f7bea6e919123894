package starrocks_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/introspect/internal/starrocks"
	"github.com/driftcheck/driftcheck/schema"
)

func onStdin(location, content string) introspect.Source {
	return introspect.Source{Location: location, Stdin: strings.NewReader(content)}
}

func load(t *testing.T, source introspect.Source) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func expectError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), password) {
		t.Errorf("want %q and no password, got %v", says, err)
	}
}

func TestReadingsAgree(t *testing.T) {
	for engine, version := range map[schema.Engine]string{schema.StarRocks: "3.3.9", schema.Doris: "2.1.7"} {
		t.Run(string(engine), func(t *testing.T) {
			script, err := os.ReadFile("testdata/" + string(engine) + ".sql")
			if err != nil {
				t.Fatal(err)
			}
			s := playing(engine, 0)
			for statement := range strings.SplitSeq(string(script), "\n\n") {
				name := strings.Split(statement, "`")[1]
				s.tables[name] = statement
			}

			live := load(t, s.start(t, string(engine)))
			hasTables := len(live.Tables) == 2 && len(live.Gaps) == 0
			if live.Engine != engine || live.Version != version || !hasTables || live.ReadAt.IsZero() {
				t.Fatalf("incomplete reading: %+v", live)
			}
			orders := live.Tables[1]
			if orders.Schema != "ods" || orders.Layout.Rows != schema.Replaces || orders.Column("huge").Type != "largeint" {
				t.Errorf("misread: %+v", orders)
			}
			expectOtherReadingsAgree(t, live, string(script))
		})
	}
}

func expectOtherReadingsAgree(t *testing.T, live *schema.Catalog, script string) {
	fromScript := load(t, onStdin("-", "USE ods;\n"+script))
	if fromScript.Engine != live.Engine {
		t.Errorf("the DDL was taken for %s", fromScript.Engine)
	}
	dbtest.Agree(t, live, fromScript, strings.Clone)

	var snapshot strings.Builder
	if err := live.WriteSnapshot(&snapshot); err != nil || strings.Contains(snapshot.String(), password) {
		t.Fatalf("the snapshot failed, or holds the password: %v", err)
	}
	dbtest.Agree(t, live, load(t, onStdin("-", snapshot.String())), strings.Clone)
}

func TestDefinitionsAreReadAFewAtOnce(t *testing.T) {
	const tables = 40
	s := playing(schema.Doris, tables)
	s.delay = 30 * time.Millisecond
	source := s.start(t, "doris")
	steps := 0
	source.Progress = func(string) { steps++ } // unguarded, for the race detector

	catalog := load(t, source)
	_, atOnce := s.definitionsAsked()
	if len(catalog.Tables) != tables || steps < tables || atOnce < 2 || atOnce > starrocks.Connections {
		t.Errorf("%d tables in %d steps, %d at once", len(catalog.Tables), steps, atOnce)
	}
}

func TestOneConnectionIsEnough(t *testing.T) {
	s := playing(schema.StarRocks, 20)
	s.maxLogins = 1
	s.delay = 5 * time.Millisecond
	if catalog := load(t, s.start(t, "starrocks")); len(catalog.Tables) != 20 || len(catalog.Gaps) > 0 {
		t.Errorf("%d tables, gaps %+v", len(catalog.Tables), catalog.Gaps)
	}
}

func TestOnlyWantedTablesAreAskedFor(t *testing.T) {
	s := playing(schema.Doris, 3)
	s.tables["odd`name"] = "CREATE TABLE `odd``name` (`id` int NULL) DUPLICATE KEY(`id`)"
	source := s.start(t, "doris")
	source.Tables = []string{"ods.t1", "odd*"}

	if catalog := load(t, source); len(catalog.Tables) != 2 || catalog.Tables[0].Name != "odd`name" {
		t.Errorf("read %+v", catalog.Tables)
	}
	if asked, _ := s.definitionsAsked(); !slices.Equal(asked, []string{"odd`name", "t1"}) {
		t.Errorf("asked for %q", asked)
	}
}

func TestViewsAreNeitherTablesNorGaps(t *testing.T) {
	s := playing(schema.Doris, 1)
	s.views = map[string]string{"v": "CREATE VIEW `v` AS SELECT 1"}
	s.tables["shown"] = "CREATE MATERIALIZED VIEW `shown` (`id`) DISTRIBUTED BY RANDOM REFRESH ASYNC AS SELECT id FROM t0;"
	s.refusals = map[string]string{"refused": "this is an async materialized view"}

	if catalog := load(t, s.start(t, "doris")); len(catalog.Tables) != 1 || len(catalog.Gaps) > 0 {
		t.Errorf("tables %+v, gaps %+v", catalog.Tables, catalog.Gaps)
	}
}

// Such a table must read neither as fine nor as missing, which would print a CREATE TABLE.
func TestATableWithoutADefinitionIsAGap(t *testing.T) {
	tests := map[string]struct {
		engine                   schema.Engine
		refusal, statement, says string
	}{
		"dropped":         {engine: schema.Doris, refusal: "Unknown table 'x'", says: "Unknown table"},
		"doris grant":     {engine: schema.Doris, refusal: "command denied to user", says: "GRANT SELECT_PRIV ON `ods`.`x`"},
		"starrocks grant": {engine: schema.StarRocks, refusal: "Access denied.", says: "GRANT SELECT ON TABLE `ods`.`x`"},
		"empty":           {engine: schema.Doris, says: "no definition of x"},
		"newer type":      {engine: schema.Doris, statement: "CREATE TABLE `x` (`id` tensor(3))", says: "not a type"},
		"cut short":       {engine: schema.StarRocks, statement: "CREATE TABLE `x` (`id` int"},
	}
	source := load(t, onStdin("mysql:-", "CREATE TABLE t0 (id int PRIMARY KEY); CREATE TABLE x (id int PRIMARY KEY);"))

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := playing(test.engine, 1)
			if test.refusal != "" {
				s.refusals = map[string]string{"x": test.refusal}
			} else {
				s.tables["x"] = test.statement
			}

			report, err := diff.Compare(source, load(t, s.start(t, string(test.engine))), diff.Options{})
			if err != nil || len(report.Findings) != 1 {
				t.Fatalf("got %+v, %v", report, err)
			}
			found := report.Findings[0]
			isUnknown := found.Severity == diff.Error && found.Effect == diff.Unknown
			if found.Table != "x" || !isUnknown || !strings.Contains(found.Message, test.says) {
				t.Errorf("found %+v", found)
			}
		})
	}
}

func TestAHangUpNamesItsTable(t *testing.T) {
	s := playing(schema.StarRocks, 20)
	s.hangUpAt = "t7"
	_, err := introspect.Load(t.Context(), s.start(t, "starrocks"))
	expectError(t, err, "ods.t7: the server closed the connection")
}

func TestTheDatabaseMustBeNamedAndExist(t *testing.T) {
	source := playing(schema.StarRocks, 1).start(t, "starrocks")

	_, err := introspect.Load(t.Context(), introspect.Source{Location: source.Location, Schemas: []string{"odz"}})
	expectError(t, err, "no schema odz")
	_, err = introspect.Load(t.Context(), introspect.Source{Location: strings.TrimSuffix(source.Location, "ods")})
	expectError(t, err, "names no database")
}

func TestACancelledReadGivesNoCatalog(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	source := playing(schema.Doris, 30).start(t, "doris")
	source.Progress = func(step string) {
		if strings.HasPrefix(step, "table 12 ") {
			cancel()
		}
	}

	if catalog, err := introspect.Load(ctx, source); catalog != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", catalog, err)
	}
}
