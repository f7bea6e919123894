package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// Catalog returns the result so far. Later changes do not alter it.
func (e *Editor) Catalog() *schema.Catalog {
	result := e.catalog
	result.Types = e.userTypes()
	result.Publications = slices.Clone(result.Publications)
	result.Tables = make([]*schema.Table, 0, len(e.entries))

	implied := e.impliedSchema()
	for _, current := range e.entries {
		if current.isTable() {
			e.qualify(current, implied)
		}
		if table := e.handOut(current); table != nil {
			result.Tables = append(result.Tables, table)
		}
	}
	e.journal.endChange()
	e.handedOut = len(e.journal.entries)
	return &result
}

// isTable reports whether a catalog lists the entry, which it does not for a partition.
func (en *entry) isTable() bool {
	return !en.dropped && en.parent == nil
}

// handOut returns an entry's table for a result, or nil if it has none there. The table counts as shared from then on.
func (e *Editor) handOut(current *entry) *schema.Table {
	current.handedOut = nil
	if !current.isTable() {
		return nil
	}
	if current.private {
		e.normalize(current.table)
		current.private = false
	}
	current.handedOut = e.fold(current)
	return current.handedOut
}

// impliedSchema is where the tables that name no schema belong: the engine's default, or else the
// only schema that other tables name. It is empty if no table names a schema.
func (e *Editor) impliedSchema() string {
	only := ""
	for _, current := range e.entries {
		named := current.table.Schema
		if current.dropped || named == "" || named == only {
			continue
		}
		if e.engine.DefaultSchema != "" {
			return e.engine.DefaultSchema
		}
		if only != "" {
			return ""
		}
		only = named
	}
	return only
}

// qualify puts a table that names no schema into the implied one, unless its name is taken there.
func (e *Editor) qualify(current *entry, implied string) {
	if current.table.Schema != "" || implied == "" {
		return
	}
	qualified := schema.Name{Schema: implied, Name: current.table.Name}
	isTaken := slices.ContainsFunc(e.nearNamesakes(qualified), func(other *entry) bool {
		return other.table.ID() == qualified
	})
	if !isTaken {
		e.unlistName(current)
		e.writable(current).Schema = implied
		e.listName(current)
	}
}

// normalize brings a table into the form that a live read gives. It waits for the end of the
// script, since a key may come after its index, and a parent table after its child.
func (e *Editor) normalize(table *schema.Table) {
	if e.engine.AdoptsIndexes {
		table.Indexes = slices.DeleteFunc(table.Indexes, func(index schema.Index) bool {
			key := keyServedBy(table, index)
			if key != nil && index.Unusable {
				key.IndexUnusable = true
			}
			return key != nil
		})
	}

	for i := range table.Constraints {
		if reference := table.Constraints[i].References; reference != nil {
			e.completeReference(table, reference)
		}
	}

	storedAsListed := slices.EqualFunc(table.StoredOrder, table.Columns, func(name string, column schema.Column) bool {
		return name == column.Name
	})
	if storedAsListed {
		table.StoredOrder = nil
	}

	if e.engine.NormalizeTable != nil {
		e.engine.NormalizeTable(table)
	}
}

// keyServedBy returns the enabled key on just the columns of an index, or nil.
func keyServedBy(table *schema.Table, index schema.Index) *schema.Constraint {
	for i := range table.Constraints {
		key := &table.Constraints[i]
		if catalog.IsUniqueKey(key) && !key.Disabled && slices.Equal(key.Columns, catalog.PlainColumns(index.Parts)) {
			return key
		}
	}
	return nil
}
