package plan

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// carry makes a carried event's change on each target. One that the target refuses turns the verdict.
func (r *rehearsal) carry(e *event) {
	for _, pair := range e.pairs {
		refusal := r.carryInto(pair, e)
		switch {
		case refusal == "":
		case e.verdict.Skips:
			e.verdict.Handling = pipeline.Ignored
			e.verdict.Why = "the target refuses it, and " + r.now().Applier() + " carries on without it: " + refusal
		default:
			e.refuser = byTarget
			e.verdict.Handling = pipeline.Breaks
			e.verdict.Why = "the target refuses it, which " + r.now().Stops() + ": " + refusal
		}
	}
}

// carryInto says why the target refuses the change, or "".
func (r *rehearsal) carryInto(pair *match.Pair, e *event) (refusal string) {
	if pair.Target == nil && e.kind != pipeline.CreateTable {
		if e.edit.change.Optional && e.verdict.Verbatim {
			return "" // IF EXISTS excuses it there too
		}
		return "it has no table " + pair.Destination.Name.Name
	}

	name := pair.Destination.Name
	name.Name = r.now().TargetName(name.Name)
	if pair.Target != nil {
		name = pair.Target.ID()
	}
	if e.verdict.Verbatim {
		return r.applyToTarget(r.replayedChange(e, name))
	}

	for _, op := range r.evolve(pair, e, name) {
		c := change.Change{Table: name, Op: op}
		if why := r.targetRefuses(r.target.editor.Subject(c), op); why != "" {
			return why
		}
		if why := r.applyToTarget(c); why != "" {
			return why
		}
	}
	return ""
}

// targetRefuses says why the target's engine will not make a change to a table, which may be nil, or "".
func (r *rehearsal) targetRefuses(t *schema.Table, op change.Op) string {
	if t == nil {
		return ""
	}
	side := r.target.side
	return side.Dialect.Refuses(side.Writer(t), op)
}

func (r *rehearsal) applyToTarget(c change.Change) (refusal string) {
	if _, err := r.target.apply(edit{change: c}); err != nil {
		return err.Error()
	}
	return ""
}

// replayedChange is the source's own change, in the names of a target that runs the very statement.
func (r *rehearsal) replayedChange(e *event, name schema.Name) change.Change {
	c := e.edit.change
	switch op := c.Op.(type) {
	case change.CreateTable:
		isNewSchema := e.after.Schema != "" && !slices.Contains(r.schemasBefore, e.after.Schema)
		if r.pipeline.ExactNames && isNewSchema {
			name.Schema = e.after.Schema
		}
		c.Op = change.CreateTable{Table: e.after} // LIKE may name a table that the target lacks
	case change.RenameTable:
		if op.To.Schema == e.before.Schema {
			op.To.Schema = "" // it stays in the target's own schema
		}
		c.Op = op
	case change.ExchangePartition:
		op.With.Schema = name.Schema
		c.Op = op
	}

	if e.edit.namesPartition() {
		name.Name = c.Table.Name
	}
	c.Table = name
	return c
}

// evolve is what a sink that alters tables by itself makes of an event.
func (r *rehearsal) evolve(pair *match.Pair, e *event, name schema.Name) []change.Op {
	switch e.kind {
	case pipeline.CreateTable:
		if pair.Target == nil {
			return []change.Op{change.CreateTable{Table: r.writer().NewTable(pair, name)}}
		}
	case pipeline.Truncate, pipeline.DropTable:
		return []change.Op{e.op()}
	case pipeline.AddColumn:
		return r.evolveNewColumn(pair, e)
	case pipeline.DropColumn, pipeline.RenameColumn, pipeline.Nullability, pipeline.Retype:
		if target := pair.BySource(e.oldColumn.Name).Target; target != nil {
			return r.evolveColumn(pair, e, target, r.merged[name])
		}
	}
	return nil
}

func (r *rehearsal) evolveColumn(pair *match.Pair, e *event, target *schema.Column, isMerged bool) []change.Op {
	switch e.kind {
	case pipeline.DropColumn:
		if e.verdict.KeepsOld {
			return allowNull(target)
		}
		return []change.Op{change.DropColumn{Name: target.Name}}
	case pipeline.RenameColumn:
		if e.verdict.KeepsOld || isMerged {
			return slices.Concat(r.evolveNewColumn(pair, e), allowNull(target))
		}
		return []change.Op{change.RenameColumn{From: target.Name, To: r.now().TargetName(e.newColumn.Name)}}
	case pipeline.Nullability:
		if e.newColumn.NotNull {
			return nil
		}
		return allowNull(target)
	}
	return r.evolveType(pair, e, target, isMerged)
}

func allowNull(column *schema.Column) []change.Op {
	if !column.NotNull {
		return nil
	}
	return []change.Op{change.AlterColumn{Name: column.Name, NotNull: new(false)}}
}

func (r *rehearsal) evolveType(pair *match.Pair, e *event, target *schema.Column, isMerged bool) []change.Op {
	c := r.now()
	was := c.Source.Domain(e.oldColumn)
	is := c.Source.Domain(e.newColumn)
	// A target that holds the new values already, after a widening, has nothing to do.
	if c.Fits(was, is, value.Edge) && c.Fits(is, c.Target.Domain(target), value.Edge) {
		return nil
	}

	newType, _ := r.writer().NewType(e.newColumn, slices.Contains(pair.Table.Key.Columns, e.oldColumn.Name))
	if isMerged {
		// The column goes on holding the other tables' values.
		wider, found := r.writer().WiderType(e.newColumn, target, false)
		if !found {
			return nil
		}
		newType = wider
	}
	if newType.Type == target.Type {
		return nil
	}
	return []change.Op{change.AlterColumn{Name: target.Name, Type: &newType}}
}

func (r *rehearsal) evolveNewColumn(pair *match.Pair, e *event) []change.Op {
	column := r.writer().NewColumn(pair.Source, e.newColumn)
	isSent := r.now().IsSent(e.newColumn) && !pair.Table.Route.Omitted(e.newColumn.Name)
	if !isSent || match.FindColumn(pair.Target, column.Name) != nil {
		return nil
	}
	if e.verdict.NoBackfill {
		column.Default = ""
	}
	if column.Default == "" || e.verdict.Nullable {
		column.NotNull = false
	}

	op := change.AddColumn{Column: column}
	if added, isAdded := e.op().(change.AddColumn); isAdded && !e.verdict.Last {
		op.Position = targetPosition(pair.Target, added.Position)
	}
	return []change.Op{op}
}

// targetPosition gives a position in the target's names. Behind a column that it lacks is last.
func targetPosition(target *schema.Table, position change.Position) change.Position {
	if position.After == "" {
		return position
	}
	if previous := match.FindColumn(target, position.After); previous != nil {
		return change.Position{After: previous.Name}
	}
	return change.Position{}
}
