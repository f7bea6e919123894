package rule

import (
	"cmp"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var columnDefault = &Rule{
	ID:           "column-default",
	Summary:      "A column's defaults differ",
	Severity:     finding.Info,
	SeverityText: "info; with --cutover, error if the target has none, else warning",
	Problem: "Replicated rows bring their own values, so this matters only when applications write to the target, as after" +
		" a switchover.",
	Cure:        "Align the defaults before a switchover.",
	NeedsTarget: true,

	column: checkDefault,
}

func checkDefault(pass *Pass, column *match.ColumnPair) {
	source := column.Source
	target := column.Target
	if source.Default == target.Default && source.Identity == target.Identity {
		return
	}
	isComputed := source.Generated != "" || target.Generated != ""
	// No application takes over a warehouse, so it needs no defaults.
	isLeftOut := column.Pair.IsWarehouse() && target.Default == ""
	if isComputed || isLeftOut {
		return
	}

	sourceFact, sourceMeaning := defaultOf(pass.Source, source)
	targetFact, targetMeaning := defaultOf(pass.Target, target)
	if sourceMeaning == targetMeaning {
		return
	}
	f := pass.ReportColumn(column, finding.Finding{
		Severity: finding.Info,
		Source:   sourceFact,
		Target:   targetFact,
		Message:  source.Name + " has another default on the target.",
	})
	if !pass.IsCutover(column.Pair) {
		return
	}
	raiseForCutover(f, finding.Silent, "an insert that leaves it out gets another value, or fails")
	// Two expressions may still mean the same, and a default that only the target has may be meant.
	if pass.Target.FillsItself(target) {
		f.Severity = finding.Warning
	}
	pass.Fix.CopyDefault(f, column)
}

// defaultOf returns a column's default as a finding states it, and in normal form. Identities and sequences are alike.
func defaultOf(side *match.Side, column *schema.Column) (fact, normalForm string) {
	isBoolean := side.Domain(column).Family == value.Bool
	if column.Identity != "" || side.NormalForm(column.Default) == ddl.NextValue {
		return finding.FactIdentity, ddl.NextValue
	}
	normalForm = side.Expression(ddl.PlainDefault(side.Dialect.Syntax, column.Default, isBoolean)).String()
	return cmp.Or(column.Default, finding.FactNoDefault), normalForm
}
