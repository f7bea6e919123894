package fix

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// blockingKey is a foreign key on a column that is retyped.
type blockingKey struct {
	child      *schema.Table
	constraint schema.Constraint
	references []columnReference
	retypes    []retype
}

// columnReference is one column of a foreign key, at both its ends.
type columnReference struct {
	child  tableColumn
	parent tableColumn
}

// liftForeignKeys drops each key before the changes of type, and adds it again afterwards.
func (w *Writer) liftForeignKeys(keys []blockingKey, held map[tableColumn]bool) {
	for _, key := range keys {
		drop := change.DropKey{Key: change.Key{Name: key.constraint.Name, Kind: schema.ForeignKey}}
		add := change.AddConstraint{Constraint: key.constraint}
		dropSteps := w.Render(w.target, key.child, finding.PhaseDropForeignKeys, drop)
		addSteps := w.Render(w.target, key.child, finding.PhaseAddForeignKeys, add)
		if len(dropSteps) == 0 || len(addSteps) == 0 {
			continue
		}

		// No later comparison would miss the key, so a script that stops half way has to be taken back.
		dropSteps[0].Undo = w.undoBy(key.child, add)
		addSteps[0].Undo = w.undoBy(key.child, drop)
		for _, r := range key.retypes {
			r.edit(func(step *finding.Step) { step.Undo = r.undo })
		}

		steps := slices.Concat(dropSteps, addSteps)
		for i := range steps {
			steps[i].Why = "a column's type cannot change under a foreign key"
		}
		w.surround(key.retypes, held, steps)
	}
}

// holdBackUnderKeys leaves to a person the changes of type under the keys that could not be put back.
// A key can be put back only if both its ends end up alike.
func (w *Writer) holdBackUnderKeys(keys []blockingKey, held map[tableColumn]bool) {
	// A column that is held back can leave another of its keys with unlike ends, so this goes on until nothing changes.
	for {
		before := len(held)
		for _, key := range keys {
			for _, r := range key.retypes {
				if held[r.column] || w.canRestore(key, held) {
					continue
				}
				held[r.column] = true
				r.holdBack("the other end of foreign key " + key.constraint.Name +
					" has to get the same type, and the key has to be put back as it was")
			}
		}
		if len(held) == before {
			return
		}
	}
}

func (w *Writer) blockingKeys() []blockingKey {
	retypesOf := map[tableColumn][]retype{}
	for _, r := range w.retypes {
		if r.upsetsKeys {
			retypesOf[r.column] = append(retypesOf[r.column], r)
		}
	}

	var keys []blockingKey
	for _, child := range w.target.Catalog.Tables {
		for _, constraint := range child.Constraints {
			if constraint.Kind != schema.ForeignKey {
				continue
			}
			key := blockingKey{child: child, constraint: constraint, references: w.referencesOf(child, constraint)}
			for _, reference := range key.references {
				key.retypes = slices.Concat(key.retypes, retypesOf[reference.child], retypesOf[reference.parent])
			}
			if len(key.retypes) > 0 {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (w *Writer) referencesOf(child *schema.Table, key schema.Constraint) []columnReference {
	parent := w.parentOf(child, key)
	parentColumns := key.References.Columns
	if parent == nil {
		parentColumns = key.Columns
	} else if len(parentColumns) == 0 {
		parentColumns = match.PrimaryKeyColumns(parent)
	}

	var references []columnReference
	for i := range min(len(key.Columns), len(parentColumns)) {
		references = append(references, columnReference{
			child:  tableColumn{table: child, name: key.Columns[i]},
			parent: tableColumn{table: parent, name: parentColumns[i]},
		})
	}
	return references
}

func (w *Writer) parentOf(child *schema.Table, key schema.Constraint) *schema.Table {
	name := key.References.Table
	name.Schema = cmp.Or(name.Schema, child.Schema)
	if parents := w.target.TablesIn(name); len(parents) > 0 {
		return parents[0]
	}
	return nil
}

// canRestore reports whether a script can put a key back, given the columns that keep their type.
func (w *Writer) canRestore(key blockingKey, held map[tableColumn]bool) bool {
	// The model does not hold all of such a key's state, such as when it is checked.
	if key.constraint.Deferrable || key.constraint.NotValidated || key.constraint.Disabled {
		return false
	}
	final := func(c tableColumn) *schema.Column {
		switch {
		case c.table == nil:
			return nil
		case held[c]:
			return c.table.Column(c.name)
		}
		return w.current(c.table).Column(c.name)
	}
	for _, reference := range key.references {
		child := final(reference.child)
		parent := final(reference.parent)
		if child == nil || parent == nil || !w.canJoin(child, parent) {
			return false
		}
	}
	return true
}

// canJoin reports whether two target columns can be the ends of a foreign key.
func (w *Writer) canJoin(a, b *schema.Column) bool {
	first := w.target.Domain(a)
	second := w.target.Domain(b)
	if !w.target.Dialect.KeysPinTypes {
		return first.Family == second.Family && first.Integer == second.Integer
	}
	// Even there, the lengths of text may differ.
	bothText := first.Family == value.Text && second.Family == value.Text
	return (a.Type == b.Type || bothText) && a.Charset == b.Charset && a.Collation == b.Collation
}
