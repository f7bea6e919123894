package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var constraintExtra = &Rule{
	ID:           "constraint-extra",
	Summary:      "A unique, check or foreign key is only on the target or on a partition of it, or is stricter there",
	Severity:     finding.Warning,
	SeverityText: "warning",
	Problem:      "The source accepts rows that the target refuses.",
	Cure:         "Add the constraint to the source, so that bad rows fail where they are written; or drop it from the target.",
	Errors: []string{
		"ORA-00001", "ORA-02290", "ORA-02291", "MySQL 1062", "MySQL 1452", "MySQL 3819",
		"SQLSTATE 23505", "SQLSTATE 23503", "SQLSTATE 23514",
	},
	NeedsTarget: true,

	pair:   checkExtraConstraints,
	column: checkDomainChecks,
}

func checkExtraConstraints(pass *Pass, pair *match.Pair) {
	if !pair.IsWarehouse() {
		for _, key := range pair.TargetKeys {
			checkExtraKey(pass, pair, key)
		}
		checkPartitionConstraints(pass, pair)
	}
	for _, index := range pair.Target.Indexes {
		if index.StillEnforced {
			checkExtraKey(pass, pair, match.KeyOfIndex(index))
		}
	}
	for i := range pair.Target.Constraints {
		k := &pair.Target.Constraints[i]
		switch {
		case k.Disabled, match.IsKeyConstraint(k), pair.SourceConstraint(k) != nil, pair.PassesCheck(k):
		case pair.Cascades(k):
			// Its firing is the greater harm, and target-trigger's.
		case k.Kind == schema.ForeignKey:
			reportExtraForeignKey(pass, pair, k)
		default:
			reportExtraCheck(pass, pair, k)
		}
	}
}

func checkExtraKey(pass *Pass, pair *match.Pair, key match.UniqueKey) {
	// The key by which rows are found has rules of its own.
	isFaultyRowKey := pair.KeyFault.Kind != match.KeyFits && slices.Equal(key.Parts, pair.TargetKey.Key.Parts)
	if isFaultyRowKey {
		return
	}
	if guarantors := pair.Guarantors(key); len(guarantors) > 0 {
		checkStricterKey(pass, pair, key, guarantors)
		return
	}
	names, unsent := pair.SourceNames(match.UsedColumns(pair.Target, key.Parts))
	if len(names) == 0 || len(unsent) > 0 {
		return
	}

	f := reportExtra(pass, pair, extraKey(key))
	if key.Where == "" && key.PlainColumns() != nil {
		f.Probe = pair.Table.CountDuplicates(names)
	}
}

func reportExtraForeignKey(pass *Pass, pair *match.Pair, k *schema.Constraint) {
	fact := constraintFact(k)
	if pass.Pipeline.Cascades == schema.Off {
		pass.ReportPair(pair, finding.Finding{
			Severity: finding.Info,
			Variant:  "foreign-key",
			Object:   k.Name,
			Source:   finding.FactAbsent,
			Target:   fact,
			Message:  fact + " is only on the target, where applied rows are not checked against it.",
		})
		return
	}
	reportExtra(pass, pair, extraForeignKey(k))
}

func reportExtraCheck(pass *Pass, pair *match.Pair, k *schema.Constraint) {
	f := reportExtra(pass, pair, extraCheck(k))
	if k.Kind == schema.Check && pass.Match.SameFamily() && readsAlikeOnSource(pair, k.Expression) {
		f.Probe = pair.Table.CountWhere(pass.Source.Dialect.Violates(k.Expression))
	}
}

// readsAlikeOnSource reports whether the source has each column of a target's expression under the same name.
func readsAlikeOnSource(pair *match.Pair, expression string) bool {
	for _, column := range pair.Columns {
		if column.Target == nil || !catalog.Mentions(expression, column.Target.Name) {
			continue
		}
		if column.Source == nil || column.Source.Name != column.Target.Name {
			return false
		}
	}
	return true
}

