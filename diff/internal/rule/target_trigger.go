package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

var targetTrigger = &Rule{
	ID:           "target-trigger",
	Summary:      "A target trigger or cascading foreign key fires on applied rows, so that work is done twice",
	Severity:     finding.Warning,
	SeverityText: "warning; with no pipeline named, info if the source has it too",
	Problem: "What the source's triggers and cascades did arrives as rows of its own. " +
		"If the target's fire as well, values are overwritten, rows are doubled, or a row to delete is gone already.",
	Cure:        "Disable it on the target, or have the pipeline's sessions skip triggers.",
	Errors:      []string{"ORA-01403", "ORA-00001"},
	NeedsTarget: true,

	pair: checkTargetTriggers,
}

func checkTargetTriggers(pass *Pass, pair *match.Pair) {
	for _, trigger := range pair.Target.Triggers {
		if firesOnApply(pass, trigger) {
			reportTrigger(pass, pair, trigger)
		}
	}
	checkPartitionTriggers(pass, pair)
	for i := range pair.Target.Constraints {
		if k := &pair.Target.Constraints[i]; pair.Cascades(k) {
			checkCascade(pass, pair, k)
		}
	}
}

const unlessNeeded = "unless the target depends on it"

func firesOnApply(pass *Pass, trigger schema.Trigger) bool {
	isSuppressed := trigger.Fires == "" && pass.Pipeline.Triggers == schema.Off
	return trigger.Fires != schema.FiresNever && !isSuppressed
}

func whenFired(trigger schema.Trigger) string {
	return trigger.Timing + " " + strings.Join(trigger.Events, " or ")
}

// hasTriggerLike goes by a trigger's name or its events, since its body is not read.
func hasTriggerLike(triggers []schema.Trigger, trigger schema.Trigger) bool {
	return slices.ContainsFunc(triggers, func(other schema.Trigger) bool {
		return whenFired(other) == whenFired(trigger) || strings.EqualFold(other.Name, trigger.Name)
	})
}

func firingOf(trigger schema.Trigger, ofSource []schema.Trigger) firing {
	return firing{
		variant:  "trigger",
		name:     trigger.Name,
		fact:     whenFired(trigger),
		onSource: hasTriggerLike(ofSource, trigger),
		subject:  fmt.Sprintf("Trigger %s (%s) fires on applied rows", trigger.Name, whenFired(trigger)),
		harm:     "change or repeat what the source wrote",
	}
}

func reportTrigger(pass *Pass, pair *match.Pair, trigger schema.Trigger) {
	f := reportFiring(pass, pair, firingOf(trigger, pair.Source.Triggers))
	if f.Severity != finding.Info {
		pass.Fix.Suggest(f, pass.Target, pair.Target, unlessNeeded, change.AlterTrigger{Name: trigger.Name, Fires: schema.FiresNever})
	}
}

func checkCascade(pass *Pass, pair *match.Pair, k *schema.Constraint) {
	actions := match.Actions(k)
	source := pair.SourceConstraint(k)
	onSource := source != nil && match.Actions(source) == actions
	// Where the log lacks cascaded rows, the target has to cascade by itself.
	if onSource && (pass.Source.Dialect.CascadesAreUnlogged || pass.Pipeline.ExpectsCascades) {
		return
	}

	f := reportFiring(pass, pair, firing{
		variant:  "cascade",
		name:     k.Name,
		fact:     actions,
		onSource: onSource,
		subject:  constraintFact(k) + " acts " + actions + " on applied rows",
		harm:     "change child rows ahead of the source's own changes",
	})
	if onSource && len(pass.Pipeline.SkipCascades) > 0 {
		pass.Fix.Follow(f, pair.Source, pass.Pipeline.SkipCascades)
	} else if f.Severity != finding.Info && k.Name != "" {
		drop := change.DropKey{Key: change.Key{Name: k.Name, Kind: schema.ForeignKey}}
		pass.Fix.Suggest(f, pass.Target, pair.Target, unlessNeeded, drop)
	}
}

// firing is a trigger or a cascade on the target.
type firing struct {
	variant string
	name    string
	fact    string
	// onSource is set when the source has the like.
	onSource bool
	// The message is "<subject>, and can <harm>."
	subject string
	harm    string
}

func reportFiring(pass *Pass, pair *match.Pair, fired firing) *finding.Finding {
	return pass.ReportPair(pair, findingOfFiring(pass, fired))
}

func findingOfFiring(pass *Pass, fired firing) finding.Finding {
	f := finding.Finding{
		Severity: finding.Warning,
		Effect:   finding.Silent,
		Variant:  fired.variant,
		Object:   fired.name,
		Source:   finding.FactAbsent,
		Target:   fired.fact,
	}
	if fired.onSource {
		f.Source = fired.fact
	}
	if pass.Pipeline.MaySuppressTriggers {
		fired.subject += " unless the pipeline suppresses that"
		if fired.onSource {
			f.Severity = finding.Info
			f.Effect = finding.Unknown
		}
	}
	f.Message = fired.subject + ", and can " + fired.harm + "."
	return f
}
