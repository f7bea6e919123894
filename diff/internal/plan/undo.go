package plan

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// undo is SQL that restores the definitions from before some edits. What it cannot bring back stands in comments.
func (d *draft) undo(edits []edit) string {
	if len(edits) == 0 {
		return "-- reverse it by hand"
	}
	var lines []string
	commentOnce := func(text string) {
		if line := "-- " + text; !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, e := range slices.Backward(edits) {
		if slices.ContainsFunc(e.events(), d.destroysData) {
			commentOnce("the data that it removed comes back only from a backup")
		}
		statements, isWhole := d.undoEdit(e)
		lines = append(lines, statements...)
		if !isWhole {
			commentOnce("put the rest of the old definition back by hand")
		}
	}
	return strings.Join(lines, "\n")
}

// undoEdit writes each statement for the table as those before it leave it. It reports whether they undo all of the edit.
func (d *draft) undoEdit(e edit) (statements []string, isWhole bool) {
	scratch := &schema.Catalog{}
	if e.after != nil {
		scratch.Tables = []*schema.Table{e.after}
	}
	editor := change.NewEditor(scratch, d.side.Dialect.Syntax.Behavior)

	ops, isWhole := d.inverse(e)
	for _, op := range ops {
		var t *schema.Table
		if e.after != nil {
			t = editor.Subject(change.Change{Table: e.after.ID()})
		}
		rendered := d.side.Writer(t).Render(op)
		for _, statement := range rendered {
			statements = append(statements, statement.SQL+";")
		}
		if len(rendered) == 0 {
			isWhole = false
		}
		if t != nil {
			// A failure only leaves the later statements as they would have been.
			_ = editor.Apply(change.Change{Table: t.ID(), Op: op})
		}
	}
	return statements, isWhole
}

// inverse returns the changes that take an edit back, and whether they do all of it.
func (d *draft) inverse(e edit) (ops []change.Op, isWhole bool) {
	switch op := e.change.Op.(type) {
	case change.Publish:
		if op.Action != change.AddToPublication || len(op.Publication.Tables) == 0 {
			return nil, false
		}
		op.Action = change.DropFromPublication
		return []change.Op{op}, true
	case change.AlterType:
		if op.OldLabel != "" {
			return []change.Op{change.AlterType{Name: op.Name, OldLabel: op.Label, Label: op.OldLabel}}, true
		}
	case change.RenameColumn:
		return []change.Op{change.RenameColumn{From: op.To, To: op.From}}, true
	case change.RenameTable:
		if e.before != nil && !e.namesPartition() {
			return []change.Op{d.renameBack(e)}, true
		}
	}

	switch {
	case e.table() == nil:
		return nil, false
	case e.before == nil:
		return []change.Op{change.DropTable{}}, true
	case e.after == nil:
		return []change.Op{change.CreateTable{Table: e.before}}, false // grants, triggers and publications went with it
	}
	return d.restoreTable(e)
}

func (d *draft) renameBack(e edit) change.RenameTable {
	name := schema.Name{Name: e.before.Name}
	if e.before.Schema != e.after.Schema {
		name.Schema = cmp.Or(e.before.Schema, d.side.DefaultSchema())
	}
	return change.RenameTable{To: name}
}

// restoreTable works from the difference between the table now and as it was, whatever the change.
func (d *draft) restoreTable(e edit) (ops []change.Op, isWhole bool) {
	now := e.after
	was := e.before
	partitions, isWhole := d.restorePartitions(e)
	ops = slices.Concat(dropNewKeys(now, was), restoreColumns(now, was), addOldKeys(now, was), partitions, restoreSettings(now, was))
	return ops, isWhole && was.Charset == now.Charset && len(was.Triggers) == len(now.Triggers)
}

func restoreColumns(now, was *schema.Table) []change.Op {
	var ops []change.Op
	for _, column := range now.Columns {
		if was.Column(column.Name) == nil {
			ops = append(ops, change.DropColumn{Name: column.Name})
		}
	}

	order := catalog.ColumnNames(now)
	var positions []int
	for _, column := range was.Columns {
		if position := slices.Index(order, column.Name); position >= 0 {
			positions = append(positions, position)
		}
	}
	stays := list.InOrder(positions)

	place := change.Position{First: true}
	for _, old := range was.Columns {
		position := slices.Index(order, old.Name)
		if position < 0 {
			ops = append(ops, addColumnBack(old, place)...)
		} else {
			current := now.Columns[position]
			old.Location = current.Location
			switch {
			case !stays[position]:
				ops = append(ops, change.AlterColumn{Name: old.Name, Replace: &old, Position: place})
			case old != current:
				ops = append(ops, change.AlterColumn{Name: old.Name, Replace: &old})
			}
		}
		place = change.Position{After: old.Name}
	}
	return ops
}

func addColumnBack(column schema.Column, place change.Position) []change.Op {
	if !column.NotNull || column.Default != "" {
		return []change.Op{change.AddColumn{Column: column, Position: place}}
	}
	// It can be NOT NULL again only once its values are back.
	column.NotNull = false
	return []change.Op{change.AddColumn{Column: column, Position: place}, change.AlterColumn{Name: column.Name, NotNull: new(true)}}
}

func dropNewKeys(now, was *schema.Table) []change.Op {
	var ops []change.Op
	for _, k := range onlyIn(now.Constraints, was.Constraints) {
		ops = append(ops, change.DropKey{Key: change.Key{Name: k.Name, Kind: k.Kind, Columns: k.Columns}})
	}
	for _, index := range onlyIn(now.Indexes, was.Indexes) {
		ops = append(ops, change.DropKey{Key: change.Key{Name: index.Name}, Index: true})
	}
	return ops
}

func addOldKeys(now, was *schema.Table) []change.Op {
	var ops []change.Op
	for _, index := range onlyIn(was.Indexes, now.Indexes) {
		ops = append(ops, change.AddIndex{Index: index})
	}
	for _, k := range onlyIn(was.Constraints, now.Constraints) {
		ops = append(ops, change.AddConstraint{Constraint: k})
	}
	return ops
}

// onlyIn returns the items that others lacks.
func onlyIn[T any](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		return slices.ContainsFunc(others, func(other T) bool { return reflect.DeepEqual(item, other) })
	})
}

