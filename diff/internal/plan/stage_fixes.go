package plan

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// addFixes runs the rules after a stage's statements, and makes steps of the fixes of the findings that they cause.
func (b *runbook) addFixes(s *stage) error {
	needsNoFix := func(f *finding.Finding) bool { return b.needsNoFix(s, f) }
	result, err := b.runRules(s, needsNoFix)
	if err != nil {
		return err
	}

	var toFix []*finding.Finding
	var fixes [][]finding.Step
	for _, f := range result.Findings {
		if needsNoFix(f) {
			continue
		}
		if advice := adviceOn(f); advice != "" {
			step := doBeforehand(advice)
			step.Why = asReason(f)
			b.preconditions = append(b.preconditions, step)
		}
		if f.Severity != finding.Info && !rebuildsForOrder(f) {
			toFix = append(toFix, f)
			fixes = append(fixes, withoutAlternatives(f.Fix))
		}
		if f.Severity == finding.Error && len(f.Fix) == 0 {
			b.leavesErrors = true
		}
	}

	b.writers++
	for _, scripted := range finding.Script(fixes) {
		b.addFix(s, scripted.Step, toFix[scripted.Fixes[0]])
	}
	return nil
}

// withoutAlternatives leaves a fix one way to its end, since every step of a runbook is run. The finding keeps the others.
func withoutAlternatives(fix []finding.Step) []finding.Step {
	isChoice := func(step finding.Step) bool { return step.IsChoice }
	if certain := slices.DeleteFunc(slices.Clone(fix), isChoice); len(certain) > 0 {
		return certain
	}
	return fix[:min(len(fix), 1)]
}

func (b *runbook) runRules(s *stage, skip func(*finding.Finding) bool) (*rule.Result, error) {
	if s.looksAtAllTables {
		return b.rehearsal.runRulesForRunbook(skip)
	}
	return b.rehearsal.runRulesOnTables(s.events.all, skip), nil
}

// needsNoFix picks the findings that were there before the change, or that the runbook ends in another way.
func (b *runbook) needsNoFix(s *stage, f *finding.Finding) bool {
	id := b.rehearsal.identityOf(f)
	if b.planner.known[id] || s.mirrorEnds(f) {
		return true
	}
	// With a script of its own, the target needs only what that leaves open, and what its late drops need meanwhile.
	return b.planner.script != nil && !b.added[id] && f.Rule != rule.ColumnExtra.ID
}

// adviceOn returns what to weigh before the change, for a finding whose fix a runbook cannot simply run, or "".
func adviceOn(f *finding.Finding) string {
	if rebuildsForOrder(f) {
		return "only if the pipeline binds by position, rebuild " + f.Table + " on the target in the source's column order"
	}
	if f.Rule != rule.KeylessTable.ID {
		return ""
	}
	addKey := "give " + f.Table + " a primary key in the change; then plan again"
	switch {
	case f.Severity == finding.Error:
		return addKey
	case f.Effect == finding.Silent:
		return "unless rows are only ever inserted, " + addKey
	}
	return ""
}

// rebuildsForOrder reports whether a finding's fix copies a whole table for an order that may not matter.
func rebuildsForOrder(f *finding.Finding) bool {
	isManual := func(step finding.Step) bool { return step.Manual }
	return f.Rule == rule.ColumnOrder.ID && f.Severity == finding.Warning && slices.ContainsFunc(f.Fix, isManual)
}

// asReason is a finding's message as a step's Why, which has no full stop.
func asReason(f *finding.Finding) string {
	return strings.TrimSuffix(f.Message, ".")
}

// addFix puts one step of a finding's fix where it belongs in the runbook, if anywhere.
func (b *runbook) addFix(s *stage, step finding.Step, f *finding.Finding) {
	if step.Manual && step.Why != "" {
		step.Why = asReason(f) + " (" + step.Why + ")"
	} else if step.Phase != finding.PhaseDropViews {
		step.Why = asReason(f)
	}
	isChoiceOfKey := f.Rule == rule.KeylessTable.ID && step.On != pipeline.OnTarget
	isAboutTarget := step.On == pipeline.ByOperator && step.Phase.Compare(finding.PhaseLogging) < 0

	switch {
	case step.Phase == finding.PhaseLoading, isChoiceOfKey:
		// No rows are missing yet, and the choice has its advice.
	case step.On == pipeline.OnTarget, isAboutTarget:
		b.addTargetFix(s, step, f)
	case step.On == pipeline.OnSource && b.rehearsal.pipeline.Relog != nil:
		// The pipeline's own commands do it.
	case step.On != pipeline.OnSource, step.Manual:
		b.adjustments = append(b.adjustments, step)
	default:
		source := b.rehearsal.source
		edits := source.runStep(step)
		s.onSource = append(s.onSource, source.describe(step, edits))
	}
}

func (b *runbook) addTargetFix(s *stage, step finding.Step, f *finding.Finding) {
	// Whether to drop a constraint is no longer a choice once the source has dropped it.
	dropsKey := func(e *event) bool {
		_, drops := e.op().(change.DropKey)
		return drops && e.leaves(f.Table)
	}
	if step.Phase == finding.PhaseKeys && slices.ContainsFunc(s.events.on(f.TableName()), dropsKey) {
		step.Manual = false
	}

	// What the pipeline makes on the target can be mended only once it is there.
	bringsIt := func(e *event) bool {
		isOnIt := e.kind == pipeline.CreateTable || e.columnName() == f.Column || f.Rule == rule.ColumnOrder.ID
		return e.isCarried() && e.leaves(f.Table) && isOnIt
	}
	if slices.ContainsFunc(s.events.on(f.TableName()), bringsIt) {
		s.behind = append(s.behind, b.runOnTarget(step))
	} else {
		s.ahead = append(s.ahead, b.runOnTarget(step))
	}
}
