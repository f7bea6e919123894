package pipeline

import (
	"fmt"

	"github.com/driftcheck/driftcheck/internal/change"
)

// Place is where a step is done.
type Place string

// The places.
const (
	OnSource   Place = "source"
	OnTarget   Place = "target"
	OnConsole  Place = "ggsci"
	ByOperator Place = "operator"
)

// Step is a command or an instruction.
type Step struct {
	On  Place
	Run string
	// Op stands in for Run when the step is a change that the dialect writes as SQL.
	Op change.Op

	Why string
	// Where names the console and its host, if they are known.
	Where string
	// Verify says how to see that it worked.
	Verify string
	Undo   string

	// Kind is set for the steps that a runbook has to recognise.
	Kind StepKind
	// Tables names the tables of such a step.
	Tables []string
	// Incomplete is set when Run has a placeholder, which a person has to fill in.
	Incomplete bool
	// IsChoice is set when a person has to decide on it, so that a script only shows it.
	IsChoice bool
	// Hazard says what it risks or leaves to be done.
	Hazard string
}

// StepKind is what a step is for.
type StepKind uint8

// The kinds of step.
const (
	Ordinary     StepKind = iota
	ShellCommand          // an operator types it into a shell
	StopWrites            // the applications stop writing to Tables
)

// Tell is a fix of one step, for the operator.
func Tell(format string, args ...any) []Step {
	return []Step{{On: ByOperator, Run: fmt.Sprintf(format, args...)}}
}

// WaitFor is the usual Procedure.CatchUp, in which the operator waits for rows that are on their way.
func WaitFor(run, verify string) []Step {
	return []Step{{On: ByOperator, Run: run, Why: "rows in the old shape may still be on their way", Verify: verify}}
}

// Offer is a fix of statements that an administrator decides on, since they bear on a whole server or a running pipeline.
// The hazard, which may be "", goes with the first.
func Offer(on Place, hazard string, statements ...string) []Step {
	var steps []Step
	for _, statement := range statements {
		steps = append(steps, Step{On: on, Run: statement, IsChoice: true})
	}
	steps[0].Hazard = hazard
	return steps
}
