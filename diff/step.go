package diff

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// The values of Step.On.
const (
	OnSource = "source"
	OnTarget = "target"
	// OnConsole is GoldenGate's GGSCI or Admin Client.
	OnConsole  = "ggsci"
	ByOperator = "operator"
)

// The values of Step.Kind. Later releases may add some.
const (
	// StepStatement is SQL for the source or the target.
	StepStatement = "statement"
	// StepCommand is for a pipeline's console or a shell.
	StepCommand = "command"
	// StepInstruction is a sentence for a person. So are the kinds below, which say what it asks for.
	StepInstruction = "instruction"
	// StepLoad copies a table's rows into a target table that has none.
	StepLoad = "load"
	// StepReload copies a table's rows again, once some have been removed.
	StepReload = "reload"
	// StepBackfill copies one column's values into rows that exist.
	StepBackfill = "backfill"
	// StepStopWrites has the applications stop writing to some tables.
	StepStopWrites = "stop-writes"
)

// Step is a statement, command or instruction.
type Step struct {
	// On is OnSource, OnTarget, OnConsole or ByOperator.
	On string `json:"on"`
	// Where names the console of a step that is OnConsole, and its host, if they are known.
	Where string `json:"where,omitempty"`
	// Kind is StepStatement or another of those constants.
	Kind string `json:"kind,omitempty"`
	Run  string `json:"run"`
	Why  string `json:"why,omitempty"`
	// Hazard says what it locks, rewrites or leaves to be done.
	Hazard string `json:"hazard,omitempty"`
	Verify string `json:"verify,omitempty"`
	Undo   string `json:"undo,omitempty"`
	// Manual is set when a person has to choose or adapt it; a script only shows it.
	Manual bool `json:"manual,omitempty"`
	// Destructive is set when it can destroy data.
	Destructive bool `json:"destructive,omitempty"`
	// Transaction is the same number for the statements that have to take effect together, with all those between them.
	Transaction int `json:"transaction,omitempty"`

	// Phase, Order and Join are what Report.Script merges the fixes by. The steps of a runbook need none.
	// Findings that share a step give it the same Order, which means nothing outside their report.
	Phase string    `json:"phase,omitempty"`
	Order int       `json:"order,omitempty"`
	Join  *StepJoin `json:"join,omitempty"`
}

// StepJoin is a statement in the parts that a script needs to join it with others, for an engine that takes
// one ALTER TABLE at a time. The statements with one Head become one.
type StepJoin struct {
	Head    string   `json:"head"`
	Action  string   `json:"action"`
	Hazards []string `json:"hazards,omitempty"`
}

// ScriptStep is a step of a script, with the findings that it fixes.
type ScriptStep struct {
	Step
	Findings []*Finding
}

// Script returns the fixes of all errors and warnings, each step once, in the order in which they can run.
// For an exact comparison it has those of all findings, and for a plan it returns the runbook.
func (r *Report) Script() []ScriptStep {
	var script []ScriptStep
	if len(r.Steps) > 0 {
		for _, step := range r.Steps {
			script = append(script, ScriptStep{Step: step})
		}
		return script
	}

	fixes := make([][]finding.Step, len(r.Findings))
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity != Info || f.rowsAtRisk() > 0 || r.Settings.Exact {
			fixes[i] = importSteps(f.Fix)
		}
	}
	merged := finding.Script(fixes)
	script = slices.Grow(script, len(merged))
	for _, scripted := range merged {
		step := ScriptStep{Step: exportFixStep(scripted.Step)}
		for _, i := range scripted.Fixes {
			step.Findings = append(step.Findings, &r.Findings[i])
		}
		script = append(script, step)
	}
	return script
}

// exportStep leaves out what only merging needs.
func exportStep(step finding.Step) Step {
	exported := Step{
		On:          string(step.On),
		Where:       step.Where,
		Kind:        string(step.Kind),
		Run:         step.Run,
		Why:         step.Why,
		Hazard:      strings.Join(step.Hazards, "; "),
		Verify:      step.Verify,
		Undo:        step.Undo,
		Manual:      step.Manual,
		Destructive: step.Destructive,
		Transaction: step.Transaction,
	}
	if exported.On == OnConsole {
		exported.keepOnOneLine()
	}
	return exported
}

// keepOnOneLine is for a console, which has no way to escape a line break in a name, and would run the rest as a command.
func (s *Step) keepOnOneLine() {
	line := plain.Line(s.Run)
	if line == s.Run {
		return
	}
	s.Run = line
	s.Verify = plain.Line(s.Verify)
	s.Undo = plain.Line(s.Undo)
	s.holdBack("a name in it has a line break or another control character, shown as an escape, which the console cannot take")
}

// holdBack leaves a statement or a command to a person.
func (s *Step) holdBack(hazard string) {
	if s.On == ByOperator {
		return
	}
	s.Manual = true
	s.Join = nil
	if s.Hazard != "" {
		s.Hazard += "; "
	}
	s.Hazard += hazard
}

func exportFixStep(step finding.Step) Step {
	exported := exportStep(step)
	exported.Phase = string(step.Phase)
	exported.Order = step.Order
	if step.Head != "" {
		exported.Join = &StepJoin{Head: step.Head, Action: step.Action, Hazards: step.Hazards}
	}
	return exported
}

// importSteps is the reverse of exportFixStep.
func importSteps(steps []Step) []finding.Step {
	imported := make([]finding.Step, len(steps))
	for i, step := range steps {
		imported[i] = finding.Step{
			On:          pipeline.Place(step.On),
			Kind:        finding.StepKind(step.Kind),
			Run:         step.Run,
			Why:         step.Why,
			Verify:      step.Verify,
			Undo:        step.Undo,
			Manual:      step.Manual,
			Destructive: step.Destructive,
			Transaction: step.Transaction,
			Phase:       finding.Phase(step.Phase),
			Order:       step.Order,
		}
		if step.Join == nil {
			imported[i].AddHazards(step.Hazard)
			continue
		}
		imported[i].Head = step.Join.Head
		imported[i].Action = step.Join.Action
		imported[i].Hazards = step.Join.Hazards
	}
	return imported
}
