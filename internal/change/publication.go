package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// A publication's lists are shared with other catalogs, so they are replaced and never changed in place.

func (op Publish) apply(e *Editor, _ schema.Name) error {
	given := op.Publication
	tables, err := op.tables(e)
	if err != nil {
		return err
	}
	given.Tables = tables
	given.Schemas = slices.Compact(slices.Sorted(slices.Values(given.Schemas)))

	publications := e.catalog.Publications
	at := slices.IndexFunc(publications, func(old schema.Publication) bool { return old.Name == given.Name })
	switch {
	case op.Action == CreatePublication && at >= 0:
		return present("publication", given.Name)
	case op.Action == CreatePublication:
		e.catalog.Publications = append(publications, given)
	case at < 0:
		return absent("publication", given.Name, nil)
	case op.Action == DropPublication:
		e.catalog.Publications = slices.Delete(publications, at, at+1)
	default:
		op.alter(&publications[at], given)
	}
	return nil
}

// tables lists the tables that the operation names, each with its heirs.
func (op Publish) tables(e *Editor) ([]schema.PublishedTable, error) {
	var tables []schema.PublishedTable
	listed := map[schema.Name]bool{}
	list := func(published schema.PublishedTable, name schema.Name) {
		published.Table = schema.Name{Schema: e.engine.schemaOrDefault(name.Schema), Name: name.Name}
		if !listed[published.Table] {
			listed[published.Table] = true
			tables = append(tables, published)
		}
	}

	for _, published := range op.Publication.Tables {
		found := e.find(published.Table)
		switch {
		case found == nil:
			if err := e.missingTable(published.Table); err != nil {
				return nil, err
			}
			list(published, published.Table) // it could not be read, which has been reported
		case len(found.heirs) == 0 || slices.Contains(op.Only, published.Table):
			list(published, found.table.ID())
		default:
			for _, relative := range found.family() {
				list(published, relative.table.ID())
			}
		}
	}
	return tables, nil
}

func (op Publish) alter(publication *schema.Publication, given schema.Publication) {
	switch op.Action {
	case RenamePublication:
		publication.Name = op.To
	case AddToPublication:
		publication.Tables = append(publication.Tables, given.Tables...)
		publication.Schemas = slices.Concat(publication.Schemas, given.Schemas)
	case DropFromPublication:
		publication.Tables = slices.DeleteFunc(slices.Clone(publication.Tables), func(old schema.PublishedTable) bool {
			return slices.ContainsFunc(given.Tables, func(dropped schema.PublishedTable) bool { return dropped.Table == old.Table })
		})
		publication.Schemas = slices.DeleteFunc(slices.Clone(publication.Schemas), func(old string) bool {
			return slices.Contains(given.Schemas, old)
		})
	case SetPublicationTables:
		publication.Tables = given.Tables
		publication.Schemas = given.Schemas
	case SetPublicationOptions:
		if !op.KeepsOmits {
			publication.Omits = given.Omits
		}
		if !op.KeepsViaRoot {
			publication.ViaRoot = given.ViaRoot
		}
		if !op.KeepsGenerated {
			publication.Generated = given.Generated
		}
	}
}

// publishedAt returns the place of a table in a publication, or -1.
func (e *Editor) publishedAt(publication *schema.Publication, table schema.Name) int {
	return slices.IndexFunc(publication.Tables, func(published schema.PublishedTable) bool {
		return published.Table.Name == table.Name && e.engine.sameSchema(published.Table.Schema, table.Schema)
	})
}

// editPublished edits what each publication says of a table.
func (e *Editor) editPublished(table schema.Name, edit func(*schema.PublishedTable)) {
	for i := range e.catalog.Publications {
		publication := &e.catalog.Publications[i]
		if at := e.publishedAt(publication, table); at >= 0 {
			publication.Tables = slices.Clone(publication.Tables)
			published := &publication.Tables[at]
			edit(published)
			published.Table.Schema = e.engine.schemaOrDefault(published.Table.Schema)
		}
	}
}

// unpublish takes a table out of every publication.
func (e *Editor) unpublish(table schema.Name) {
	e.unpublishIf(table, func(schema.PublishedTable) bool { return true })
}

func (e *Editor) unpublishIf(table schema.Name, goes func(schema.PublishedTable) bool) {
	for i := range e.catalog.Publications {
		publication := &e.catalog.Publications[i]
		if at := e.publishedAt(publication, table); at >= 0 && goes(publication.Tables[at]) {
			publication.Tables = slices.Concat(publication.Tables[:at], publication.Tables[at+1:])
		}
	}
}

// republishSchema puts a new name, or none, in a schema's place in every publication.
func (e *Editor) republishSchema(name string, with ...string) {
	for i := range e.catalog.Publications {
		publication := &e.catalog.Publications[i]
		if at := slices.Index(publication.Schemas, name); at >= 0 {
			publication.Schemas = slices.Concat(publication.Schemas[:at], with, publication.Schemas[at+1:])
		}
	}
}
