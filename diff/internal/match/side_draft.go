package match

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Draft returns a copy of the side that Follow may change.
func (s *Side) Draft(cat *schema.Catalog) *Side {
	own := *cat
	own.Tables = slices.Clone(cat.Tables)
	return s.WithCatalog(&own)
}

// Follow brings a Draft up to date with an editor's changes.
func (s *Side) Follow(progress change.Progress) {
	// A type's name may hold other values now.
	s.Catalog.Types = progress.Types
	clear(s.domains)
	clear(s.userTypes)

	for _, replaced := range progress.Tables {
		s.Catalog.Tables = replace(s.Catalog.Tables, replaced.Old, replaced.New)
		if replaced.Old != nil && replaced.New != nil && replaced.Old.ID() == replaced.New.ID() {
			s.reindex(replaced.Old, replaced)
			continue
		}
		if replaced.Old != nil {
			s.reindex(replaced.Old, change.Replacement{Old: replaced.Old})
		}
		if replaced.New != nil {
			s.reindex(replaced.New, change.Replacement{New: replaced.New})
		}
		s.followSchemas(replaced)
	}
}

// reindex makes a replacement among the namesakes of a table.
func (s *Side) reindex(t *schema.Table, replaced change.Replacement) {
	key := strings.ToLower(t.Name)
	s.byName[key] = replace(s.byName[key], replaced.Old, replaced.New)
	if bySchema := s.bySchema[key]; bySchema != nil {
		bySchema[t.Schema] = replace(bySchema[t.Schema], replaced.Old, replaced.New)
	}
}

// followSchemas forgets the list of schemas if a replacement may have emptied one, or started one.
func (s *Side) followSchemas(replaced change.Replacement) {
	if replaced.New == nil {
		s.schemas = nil
		return
	}
	_, isKnown := slices.BinarySearch(s.schemas, replaced.New.Schema)
	hasMoved := replaced.Old != nil && replaced.Old.Schema != replaced.New.Schema
	if !isKnown || hasMoved {
		s.schemas = nil
	}
}

// replace puts one table in the place of another. Either may be nil, to add or to remove one.
func replace(tables []*schema.Table, old, next *schema.Table) []*schema.Table {
	if old == nil {
		return append(tables, next)
	}
	at := slices.Index(tables, old)
	if next == nil {
		return slices.Delete(tables, at, at+1)
	}
	tables[at] = next
	return tables
}
