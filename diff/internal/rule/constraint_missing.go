package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var constraintMissing = &Rule{
	ID:           "constraint-missing",
	Summary:      "A unique, check or foreign key is only on the source",
	Severity:     finding.Info,
	SeverityText: "info; error with --cutover, which also asks for the triggers",
	Problem: "Every row has passed it already, so the target needs it only after a switchover. " +
		"The exception is a cascade that the source does not log: the target keeps the child rows.",
	Cure:        "Add it before a switchover. Add a cascading foreign key now.",
	NeedsTarget: true,

	pair: checkMissingConstraints,
}

func checkMissingConstraints(pass *Pass, pair *match.Pair) {
	for i := range pair.Source.Constraints {
		k := &pair.Source.Constraints[i]
		if k.Disabled || match.IsKeyConstraint(k) {
			continue
		}
		counterpart := pair.TargetConstraint(k)
		switch {
		case losesCascadedRows(pass, k, counterpart):
			reportLostCascade(pass, pair, k)
		case counterpart == nil && !pair.IsWarehouse():
			f := pass.ReportPair(pair, onlyOnSource(k.Kind, k.Name, constraintFact(k)))
			if pass.IsCutover(pair) {
				raiseForCutover(f, finding.Silent, takesRefusedRows)
				pass.Fix.CopyConstraint(f, pair, *k)
			}
		}
	}
	if !pair.IsWarehouse() {
		checkMissingKeys(pass, pair)
	}
	if pass.IsCutover(pair) {
		checkLackingTriggers(pass, pair)
	}
}

func onlyOnSource(kind schema.ConstraintKind, name, fact string) finding.Finding {
	return finding.Finding{
		Severity: finding.Info,
		Variant:  strings.ReplaceAll(string(kind), " ", "-"),
		Object:   name,
		Source:   fact,
		Target:   finding.FactAbsent,
		Message:  fact + " is only on the source.",
	}
}

// losesCascadedRows reports whether a foreign key changes rows that neither the log nor the target's own key will.
func losesCascadedRows(pass *Pass, source, target *schema.Constraint) bool {
	isJudged := pass.Pipeline.UnloggedCascades != pipeline.CascadesUnjudged
	if !isJudged || !pass.Source.Dialect.CascadesAreUnlogged || match.Actions(source) == "" {
		return false
	}
	return target == nil || match.Actions(target) != match.Actions(source)
}

func reportLostCascade(pass *Pass, pair *match.Pair, k *schema.Constraint) {
	fact := constraintFact(k) + " " + match.Actions(k)
	f := onlyOnSource(k.Kind, k.Name, fact)
	f.Severity = finding.ErrorUnless(pass.Pipeline.UnloggedCascades != pipeline.CascadesOnTarget)
	f.Effect = finding.Silent
	f.Message += " The source does not log the rows that it changes, so the target keeps them as they were."
	advice := "give the target's " + pair.Target.Name + " " + fact + ", or have the application change the child rows itself"
	pass.Fix.Advise(pass.ReportPair(pair, f), advice)
}

// checkMissingKeys looks at the source's unique keys but for the one that identifies rows, which has rules of its own.
func checkMissingKeys(pass *Pass, pair *match.Pair) {
	rowKey := pair.Table.Key
	keys := match.UniqueKeys(pair.Source)
	if len(keys) == 1 && rowKey.Exists() {
		return
	}
	for _, key := range keys {
		if slices.Equal(key.Parts, rowKey.Key.Parts) {
			continue
		}
		form := pair.IndexForm(pass.Source, key.Parts, key.Where)
		isEqual := func(other match.UniqueKey) bool {
			return pair.IndexForm(pass.Target, other.Parts, other.Where) == form
		}
		if slices.ContainsFunc(pair.TargetKeys, isEqual) {
			continue
		}
		f := pass.ReportPair(pair, onlyOnSource(schema.Unique, key.Name, fmt.Sprintf(finding.FormatUnique, key)))
		if pass.IsCutover(pair) {
			raiseForCutover(f, finding.Silent, takesRefusedRows)
			pass.Fix.CopyKey(f, pair, key)
		}
	}
}
