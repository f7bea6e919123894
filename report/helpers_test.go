package report

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func loadCatalog(t testing.TB, engine, ddl string) *schema.Catalog {
	t.Helper()
	cat, err := introspect.Load(t.Context(), introspect.Source{Location: engine + ":-", Stdin: strings.NewReader(ddl)})
	if err != nil {
		t.Fatal(err)
	}
	return cat
}

func compared(t testing.TB, source, target string) *diff.Report {
	t.Helper()
	r, err := diff.Compare(loadCatalog(t, "postgres", source), loadCatalog(t, "postgres", target), diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func written(t testing.TB, r *diff.Report, options Options) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, r, options); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func writtenFleet(t testing.TB, pairs []*diff.Report, options Options) string {
	t.Helper()
	var text strings.Builder
	if err := WriteFleet(&text, pairs, options); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// expectInOrder wants each part somewhere after the one before it.
func expectInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or out of order:\n%.4000s", part, text)
		}
		rest = after
	}
}

// tables makes n tables with these columns after their key.
func tables(n int, columns string) string {
	var ddl strings.Builder
	for i := range n {
		fmt.Fprintf(&ddl, "CREATE TABLE t%d (id int PRIMARY KEY, %s);\n", i, columns)
	}
	return ddl.String()
}

// narrowed has one error in each of n tables.
func narrowed(t testing.TB, n int) *diff.Report {
	t.Helper()
	return compared(t, tables(n, "n bigint"), tables(n, "n int"))
}

// preventFolding gives each finding a count of rows.
func preventFolding(r *diff.Report) {
	for i := range r.Findings {
		r.Findings[i].RowsAtRisk = new(int64(1))
	}
}

// awkwardNames are column names that mean something in one format or another.
var awkwardNames = []string{
	"=cmd|' /C calc'!A0",
	"@SUM(1)",
	" -2+3",
	"<script>alert(1)</script>",
	"]]><x a='",
	"{noformat}[a|b]!c!",
	"a\nb,\"c",
	`back\`,
	"列",
	"a;=1+1",
}

const keyOnlyTable = "CREATE TABLE t (id int PRIMARY KEY);"

func addAwkwardColumns() string {
	var script strings.Builder
	for _, name := range awkwardNames {
		script.WriteString(`ALTER TABLE t ADD "` + strings.ReplaceAll(name, `"`, `""`) + "\" int;\n")
	}
	return script.String()
}

// awkwardComparison has a finding on a column of each awkward name.
func awkwardComparison(t *testing.T) *diff.Report {
	t.Helper()
	return compared(t, keyOnlyTable+addAwkwardColumns(), keyOnlyTable)
}

// awkwardPlan has the names in its steps too.
func awkwardPlan(t *testing.T) *diff.Report {
	t.Helper()
	const file = "db dir/v1.sql"
	proposal := diff.Proposal{
		Source: []string{file},
		Files:  fstest.MapFS{file: {Data: []byte(addAwkwardColumns())}},
	}
	source := loadCatalog(t, "postgres", keyOnlyTable)
	target := loadCatalog(t, "postgres", keyOnlyTable)
	r, err := diff.Plan(source, target, proposal, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func chainReport() *diff.Report {
	return &diff.Report{Chain: &diff.Chain{
		Drained: diff.DrainedNo,
		Processes: []diff.Process{
			{Name: "E", Role: "extract", Status: "RUNNING", LagSeconds: new(int64(7200)), Writes: []string{"aa 1", "bb 2"}},
			{Name: "R", Role: "replicat", After: "P"},
			{Name: "P", Role: "pump", After: "E"},
		},
	}}
}
