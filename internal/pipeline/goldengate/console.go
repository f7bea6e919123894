package goldengate

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
)

// group is a process in a console's command.
type group struct {
	// operand is as in "EXTRACT ESHOP".
	operand string
	// where is as in pipeline.Step.
	where string
}

func groupOf(p *ggsci.Process) group {
	return group{operand: p.Operand(), where: p.Console()}
}

func (g group) step(step pipeline.Step) pipeline.Step {
	step.On = pipeline.OnConsole
	step.Where = g.where
	return step
}

// placeOfCapture names the console of the first Extract.
func (d *deployment) placeOfCapture() string {
	if !d.hasRole(pipeline.Captures) {
		return d.placeOf(&process{role: pipeline.Captures})
	}
	return d.placeOf(d.processes[pipeline.Captures][0])
}

// placeOf says at least on which side a process runs, where no transcript names its host.
func (d *deployment) placeOf(p *process) string {
	side := ", on the source's side"
	if p.role == pipeline.Applies {
		side = ", on the target's side"
	}
	switch shown := d.running.stateOf(p); {
	case shown.Site != "":
		return shown.Console()
	case d.running.inMicroservices():
		return "Admin Client" + side
	case d.hasRole(pipeline.Relays):
		return "GGSCI" + side
	}
	return "GGSCI or Admin Client" + side
}

// console writes the commands for some groups.
type console struct {
	extracts, pumps, replicats []group
	// paths are only waited for, since they keep no definitions.
	paths []group
}

func (c console) all() []group {
	return slices.Concat(c.extracts, c.pumps, c.replicats)
}

func (c console) start() []pipeline.Step {
	return stepForEach(c.all(), startStep)
}

func (c console) stop() []pipeline.Step {
	return stepForEach(c.all(), stopStep)
}

func (c console) restartReplicats() []pipeline.Step {
	return slices.Concat(stepForEach(c.replicats, stopStep), stepForEach(c.replicats, startStep))
}

// catchUp waits until the target has all that the source has written.
func (c console) catchUp() []pipeline.Step {
	var steps []pipeline.Step
	for _, extract := range c.extracts {
		steps = append(steps, awaitRedoEnd(extract)...)
	}
	return append(steps, c.awaitTrails()...)
}

func (c console) awaitTrails() []pipeline.Step {
	return slices.Concat(
		stepForEach(c.pumps, awaitTrailEnd),
		stepForEach(c.paths, awaitPath),
		stepForEach(c.replicats, awaitTrailEnd),
	)
}

// drainAndStop is catchUp, and stops each Extract as soon as it is done, so that the trails have an end.
func (c console) drainAndStop() []pipeline.Step {
	var steps []pipeline.Step
	for _, extract := range c.extracts {
		steps = append(steps, awaitRedoEnd(extract)...)
		steps = append(steps, stopStep(extract))
	}
	return slices.Concat(steps, c.awaitTrails(), stepForEach(c.pumps, stopStep), stepForEach(c.replicats, stopStep))
}

func stepForEach(groups []group, step func(group) pipeline.Step) []pipeline.Step {
	steps := make([]pipeline.Step, len(groups))
	for i, g := range groups {
		steps[i] = step(g)
	}
	return steps
}

func startStep(g group) pipeline.Step {
	return g.step(pipeline.Step{
		Run:    "START " + g.operand,
		Why:    "it reads the new definitions",
		Verify: "INFO " + g.operand + " says RUNNING",
		Undo:   "STOP " + g.operand,
	})
}

func stopStep(g group) pipeline.Step {
	return g.step(pipeline.Step{
		Run:    "STOP " + g.operand,
		Why:    "it keeps definitions and parameters until it restarts",
		Verify: "INFO " + g.operand + " says STOPPED",
		Undo:   "START " + g.operand,
	})
}

func awaitRedoEnd(extract group) []pipeline.Step {
	return []pipeline.Step{
		extract.step(pipeline.Step{
			Run:    "SEND " + extract.operand + ", SHOWTRANS",
			Why:    "an open transaction still has old records to come",
			Verify: "repeat it until it lists none that began before this step",
		}),
		extract.step(pipeline.Step{
			Run:    "SEND " + extract.operand + ", LOGEND",
			Why:    "Extract must have read all the redo",
			Verify: "repeat it until it answers YES",
		}),
	}
}

func awaitTrailEnd(reader group) pipeline.Step {
	return reader.step(pipeline.Step{
		Run:    "SEND " + reader.operand + ", STATUS",
		Why:    "zero lag in INFO ALL is no proof, since it dates from the last checkpoint",
		Verify: "repeat it until it says At EOF",
	})
}

func awaitPath(path group) pipeline.Step {
	return path.step(pipeline.Step{
		Run:    "INFO " + path.operand + ", DETAIL",
		Why:    "Replicat is at EOF even while the distribution path before it is behind",
		Verify: "repeat it until the path runs, and has read up to the Extract's write checkpoint",
	})
}
