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
	recordNameLine   = regexp.MustCompile(`(?i)^\s*Name:\s*(\S+\.\S+)`)
	recordColumnLine = regexp.MustCompile(`(?i)^\s*Column\s+(\d+)\s+\(x[0-9a-f]+\)`)
)

// dumpedTable is what logdump showed of the records of one table.
type dumpedTable struct {
	name schema.Name
	at   schema.Location
	// highestColumn is the greatest column number, counted from 0, or noColumn.
	highestColumn int
}

const noColumn = -1

func parseLogdump(file pipeline.File, f folding) []*dumpedTable {
	var tables []*dumpedTable
	var current *dumpedTable
	for i, line := range strings.Split(file.Text, "\n") {
		if match := recordNameLine.FindStringSubmatch(line); match != nil {
			name := parseName(match[1]).stored(f)
			if known := slices.IndexFunc(tables, func(table *dumpedTable) bool { return table.name == name }); known >= 0 {
				current = tables[known]
			} else {
				current = &dumpedTable{name: name, at: schema.Location{File: file.Name, Line: i + 1}, highestColumn: noColumn}
				tables = append(tables, current)
			}
		} else if match := recordColumnLine.FindStringSubmatch(line); match != nil && current != nil {
			number, _ := strconv.Atoi(match[1]) // an absurd number is still the highest
			current.highestColumn = max(current.highestColumn, number)
		}
	}
	return tables
}

// logdumpProblems holds the records in a trail against the source's tables and the maps.
func (d *deployment) logdumpProblems() []pipeline.Problem {
	var problems []pipeline.Problem
	for _, transcript := range d.transcripts {
		for _, dumped := range parseLogdump(transcript, d.folding) {
			table := d.sourceTable(dumped.name)
			if d.onlyLogdumpShowsUnmapped(dumped.name, table) {
				problems = append(problems, unmappedRecordsProblem(dumped))
			} else if table != nil && dumped.highestColumn >= len(timeline.StoredColumns(table)) {
				problems = append(problems, wideRecordProblem(dumped, table))
			}
		}
	}
	return problems
}

// sourceTable finds the last table of the source that has a name in any case, or returns nil.
func (d *deployment) sourceTable(name schema.Name) *schema.Table {
	for _, table := range slices.Backward(d.source.Catalog.Tables) {
		if strings.EqualFold(table.Name, name.Name) && isInSchema(table, name.Schema) {
			return table
		}
	}
	return nil
}

// onlyLogdumpShowsUnmapped reports whether nothing maps the records of a name, and no route says so already.
// table is nil when the source has none of that name.
func (d *deployment) onlyLogdumpShowsUnmapped(name schema.Name, table *schema.Table) bool {
	isMapped := len(d.selections(pipeline.Applies, name, nil)) > 0
	if isMapped || d.excludes(pipeline.Applies, name, nil) || isHeartbeatTable(name.Name) {
		return false
	}
	if table == nil {
		return true
	}
	return d.hasRole(pipeline.Applies) && !endsAtReplicat(d.route(table))
}

// endsAtReplicat reports whether the first stage that does not pass a table is the Replicat.
func endsAtReplicat(route pipeline.Route) bool {
	for _, stage := range route.Stages {
		if !stage.Passes {
			return stage.Role == pipeline.Applies
		}
	}
	return false
}

func unmappedRecordsProblem(dumped *dumpedTable) pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.NeverApplied,
		Variant:  variantUnmappedRecords,
		Table:    dumped.name,
		Object:   objectLogdump,
		Source:   factInTrail,
		Location: dumped.at,
		Message: fmt.Sprintf("The trail has records of %s, which nothing is known to map. "+
			"Replicat passes over such records with no message.", dumped.name),
		Fix: pipeline.Tell("map %s and load it afresh, or exclude it by name", dumped.name),
	}
}

func wideRecordProblem(dumped *dumpedTable, table *schema.Table) pipeline.Problem {
	inRecord := fmt.Sprintf(factColumnNumber, dumped.highestColumn)
	inDefinition := fmt.Sprintf(factColumnCount, len(timeline.StoredColumns(table)))
	return pipeline.Problem{
		Kind:     pipeline.StaleDefinition,
		Variant:  variantRecordTooWide,
		Stops:    true,
		Table:    table.ID(),
		Object:   objectLogdump,
		Source:   inRecord,
		Target:   inDefinition,
		Location: dumped.at,
		Message: fmt.Sprintf("A record of %s has %s, counting from 0, and its definition has %s. Replicat stops on it with OGG-01161.",
			table.Name, inRecord, inDefinition),
		Fix: pipeline.Tell("give Replicat the definition that %s had when the record was written, until it is past the record",
			table.Name),
	}
}
