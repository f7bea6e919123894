package proof

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	olapKeyTypes   = strings.Fields("smallint int bigint largeint varchar(8) date")
	olapValueTypes = slices.Concat(olapKeyTypes, strings.Fields("boolean float double decimal(9,2) decimal(20,0) char(4) varchar(900) string datetime json array<int>"))
	// cannotLead matches the types that neither engine takes in a key, nor as the first column.
	cannotLead = regexp.MustCompile(`^(float|double|string|json|varbinary|array|map|struct)`)
	putsFirst  = regexp.MustCompile(`(?m) FIRST[,;]$`)
)

// olapTable draws a target table that shares some of a source table's columns.
func (d drawer) olapTable(source table) string {
	model := pick(d, []string{"DUPLICATE", "AGGREGATE", "UNIQUE", "UNIQUE", map[bool]string{true: "PRIMARY", false: "UNIQUE"}[d.target == schema.StarRocks]})
	quote, key := dialectOf(d.target).Quote, source.key
	if key == nil || d.oneIn(6) {
		key = []string{"id"}
	}
	var keys, values []string
	for _, name := range key {
		keys = append(keys, quote(name)+" "+pick(d, olapKeyTypes)+" NOT NULL")
	}
	for _, c := range append(slices.Clone(source.columns), column{name: "own"}) {
		if !slices.Contains(key, c.name) && !d.oneIn(4) {
			values = append(values, quote(c.name)+" "+pick(d, olapValueTypes)+dialect.When(model == "AGGREGATE", " REPLACE")+dialect.When(d.oneIn(4), " NOT NULL")+` COMMENT "it's"`)
		}
	}
	if d.oneIn(3) {
		d.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	}
	return fmt.Sprintf("CREATE TABLE %s (%s) %s KEY (%s) %s DISTRIBUTED BY HASH (id);\n", quote(source.name), strings.Join(append(keys, values...), ", "), model,
		dialect.JoinEach(key, ", ", quote), dialect.When(d.oneIn(4) && strings.Contains(keys[0], "int"), `PARTITION BY RANGE (id) (PARTITION p VALUES [("0"), ("5")))`))
}

// Neither engine can be run here, so what they would refuse is checked on the resulting tables.
func TestRandomScriptsCloseTheirFindingsOnStarRocksAndDoris(t *testing.T) {
	t.Parallel()
	fixed := 0
	for seed := range *seeds / 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d := newDrawer(seed, schema.MySQL)
			from, _ := d.pair()
			d.target = []schema.Engine{schema.StarRocks, schema.Doris}[seed%2]
			target := "CREATE TABLE other (id int) DUPLICATE KEY (id);\n"
			for i := range from {
				d.Shuffle(len(from[i].columns), func(a, b int) { from[i].columns[a], from[i].columns[b] = from[i].columns[b], from[i].columns[a] })
				target += dialect.When(!d.oneIn(3), d.olapTable(from[i]))
			}
			source, before := parse(t, d.source, schemaDDL(d.source, from)), parse(t, d.target, target)
			first := must(diff.Compare(source, before, diff.Options{}))
			text := script(t, first, "target")
			after := parse(t, d.target, target+text)
			for _, f := range must(diff.Compare(source, after, diff.Options{})).Findings {
				at := slices.IndexFunc(first.Findings, func(old diff.Finding) bool {
					return old.Rule == f.Rule && old.Subject() == f.Subject() && old.Severity != diff.Info
				})
				switch {
				case f.Severity == diff.Info:
				case at >= 0 && runs(first.Findings[at]), f.Rule == "column-order", at < 0 && f.Severity == diff.Error && !foretold(text, f):
					t.Errorf("left: %s %s: %s", f.Rule, f.Subject(), f.Message)
				}
			}
			checkNothingNarrowed(t, before, after)
			checkModels(t, before, after)
			if putsFirst.MatchString(text) {
				t.Error("a column is put before the key")
			}
			if t.Failed() {
				t.Logf("source (%s):\n%s\ntarget (%s):\n%s\nscript:\n%s", d.source, schemaDDL(d.source, from), d.target, target, text)
			}
			fixed += len(slices.DeleteFunc(first.Findings, func(f diff.Finding) bool { return f.Severity == diff.Info || !runs(f) }))
		})
	}
	t.Logf("%d pairs, %d findings fixed", *seeds/3, fixed)
}

func checkModels(t *testing.T, before, after *schema.Catalog) {
	for _, now := range after.Tables {
		keys := catalog.LeadingKeys(now)
		if keys < len(now.Layout.Key) || keys == 0 || slices.ContainsFunc(now.Columns[:keys], func(c schema.Column) bool { return cannotLead.MatchString(c.Type) }) {
			t.Errorf("%s does not start with a key that the engine takes", now.Name)
		}
		for i, c := range now.Columns {
			if (c.Clauses != "") != (now.Storage == "aggregate" && i >= keys) {
				t.Errorf("%s.%s has the aggregate %q", now.Name, c.Name, c.Clauses)
			}
		}
		at := slices.IndexFunc(before.Tables, func(old *schema.Table) bool { return old.Name == now.Name })
		for i := 0; at >= 0 && i < len(before.Tables[at].Columns); i++ {
			old := before.Tables[at].Columns[i]
			c := now.Column(old.Name)
			pinned := old.Name == "id" || now.Storage == "primary" && catalog.Uses(now.Layout.Key, old.Name)
			toDecimal := strings.HasSuffix(old.Type, "int") && strings.HasPrefix(c.Type, "decimal")
			if pinned && c.Type != old.Type || toDecimal || c.NotNull && !old.NotNull {
				t.Errorf("the engine refuses to make %+v of %+v", *c, old)
			}
		}
	}
}
