package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var columnMissing = &Rule{
	ID:           "column-missing",
	Summary:      "A source column has nowhere to go",
	Severity:     finding.Error,
	SeverityText: "error; info if the sink adds it by itself",
	Problem: "Some pipelines stop on the first row; others drop the value and carry on. " +
		"A computed column that is never sent is only info.",
	Cure:        "Add the column to the target, then copy its values for the rows that are there already.",
	Errors:      []string{"OGG-01161", "ORA-00904", "MySQL 1054", "SQLSTATE 42703"},
	NeedsTarget: true,

	pair: checkMissingColumns,
}

func checkMissingColumns(pass *Pass, pair *match.Pair) {
	for i := range pair.SourceColumns() {
		column := &pair.Columns[i]
		source := column.Source
		switch {
		case column.Target != nil, column.Omitted, len(column.Rivals) > 0:
		case !pass.Match.IsSent(source):
			pass.ReportColumn(column, finding.Finding{
				Severity: finding.Info,
				Variant:  "not-sent",
				Source:   source.Type,
				Target:   finding.FactAbsent,
				Message:  source.Name + " is computed on the source and is not on the target.",
			})
		case pair.Destination.Delivery.OnlyListed && match.FindColumn(pair.Target, source.Name) != nil:
			reportUnmappedColumn(pass, column)
		case isAddedBySink(pair, source):
			pass.ReportColumn(column, finding.Finding{
				Severity: finding.Info,
				Variant:  "added-by-sink",
				Source:   source.Type,
				Target:   finding.FactAbsent,
				Message:  source.Name + " is not on the target. The sink adds it at the next row; older rows do not get their values.",
			})
		default:
			reportAbsentColumn(pass, column)
		}
	}
}

func isAddedBySink(pair *match.Pair, source *schema.Column) bool {
	adds := pair.Destination.Delivery.AddsColumn
	return adds != nil && adds(source)
}

func reportUnmappedColumn(pass *Pass, column *match.ColumnPair) {
	name := column.Source.Name
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Error,
		Effect:   finding.Silent,
		Variant:  "not-mapped",
		Source:   column.Source.Type,
		Target:   finding.FactNotMapped,
		Message:  name + " is on the target, but the column map leaves it out, so its values never arrive.",
	})
	pass.Fix.Advise(f, "add "+name+" to the column map"+atLocation(column.Pair.Destination.Delivery.Location))
}

func reportAbsentColumn(pass *Pass, column *match.ColumnPair) {
	name := column.Source.Name
	outcome := column.Pair.Outcome(dialect.NoColumn)
	if pass.Pipeline.MayDropUnknownColumns && outcome.Effect == finding.Stops {
		outcome = match.Outcome{Effect: finding.Silent, Text: "is dropped, or " + outcome.Text}
	}
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Error,
		Effect:   outcome.Effect,
		Variant:  "absent",
		Source:   column.Source.Type,
		Target:   finding.FactAbsent,
		Message:  fmt.Sprintf("%s is not on the target. Its value %s.", name, outcome.Text),
		Probe:    column.Pair.Table.CountWhere(pass.Source.Dialect.HaveValues(name)),
	})
	pass.Fix.AddColumn(f, column)
}

// atLocation ends an instruction with the line that it is about, if a file has one.
func atLocation(location schema.Location) string {
	if location.File == "" {
		return ""
	}
	return " at " + location.String()
}
