package starrocks_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const password = "tr0ub4dor"

func playing(engine schema.Engine, tables int) *standIn {
	s := &standIn{comment: "Doris version doris-2.1.7-rc03-0a1b2c", version: "5.7.99", tables: map[string]string{}}
	if engine == schema.StarRocks {
		s.comment, s.version, s.current = "", "8.0.33", "3.3.9-0a1b2c"
	}
	for i := range tables {
		s.tables[fmt.Sprint("t", i)] = fmt.Sprintf("CREATE TABLE `t%d` (`id` int NOT NULL) ENGINE=OLAP UNIQUE KEY(`id`) DISTRIBUTED BY HASH(`id`);", i)
	}
	return s
}

func (s *standIn) source(t *testing.T, scheme string) introspect.Source {
	return introspect.Source{Location: scheme + "://reader:" + password + "@" + s.start(t) + "/ods"}
}

func text(location, content string) introspect.Source {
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

func TestReadingsAgree(t *testing.T) {
	for engine, version := range map[schema.Engine]string{schema.StarRocks: "3.3.9", schema.Doris: "2.1.7"} {
		t.Run(string(engine), func(t *testing.T) {
			script, err := os.ReadFile("testdata/" + string(engine) + ".sql")
			if err != nil {
				t.Fatal(err)
			}
			s := playing(engine, 0)
			for statement := range strings.SplitSeq(string(script), "\n\n") {
				s.tables[strings.Split(statement, "`")[1]] = statement
			}
			live := load(t, s.source(t, string(engine)))
			if live.Engine != engine || live.Version != version || len(live.Tables) != 2 || len(live.Gaps) > 0 || live.ReadAt.IsZero() {
				t.Fatalf("incomplete reading: %+v", live)
			}
			if orders := live.Tables[1]; orders.Schema != "ods" || orders.Layout.Rows != schema.Replaces || orders.Column("huge").Type != "largeint" {
				t.Errorf("misread: %+v", orders)
			}
			dumped := load(t, text("-", "USE ods;\n"+string(script)))
			if dumped.Engine != engine {
				t.Errorf("the DDL was taken for %s", dumped.Engine)
			}
			dbtest.Agree(t, live, dumped, strings.Clone)
			var snapshot bytes.Buffer
			if err := live.WriteSnapshot(&snapshot); err != nil || strings.Contains(snapshot.String(), password) {
				t.Fatalf("the snapshot failed, or holds the password: %v", err)
			}
			dbtest.Agree(t, live, load(t, text("-", snapshot.String())), strings.Clone)
		})
	}
}

func TestTheServerDecidesTheEngine(t *testing.T) {
	for _, c := range []struct {
		scheme, comment, version, current string
		want                              schema.Engine
	}{
		{"mysql", "", "5.1.0", "2.5.4 0a1b2c", schema.StarRocks},
		{"mysql", "StarRocks version 5.1.0", "5.1.0", "", schema.StarRocks},
		{"mysql", "Doris version doris-3.0.1", "5.7.99", "", schema.Doris},
		{"mysql", "a vendor's build 4.0", "5.7.99", "", schema.Doris},
		{"starrocks", "Doris version doris-3.0.1", "5.7.99", "", schema.Doris},
		{"doris", "", "8.0.33", "3.3.9", schema.StarRocks},
		{"starrocks", "", "8.0.40", "4.0.0", schema.StarRocks},
		{"mysql", "Source distribution", "8.0.33", "", schema.MySQL},
		{"starrocks", "MySQL Community Server - GPL", "8.0.33", "", schema.MySQL},
	} {
		s := playing(schema.Doris, 1)
		s.comment, s.version, s.current = c.comment, c.version, c.current
		catalog, err := introspect.Load(t.Context(), s.source(t, c.scheme))
		// The stand-in cannot answer MySQL's reader, so its refusal shows which reader ran.
		if c.want == schema.MySQL && (err == nil || !strings.Contains(err.Error(), "does not know this query")) ||
			c.want != schema.MySQL && (err != nil || catalog.Engine != c.want) {
			t.Errorf("%+v: got %+v, %v", c, catalog, err)
		}
	}
}

func TestDefinitionsAreReadAFewAtOnce(t *testing.T) {
	s := playing(schema.Doris, 40)
	s.delay = 30 * time.Millisecond
	source, steps := s.source(t, "doris"), 0
	source.Progress = func(string) { steps++ } // unguarded, for the race detector
	catalog := load(t, source)
	s.locked(func() {
		if len(catalog.Tables) != 40 || steps < 40 || s.peak < 2 || s.peak > 8 {
			t.Errorf("%d tables in %d steps, %d at once", len(catalog.Tables), steps, s.peak)
		}
	})
}

func TestOneConnectionIsEnough(t *testing.T) {
	s := playing(schema.StarRocks, 20)
	s.maxLogins, s.delay = 1, 5*time.Millisecond
	if catalog := load(t, s.source(t, "starrocks")); len(catalog.Tables) != 20 || len(catalog.Gaps) > 0 {
		t.Errorf("%d tables, gaps %+v", len(catalog.Tables), catalog.Gaps)
	}
}

func TestOnlyWantedTablesAreAskedFor(t *testing.T) {
	s := playing(schema.Doris, 3)
	s.tables["odd`name"] = "CREATE TABLE `odd``name` (`id` int NULL) DUPLICATE KEY(`id`)"
	source := s.source(t, "doris")
	source.Tables = []string{"ods.t1", "odd*"}
	if catalog := load(t, source); len(catalog.Tables) != 2 || catalog.Tables[0].Name != "odd`name" {
		t.Errorf("read %+v", catalog.Tables)
	}
	s.locked(func() {
		if slices.Contains(s.queries, "SHOW CREATE TABLE `ods`.`t0`") {
			t.Errorf("asked %q", s.queries)
		}
	})
}

func TestViewsAreNeitherTablesNorGaps(t *testing.T) {
	s := playing(schema.Doris, 1)
	s.views = map[string]string{"v": "CREATE VIEW `v` AS SELECT 1"}
	s.tables["shown"] = "CREATE MATERIALIZED VIEW `shown` (`id`) DISTRIBUTED BY RANDOM REFRESH ASYNC AS SELECT id FROM t0;"
	s.refusals = map[string]string{"refused": "this is an async materialized view"}
	if catalog := load(t, s.source(t, "doris")); len(catalog.Tables) != 1 || len(catalog.Gaps) > 0 {
		t.Errorf("tables %+v, gaps %+v", catalog.Tables, catalog.Gaps)
	}
}

// Such a table must read neither as fine nor as missing, which would print a CREATE TABLE.
func TestATableWithoutADefinitionIsAGap(t *testing.T) {
	for name, c := range map[string]struct {
		engine                   schema.Engine
		refusal, statement, says string
	}{
		"dropped":         {engine: schema.Doris, refusal: "Unknown table 'x'", says: "Unknown table"},
		"doris grant":     {engine: schema.Doris, refusal: "command denied to user", says: "GRANT SELECT_PRIV ON `ods`.`x`"},
		"starrocks grant": {engine: schema.StarRocks, refusal: "Access denied.", says: "GRANT SELECT ON TABLE `ods`.`x`"},
		"empty":           {engine: schema.Doris, says: "no definition of x"},
		"newer type":      {engine: schema.Doris, statement: "CREATE TABLE `x` (`id` tensor(3))", says: "not a type"},
		"cut short":       {engine: schema.StarRocks, statement: "CREATE TABLE `x` (`id` int", says: ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := playing(c.engine, 1)
			if c.refusal != "" {
				s.refusals = map[string]string{"x": c.refusal}
			} else {
				s.tables["x"] = c.statement
			}
			source := load(t, text("mysql:-", "CREATE TABLE t0 (id int PRIMARY KEY); CREATE TABLE x (id int PRIMARY KEY);"))
			report, err := diff.Compare(source, load(t, s.source(t, string(c.engine))), diff.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if f := report.Findings; len(f) != 1 || f[0].Table != "x" || f[0].Severity != diff.Error || f[0].Effect != diff.Unknown || !strings.Contains(f[0].Message, c.says) {
				t.Errorf("found %+v", f)
			}
		})
	}
}

func TestFailuresAreErrorsWithoutThePassword(t *testing.T) {
	for says, spoil := range map[string]func(*standIn, *introspect.Source){
		"ods.t7: the server closed the connection": func(s *standIn, _ *introspect.Source) { s.cutAt = "t7" },
		"Access denied":     func(s *standIn, _ *introspect.Source) { s.loginError = "Access denied for " + password },
		"no schema odz":     func(_ *standIn, source *introspect.Source) { source.Schemas = []string{"odz"} },
		"names no database": func(_ *standIn, source *introspect.Source) { source.Location = "/" },
	} {
		s, source := playing(schema.StarRocks, 20), introspect.Source{Location: "/ods"}
		spoil(s, &source)
		source.Location = "starrocks://reader:" + password + "@" + s.start(t) + source.Location
		if _, err := introspect.Load(t.Context(), source); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), password) {
			t.Errorf("want %q, got %v", says, err)
		}
	}
}

func TestACancelledReadGivesNoCatalog(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	source := playing(schema.Doris, 30).source(t, "doris")
	source.Progress = func(step string) {
		if strings.HasPrefix(step, "table 12 ") {
			cancel()
		}
	}
	if catalog, err := introspect.Load(ctx, source); err == nil {
		t.Errorf("read %d tables", len(catalog.Tables))
	}
}
