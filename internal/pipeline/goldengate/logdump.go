package goldengate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	recordName   = regexp.MustCompile(`(?i)^\s*Name:\s*(\S+\.\S+)`)
	recordColumn = regexp.MustCompile(`(?i)^\s*Column\s+(\d+)\s+\(x[0-9a-f]+\)`)
)

// dumped is what logdump showed of one table.
type dumped struct {
	name schema.Name
	// highest is the greatest column number, from 0; -1 if no column was shown.
	highest int
	at      schema.Location
}

func parseLogdump(f pipeline.File, foldsUp bool) (tables []*dumped) {
	var current *dumped
	for i, line := range strings.Split(f.Text, "\n") {
		if m := recordName.FindStringSubmatch(line); m != nil {
			written := parseName(m[1])
			name := schema.Name{Schema: written.schema.spelled(foldsUp), Name: written.table.spelled(foldsUp)}
			at := slices.IndexFunc(tables, func(d *dumped) bool { return d.name == name })
			if at < 0 {
				at, tables = len(tables), append(tables, &dumped{name, -1, schema.Location{File: f.Name, Line: i + 1}})
			}
			current = tables[at]
		} else if m := recordColumn.FindStringSubmatch(line); m != nil && current != nil {
			n, _ := strconv.Atoi(m[1]) // an absurd number is still the highest
			current.highest = max(current.highest, n)
		}
	}
	return tables
}

// readLogdump holds the records in a trail against the definitions and the maps.
func (g *chain) readLogdump(f pipeline.File) {
	for _, d := range parseLogdump(f, g.foldsUp) {
		var table *schema.Table
		for _, t := range g.Source.Catalog.Tables {
			if strings.EqualFold(t.Name, d.name.Name) && (t.Schema == "" || strings.EqualFold(t.Schema, d.name.Schema)) {
				table = t
			}
		}
		hits, excluded := g.taking(pipeline.Applies, d.name)
		unmapped := len(hits) == 0 && !excluded && (len(g.byRole[pipeline.Applies]) > 0 || table == nil)
		problem := pipeline.Problem{Table: d.name, Object: "logdump", Location: d.at}
		switch {
		case unmapped && !isOwnTable(&schema.Table{Name: d.name.Name}) && (table == nil || !g.reportsUnmapped(table)):
			problem.Kind, problem.Source, problem.Fix = pipeline.NeverApplied, "in the trail", pipeline.Tell("map %s and load it afresh, or exclude it by name", d.name)
			problem.Message = fmt.Sprintf("The trail has records of %s, which nothing is known to map. Replicat passes over such records with no message.", d.name)
		case table != nil && d.highest >= len(timeline.StoredColumns(table)):
			problem.Kind, problem.Stops, problem.Table = pipeline.StaleDefinition, true, table.ID()
			problem.Source, problem.Target = fmt.Sprint("column number ", d.highest), fmt.Sprint(len(timeline.StoredColumns(table)), " columns")
			problem.Message = fmt.Sprintf("A record of %s has %s, counting from 0, and its definition has %s. Replicat stops on it with OGG-01161.", table.Name, problem.Source, problem.Target)
			problem.Fix = pipeline.Tell("give Replicat the definition that %s had when the record was written, until it is past the record", table.Name)
		default:
			continue
		}
		g.flow.Problems = append(g.flow.Problems, problem)
	}
}

// reportsUnmapped reports whether the table's own route already ends at the Replicat.
func (g *chain) reportsUnmapped(t *schema.Table) bool {
	stages := g.route(t).Stages
	at := slices.IndexFunc(stages, func(s pipeline.Stage) bool { return !s.Passes })
	return at >= 0 && stages[at].Role == pipeline.Applies
}
