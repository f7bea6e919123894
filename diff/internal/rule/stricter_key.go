package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// checkStricterKey looks at a target key whose values are unique on the source too, though perhaps not for NULLs or at all times.
func checkStricterKey(pass *Pass, pair *match.Pair, key match.UniqueKey, guarantors []match.UniqueKey) {
	isImmediate := func(source match.UniqueKey) bool { return !source.IsDeferrable() }
	coversNulls := func(source match.UniqueKey) bool { return !repeatsWithNull(pass, pair, source) }
	isStrictOnNulls := key.NullsEqual || pass.Target.Dialect.PartlyNullKeysCollide && len(key.Parts) > 1
	// A source that does not log its rows under such a key has a finding for that.
	isUnlogged := pair.Table.Logged.RefusesWrites && !pair.Table.Logged.All && len(pair.Table.Logged.Columns) == 0

	f := finding.Finding{Severity: finding.Warning, Object: key.Name}
	var refused string
	switch {
	case isStrictOnNulls && pass.Source.IsFullyRead() && !slices.ContainsFunc(guarantors, coversNulls):
		f.Variant = "nulls"
		f.Source = finding.FactNull
		refused = "takes NULLs for equal only on the target. A second row that repeats it with a NULL"
	case !key.IsDeferrable() && !isUnlogged && !slices.ContainsFunc(guarantors, isImmediate):
		f.Variant = "deferred"
		f.Source = finding.FactDeferrable
		refused = "is deferrable only on the source. A transaction that swaps two of its values"
	default:
		return
	}
	outcome := pair.Outcome(dialect.Duplicate)
	f.Effect = outcome.Effect
	f.Target = fmt.Sprintf(finding.FormatUnique, key)
	f.Message = fmt.Sprintf("%s %s %s.", f.Target, refused, outcome.Text)
	reported := pass.ReportPair(pair, f)
	pass.Fix.Advise(reported, fmt.Sprintf("define %s on the target's %s as the source has it, or drop it",
		f.Target, pair.Target.Name))
}

// repeatsWithNull reports whether a key of the source lets two rows agree, so long as they have a NULL in it.
func repeatsWithNull(pass *Pass, pair *match.Pair, key match.UniqueKey) bool {
	isConfigured := key.Constraint == nil && key.Name == "" && pair.Table.Key.IsConfigured()
	if key.NullsEqual || isConfigured || pass.Source.Dialect.PartlyNullKeysCollide && pass.Match.SameFamily() {
		return false
	}
	return slices.ContainsFunc(key.Parts, func(part schema.IndexPart) bool {
		column := pair.Source.Column(part.Column)
		return column == nil || !pass.Source.RefusesNull(column)
	})
}
