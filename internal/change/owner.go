package change

import (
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

// owner finds the table that has an index, constraint or trigger.
func (e *Editor) owner(schemaName, name string) *entry {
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
	for _, en := range e.owners[strings.ToLower(name)] {
		if !en.dropped && sameSchema(schemaName, en.table.Schema) && slices.ContainsFunc(ownedNames(en.table), func(owned string) bool { return e.sameName(owned, name) }) {
			return en
		}
	}
	return nil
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
