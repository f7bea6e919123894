package proof

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	olapKeyTypes   = []string{"smallint", "int", "bigint", "largeint", "varchar(8)", "date"}
	olapValueTypes = slices.Concat(olapKeyTypes, []string{
		"boolean", "float", "double", "decimal(9,2)", "decimal(20,0)", "char(4)", "varchar(900)",
		"string", "datetime", "json", "array<int>",
	})
	// cannotLead matches the types that neither engine takes in a key, nor as the first column.
	cannotLead = regexp.MustCompile(`^(float|double|string|json|varbinary|array|map|struct)`)
	putsFirst  = regexp.MustCompile(`(?m) FIRST[,;]$`)
)

// Neither engine can be run here, so what they would refuse is checked on the resulting tables.
func TestRandomScriptsCloseTheirFindingsOnStarRocksAndDoris(t *testing.T) {
	t.Parallel()
	const leastFixedPerPair = 2.5
	targets := []schema.Engine{schema.StarRocks, schema.Doris}

	forEachSeed(t, *seeds/3, leastFixedPerPair, func(t *testing.T, seed int) int {
		// Only the source of this pair is used.
		g := newGenerator(seed, schema.MySQL)
		sourceTables, _ := g.schemas()
		g.target = targets[seed%len(targets)]
		targetDDL := g.olapSchema(sourceTables)

		r := planRepair(t, g.parseSource(t, sourceTables), parse(t, g.target, targetDDL), targetDDL)
		if putsFirst.MatchString(r.script) {
			t.Error("a column is put before the key")
		}

		repaired := parse(t, g.target, targetDDL+r.script)
		for _, f := range compare(t, r.source, repaired).Findings {
			r.checkMayRemain(t, f)
			if f.Rule == "column-order" && f.Severity != diff.Info {
				t.Errorf("left: %s %s: %s", f.Rule, f.Subject(), f.Message)
			}
		}
		checkNothingNarrowed(t, r.target, repaired)
		for _, table := range repaired.Tables {
			checkTableModel(t, table)
			checkAltersAreAllowed(t, r.target, table)
		}
		return r.fixedCount()
	})
}

// olapSchema draws a target for most of the tables. It also shuffles their columns, so that a key need not come first.
func (g generator) olapSchema(sourceTables []table) string {
	ddl := "CREATE TABLE other (id int) DUPLICATE KEY (id);\n"
	for _, source := range sourceTables {
		shuffle(g, source.columns)
		missing := g.oneIn(3)
		tableDDL := g.olapTable(source)
		if !missing {
			ddl += tableDDL
		}
	}
	return ddl
}

// olapTable draws a target table that shares some of a source table's columns.
func (g generator) olapTable(source table) string {
	upsertModel := "UNIQUE"
	if g.target == schema.StarRocks {
		upsertModel = "PRIMARY"
	}
	model := pick(g, []string{"DUPLICATE", "AGGREGATE", "UNIQUE", "UNIQUE", upsertModel})

	key := source.key
	if key == nil || g.oneIn(6) {
		key = []string{"id"}
	}
	var keyColumns []string
	for _, name := range key {
		keyColumns = append(keyColumns, quote(g.target, name)+" "+pick(g, olapKeyTypes)+" NOT NULL")
	}

	var valueColumns []string
	for _, c := range append(slices.Clone(source.columns), column{name: "own"}) {
		if !slices.Contains(key, c.name) && !g.oneIn(4) {
			valueColumns = append(valueColumns, g.olapValueColumn(c.name, model))
		}
	}
	if g.oneIn(3) {
		shuffle(g, valueColumns)
	}

	partitions := ""
	if g.oneIn(4) && strings.Contains(keyColumns[0], "int") {
		partitions = `PARTITION BY RANGE (id) (PARTITION p VALUES [("0"), ("5")))`
	}

	columns := strings.Join(slices.Concat(keyColumns, valueColumns), ", ")
	return fmt.Sprintf("CREATE TABLE %s (%s) %s KEY (%s) %s DISTRIBUTED BY HASH (id);\n",
		quote(g.target, source.name), columns, model, quoteList(g.target, key), partitions)
}

func (g generator) olapValueColumn(name, model string) string {
	ddl := quote(g.target, name) + " " + pick(g, olapValueTypes)
	if model == "AGGREGATE" {
		ddl += " REPLACE"
	}
	if g.oneIn(4) {
		ddl += " NOT NULL"
	}
	return ddl + ` COMMENT "it's"`
}

// checkTableModel wants the key first, and an aggregate on just the value columns of an AGGREGATE table.
func checkTableModel(t *testing.T, table *schema.Table) {
	keyCount := catalog.LeadingKeys(table)
	if keyCount == 0 || keyCount < len(table.Layout.Key) {
		t.Errorf("%s does not start with its key", table.Name)
	}

	for i, c := range table.Columns {
		inKey := i < keyCount
		if inKey && cannotLead.MatchString(c.Type) {
			t.Errorf("%s.%s is in the key as %s", table.Name, c.Name, c.Type)
		}

		hasAggregate := c.Clauses != ""
		needsAggregate := table.Storage == "aggregate" && !inKey
		if hasAggregate != needsAggregate {
			t.Errorf("%s.%s has the aggregate %q", table.Name, c.Name, c.Clauses)
		}
	}
}

// checkAltersAreAllowed looks for changes to a table's columns that the engines refuse.
func checkAltersAreAllowed(t *testing.T, before *schema.Catalog, table *schema.Table) {
	at := slices.IndexFunc(before.Tables, func(old *schema.Table) bool { return old.Name == table.Name })
	if at < 0 {
		return
	}

	for _, oldColumn := range before.Tables[at].Columns {
		newColumn := table.Column(oldColumn.Name)
		distributes := oldColumn.Name == "id"
		inPrimaryKey := table.Storage == "primary" && catalog.Uses(table.Layout.Key, oldColumn.Name)

		retypesFixedColumn := (distributes || inPrimaryKey) && newColumn.Type != oldColumn.Type
		integerToDecimal := strings.HasSuffix(oldColumn.Type, "int") && strings.HasPrefix(newColumn.Type, "decimal")
		addsNotNull := newColumn.NotNull && !oldColumn.NotNull
		if retypesFixedColumn || integerToDecimal || addsNotNull {
			t.Errorf("the engine refuses to make %+v of %+v", *newColumn, oldColumn)
		}
	}
}
