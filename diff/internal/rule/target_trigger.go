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
		isSuppressed := trigger.Fires == "" && pass.Pipeline.Triggers == schema.Off
		if trigger.Fires != schema.FiresNever && !isSuppressed {
			reportTrigger(pass, pair, trigger)
		}
	}
	for i := range pair.Target.Constraints {
		if k := &pair.Target.Constraints[i]; pair.Cascades(k) {
			checkCascade(pass, pair, k)
		}
	}
}

const unlessNeeded = "unless the target depends on it"

func reportTrigger(pass *Pass, pair *match.Pair, trigger schema.Trigger) {
	when := trigger.Timing + " " + strings.Join(trigger.Events, " or ")
	isLikeIt := func(other schema.Trigger) bool {
		firesAlike := other.Timing == trigger.Timing && slices.Equal(other.Events, trigger.Events)
		return firesAlike || strings.EqualFold(other.Name, trigger.Name)
	}
	f := reportFiring(pass, pair, firing{
		variant:  "trigger",
		name:     trigger.Name,
		fact:     when,
		onSource: slices.ContainsFunc(pair.Source.Triggers, isLikeIt),
		subject:  fmt.Sprintf("Trigger %s (%s) fires on applied rows", trigger.Name, when),
		harm:     "change or repeat what the source wrote",
	})
	if f.Severity != finding.Info {
		pass.Fix.Suggest(f, pass.Target, pair.Target, unlessNeeded, change.AlterTrigger{Name: trigger.Name, Fires: schema.FiresNever})
	}
}

func checkCascade(pass *Pass, pair *match.Pair, k *schema.Constraint) {
	actions := match.Actions(k)
	source := pair.SourceConstraint(k)
	onSource := source != nil && match.Actions(source) == actions
	// Where the log lacks cascaded rows, the target has to cascade by itself.
	if onSource && pass.Source.Dialect.CascadesAreUnlogged {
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
	if f.Severity != finding.Info && k.Name != "" {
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
	return pass.ReportPair(pair, f)
}
