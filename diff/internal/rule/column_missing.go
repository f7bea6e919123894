package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var columnMissing = &Rule{
	ID:           "column-missing",
	Summary:      "A source column has nowhere to go",
	Severity:     finding.Error,
	SeverityText: "error; warning if a column map passes it over; info if the sink adds it by itself",
	Problem: "Some pipelines stop on the first row; others drop the value and carry on. " +
		"A computed column that is never sent is only info.",
	Cure:        "Add the column to the target, then copy its values for the rows that are there already.",
	Errors:      []string{"OGG-01161", "ORA-00904", "MySQL 1054", "SQLSTATE 42703"},
	NeedsTarget: true,

	problems: []pipeline.ProblemKind{pipeline.DropsColumn},
	pair:     checkMissingColumns,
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
		case isOverridden(pair, source):
			reportOverriddenColumn(pass, column)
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

// isOverridden reports whether the target's column of that name is filled by the column map, from something else.
func isOverridden(pair *match.Pair, source *schema.Column) bool {
	if len(pair.Destination.Delivery.Columns) == 0 {
		return false
	}
	namesake := match.FindColumn(pair.Target, source.Name)
	return namesake != nil && (pair.ByTarget(namesake.Name).Computed || pair.ByTarget(namesake.Name).Mapped)
}

func reportOverriddenColumn(pass *Pass, column *match.ColumnPair) {
	name := column.Source.Name
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Warning,
		Effect:   finding.Silent,
		Variant:  "overridden",
		Source:   column.Source.Type,
		Target:   finding.FactAbsent,
		Message:  "The column map fills the target's " + name + " with something else, so the source's values never arrive.",
	})
	place := atLocation(column.Pair.Destination.Delivery.Location)
	pass.Fix.Advise(f, "unless that is meant, take "+name+" out of the column map"+place)
}

func reportUnmappedColumn(pass *Pass, column *match.ColumnPair) {
	name := column.Source.Name
	outcome := match.Outcome{Effect: finding.Silent, Text: "its values never arrive"}
	if target := match.FindColumn(column.Pair.Target, name); needsValue(pass, target) {
		outcome = column.Pair.OutcomeIn(dialect.NullRefused, pass.Target.Domain(target))
		outcome.Text = "every insert " + outcome.Text
	}
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Error,
		Effect:   outcome.Effect,
		Variant:  "not-mapped",
		Source:   column.Source.Type,
		Target:   finding.FactNotMapped,
		Message:  name + " is on the target, but the column map leaves it out, so " + outcome.Text + ".",
	})
	pass.Fix.Advise(f, "add "+name+" to the column map"+atLocation(column.Pair.Destination.Delivery.Location))
}

func reportAbsentColumn(pass *Pass, column *match.ColumnPair) {
	name := column.Source.Name
	outcome := column.Pair.Outcome(dialect.NoColumn)
	if pass.Pipeline.MayDropUnknownColumns && outcome.Effect == finding.Stops {
		outcome = match.Outcome{Effect: finding.Silent, Text: "is dropped, or " + outcome.Text}
	}
	// A map that lists its columns may well leave this one out by design.
	delivery := &column.Pair.Destination.Delivery
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.ErrorUnless(delivery.OnlyListed && outcome.Effect == finding.Silent),
		Effect:   outcome.Effect,
		Variant:  "absent",
		Source:   column.Source.Type,
		Target:   finding.FactAbsent,
		Message:  fmt.Sprintf("%s is not on the target. Its value %s.", name, outcome.Text),
		Probe:    column.Pair.Table.CountWhere(pass.Source.Dialect.HaveValues(name)),
	})
	pass.Fix.AddColumn(f, column)
	if delivery.OnlyListed {
		pass.Fix.Advise(f, "add "+name+" to the column map"+atLocation(delivery.Location))
	}
}

// atLocation ends an instruction with the line that it is about, if a file has one.
func atLocation(location schema.Location) string {
	if location.File == "" {
		return ""
	}
	return " at " + location.String()
}
