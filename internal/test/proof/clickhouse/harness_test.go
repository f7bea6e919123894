package clickhouse

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const byID = " ENGINE = ReplacingMergeTree ORDER BY id"

func TestMain(m *testing.M) { dbtest.Main(m) }

func load(t *testing.T, location, text string) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), introspect.Source{Location: location, Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	if len(catalog.Gaps) > 0 {
		t.Fatalf("not read: %+v", catalog.Gaps)
	}
	return catalog
}

func parse(t *testing.T, engine schema.Engine, ddl string) *schema.Catalog {
	t.Helper()
	return load(t, string(engine)+":-", ddl)
}

func compare(t *testing.T, source *schema.Catalog, target dbtest.ClickHouse) *diff.Report {
	t.Helper()
	r, err := diff.Compare(source, load(t, target.URL(), ""), diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func errorsAndWarnings(r *diff.Report) []diff.Finding {
	var found []diff.Finding
	for _, f := range r.Findings {
		if f.Severity != diff.Info {
			found = append(found, f)
		}
	}
	return found
}

// failedWithCode reports whether the engine gave an error of this number.
func failedWithCode(err error, code string) bool {
	return err != nil && strings.Contains(err.Error(), "Code: "+code+".")
}

// statementCounts tells the statements that a script runs from those of a rebuild, which it leaves to a person.
type statementCounts struct{ automatic, manual int }

// repair runs a report's statements, those of a rebuild too.
func repair(t *testing.T, r *diff.Report, db dbtest.ClickHouse) statementCounts {
	t.Helper()
	var ran statementCounts
	for _, step := range r.Script() {
		if step.On != "target" {
			continue
		}

		// The engine has no Keeper, and its cluster is itself.
		statement := strings.Replace(step.Run, " ON CLUSTER 'one'", "", 1)
		if _, err := db.Run(statement); err != nil {
			t.Errorf("%s\nfor %s to %s: %.300v", step.Run, step.Findings[0].Source, step.Findings[0].Target, err)
		}

		if step.Manual {
			ran.manual++
		} else {
			ran.automatic++
		}
	}
	return ran
}
