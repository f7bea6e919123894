package goldengate

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// console writes the GGSCI commands for some groups. Each is an operand, such as "EXTRACT ESHOP".
type console struct {
	extracts []string
	// readers are the pumps, and then the Replicats.
	readers []string
}

func operands(program string, names []string) []string {
	written := make([]string, len(names))
	for i, name := range names {
		written[i] = program + " " + name
	}
	return written
}

func (c console) start() []pipeline.Step {
	return stepForEach(slices.Concat(c.extracts, c.readers), startStep)
}

func (c console) stop() []pipeline.Step {
	return stepForEach(slices.Concat(c.extracts, c.readers), stopStep)
}

// catchUp waits until the target has all that the source has written.
func (c console) catchUp() []pipeline.Step {
	var steps []pipeline.Step
	for _, extract := range c.extracts {
		steps = append(steps, awaitRedoEnd(extract)...)
	}
	return append(steps, stepForEach(c.readers, awaitTrailEnd)...)
}

// drainAndStop is catchUp, and stops each Extract as soon as it is done, so that the trails have an end.
func (c console) drainAndStop() []pipeline.Step {
	var steps []pipeline.Step
	for _, extract := range c.extracts {
		steps = append(steps, awaitRedoEnd(extract)...)
		steps = append(steps, stopStep(extract))
	}
	return slices.Concat(steps, stepForEach(c.readers, awaitTrailEnd), stepForEach(c.readers, stopStep))
}

func stepForEach(groups []string, step func(group string) pipeline.Step) []pipeline.Step {
	steps := make([]pipeline.Step, len(groups))
	for i, group := range groups {
		steps[i] = step(group)
	}
	return steps
}

func startStep(group string) pipeline.Step {
	return pipeline.Step{
		On:     pipeline.OnConsole,
		Run:    "START " + group,
		Why:    "it reads the new definitions",
		Verify: "INFO " + group + " says RUNNING",
		Undo:   "STOP " + group,
	}
}

func stopStep(group string) pipeline.Step {
	return pipeline.Step{
		On:     pipeline.OnConsole,
		Run:    "STOP " + group,
		Why:    "it keeps definitions and parameters until it restarts",
		Verify: "INFO " + group + " says STOPPED",
		Undo:   "START " + group,
	}
}

func awaitRedoEnd(extract string) []pipeline.Step {
	return []pipeline.Step{
		{
			On:     pipeline.OnConsole,
			Run:    "SEND " + extract + ", SHOWTRANS",
			Why:    "an open transaction still has old records to come",
			Verify: "repeat it until none touches the table",
		},
		{
			On:     pipeline.OnConsole,
			Run:    "SEND " + extract + ", LOGEND",
			Why:    "Extract must have read all the redo",
			Verify: "repeat it until it answers YES",
		},
	}
}

func awaitTrailEnd(reader string) pipeline.Step {
	return pipeline.Step{
		On:     pipeline.OnConsole,
		Run:    "SEND " + reader + ", STATUS",
		Why:    "zero lag in INFO ALL is no proof, since it dates from the last checkpoint",
		Verify: "repeat it until it says At EOF",
	}
}
