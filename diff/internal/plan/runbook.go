package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// runbook rehearses the change once more, this time with the steps that the target needs.
type runbook struct {
	planner   *planner
	rehearsal *rehearsal
	// added has the identities of the findings that the change adds when it is made alone.
	added map[identity]bool

	procedure pipeline.Procedure
	// catchUp waits for the pipeline. It is empty when the pipeline is stopped.
	catchUp []finding.Step
	// paused names the tables whose writes are stopped, and of which no row is on its way.
	paused map[string]bool
	// leavesErrors is set when some error has no step, or one that a person has to work out.
	leavesErrors bool
	// writers counts those that have numbered steps so far, and transactions gives their transactions numbers of the runbook's own.
	writers      int
	transactions map[transactionKey]int

	// The parts of the runbook, in its order.
	preconditions []finding.Step
	pause         []finding.Step
	statements    []finding.Step
	// adjustments are for the pipeline and the source, once the statements have run.
	adjustments []finding.Step
	// loads come before resume, so that rows are copied while the writes are stopped, if they are.
	loads  []finding.Step
	resume []finding.Step
}

type transactionKey struct{ writer, number int }

// fewStages is how many stages can each have all rules run on all tables. Of more, only the last has,
// which finds what the others did to tables that they do not name.
const fewStages = 16

// writeRunbook gives a result its steps, and what they interrupt.
func (pl *planner) writeRunbook(result *Result) error {
	added := result.Added
	r, err := newRehearsal(pl.input)
	if err != nil {
		return err
	}
	b := &runbook{
		planner:      pl,
		rehearsal:    r,
		added:        map[identity]bool{},
		paused:       map[string]bool{},
		transactions: map[transactionKey]int{},
	}
	for _, f := range added.Findings {
		b.added[pl.alone.identityOf(f)] = true
	}

	touched := pl.findTouched(added)
	b.followProcedure(added.Comparison.Pipeline.Procedure(touched.tables), touched.needPause)
	stages := pl.cutIntoStages()
	for i, statements := range stages {
		looksAtAllTables := len(stages) <= fewStages || i == len(stages)-1
		if err := b.addStage(statements, looksAtAllTables); err != nil {
			return err
		}
	}
	if err := b.addCures(); err != nil {
		return err
	}
	b.addFirstLoads()

	adjustments := slices.Concat(b.convert(b.procedure.Adjust), b.adjustments)
	steps := slices.Concat(withoutRepeats(b.preconditions), b.pause, b.statements, withoutRepeats(adjustments),
		b.loads, b.resume, b.proof(touched.tables))
	for i := range steps {
		step := &steps[i]
		step.Why = cmp.Or(step.Why, "the change needs it")
		step.Undo = cmp.Or(step.Undo, "nothing to undo")
	}
	markTransactions(steps)
	result.Steps = steps
	result.IsComplete = len(b.preconditions) == 0 && !b.leavesErrors
	result.StoppedTables = slices.Sorted(maps.Keys(b.paused))
	result.PausedProcesses = b.procedure.Pauses
	return nil
}

// markTransactions tells the reader which steps have to take effect together.
func markTransactions(steps []finding.Step) {
	lastOf := map[int]int{}
	for i, step := range steps {
		lastOf[step.Transaction] = i
	}
	for first := 0; first < len(steps); first++ {
		last := first
		for i := first; i <= last; i++ {
			if steps[i].Transaction != 0 {
				last = max(last, lastOf[steps[i].Transaction])
			}
		}
		if last > first {
			steps[first].AddHazards(fmt.Sprintf("run steps %d to %d in one transaction", first+1, last+1))
			first = last
		}
	}
}

