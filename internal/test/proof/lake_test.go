package proof

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

// narrowLakeTables lack a column of the source's table, and have one that is too small.
var narrowLakeTables = map[schema.Engine]string{
	schema.Iceberg: "CREATE TABLE narrow (id int NOT NULL, n int NOT NULL) USING iceberg; ALTER TABLE narrow SET IDENTIFIER FIELDS id;\n",
	schema.Paimon:  "CREATE TABLE narrow (id INT NOT NULL, n INT NOT NULL, PRIMARY KEY (id) NOT ENFORCED);\n",
}

// The script that creates every type's table, or mends a narrow one, must leave no table or column missing and no key wrong.
func TestLakeScriptsParseAndMend(t *testing.T) {
	for _, sourceEngine := range []schema.Engine{schema.Oracle, schema.MySQL, schema.Postgres} {
		for format, targetDDL := range narrowLakeTables {
			t.Run(fmt.Sprintf("%s into %s", sourceEngine, format), func(t *testing.T) {
				source := lakeSource(t, sourceEngine)
				r := planRepair(t, source, parse(t, format, targetDDL), targetDDL)
				if !r.report.Failed() {
					t.Fatal("the drift gives no error")
				}
				checkLakeIsMended(t, compare(t, source, parse(t, format, targetDDL+r.script)))
			})
		}
	}
}

// lakeSource has all of an engine's types, and the table that is narrow in the lake, in one schema.
func lakeSource(t *testing.T, engine schema.Engine) *schema.Catalog {
	everyType, err := os.ReadFile("../../../fixtures/engines/" + string(engine) + ".sql")
	if err != nil {
		t.Fatal(err)
	}

	source := parse(t, engine, string(everyType))
	wide := parse(t, engine, "CREATE TABLE narrow (id decimal(9) PRIMARY KEY, n decimal(18), added varchar(9));")
	source.Tables = append(source.Tables, wide.Tables...)
	for _, table := range source.Tables {
		table.Schema = ""
	}
	return source
}

func checkLakeIsMended(t *testing.T, second *diff.Report) {
	for _, step := range second.Script() {
		if step.On == "target" && !step.Manual {
			t.Errorf("a second script has %s", step.Run)
		}
	}

	for _, f := range second.Findings {
		sourcesFault := strings.HasPrefix(f.Rule, "logging") || f.Rule == "keyless-table"
		noTypeHoldsIt := f.Rule == "type-loss" && !strings.EqualFold(f.Table, "narrow")
		if f.Severity == diff.Error && !sourcesFault && !noTypeHoldsIt {
			t.Errorf("%s %s is left: %s", f.Rule, f.Subject(), f.Message)
		}
	}
}
