package plan

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// events tells the kinds in an edit apart, as pipelines do. There is at least one; a change that IF EXISTS excused is Other.
func (e edit) events() []*event {
	if e.before == nil || e.after == nil {
		return []*event{e.event(e.wholeTableKind(), nil, nil)}
	}

	var events []*event
	switch op := e.change.Op.(type) {
	case change.AddColumn, change.DropColumn, change.RenameColumn:
		events = e.columnEvents()
	case change.AlterColumn:
		events = e.redefinitionEvents(op)
	case change.SetTable:
		events = e.settingEvents(op)
	default:
		events = []*event{e.event(e.tableKind(), nil, nil)}
	}
	if len(events) == 0 {
		return []*event{e.event(pipeline.Other, nil, nil)}
	}
	return events
}

func (e edit) event(kind pipeline.ChangeKind, oldColumn, newColumn *schema.Column) *event {
	return &event{kind: kind, edit: e, before: e.before, after: e.after, oldColumn: oldColumn, newColumn: newColumn}
}

func (e edit) wholeTableKind() pipeline.ChangeKind {
	if _, creates := e.change.Op.(change.CreateTable); creates {
		return pipeline.CreateTable
	}
	if e.before != nil {
		return pipeline.DropTable
	}
	return pipeline.Other
}

// columnEvents returns the event of an added, dropped or renamed column, unless the statement had no effect.
func (e edit) columnEvents() []*event {
	growth := len(e.after.Columns) - len(e.before.Columns)
	switch op := e.change.Op.(type) {
	case change.AddColumn:
		if added := match.FindColumn(e.after, op.Column.Name); added != nil && growth > 0 {
			return []*event{e.event(pipeline.AddColumn, nil, added)}
		}
	case change.DropColumn:
		if dropped := match.FindColumn(e.before, op.Name); dropped != nil && growth < 0 {
			return []*event{e.event(pipeline.DropColumn, dropped, nil)}
		}
	case change.RenameColumn:
		from := match.FindColumn(e.before, op.From)
		to := match.FindColumn(e.after, op.To)
		if from != nil && to != nil {
			return []*event{e.event(pipeline.RenameColumn, from, to)}
		}
	}
	return nil
}

// redefinitionEvents makes an event of each thing that a new definition really changes.
func (e edit) redefinitionEvents(op change.AlterColumn) []*event {
	was := match.FindColumn(e.before, op.Name)
	is := match.FindColumn(e.after, op.Name)
	if was == nil || is == nil {
		return nil
	}

	var events []*event
	addIf := func(changed bool, kind pipeline.ChangeKind) {
		if changed {
			events = append(events, e.event(kind, was, is))
		}
	}
	position := func(t *schema.Table) int { return slices.Index(catalog.ColumnNames(t), was.Name) }
	addIf(match.TypeOf(was) != match.TypeOf(is) || e.recomputes(), pipeline.Retype)
	addIf(was.NotNull != is.NotNull, pipeline.Nullability)
	addIf(position(e.before) != position(e.after), pipeline.Reorder)
	addIf(was.Default != is.Default, pipeline.Default)
	addIf(was.Comment != is.Comment, pipeline.Comment)
	addIf(len(events) == 0, pipeline.Other)
	return events
}

// settingEvents finds the columns that a table's new character set retypes.
func (e edit) settingEvents(op change.SetTable) []*event {
	var events []*event
	for i := range e.before.Columns {
		was := &e.before.Columns[i]
		is := &e.after.Columns[i]
		if match.TypeOf(was) != match.TypeOf(is) {
			events = append(events, e.event(pipeline.Retype, was, is))
		}
	}
	if len(events) == 0 && op.Comment != nil {
		return []*event{e.event(pipeline.Comment, nil, nil)}
	}
	return events
}

// tableKind classes a change that leaves the table and its columns in place.
// DropPartition stands for any that moves rows in or out unlogged, and AddPartition for any other change of partitions.
func (e edit) tableKind() pipeline.ChangeKind {
	switch op := e.change.Op.(type) {
	case change.RenameTable:
		if e.namesPartition() {
			return pipeline.AddPartition
		}
		return pipeline.RenameTable
	case change.Truncate:
		if len(op.Partitions) > 0 {
			return pipeline.DropPartition
		}
		return pipeline.Truncate
	case change.Attach:
		if op.Create {
			return pipeline.AddPartition
		}
		return pipeline.DropPartition
	case change.DropTable, change.DropPartition, change.ExchangePartition, change.Detach:
		return pipeline.DropPartition
	case change.AddPartition, change.Repartition, change.AlterValues, change.SetPartitioning, change.SetInterval, change.ResizeHash:
		return pipeline.AddPartition
	case change.AddConstraint, change.DropKey, change.AlterKey, change.AddIndex:
		if e.keyGrowth() != 0 {
			return pipeline.Key
		}
		return pipeline.Index
	}
	return pipeline.Other
}

// keyGrowth is how many more unique keys the table has afterwards.
func (e edit) keyGrowth() int {
	return len(match.UniqueKeys(e.after)) - len(match.UniqueKeys(e.before))
}
