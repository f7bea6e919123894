package pipeline

import (
	"github.com/driftcheck/driftcheck/schema"
)

// Touched is a table that a planned change touches.
type Touched struct {
	// Before is nil for a table that is created, and After for one that is dropped.
	Before, After *schema.Table
	// Reshaped is set when its columns change.
	Reshaped bool
	// Rekeyed is set when the columns that identify a row change.
	Rekeyed bool
	// Carried is set when the pipeline makes all of its changes on the target.
	Carried bool
}

// Procedure is a pipeline's steps around the statements of a change.
type Procedure struct {
	// Pause comes before the statements.
	Pause []Step
	// Refresh has the pipeline read the target's definitions again. It follows each change there, if the pipeline runs on.
	Refresh []Step
	// Adjust comes after them, and changes the pipeline's configuration.
	Adjust []Step
	// Resume undoes Pause.
	Resume []Step
	// CatchUp waits until the target has all that the source has written.
	CatchUp []Step

	// Pauses names the processes that any of these stop.
	Pauses []string
	// Stopped is set when Pause leaves the pipeline down, so that nothing can be waited for.
	Stopped bool
	// Loads is set when Adjust copies a new table's rows by itself.
	Loads bool
}

// StepsToAdmit returns the fixes of the stages that would keep a touched table out after the change.
func StepsToAdmit(touched []Touched, route func(*schema.Table) Route) []Step {
	var steps []Step
	for _, table := range touched {
		if table.After == nil {
			continue
		}
		for _, stage := range route(table.After).Stages {
			if !stage.Passes || stage.MissesNewTables && table.Before == nil {
				steps = append(steps, stage.Fix...)
			}
		}
	}
	return steps
}

// OnlineTool makes a change on a shadow table and swaps that in.
type OnlineTool struct {
	Name string
	// Shadow is the format of the copy's name.
	Shadow string
	// Refuses says why it cannot work on a table, or "".
	Refuses func(t *schema.Table) string
	// Command is the shell command for the actions of an ALTER TABLE.
	Command func(table schema.Name, actions string) string
}