// followProcedure takes the pipeline's own steps, and stops the writes to any table that needs it and that they leave out.
func (b *runbook) followProcedure(procedure pipeline.Procedure, needPause []string) {
	b.procedure = procedure
	b.pause = b.convert(procedure.Pause)
	b.resume = b.convert(procedure.Resume)
	if !procedure.Stopped {
		b.catchUp = b.convert(procedure.CatchUp)
	}

	var pausedByPipeline []string
	for _, step := range procedure.Pause {
		if step.Kind == pipeline.StopWrites {
			pausedByPipeline = append(pausedByPipeline, step.Tables...)
		}
	}
	for _, table := range slices.Concat(pausedByPipeline, needPause) {
		b.paused[table] = true
	}
	others := list.Without(needPause, pausedByPipeline)
	if len(others) == 0 {
		return
	}

	// A pause of the pipeline's own ends by letting all writes resume.
	if len(b.pause) == 0 {
		b.resume = append(b.resume, finding.Step{
			On:     pipeline.ByOperator,
			Kind:   finding.Instruction,
			Run:    "let the writes resume",
			Why:    "both sides agree again",
			Verify: "a new row arrives on the target",
		})
	}
	stop := finding.Step{
		On:     pipeline.ByOperator,
		Kind:   finding.StopWrites,
		Run:    "stop all writes to " + strings.Join(others, ", "),
		Why:    "both sides have to change at the same point in the log",
		Verify: "no session holds a lock on it",
		Undo:   "let the writes resume",
	}
	b.pause = slices.Concat([]finding.Step{stop}, b.pause, b.catchUp)
}

// convert turns a pipeline's steps into a runbook's.
func (b *runbook) convert(steps []pipeline.Step) []finding.Step {
	source := b.rehearsal.source
	var converted []finding.Step
	for _, step := range steps {
		if step.Op == nil {
			converted = append(converted, finding.Step{
				On:     step.On,
				Kind:   finding.KindOf(step),
				Where:  step.Where,
				Run:    step.Run,
				Why:    step.Why,
				Verify: step.Verify,
				Undo:   step.Undo,
				Manual: step.Incomplete,
			})
			continue
		}
		for _, statement := range b.rehearsal.writer().Render(source.side, nil, finding.PhaseLogging, step.Op) {
			statement.Why = step.Why
			statement.Undo = source.undo([]edit{{change: change.Change{Op: step.Op}}})
			converted = append(converted, statement)
		}
	}
	return converted
}

// withoutRepeats drops the steps that the pipeline's procedure and a finding's fix both ask for.
func withoutRepeats(steps []finding.Step) []finding.Step {
	type action struct {
		on  pipeline.Place
		run string
	}
	var unique []finding.Step
	seen := map[action]bool{}
	for _, step := range steps {
		if a := (action{on: step.On, run: step.Run}); !seen[a] {
			seen[a] = true
			unique = append(unique, step)
		}
	}
	return unique
}

// addCures deals with the harm that is left once all stages have been rehearsed.
func (b *runbook) addCures() error {
	r := b.rehearsal
	end, err := r.runRules()
	if err != nil {
		return err
	}
	for _, f := range b.planner.findHarm(r, end.Comparison) {
		for _, step := range f.Fix {
			step.Why = cmp.Or(step.Why, f.Message)
			switch {
			case step.Phase == finding.PhaseServer:
				b.preconditions = append(b.preconditions, step)
			case step.Kind == finding.Load && b.procedure.Loads && r.newTables[f.TableName()]:
				// The pipeline copies a new table's rows by itself.
			default:
				b.loads = append(b.loads, step)
			}
		}
	}
	return nil
}

// addFirstLoads covers the rows that a new table has before the pipeline takes it.
func (b *runbook) addFirstLoads() {
	if b.procedure.Loads {
		return
	}
	r := b.rehearsal
	c := r.now()
	for _, e := range r.events.all {
		if e.kind != pipeline.CreateTable || e.isReplayed() || e.after == nil || !c.InScope(e.after.ID()) {
			continue
		}
		t := c.Match(e.after)
		for _, destination := range t.Destinations {
			if destination.Target == nil || t.Route.Excluded {
				continue
			}
			step := r.writer().Load(e.after.ID(), destination.Target.ID())
			step.Run = "if " + e.after.Name + " has rows by now, " + step.Run
			step.Why = "rows from before the pipeline took the table never arrive"
			step.Undo = "empty the target's table"
			b.loads = append(b.loads, step)
		}
	}
}
