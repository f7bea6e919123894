package plan

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

// targetScript is the user's own script for the target, split into what goes ahead of the source's and what follows it.
// Its methods take a nil script for an empty one.
type targetScript struct {
	early []*proposal.Statement
	late  []*proposal.Statement
	// unorderable names the source tables for which no place of the script is safe while rows are written.
	unorderable []string
}

func (s *targetScript) ahead() []*proposal.Statement {
	if s == nil {
		return nil
	}
	return s.early
}

func (s *targetScript) behind() []*proposal.Statement {
	if s == nil {
		return nil
	}
	return s.late
}

// splitTargetScript holds back the statements that would refuse rows of the old shape, and those that depend on them.
func splitTargetScript(today *match.Comparison, statements []*proposal.Statement) (*targetScript, error) {
	script := &targetScript{}
	trial := newDraft(today.Target)
	held := newByTable[*event](keysOf(today.Target))
	for _, statement := range statements {
		edits, err := trial.run(statement, nil)
		if err != nil {
			return nil, err
		}
		var events []*event
		for _, e := range edits {
			events = append(events, e.events()...)
		}

		mustWait := func(e *event) bool {
			return trial.tightens(e) || slices.ContainsFunc(held.onTableOf(e.edit), e.overlaps)
		}
		if statement.ChangesRows() || slices.ContainsFunc(events, mustWait) {
			script.late = append(script.late, statement)
			for _, e := range events {
				held.add(e, e.edit)
			}
			script.noteUnorderable(today, trial, events, trial.loosens)
		} else {
			script.early = append(script.early, statement)
			script.noteUnorderable(today, trial, events, func(e *event) bool { return refusesOldRows(e, today.Pipeline) })
		}
	}
	return script, nil
}

// noteUnorderable notes the source tables whose rows an event refuses at the place that its statement has to take.
func (s *targetScript) noteUnorderable(today *match.Comparison, trial *draft, events []*event, isMisplaced func(*event) bool) {
	for _, e := range events {
		if e.table() == nil || !isMisplaced(e) {
			continue
		}
		former := trial.originOf(cmp.Or(e.after, e.before).ID()).name
		for _, feeder := range feedersOf(today, former) {
			s.unorderable = append(s.unorderable, feeder.Name)
		}
	}
}

// tightens reports whether the target takes less after an event than before.
func (d *draft) tightens(e *event) bool {
	if e.table() == nil || didAny[change.CreateTable](d, e.table().ID()) {
		return false
	}
	switch e.kind {
	case pipeline.DropColumn, pipeline.DropTable, pipeline.Truncate, pipeline.DropPartition:
		return true
	case pipeline.Retype:
		return !value.Holds(*d.side.Domain(e.oldColumn), *d.side.Domain(e.newColumn))
	case pipeline.Nullability:
		return e.newColumn.NotNull
	case pipeline.Default:
		return e.newColumn.NotNull && e.newColumn.Default == ""
	case pipeline.Key, pipeline.Index:
		return len(e.after.Constraints) > len(e.before.Constraints) || e.edit.keyGrowth() > 0
	}
	return false
}

// loosens reports whether rows of the new shape may need the event.
func (d *draft) loosens(e *event) bool {
	switch e.kind {
	case pipeline.AddColumn, pipeline.CreateTable, pipeline.AddPartition, pipeline.RenameColumn, pipeline.RenameTable:
		return true
	case pipeline.Retype:
		return !value.Holds(*d.side.Domain(e.newColumn), *d.side.Domain(e.oldColumn))
	case pipeline.Nullability:
		return !e.newColumn.NotNull
	case pipeline.Key:
		return e.edit.keyGrowth() < 0
	}
	return false
}

// refusesOldRows reports whether an event that has to come first is one that rows of the old shape do not survive.
func refusesOldRows(e *event, p *pipeline.Pipeline) bool {
	if e.kind != pipeline.AddColumn {
		return e.isRename()
	}
	column := e.newColumn
	fillsItself := column.Default != "" || column.Generated != "" || column.Identity != ""
	takesZero := e.after.Layout != nil || p.FillsRequired
	return column.NotNull && !fillsItself && !takesZero
}
