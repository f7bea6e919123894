package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// ownedName is the index, constraint or trigger that a change may name without its table.
func ownedName(op Op) string {
	switch op := op.(type) {
	case AddIndex:
		return op.Index.Name
	case AddTrigger:
		return op.Trigger.Name
	case DropKey:
		return op.Name
	case AlterKey:
		return op.Name
	case AlterTrigger:
		return op.Name
	}
	return ""
}

// owner finds the table that has the index or trigger which a change names.
func (e *Editor) owner(schemaName string, op Op) (found *entry) {
	// The index is built at the first need, which most scripts never have.
	if e.owners == nil {
		e.owners, e.unindexed = map[string][]*entry{}, slices.Clone(e.entries)
	}
	for _, en := range e.unindexed {
		for _, owned := range ownedNames(en.table) {
			if key := strings.ToLower(owned); key != "" && !slices.Contains(e.owners[key], en) {
				e.owners[key] = append(e.owners[key], en)
			}
		}
	}
	e.unindexed = e.unindexed[:0]
	for _, en := range e.owners[strings.ToLower(ownedName(op))] {
		switch {
		case en.dropped || !sameSchema(schemaName, en.table.Schema) || !e.holds(en.table, op):
		case cmp.Or(en.table.Schema, e.habits.DefaultSchema) == cmp.Or(schemaName, e.habits.DefaultSchema):
			return en
		case found == nil:
			found = en
		}
	}
	return found
}

// holds tells the namespaces apart: a trigger, an index and a foreign key may all have one name.
func (e *Editor) holds(t *schema.Table, op Op) bool {
	name := ownedName(op)
	switch op.(type) {
	case AddTrigger, AlterTrigger:
		return slices.ContainsFunc(t.Triggers, func(g schema.Trigger) bool { return e.sameName(g.Name, name) })
	}
	return e.indexAt(t, name) >= 0 || slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool {
		return k.Kind != schema.ForeignKey && k.Kind != schema.Check && e.sameName(k.Name, name)
	})
}

func (e *Editor) willChange(en *entry) {
	if e.owners != nil {
		e.unindexed = append(e.unindexed, en)
	}
}

func ownedNames(t *schema.Table) (names []string) {
	for _, x := range t.Indexes {
		names = append(names, x.Name)
	}
	for _, k := range t.Constraints {
		names = append(names, k.Name)
	}
	for _, g := range t.Triggers {
		names = append(names, g.Name)
	}
	return names
}
