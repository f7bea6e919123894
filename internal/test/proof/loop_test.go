package proof

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/internal/test/ground"
	"github.com/driftcheck/driftcheck/schema"
)

// forEachSeed runs a subtest a seed. Each returns how many findings its script fixed, and the mean must
// reach a floor: a script that left everything to a person would pass every other check.
func forEachSeed(t *testing.T, count int, leastFixedPerPair float64, test func(t *testing.T, seed int) int) {
	// Fewer pairs than this, as when -run picks a seed, have no telling mean.
	const fewestPairs = 25

	var pairs, fixed int
	for seed := range count {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			pairs++
			fixed += test(t, seed)
		})
	}

	t.Logf("%d pairs, %d findings fixed", pairs, fixed)
	if pairs >= fewestPairs && float64(fixed) < leastFixedPerPair*float64(pairs) {
		t.Errorf("the scripts fixed fewer than %.1f findings a pair", leastFixedPerPair)
	}
}

func TestRandomScriptsCloseTheirFindings(t *testing.T) {
	t.Parallel()
	const leastFixedPerPair = 4.0
	targets := []schema.Engine{schema.Oracle, schema.MySQL, schema.MariaDB, schema.Postgres}

	forEachSeed(t, *seeds, leastFixedPerPair, func(t *testing.T, seed int) int {
		g := newGenerator(seed, targets[seed%len(targets)])
		sourceTables, targetTables := g.schemas()
		targetDDL := schemaDDL(g.target, targetTables)

		r := planRepair(t, g.parseSource(t, sourceTables), parse(t, g.target, targetDDL), targetDDL)
		r.checkOutcome(t, parse(t, g.target, targetDDL+r.script))
		return r.fixedCount()
	})
}

func TestRandomScriptsForOraclePassAnotherGrammar(t *testing.T) {
	t.Parallel()
	const leastFixedPerPair = 4.0
	ground.OracleGrammar.Start(t)
	forEachSeed(t, *seeds/4, leastFixedPerPair, func(t *testing.T, seed int) int {
		g := newGenerator(seed, schema.Oracle)
		sourceTables, targetTables := g.schemas()
		targetDDL := schemaDDL(g.target, targetTables)
		r := planRepair(t, g.parseSource(t, sourceTables), parse(t, g.target, targetDDL), targetDDL)
		for _, step := range r.report.Script() {
			if step.On != diff.OnTarget || step.Kind != diff.StepStatement {
				continue
			}
			if err := ground.ParseOracle(t, step.Run); err != nil {
				t.Errorf("%.200s\nin: %s", err, step.Run)
			}
		}
		return r.fixedCount()
	})
}

func TestRandomScriptsRunOnServers(t *testing.T) {
	t.Parallel()
	const leastFixedPerPair = 4.0

	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		forEachSeed(t, *liveSeeds, leastFixedPerPair, func(t *testing.T, seed int) int {
			g := newGenerator(seed, server.Engine)
			sourceTables, targetTables := g.schemas()
			targetDDL := schemaDDL(g.target, targetTables)
			for _, table := range targetTables {
				targetDDL += g.insertRow(table)
			}
			db := server.Create(t, inUTC(g.target)+targetDDL)

			r := planRepair(t, g.parseSource(t, sourceTables), read(t, db), targetDDL)
			before := storedValues(t, db, targetTables)
			db.Exec(t, r.script)
			for i, after := range storedValues(t, db, targetTables) {
				if !after.column.same(before[i].printed, after.printed) {
					t.Errorf("the value of %s changed from %.50q to %.50q", after.column.name, before[i].printed, after.printed)
				}
			}

			r.checkOutcome(t, readRepaired(t, db, r.script))
			return r.fixedCount()
		})
	})
}

// parseSource reads the drawn source, whose DDL is shown if the test fails.
func (g generator) parseSource(t *testing.T, tables []table) *schema.Catalog {
	ddl := schemaDDL(g.source, tables)
	logOnFailure(t, "source (%s):\n%s", g.source, ddl)
	return parse(t, g.source, ddl)
}

func readRepaired(t *testing.T, db dbtest.Database, script string) *schema.Catalog {
	// MariaDB's information_schema shows a DEFAULT partition as the value 0.
	if db.Engine == schema.MariaDB && strings.Contains(script, "` DEFAULT);") {
		return parse(t, db.Engine, db.Dump(t, "--no-data"))
	}
	return read(t, db)
}

type storedValue struct {
	column  column
	printed string
}

// storedValues reads each column of each table's one row.
func storedValues(t *testing.T, db dbtest.Database, tables []table) []storedValue {
	var values []storedValue
	queries := inUTC(db.Engine)
	for _, table := range tables {
		for _, c := range table.columns {
			values = append(values, storedValue{column: c})
			queries += fmt.Sprintf("SELECT %s FROM %s;\n", quote(db.Engine, c.name), quote(db.Engine, table.name))
		}
	}

	lines := strings.Split(db.Exec(t, queries), "\n")
	if len(lines) != len(values) {
		t.Fatalf("the target holds %d values, want %d", len(lines), len(values))
	}
	for i, line := range lines {
		values[i].printed = line
	}
	return values
}
