package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// event is one kind of change to one table of the source, and what became of it.
type event struct {
	edit
	kind      pipeline.Kind
	statement *proposal.Statement
	// old and fresh are the column that it is about, before and after.
	old, fresh *schema.Column
	// pairs is empty when the table is not replicated.
	pairs   []*pair
	verdict pipeline.Verdict
	// toolRefuses is set when the online tool cannot make the change.
	toolRefuses bool
}

func (e *event) carried() bool { return e.verdict.Handling == pipeline.Carried }

func (e *event) column() string {
	if c := cmp.Or(e.fresh, e.old); c != nil {
		return c.Name
	}
	return ""
}

// isMinor reports whether no row depends on the event's being carried.
func (e *event) isMinor() bool {
	return slices.Contains([]pipeline.Kind{pipeline.Default, pipeline.Comment, pipeline.Nullability, pipeline.Index, pipeline.Other}, e.kind)
}

// removes reports whether a name or rows are gone afterwards.
func (e *event) removes() bool {
	return slices.Contains([]pipeline.Kind{pipeline.DropColumn, pipeline.RenameColumn, pipeline.DropTable, pipeline.RenameTable, pipeline.Truncate, pipeline.DropPartition}, e.kind)
}

func columnNamed(t *schema.Table, name string) *schema.Column {
	if found := spelled(t, []string{name}); len(found) > 0 {
		return t.Column(found[0])
	}
	return nil
}

// split tells the kinds in a change apart, as pipelines do. A change that IF EXISTS excused is Other.
func split(ed edit, s *proposal.Statement) []*event {
	e := &event{edit: ed, kind: pipeline.Other, statement: s}
	if ed.before == nil || ed.after == nil {
		if _, creates := ed.Op.(change.CreateTable); creates {
			e.kind = pipeline.CreateTable
		} else if ed.before != nil {
			e.kind = pipeline.DropTable
		}
		return []*event{e}
	}
	switch op := ed.Op.(type) {
	case change.AddColumn:
		if c := columnNamed(ed.after, op.Column.Name); c != nil && len(ed.after.Columns) > len(ed.before.Columns) {
			e.kind, e.fresh = pipeline.AddColumn, c
		}
	case change.DropColumn:
		if c := columnNamed(ed.before, op.Name); c != nil && len(ed.after.Columns) < len(ed.before.Columns) {
			e.kind, e.old = pipeline.DropColumn, c
		}
	case change.RenameColumn:
		if e.old, e.fresh = columnNamed(ed.before, op.From), columnNamed(ed.after, op.To); e.old != nil && e.fresh != nil {
			e.kind = pipeline.RenameColumn
		}
	case change.AlterColumn:
		if e.old, e.fresh = columnNamed(ed.before, op.Name), columnNamed(ed.after, op.Name); e.old != nil && e.fresh != nil {
			return e.splitColumn()
		}
	case change.SetTable:
		return e.splitConversion(op)
	default:
		e.kind = tableKind(ed)
	}
	return []*event{e}
}

func tableKind(ed edit) pipeline.Kind {
	switch op := ed.Op.(type) {
	case change.RenameTable:
		return choose(ed.onPartition(), pipeline.AddPartition, pipeline.RenameTable)
	case change.Truncate:
		return choose(len(op.Partitions) > 0, pipeline.DropPartition, pipeline.Truncate)
	case change.DropTable, change.DropPartition, change.ExchangePartition, change.Detach:
		return pipeline.DropPartition
	case change.Attach:
		return choose(op.Create, pipeline.AddPartition, pipeline.DropPartition)
	case change.AddPartition, change.Repartition, change.AlterValues, change.SetPartitioning, change.SetInterval, change.ResizeHash:
		return pipeline.AddPartition
	case change.AddConstraint, change.DropKey, change.AlterKey, change.AddIndex:
		return choose(len(uniqueKeys(ed.before)) != len(uniqueKeys(ed.after)), pipeline.Key, pipeline.Index)
	}
	return pipeline.Other
}

// splitColumn makes an event of each thing that a redefinition really changes.
func (e *event) splitColumn() (events []*event) {
	position := func(t *schema.Table) int { return slices.Index(catalog.ColumnNames(t), e.old.Name) }
	for _, part := range []struct {
		kind    pipeline.Kind
		changed bool
	}{
		{pipeline.Retype, typeOf(e.old) != typeOf(e.fresh) || e.recomputes()},
		{pipeline.Nullability, e.old.NotNull != e.fresh.NotNull},
		{pipeline.Reorder, position(e.before) != position(e.after)},
		{pipeline.Default, e.old.Default != e.fresh.Default},
		{pipeline.Comment, e.old.Comment != e.fresh.Comment},
	} {
		if part.changed {
			events = append(events, &event{edit: e.edit, statement: e.statement, kind: part.kind, old: e.old, fresh: e.fresh})
		}
	}
	if len(events) == 0 {
		return []*event{e}
	}
	return events
}

// splitConversion finds the columns that a table's new character set retypes.
func (e *event) splitConversion(op change.SetTable) (events []*event) {
	for i := range e.before.Columns {
		if old, fresh := &e.before.Columns[i], &e.after.Columns[i]; typeOf(old) != typeOf(fresh) {
			events = append(events, &event{edit: e.edit, statement: e.statement, kind: pipeline.Retype, old: old, fresh: fresh})
		}
	}
	if e.kind = choose(op.Comment != nil, pipeline.Comment, pipeline.Other); len(events) == 0 {
		return []*event{e}
	}
	return events
}

// forPipeline is the event as a product sees it.
func (e *event) forPipeline(shadow string) pipeline.Event {
	told := pipeline.Event{Kind: e.kind, Op: e.Op, Table: cmp.Or(e.table(), &schema.Table{Schema: e.Table.Schema, Name: e.Table.Name}), Statement: e.statement.Text, Shadow: shadow, Unlogged: e.statement.Unlogged}
	if e.kind == pipeline.Retype {
		told.Op = change.AlterColumn{Name: e.old.Name, Type: new(typeOf(e.fresh))}
	}
	if len(e.pairs) > 0 {
		told.Target = e.pairs[0].target()
	}
	return told
}

// plainCast is a USING that only converts the column's own value.
var plainCast = regexp.MustCompile(`(?i)\bUSING\s+(\(?("[^"]+"|\w+)\)?(::[\w ]+(\([\d, ]+\))?(\[\])?)*|CAST\s*\(("[^"]+"|\w+) AS [\w ]+(\([\d, ]+\))?\))\s*(,|$)`)

// recomputes reports whether a change of type gives the stored rows values from an expression.
func (e edit) recomputes() bool {
	op, _ := e.Op.(change.AlterColumn)
	return op.Type != nil && strings.Contains(strings.ToUpper(plainCast.ReplaceAllString(e.text, "")), " USING ")
}
