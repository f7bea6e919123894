package finding

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// StepKind is what a step is, whatever its words.
type StepKind string

// The kinds of step.
const (
	// Statement is SQL for the source or the target.
	Statement StepKind = "statement"
	// Command is for a pipeline's console or a shell.
	Command StepKind = "command"
	// Instruction is a sentence for a person.
	Instruction StepKind = "instruction"
	// Load copies a table's rows into a target table that has none.
	Load StepKind = "load"
	// Reload copies a table's rows again, once some have been removed.
	Reload StepKind = "reload"
	// Backfill copies one column's values into rows that exist.
	Backfill StepKind = "backfill"
	// StopWrites has the applications stop writing to some tables.
	StopWrites StepKind = "stop-writes"
)

// Phase orders the steps of a script by what depends on what. Reports store its name.
type Phase string

// The phases, in the order in which they run.
const (
	PhaseServer          Phase = "server"
	PhaseTypes           Phase = "types"
	PhaseTables          Phase = "tables"
	PhaseDropViews       Phase = "drop-views"        // those that would block a change of type
	PhaseDropForeignKeys Phase = "drop-foreign-keys" // likewise
	PhaseColumns         Phase = "columns"
	PhaseKeys            Phase = "keys"
	PhasePartitions      Phase = "partitions"
	PhaseAddForeignKeys  Phase = "add-foreign-keys"
	PhaseCreateViews     Phase = "create-views"
	PhaseColumnNames     Phase = "column-names" // renames come late, so that all other statements can use the old names
	PhaseTableNames      Phase = "table-names"
	PhaseLogging         Phase = "logging"
	PhasePipeline        Phase = "pipeline"
	PhaseLoading         Phase = "loading"
)

var earliestFirst = []Phase{
	PhaseServer, PhaseTypes, PhaseTables, PhaseDropViews, PhaseDropForeignKeys, PhaseColumns, PhaseKeys, PhasePartitions,
	PhaseAddForeignKeys, PhaseCreateViews, PhaseColumnNames, PhaseTableNames, PhaseLogging, PhasePipeline, PhaseLoading,
}

// Compare is negative if p runs before other.
func (p Phase) Compare(other Phase) int {
	if p == other {
		return 0
	}
	return slices.Index(earliestFirst, p) - slices.Index(earliestFirst, other)
}

// Step is a statement, command or instruction.
type Step struct {
	On   pipeline.Place
	Kind StepKind
	// Where is as in pipeline.Step.
	Where string
	Run   string
	Why   string
	// Hazards say what it locks, rewrites or leaves to be done.
	Hazards []string
	Verify  string
	Undo    string
	// Manual is set when a person has to choose or adapt it.
	Manual bool
	// IsChoice is set when it is one of several ways to its end.
	IsChoice bool
	// Destructive is set when it can destroy data.
	Destructive bool

	// Phase and Order place it in a script. Findings that share a step hold copies with one Order; zero is none.
	Phase Phase
	Order int
	// Transaction is the same for the statements that take effect together, with all those between them. Zero is none.
	Transaction int
	// Head and Action are the two halves of a statement that a script joins with the others of the same Head.
	Head   string
	Action string
	// Changes is what a statement does to the model.
	Changes []change.Change
}

// StepOf is a dialect's statement as a step.
func StepOf(on pipeline.Place, phase Phase, statement dialect.Statement) Step {
	step := Step{
		On:          on,
		Kind:        Statement,
		Run:         statement.SQL,
		Manual:      statement.Manual,
		Destructive: statement.Destructive,
		Phase:       phase,
		Head:        statement.Head,
		Action:      statement.Action,
		Changes:     statement.Changes,
	}
	step.AddHazards(statement.Hazard)
	return step
}

// Tell is an instruction for the operator.
func Tell(phase Phase, instruction string) Step {
	return Step{On: pipeline.ByOperator, Kind: Instruction, Run: instruction, Phase: phase}
}

// KindOf tells what a pipeline's own step is.
func KindOf(step pipeline.Step) StepKind {
	switch {
	case step.Kind == pipeline.StopWrites:
		return StopWrites
	case step.Kind == pipeline.ShellCommand:
		return Command
	case step.On == pipeline.ByOperator:
		return Instruction
	case step.On == pipeline.OnConsole:
		return Command
	}
	return Statement
}

// AddHazards appends the notes that are not empty.
func (s *Step) AddHazards(notes ...string) {
	for _, note := range notes {
		if note != "" {
			// Copies of the step may share the slice.
			s.Hazards = append(slices.Clip(s.Hazards), note)
		}
	}
}
