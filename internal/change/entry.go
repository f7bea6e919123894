package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// entry is a table in the editor, with what DDL needs to know of it and the model does not keep.
type entry struct {
	table *schema.Table
	// private is set while no catalog shares the table, so that it can be changed in place.
	private bool
	dropped bool

	// parent, children and bound are set where partitions are tables.
	parent   *entry
	children []*entry
	bound    *schema.Partition

	// heirs are the tables that inherit its columns.
	heirs   []*entry
	lineage lineage
	// notNullColumns gives the column of each NOT NULL constraint that has a name.
	notNullColumns map[string]string
	// lentNotNull marks, by their place in the primary key, the columns that are NOT NULL only through it.
	lentNotNull map[int]bool
}

// add makes an entry for a table, which counts as shared.
func (e *Editor) add(table *schema.Table) *entry {
	added := &entry{table: table}
	e.entries = append(e.entries, added)
	e.listName(added)
	e.owners.markStale(added)
	e.objects.markStale(added)
	return added
}

func (e *Editor) drop(dropped *entry) {
	dropped.dropped = true
	e.unlistName(dropped)
}

func (e *Editor) listName(listed *entry) {
	key := strings.ToLower(listed.table.Name)
	e.byName[key] = append(e.byName[key], listed)
}

func (e *Editor) unlistName(listed *entry) {
	key := strings.ToLower(listed.table.Name)
	e.byName[key] = withoutEntry(e.byName[key], listed)
}

func withoutEntry(entries []*entry, unwanted *entry) []*entry {
	return slices.DeleteFunc(entries, func(other *entry) bool { return other == unwanted })
}

// writable returns an entry's table for changing. It copies one that is shared.
func (e *Editor) writable(changed *entry) *schema.Table {
	e.owners.markStale(changed)
	e.objects.markStale(changed)
	if !changed.private {
		changed.table = changed.table.Clone()
		changed.private = true
	}
	return changed.table
}

// namesakes returns the tables of this name, in any schema and any letter case.
func (e *Editor) namesakes(name string) []*entry {
	return e.byName[strings.ToLower(name)]
}

// mayBeSameSchema reports whether two schemas are the same, or one of them is not named.
func mayBeSameSchema(a, b string) bool {
	return a == "" || b == "" || a == b
}

// mayBeSameTable reports whether two names agree as far as both go.
func mayBeSameTable(a, b schema.Name) bool {
	return a.Name == b.Name && mayBeSameSchema(a.Schema, b.Schema)
}

// find returns the table that a statement means by a name, or nil. An exact match wins. Otherwise
// the name or the table may leave out its schema, and among several the default schema decides.
func (e *Editor) find(name schema.Name) *entry {
	ignoreCase := e.catalog.CaseBlindTables || e.Forgiving && e.engine.MayIgnoreTableCase

	var candidates []*entry
	for _, candidate := range e.namesakes(name.Name) {
		table := candidate.table
		if table.ID() == name {
			return candidate
		}
		if (ignoreCase || table.Name == name.Name) && mayBeSameSchema(table.Schema, name.Schema) {
			candidates = append(candidates, candidate)
		}
	}

	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(candidate *entry) bool {
			return candidate.table.Schema != e.engine.DefaultSchema
		})
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// findClash returns the table that a new one of this name would clash with, or nil.
func (e *Editor) findClash(name schema.Name) *entry {
	for _, candidate := range e.namesakes(name.Name) {
		if candidate.table.Name == name.Name && e.engine.sameSchema(candidate.table.Schema, name.Schema) {
			return candidate
		}
	}
	return nil
}

// missingTable says why find found nothing. It returns nil for a name that was declared.
func (e *Editor) missingTable(name schema.Name) error {
	if e.declared[name.Name] {
		return nil
	}
	if name.Schema == "" && len(e.namesakes(name.Name)) > 1 {
		return fmt.Errorf("table %s is in several schemas; name its schema", name)
	}

	// A schema file may drop each of its tables before it creates it, and a hint for each would take quadratic time.
	var known []string
	if !e.Forgiving {
		for _, other := range e.entries {
			known = append(known, other.table.Name)
		}
	}
	return absentError{fmt.Errorf("there is no table %s%s", name, suggest.Hint(name.Name, known))}
}