// restorePartitions undoes an added or a dropped partition. Splitting, exchanging and the like are left to the reader.
func (d *draft) restorePartitions(e edit) (ops []change.Op, isWhole bool) {
	if reflect.DeepEqual(e.before.Partitioning, e.after.Partitioning) {
		_, exchanges := e.change.Op.(change.ExchangePartition)
		return nil, !exchanges
	}
	switch op := e.change.Op.(type) {
	case change.AddPartition:
		return []change.Op{change.DropPartition{Name: op.Partition.Name}}, true
	case change.Attach:
		if op.Create {
			return []change.Op{change.DropPartition{Name: op.Child.Name}}, true
		}
	case change.DropPartition, change.DropTable:
		return d.addPartitionsBack(e.after.Partitioning.Partitions, e.before.Partitioning.Partitions)
	}
	return nil, false
}

func (d *draft) addPartitionsBack(now, was []schema.Partition) (ops []change.Op, isWhole bool) {
	for _, p := range onlyIn(was, now) {
		lostSubpartition := slices.ContainsFunc(now, func(kept schema.Partition) bool { return kept.Name == p.Name })
		// Where a range has only an end, the next partition has taken its keys and must be split.
		needsSplit := len(p.To) > 0 && !d.side.Dialect.RangesHaveStart && p.Name != was[len(was)-1].Name
		if lostSubpartition || needsSplit {
			return nil, false
		}
		ops = append(ops, change.AddPartition{Partition: p})
	}
	return ops, true
}

func restoreSettings(now, was *schema.Table) []change.Op {
	var ops []change.Op
	if now.Comment != was.Comment {
		ops = append(ops, change.SetTable{Comment: &was.Comment})
	}
	if now.Unlogged != was.Unlogged {
		ops = append(ops, change.SetTable{Unlogged: &was.Unlogged})
	}
	if now.ReplicaIdentity != was.ReplicaIdentity {
		ops = append(ops, change.SetTable{ReplicaIdentity: &was.ReplicaIdentity})
	}
	for _, group := range onlyIn(now.LogGroups, was.LogGroups) {
		ops = append(ops, change.DropLogGroup{Group: group})
	}
	for _, group := range onlyIn(was.LogGroups, now.LogGroups) {
		ops = append(ops, change.AddLogGroup{Group: group})
	}
	return ops
}