// extraConstraint is a constraint that only the target has.
type extraConstraint struct {
	variant string
	fact    string
	// fault is how a write fails on it, and refused starts the sentence that says so.
	fault   dialect.Fault
	refused string
	drop    change.DropKey
}

func extraKey(key match.UniqueKey) extraConstraint {
	return extraConstraint{
		variant: "unique",
		fact:    fmt.Sprintf(finding.FormatUnique, key),
		fault:   dialect.Duplicate,
		refused: "A row that repeats it",
		drop:    key.Drop(),
	}
}

func extraForeignKey(k *schema.Constraint) extraConstraint {
	return extraConstraint{
		variant: "foreign-key",
		fact:    constraintFact(k),
		fault:   dialect.NoParent,
		refused: "A row without its parent",
		drop:    change.DropKey{Key: change.Key{Name: k.Name, Kind: k.Kind}},
	}
}

func extraCheck(k *schema.Constraint) extraConstraint {
	return extraConstraint{
		variant: "check",
		fact:    constraintFact(k),
		fault:   dialect.CheckFailed,
		refused: "A row that fails it",
		drop:    change.DropKey{Key: change.Key{Name: k.Name, Kind: k.Kind}},
	}
}

func reportExtra(pass *Pass, pair *match.Pair, extra extraConstraint) *finding.Finding {
	outcome := pair.Outcome(extra.fault)
	f := pass.ReportPair(pair, finding.Finding{
		Severity: finding.Warning,
		Effect:   outcome.Effect,
		Variant:  extra.variant,
		Object:   extra.drop.Name,
		Source:   finding.FactAbsent,
		Target:   extra.fact,
		Message:  fmt.Sprintf("%s is only on the target. %s %s.", extra.fact, extra.refused, outcome.Text),
	})

	canBeNamed := extra.drop.Name != "" || len(extra.drop.Columns) > 0
	if canBeNamed {
		pass.Fix.Suggest(f, pass.Target, pair.Target, "unless the source gets the constraint too", extra.drop)
	} else {
		pass.Fix.Advise(f, "drop "+extra.fact+" from the target's "+pair.Target.Name+", or add it to the source")
	}
	return f
}

// checkDomainChecks finds the checks that come with the target column's type.
func checkDomainChecks(pass *Pass, column *match.ColumnPair) {
	for _, onTarget := range pass.Target.DomainChecks(column.Target) {
		domain := onTarget.Domain
		k := onTarget.Check
		isSame := func(own match.DomainCheck) bool { return column.Pair.SameConstraint(own.Check, k) }
		if slices.ContainsFunc(pass.Source.DomainChecks(column.Source), isSame) || column.Pair.PassesDomainCheck(column.Target, k) {
			continue
		}
		outcome := column.Pair.Outcome(dialect.CheckFailed)
		f := pass.ReportColumn(column, finding.Finding{
			Severity: finding.Warning,
			Effect:   outcome.Effect,
			Variant:  "domain",
			Object:   k.Name,
			Source:   finding.FactAbsent,
			Target:   constraintFact(k),
			Message: fmt.Sprintf("%s is of the domain %s on the target, which has %s. A row that fails it %s.",
				column.Source.Name, domain.Name, constraintFact(k), outcome.Text),
		})
		pass.Fix.Advise(f, "give the target's "+column.Target.Name+" the type "+domain.Base+", or the source's the same check")
	}
}

// constraintFact is a foreign key, check or exclusion as a finding states it.
func constraintFact(k *schema.Constraint) string {
	switch k.Kind {
	case schema.ForeignKey:
		return fmt.Sprintf(finding.FormatForeignKey, list.InParens(k.Columns), k.References.Table.Name)
	case schema.Check:
		return fmt.Sprintf(finding.FormatCheck, k.Expression)
	}
	return fmt.Sprintf(finding.FormatExclusion, k.Expression)
}
