package proof

import (
	"os"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

// The script that creates every type's table, or mends a narrow one, must leave no table or column missing and no key wrong.
func TestLakeScriptsParseAndMend(t *testing.T) {
	read := func(engine schema.Engine, ddl string) *schema.Catalog {
		catalog, err := introspect.Load(t.Context(), introspect.Source{Location: string(engine) + ":-", Stdin: strings.NewReader(ddl)})
		if err != nil {
			t.Fatal(err)
		}
		return catalog
	}
	narrow := map[schema.Engine]string{
		schema.Iceberg: "CREATE TABLE narrow (id int NOT NULL, n int NOT NULL) USING iceberg; ALTER TABLE narrow SET IDENTIFIER FIELDS id;\n",
		schema.Paimon:  "CREATE TABLE narrow (id INT NOT NULL, n INT NOT NULL, PRIMARY KEY (id) NOT ENFORCED);\n"}
	for _, from := range []schema.Engine{schema.Oracle, schema.MySQL, schema.Postgres} {
		everything, err := os.ReadFile("../../../fixtures/engines/" + string(from) + ".sql")
		if err != nil {
			t.Fatal(err)
		}
		source := read(from, string(everything))
		mended := read(from, "CREATE TABLE narrow (id decimal(9) PRIMARY KEY, n decimal(18), added varchar(9));").Tables[0]
		source.Tables = append(source.Tables, mended)
		for _, table := range source.Tables {
			table.Schema = ""
		}
		for to, target := range narrow {
			before, err := diff.Compare(source, read(to, target), diff.Options{})
			var script strings.Builder
			if err != nil || report.Write(&script, before, report.Options{Format: "sql"}) != nil || !before.Failed() {
				t.Fatalf("%s into %s: %v", from, to, err)
			}
			after, err := diff.Compare(source, read(to, target+script.String()), diff.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, step := range after.Script() {
				if step.On == "target" && !step.Manual {
					t.Errorf("%s into %s: a second script has %s", from, to, step.Run)
				}
			}
			for _, f := range after.Findings {
				// What is left is the source's own, or a value that no type of the format holds.
				own := strings.HasPrefix(f.Rule, "logging") || f.Rule == "keyless-table" || f.Rule == "type-loss" && !strings.EqualFold(f.Table, "narrow")
				if f.Severity == diff.Error && !own {
					t.Errorf("%s into %s: %s %s is left: %s", from, to, f.Rule, f.Subject(), f.Message)
				}
			}
		}
	}
}
