package change

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// ownerIndex finds tables by the names of their indexes, constraints and triggers. It is built at
// the first need, which most scripts never have. Names are only added, so a match may be out of date.
type ownerIndex struct {
	// byName has the names in lower case.
	byName map[string][]*entry
	// stale lists the entries that may have gained a name since the last search.
	stale []*entry
}

func (x *ownerIndex) markStale(changed *entry) {
	if x.byName != nil {
		x.stale = append(x.stale, changed)
	}
}

// candidates returns those among all entries that have, or once had, something of this name.
func (x *ownerIndex) candidates(name string, all []*entry) []*entry {
	if x.byName == nil {
		x.byName = map[string][]*entry{}
		x.stale = slices.Clone(all)
	}
	for _, owner := range x.stale {
		for _, index := range owner.table.Indexes {
			x.add(index.Name, owner)
		}
		for _, constraint := range owner.table.Constraints {
			x.add(constraint.Name, owner)
		}
		for _, trigger := range owner.table.Triggers {
			x.add(trigger.Name, owner)
		}
	}
	x.stale = x.stale[:0]
	return x.byName[strings.ToLower(name)]
}

func (x *ownerIndex) add(name string, owner *entry) {
	key := strings.ToLower(name)
	if key != "" && !slices.Contains(x.byName[key], owner) {
		x.byName[key] = append(x.byName[key], owner)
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
	var fallback *entry
	for _, candidate := range e.owners.candidates(ownedName(op), e.entries) {
		table := candidate.table
		if candidate.dropped || !mayBeSameSchema(schemaName, table.Schema) || !e.owns(table, op) {
			continue
		}
		if e.engine.sameSchema(table.Schema, schemaName) {
			return candidate
		}
		if fallback == nil {
			fallback = candidate
		}
	}
	return fallback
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
