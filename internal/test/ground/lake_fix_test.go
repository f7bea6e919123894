package ground

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

var lakeEngines = []schema.Engine{schema.Iceberg, schema.Paimon}

// drift is a MySQL table t, and the columns that it has in the lake beside the key id.
type drift struct {
	source, target string
	// row is the values of one row in the lake, after its id.
	row string
	// only is set for a drift that one format alone can have.
	only schema.Engine
}

var drifts = map[string]drift{
	"a missing column":          {source: "n int, added varchar(9)", target: "n int", row: "7"},
	"a missing required column": {source: "n int, added int NOT NULL DEFAULT 1", target: "n int", row: "7"},
	"a column with odd names":   {source: "n int, `order` int, `a b` int COMMENT 'it''s'", target: "n int", row: "7"},
	"an extra required column":  {source: "n int", target: "n int, extra int NOT NULL", row: "7, 8"},
	"a required column":         {source: "n int", target: "n int NOT NULL", row: "7"},
	"a column in the middle":    {source: "added int, n int", target: "n int", row: "7"},
	"a narrow integer":          {source: "n bigint", target: "n int", row: "7"},
	"a narrow required integer": {source: "n bigint NOT NULL", target: "n int NOT NULL", row: "7"},
	"a narrow float":            {source: "n double", target: "n float", row: "7"},
	"a narrow decimal":          {source: "n decimal(18, 2)", target: "n decimal(9, 2)", row: "7"},
	"fewer decimal places":      {source: "n decimal(18, 4)", target: "n decimal(9, 2)", row: "7"},
	"an integer for a decimal":  {source: "n decimal(18, 2)", target: "n int", row: "7"},
	"an integer for a float":    {source: "n double", target: "n int", row: "7"},
	"an integer for a text":     {source: "n text", target: "n int", row: "7"},
	"a boolean for an integer":  {source: "n int", target: "n boolean", row: "true"},
	"a date for a timestamp":    {source: "n datetime(6)", target: "n date", row: "DATE '2024-02-29'"},
	"a date for a text":         {source: "n text", target: "n date", row: "DATE '2024-02-29'"},
	"a short text":              {source: "n varchar(90)", target: "n varchar(9)", row: "'a'", only: schema.Paimon},
	"a coarse timestamp": {
		source: "n datetime(6)", target: "n timestamp(0)", row: "TIMESTAMP '2024-02-29 10:00:00'", only: schema.Paimon,
	},
}

func (d drift) targetScript(engine schema.Engine) string {
	create := "CREATE TABLE t (id int NOT NULL, %s, PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '1');\n"
	if engine == schema.Iceberg {
		create = "CREATE TABLE t (id int NOT NULL, %s) USING iceberg;\nALTER TABLE t SET IDENTIFIER FIELDS id;\n"
	}
	return fmt.Sprintf(create+"INSERT INTO t VALUES (1, %s);", d.target, d.row)
}

// mend runs the statements that driftcheck gives a lake, and returns the report on what the engine has then stored.
func (l lake) mend(u *user, engine schema.Engine, source string) (before, after *diff.Report) {
	location := string(engine) + ":" + l.folder(engine)
	before = u.report("compare", source, location)
	for _, step := range before.Script() {
		if step.On != diff.OnTarget || step.Kind != diff.StepStatement {
			continue
		}
		// Such a catalog has no way to rename a table.
		if engine == schema.Iceberg && strings.Contains(step.Run, "` RENAME TO ") {
			l.renameFolder(u, step.Run)
		} else if err := l.run(step.Run); err != nil {
			u.Errorf("%.900s", err)
		}
	}
	return before, u.report("compare", source, location)
}

func (l lake) folder(engine schema.Engine) string {
	if engine == schema.Paimon {
		return filepath.Join(l.warehouse(), l.database+".db")
	}
	return filepath.Join(l.warehouse(), l.database)
}

// renameFolder has Spark parse a statement that renames a table, and then does what it says.
func (l lake) renameFolder(t testing.TB, statement string) {
	if err := l.run(statement); err == nil || !strings.Contains(err.Error(), "Cannot rename Hadoop tables") {
		t.Fatalf("%s: %v", statement, err)
	}
	tableIn := func(words string) string {
		quoted := strings.Split(words, "`")
		return filepath.Join(l.folder(schema.Iceberg), quoted[len(quoted)-2])
	}
	from, to, _ := strings.Cut(statement, " RENAME TO ")
	if err := os.Rename(tableIn(from), tableIn(to)); err != nil {
		t.Fatal(err)
	}
}

func TestTheFixesForALakeRunOnItsEngine(t *testing.T) {
	for _, engine := range lakeEngines {
		for name, d := range drifts {
			if d.only != "" && d.only != engine {
				continue
			}
			t.Run(string(engine)+"/"+name, func(t *testing.T) {
				l := newLake(t, engine, fmt.Sprint("drift", runCount.Add(1)))
				if err := l.run(d.targetScript(engine)); err != nil {
					t.Fatal(err)
				}
				u := newUser(t)
				u.write("source.sql", "CREATE TABLE t (id int PRIMARY KEY, "+d.source+");")
				before, after := l.mend(u, engine, "mysql:source.sql")
				if len(before.Script()) == 0 {
					t.Fatalf("the drift has no fix: %+v", before.Findings)
				}
				for _, f := range after.Findings {
					if f.Severity != diff.Info && f.Table == "t" {
						t.Errorf("%s %s is left: %s", f.Rule, f.Subject(), f.Message)
					}
				}
				if !isRebuilt(before) && len(l.rows(t, "t")) != 1 {
					t.Error("the row that was there can no longer be read")
				}
			})
		}
	}
}

func isRebuilt(report *diff.Report) bool {
	for _, step := range report.Script() {
		if strings.HasPrefix(step.Run, "rebuild ") {
			return true
		}
	}
	return false
}

func TestALakeTakesTheTablesOfEveryType(t *testing.T) {
	for _, engine := range lakeEngines {
		for _, source := range sourceEngines {
			t.Run(source+" into "+string(engine), func(t *testing.T) {
				l := newLake(t, engine, fmt.Sprint("types", runCount.Add(1)))
				if err := l.run(drifts["a missing column"].targetScript(engine)); err != nil {
					t.Fatal(err)
				}
				u := newUser(t)
				before, after := l.mend(u, engine, u.everyType(source))
				if len(before.Script()) == 0 {
					t.Fatal("no table is created")
				}
				for _, f := range after.Findings {
					if f.Severity == diff.Error && strings.HasSuffix(f.Rule, "-missing") && !strings.HasPrefix(f.Rule, "logging") {
						t.Errorf("%s %s is left: %s", f.Rule, f.Subject(), f.Message)
					}
				}
			})
		}
	}
}
