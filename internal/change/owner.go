package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// indexOwners brings the index of what tables own up to date.
func (e *Editor) indexOwners() {
	for _, owner := range e.journal.since(&e.owners.position) {
		add := func(name string) { e.owners.add(schema.Name{Schema: owner.table.Schema, Name: name}, owner) }
		for _, index := range owner.table.Indexes {
			add(index.Name)
		}
		for _, constraint := range owner.table.Constraints {
			add(constraint.Name)
		}
		for _, trigger := range owner.table.Triggers {
			add(trigger.Name)
		}
	}
}

// ownedName is the index, constraint or trigger that an operation may name without its table.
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

// findOwner returns the table that has the index or trigger which an operation names, or nil.
// It prefers the schema that is meant to one that merely may be.
func (e *Editor) findOwner(schemaName string, op Op) *entry {
	e.indexOwners()
	name := schema.Name{Schema: schemaName, Name: ownedName(op)}
	hasIt := func(candidate *entry) bool {
		return !candidate.dropped && mayBeSameSchema(schemaName, candidate.table.Schema) && e.owns(candidate.table, op)
	}

	meant := e.engine.schemaOrDefault(schemaName)
	for _, candidate := range slices.Concat(e.owners.in(meant, name.Name), e.owners.in("", name.Name)) {
		if e.engine.sameSchema(candidate.table.Schema, schemaName) && hasIt(candidate) {
			return candidate
		}
	}
	for _, candidate := range e.owners.mayHave(name) {
		if hasIt(candidate) {
			return candidate
		}
	}
	return nil
}

// owns tells the namespaces apart: a trigger, an index and a foreign key may all have one name.
func (e *Editor) owns(table *schema.Table, op Op) bool {
	name := ownedName(op)
	switch op.(type) {
	case AddTrigger, AlterTrigger:
		return slices.ContainsFunc(table.Triggers, func(trigger schema.Trigger) bool {
			return e.engine.sameName(trigger.Name, name)
		})
	}

	if e.indexAt(table, name) >= 0 {
		return true
	}
	return slices.ContainsFunc(table.Constraints, func(constraint schema.Constraint) bool {
		hasIndex := constraint.Kind != schema.ForeignKey && constraint.Kind != schema.Check
		return hasIndex && e.engine.sameName(constraint.Name, name)
	})
}
