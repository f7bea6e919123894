package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// ColumnExtra is the rule column-extra.
var ColumnExtra = &Rule{
	ID:           "column-extra",
	Summary:      "A column is only on the target",
	Severity:     finding.Info,
	SeverityText: "info; error if NOT NULL with nothing to fill it; warning if the sink needs a value for every column",
	Problem:      "Replicated rows bring no value for it. That is fine unless it is NOT NULL and has no default.",
	Cure:         "Let it be NULL, or give it a default. driftcheck never drops it.",
	Errors:       []string{"ORA-01400", "MySQL 1364", "SQLSTATE 23502"},
	NeedsTarget:  true,

	pair: checkExtraColumns,
}

func checkExtraColumns(pass *Pass, pair *match.Pair) {
	extra := pair.TargetOnlyColumns()
	for i := range extra {
		column := &extra[i]
		target := column.Target
		switch {
		case column.Computed, pair.IsControlColumn(target.Name):
		case pair.Destination.Delivery.OnlyListed && isLeftOutOfMap(pair, target):
		case pair.Destination.Delivery.RefusesExtra && len(pair.Target.Columns) > len(sentColumns(pass, pair)):
			reportUnfilledPosition(pass, column)
		case needsValue(pass, target):
			outcome := pair.OutcomeIn(dialect.NullRefused, pass.Target.Domain(target))
			f := pass.ReportColumn(column, finding.Finding{
				Severity: finding.Error,
				Effect:   outcome.Effect,
				Source:   finding.FactAbsent,
				Target:   fmt.Sprintf(finding.FormatNotNull, target.Type),
				Message: fmt.Sprintf("%s is only on the target, NOT NULL and without a default. Every insert %s.",
					target.Name, outcome.Text),
			})
			if trigger := fillingTrigger(pass, pair); trigger != "" {
				f.Severity = finding.Warning
				f.Variant = "trigger"
				f.Message = fmt.Sprintf("%s is only on the target, NOT NULL and without a default. "+
					"Unless trigger %s fills it, every insert %s.", target.Name, trigger, outcome.Text)
				pass.Fix.Advise(f, "see that trigger "+trigger+" fills "+target.Name+", or let the column be NULL")
				continue
			}
			pass.Fix.AllowNull(f, column)
		default:
			pass.ReportColumn(column, finding.Finding{
				Severity: finding.Info,
				Source:   finding.FactAbsent,
				Target:   target.Type,
				Message:  target.Name + " is only on the target.",
			})
		}
	}
}

// isLeftOutOfMap reports whether the source sends a column of that name, which makes it a finding of column-missing.
func isLeftOutOfMap(pair *match.Pair, target *schema.Column) bool {
	source := match.FindColumn(pair.Source, target.Name)
	return source != nil && pair.BySource(source.Name).Target == nil && !pair.BySource(source.Name).Omitted
}

// reportUnfilledPosition gives a warning, since a pipeline that has itself kept the column fills it for as
// long as it keeps its state.
func reportUnfilledPosition(pass *Pass, column *match.ColumnPair) {
	name := column.Target.Name
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Warning,
		Effect:   finding.Stops,
		Variant:  "unfilled",
		Source:   finding.FactAbsent,
		Target:   column.Target.Type,
		Message: fmt.Sprintf("%s is only on the target, and the sink needs a value for every column. "+
			"Started afresh, the first row %s.", name, pass.Match.Stops()),
	})
	pass.Fix.Advise(f, "have a transform fill "+name+", or drop it from the target")
}

// needsValue reports whether an insert that leaves a target column out fails.
func needsValue(pass *Pass, column *schema.Column) bool {
	if pass.Pipeline.FillsRequired {
		return false
	}
	// An engine that turns NULL into zero does so for a missing value too, which loses nothing.
	takesZero := pass.Target.Dialect.React(dialect.NullRefused, *pass.Target.Domain(column)).Silently != ""
	return !takesZero && pass.Target.RefusesNull(column) && !pass.Target.FillsItself(column)
}

// fillingTrigger names a target trigger that runs before an applied row is inserted, or is "".
func fillingTrigger(pass *Pass, pair *match.Pair) string {
	for _, trigger := range pair.Target.Triggers {
		if firesOnApply(pass, trigger) && catalog.RunsBeforeInsert(trigger) {
			return trigger.Name
		}
	}
	return ""
}
