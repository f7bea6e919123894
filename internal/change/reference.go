package change

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// completeReference fills in what a foreign key may leave out: the parent's schema, and its primary key.
func (e *Editor) completeReference(child *schema.Table, reference *schema.Reference) {
	if reference.Table.Schema == "" && child.Schema != "" && e.findClash(reference.Table) != nil {
		reference.Table.Schema = e.engine.DefaultSchema
	}
	reference.Table.Schema = cmp.Or(reference.Table.Schema, child.Schema)
	if len(reference.Columns) > 0 {
		return
	}
	if parent := e.find(reference.Table); parent != nil && parent.table.PrimaryKey() != nil {
		reference.Columns = slices.Clone(parent.table.PrimaryKey().Columns)
	}
}

// referrersOf returns the tables that may have a foreign key to one of this name.
func (e *Editor) referrersOf(parent schema.Name) []*entry {
	for _, child := range e.journal.since(&e.referrers.position) {
		for i := range child.table.Constraints {
			if reference := child.table.Constraints[i].References; reference != nil {
				e.referrers.add(reference.Table, child)
			}
		}
	}
	return e.referrers.mayHave(parent)
}

// editReferences edits each foreign key that refers to a table.
func (e *Editor) editReferences(parent schema.Name, edit func(*schema.Reference)) {
	for _, child := range e.referrersOf(parent) {
		for i := range child.table.Constraints {
			reference := child.table.Constraints[i].References
			if reference != nil && e.mayReferTo(reference, parent) {
				edit(e.writable(child).Constraints[i].References)
			}
		}
	}
}

// dropForeignKeysTo drops the foreign keys to a table, as CASCADE does.
// It asks isDropped about the parent's columns in each.
func (e *Editor) dropForeignKeysTo(parent *schema.Table, isDropped func(columns []string) bool) {
	var primaryKey []string
	if key := parent.PrimaryKey(); key != nil {
		primaryKey = key.Columns
	}
	parentEntry := e.find(parent.ID())

	depends := func(constraint schema.Constraint) bool {
		reference := constraint.References
		if reference == nil || reference.Table.Name != parent.Name || e.find(reference.Table) != parentEntry {
			return false
		}
		if len(reference.Columns) == 0 {
			return isDropped(primaryKey)
		}
		return isDropped(reference.Columns)
	}

	for _, child := range e.referrersOf(parent.ID()) {
		if !child.dropped && slices.ContainsFunc(child.table.Constraints, depends) {
			table := e.writable(child)
			table.Constraints = slices.DeleteFunc(table.Constraints, depends)
		}
	}
}

// referencedType is the type that Oracle gives a foreign key's column which states none, or "".
func (e *Editor) referencedType(child *schema.Table, column string) string {
	for _, constraint := range child.Constraints {
		at := slices.Index(constraint.Columns, column)
		if constraint.References == nil || at < 0 {
			continue
		}

		reference := *constraint.References
		e.completeReference(child, &reference)
		parent := e.find(reference.Table)
		if parent == nil || at >= len(reference.Columns) {
			continue
		}
		if referenced := parent.table.Column(reference.Columns[at]); referenced != nil {
			return referenced.Type
		}
	}
	return ""
}
