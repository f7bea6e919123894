package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

var mappingStale = &Rule{
	ID:           "mapping-stale",
	Summary:      "The configuration names a table or column that does not exist, or cannot be evaluated",
	Severity:     finding.Error,
	SeverityText: "error; warning if it only cannot be evaluated",
	Problem: "A name that is gone stops the process at its next start. " +
		"An expression that driftcheck cannot evaluate may be fine, but nothing here says so.",
	Cure:        "Correct or remove the name. Check an expression by hand, then accept the finding in a baseline.",
	Errors:      []string{"OGG-00201", "OGG-00423", "OGG-00436", "OGG-00919"},
	NeedsTarget: true,

	problems: []pipeline.ProblemKind{pipeline.NamesNothing, pipeline.CannotEvaluate},
	pair:     checkNamedTargetColumns,
	table:    checkNamedSourceColumns,
}

// namedColumns is the columns of one side's table that the configuration relies on.
type namedColumns struct {
	side     *match.Side
	table    *schema.Table
	names    []string
	location schema.Location
}

func checkNamedTargetColumns(pass *Pass, pair *match.Pair) {
	delivery := &pair.Destination.Delivery
	names := slices.Clone(delivery.Key)
	for _, columnMap := range delivery.Columns {
		if !columnMap.Optional {
			names = append(names, columnMap.Target)
		}
	}
	named := namedColumns{side: pass.Target, table: pair.Target, names: names, location: delivery.Location}
	reportAbsentNames(pass, pair.Table, named)
}

func checkNamedSourceColumns(pass *Pass, facts *match.Facts) {
	t := facts.Table
	for _, delivery := range t.Route.Deliveries {
		var mapped []string
		for _, columnMap := range delivery.Columns {
			mapped = append(append(mapped, columnMap.Source), columnMap.Uses...)
		}
		location := cmp.Or(delivery.Location, t.Route.Location)
		reportAbsentNames(pass, t, namedColumns{side: pass.Source, table: t.Source, names: mapped, location: location})
	}
	names := slices.Concat(t.Route.Key, t.Route.Needs, t.Route.Names)
	reportAbsentNames(pass, t, namedColumns{side: pass.Source, table: t.Source, names: names, location: t.Route.Location})
}

func reportAbsentNames(pass *Pass, t *match.Table, named namedColumns) {
	if len(named.names) == 0 {
		return
	}
	index := match.IndexColumns(named.table)
	for _, name := range named.names {
		if name == "" || len(index.Find(name)) > 0 {
			continue
		}
		// A name that both sides lack is one mistake.
		if !pass.First(t.Source.ID().String() + "." + strings.ToLower(name)) {
			continue
		}

		ending := cmp.Or(suggest.Hint(name, catalog.ColumnNames(named.table)), ".")
		f := pass.ReportTable(t, finding.Finding{
			Severity: finding.Error,
			Effect:   finding.Stops,
			Variant:  "column",
			Column:   name,
			Message: fmt.Sprintf("The configuration names %s, which the %s's %s does not have%s",
				name, named.side.Place, named.table.Name, ending),
			Location: named.location,
		})
		f.SetFact(named.side.Place, finding.FactAbsent)
		pass.Fix.Advise(f, "correct or remove "+name+atLocation(named.location))
	}
}
