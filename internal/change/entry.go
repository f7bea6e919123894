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
	// listedAs is the name under which the editor finds it, and place its index among its namesakes.
	listedAs schema.Name
	place    int
	// handedOut is the table in the last result, if that had it.
	handedOut *schema.Table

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
	e.journal.note(added)
	return added
}

func (e *Editor) drop(dropped *entry) {
	if dropped.dropped {
		return
	}
	dropped.dropped = true
	e.unlistName(dropped)
	e.journal.note(dropped)
}

// manyNamesakes is the number of tables of one name from which they are also listed by schema, as each tenant's are.
const manyNamesakes = 8

func (e *Editor) listName(listed *entry) {
	listed.listedAs = lowerName(listed.table.Schema, listed.table.Name)
	key := listed.listedAs.Name
	listed.place = len(e.byName[key])
	e.byName[key] = append(e.byName[key], listed)
	e.count(listed, 1)

	namesakes := e.byName[key]
	switch {
	case len(namesakes) == manyNamesakes:
		for _, namesake := range namesakes {
			e.bySchema[namesake.listedAs] = append(withoutEntry(e.bySchema[namesake.listedAs], namesake), namesake)
		}
	case len(namesakes) > manyNamesakes:
		e.bySchema[listed.listedAs] = append(e.bySchema[listed.listedAs], listed)
	}
}

func (e *Editor) unlistName(listed *entry) {
	key := listed.listedAs.Name
	namesakes := e.byName[key]
	last := namesakes[len(namesakes)-1]
	namesakes[listed.place] = last
	last.place = listed.place
	e.byName[key] = namesakes[:len(namesakes)-1]
	e.count(listed, -1)

	if inSchema, isListed := e.bySchema[listed.listedAs]; isListed {
		e.bySchema[listed.listedAs] = withoutEntry(inSchema, listed)
	}
}

func (e *Editor) count(listed *entry, change int) {
	e.listed += change
	if listed.listedAs.Schema == "" {
		e.unqualified += change
	}
}

func withoutEntry(entries []*entry, unwanted *entry) []*entry {
	return slices.DeleteFunc(entries, func(other *entry) bool { return other == unwanted })
}

// writable returns an entry's table for changing. It copies one that is shared.
func (e *Editor) writable(changed *entry) *schema.Table {
	e.journal.note(changed)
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

// nearNamesakes returns some namesakes, among them all that name this schema, the default one or none.
func (e *Editor) nearNamesakes(name schema.Name) []*entry {
	namesakes := e.namesakes(name.Name)
	if len(namesakes) < manyNamesakes {
		return namesakes
	}
	schemas := []string{name.Schema, "", e.engine.DefaultSchema}
	slices.Sort(schemas)
	var near []*entry
	for _, schemaName := range slices.Compact(schemas) {
		near = append(near, e.bySchema[lowerName(schemaName, name.Name)]...)
	}
	return near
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
	if e.engine.IsTemporary(name.Schema) {
		return e.findClash(name)
	}
	ignoreCase := e.catalog.CaseBlindTables || e.Forgiving && e.engine.MayIgnoreTableCase

	var candidates []*entry
	for _, candidate := range e.nearNamesakes(name) {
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
	for _, candidate := range e.nearNamesakes(name) {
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
