package plan

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// cutIntoStages cuts the source's script where the target has to follow before it goes on:
// at a statement that removes what the stage changed, or changes what it removed.
// With a script of the user's own for the target there is one stage, since that script cannot be cut to match.
func (pl *planner) cutIntoStages() [][]*proposal.Statement {
	if pl.script != nil {
		return [][]*proposal.Statement{pl.statements}
	}
	eventsOf := map[*proposal.Statement][]*event{}
	for _, e := range pl.alone.events.all {
		eventsOf[e.statement] = append(eventsOf[e.statement], e)
	}

	var stages [][]*proposal.Statement
	var statements []*proposal.Statement
	events := newByTable[*event](pl.alone.events.keys)
	for _, statement := range pl.statements {
		conflicts := func(e *event) bool { return slices.ContainsFunc(events.onTableOf(e.edit), e.conflictsWith) }
		if slices.ContainsFunc(eventsOf[statement], conflicts) {
			stages = append(stages, statements)
			statements = nil
			events = newByTable[*event](events.keys)
		}
		statements = append(statements, statement)
		for _, e := range eventsOf[statement] {
			events.add(e, e.edit)
		}
	}
	return append(stages, statements)
}

// conflictsWith reports whether the target has to be told of an earlier event before the source goes on to this one.
func (e *event) conflictsWith(earlier *event) bool {
	bothAreCarried := e.isCarried() && earlier.isCarried()
	return (e.removes() || earlier.removes()) && !bothAreCarried && e.overlaps(earlier)
}

// stage is some statements of the source, and the target's steps around them.
type stage struct {
	events *byTable[*event]
	// removals are the events that the target repeats behind the source.
	removals *byTable[*event]
	// detached holds the partitions that become tables by those, on the target too.
	detached tableSet
	// looksAtAllTables is false where the rules see only the tables of its events.
	looksAtAllTables bool

	ahead    []finding.Step
	onSource []finding.Step
	behind   []finding.Step
}

func (b *runbook) addStage(statements []*proposal.Statement, looksAtAllTables bool) error {
	script := b.planner.script
	early, err := b.runTargetScript(script.ahead(), "the target must take the new rows before the source writes one")
	if err != nil {
		return err
	}
	keys := b.rehearsal.events.keys
	s := &stage{
		events:           newByTable[*event](keys),
		removals:         newByTable[*event](keys),
		detached:         tableSet{},
		looksAtAllTables: looksAtAllTables,
		ahead:            early,
	}
	if err := b.playStage(s, statements); err != nil {
		return err
	}
	if err := b.addFixes(s); err != nil {
		return err
	}
	for _, e := range s.removals.all {
		s.behind = append(s.behind, b.mirror(e)...)
	}
	late, err := b.runTargetScript(script.behind(), "the source no longer writes what this would refuse")
	if err != nil {
		return err
	}
	s.behind = append(s.behind, late...)

	if len(s.ahead) > 0 && b.earlierRowsAreUnderWay() {
		s.ahead = slices.Concat(b.catchUp, s.ahead)
	}
	if len(s.behind) > 0 && !b.isQuietAfter(s.events.all) {
		s.behind = slices.Concat(b.catchUp, s.behind)
	}
	s.ahead = b.withRefresh(s.ahead)
	s.behind = b.withRefresh(s.behind)
	b.statements = append(b.statements, slices.Concat(s.ahead, s.onSource, s.behind)...)
	return nil
}

// withRefresh has a pipeline that runs on take in what some steps have changed on the target.
func (b *runbook) withRefresh(steps []finding.Step) []finding.Step {
	if len(steps) == 0 {
		return nil
	}
	return append(steps, b.convert(b.procedure.Refresh)...)
}

// playStage runs the source's statements. Unless the user has a script for it, the target repeats renames at once.
func (b *runbook) playStage(s *stage, statements []*proposal.Statement) error {
	follow := func(e *event) {
		s.events.add(e, e.edit)
		switch {
		case e.isCarried(), b.planner.script != nil:
		case e.isRename(), e.reusesName():
			s.ahead = append(s.ahead, b.mirror(e)...)
		case e.removes():
			s.noteRemoval(e)
		case e.kind == pipeline.Retype && e.edit.recomputes():
			s.ahead = append(s.ahead, b.convertAlike(e)...)
		case e.renamedLabel().OldLabel != "":
			s.ahead = append(s.ahead, b.renameLabel(e.renamedLabel())...)
		}
	}
	for _, statement := range statements {
		first := len(b.rehearsal.events.all)
		edits, err := b.rehearsal.play(statement, follow)
		if err != nil {
			return err
		}
		s.ahead = append(s.ahead, b.repeat(statement, b.rehearsal.events.all[first:])...)
		s.onSource = append(s.onSource, b.sourceStep(statement, edits))
	}
	s.onSource = joinSessionSteps(s.onSource, statements)
	return nil
}

// sourceStep is the step for the statement that was just played.
func (b *runbook) sourceStep(statement *proposal.Statement, edits []edit) finding.Step {
	r := b.rehearsal
	step := r.source.userStep(statement, "this is the change, from "+statement.Location.String(), edits)
	if statement.Actions == "" || len(edits) == 0 {
		return step
	}
	if e := r.events.all[len(r.events.all)-1]; r.shadowOf(e) != "" && e.refuser != byOnlineTool {
		step.On = pipeline.ByOperator
		step.Kind = finding.Command
		step.Run = r.pipeline.Online.Command(e.before.ID(), statement.Actions)
	}
	return step
}

func (b *runbook) runTargetScript(statements []*proposal.Statement, why string) ([]finding.Step, error) {
	target := b.rehearsal.target
	var steps []finding.Step
	for _, statement := range statements {
		edits, err := target.run(statement, nil)
		if err != nil {
			return nil, err
		}
		steps = append(steps, target.userStep(statement, why, edits))
	}
	return joinSessionSteps(steps, statements), nil
}

// earlierRowsAreUnderWay reports whether rows that the script has written may not have arrived since the last stage.
func (b *runbook) earlierRowsAreUnderWay() bool {
	endsOnSource := len(b.statements) > 0 && b.statements[len(b.statements)-1].On == pipeline.OnSource
	return endsOnSource && b.rehearsal.source.rowWrites.any()
}

// isQuietAfter reports whether no row and no statement can be on its way to the target after some events.
func (b *runbook) isQuietAfter(events []*event) bool {
	if len(events) == 0 || b.rehearsal.source.rowWrites.any() {
		return false
	}
	return !slices.ContainsFunc(events, func(e *event) bool {
		return e.isCarried() || e.table() == nil || !b.paused[e.table().Name]
	})
}

// runOnTarget takes a step as done, and adds how to verify and undo it.
func (b *runbook) runOnTarget(step finding.Step) finding.Step {
	if step.Manual || step.On != pipeline.OnTarget {
		step.Undo = "put the old definition back"
		b.leavesErrors = true
		return step
	}
	if step.Transaction != 0 {
		key := transactionKey{writer: b.writers, number: step.Transaction}
		b.transactions[key] = cmp.Or(b.transactions[key], len(b.transactions)+1)
		step.Transaction = b.transactions[key]
	}
	target := b.rehearsal.target
	edits := target.runStep(step)
	return target.describe(step, edits)
}
