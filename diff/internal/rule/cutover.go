package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// What several rules share when the target is about to take over, and so has to have all that the source has.

const takesRefusedRows = "it takes rows that the source refused"

// raiseForCutover makes an error of a difference that does replication no harm.
func raiseForCutover(f *finding.Finding, effect finding.Effect, harm string) {
	f.Severity = finding.Error
	f.Effect = effect
	f.Message += " Once the target takes over, " + harm + "."
}

// checkLackingIndexes raises the finding on a pair's indexes if the source has one that nothing on the target stands in for.
func checkLackingIndexes(pass *Pass, pair *match.Pair, f *finding.Finding) {
	isRaised := false
	for _, index := range indexesOnlyOn(pass, pair, pass.Source) {
		columns := pair.TargetNames(catalog.PlainColumns(index.Parts))
		isServed := index.Method == "" && columns != nil && catalog.Indexed(pair.Target, columns)
		if index.Unusable || isServed {
			continue
		}
		if !isRaised {
			raiseForCutover(f, finding.Slow, "the queries that need the source's indexes scan the table")
			isRaised = true
		}
		pass.Fix.CopyIndex(f, pair, index)
	}
}

func checkLackingTriggers(pass *Pass, pair *match.Pair) {
	firesForApplications := func(trigger schema.Trigger) bool { return trigger.Fires == "" || trigger.Fires == schema.FiresAlways }
	working := slices.DeleteFunc(slices.Clone(pair.Target.Triggers), func(trigger schema.Trigger) bool {
		return !firesForApplications(trigger)
	})
	for _, trigger := range pair.Source.Triggers {
		if !firesForApplications(trigger) || hasTriggerLike(working, trigger) {
			continue
		}
		f := pass.ReportPair(pair, finding.Finding{
			Variant: "trigger",
			Object:  trigger.Name,
			Source:  whenFired(trigger),
			Target:  finding.FactAbsent,
			Message: fmt.Sprintf("Trigger %s (%s) fires only on the source.", trigger.Name, whenFired(trigger)),
		})
		raiseForCutover(f, finding.Silent, "its work is not done")
		pass.Fix.Advise(f, fmt.Sprintf("once the pipeline has stopped, create or enable trigger %s on the target's %s",
			trigger.Name, pair.Target.Name))
	}
}
