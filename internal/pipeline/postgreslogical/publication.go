package postgreslogical

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// publication is a publication with its tables at hand.
type publication struct {
	definition schema.Publication
	tables     map[schema.Name]schema.PublishedTable
}

func newPublication(definition schema.Publication) publication {
	tables := map[schema.Name]schema.PublishedTable{}
	for _, entry := range definition.Tables {
		tables[qualify(entry.Table)] = entry
	}
	return publication{definition: definition, tables: tables}
}

// choosePublications returns the wanted ones, or all if none is named. A source that has none, as
// a DDL file often does, cannot show a name to be wrong.
func choosePublications(all []schema.Publication, wanted []string) ([]schema.Publication, error) {
	if len(all) == 0 || len(wanted) == 0 {
		return all, nil
	}

	var names []string
	var chosen []schema.Publication
	for _, definition := range all {
		names = append(names, definition.Name)
		if slices.Contains(wanted, definition.Name) {
			chosen = append(chosen, definition)
		}
	}

	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("the source has no publication %s%s", name, suggest.Hint(name, names))
		}
	}
	return chosen, nil
}

// covers reports whether the publication sends a table, or any partition of it.
func (p publication) covers(table *schema.Table) bool {
	return p.coversWhole(table) || slices.ContainsFunc(partitionsOf(table), func(part partition) bool { return p.lists(part.name) })
}

func (p publication) coversWhole(table *schema.Table) bool {
	name := qualify(table.ID())
	return p.definition.AllTables || p.lists(name) || slices.Contains(p.definition.Schemas, name.Schema)
}

func (p publication) lists(name schema.Name) bool {
	_, listed := p.tables[name]
	return listed
}

// listing is how the publications together send one table.
type listing struct {
	published bool
	// publication names the last one that has a column list or a row filter for the table, or else the first to cover it.
	publication string
	// columns is empty for all columns.
	columns   []string
	rowFilter string
	// rowFilters has that of each publication, or "" for one that has none. A row is sent if it passes any.
	rowFilters []string
	// omitted holds the operations that none of them sends.
	omitted []string
	viaRoot bool
	// sendsGenerated is publish_generated_columns = stored.
	sendsGenerated bool
}

func (l listing) sends(operation string) bool {
	return l.published && !slices.Contains(l.omitted, operation)
}

// needsIdentity reports whether rows are sent that the target has to find again.
func (l listing) needsIdentity() bool { return l.sends("update") || l.sends("delete") }

func (l listing) omitsColumn(name string) bool {
	return len(l.columns) > 0 && !slices.Contains(l.columns, name)
}

func (s *subscription) listing(table *schema.Table) listing {
	var l listing
	for _, p := range s.publications {
		if !p.covers(table) {
			continue
		}

		definition := p.definition
		if !l.published {
			l = listing{published: true, publication: definition.Name, omitted: slices.Clone(definition.Omits)}
		}
		l.omitted = slices.DeleteFunc(l.omitted, func(operation string) bool { return !slices.Contains(definition.Omits, operation) })
		l.sendsGenerated = l.sendsGenerated || definition.Generated
		if definition.ViaRoot || s.viaRoot {
			l.viaRoot = true
		}
		entry := p.tables[qualify(table.ID())]
		l.rowFilters = append(l.rowFilters, entry.Where)
		if len(entry.Columns) > 0 || entry.Where != "" {
			l.publication = definition.Name
			l.columns = entry.Columns
			l.rowFilter = entry.Where
		}
	}
	return l
}
