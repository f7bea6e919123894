package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// A publication's lists are shared with other catalogs, so they are replaced and never changed in place.

func (op Publish) apply(e *Editor, _ schema.Name) error {
	given := op.Publication
	given.Tables = slices.Clone(given.Tables)
	for i, published := range given.Tables {
		found := e.find(published.Table)
		if found == nil {
			return e.missingTable(published.Table)
		}
		given.Tables[i].Table = schema.Name{Schema: e.engine.schemaOrDefault(found.table.Schema), Name: found.table.Name}
	}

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
		alterPublication(&publications[at], op.Action, given)
	}
	return nil
}

func alterPublication(publication *schema.Publication, action PublishAction, given schema.Publication) {
	switch action {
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
		publication.Omits = given.Omits
		publication.ViaRoot = given.ViaRoot
		publication.Generated = given.Generated
	}
}

// editPublished edits what each publication says of a table.
func (e *Editor) editPublished(table schema.Name, edit func(*schema.PublishedTable)) {
	for i := range e.catalog.Publications {
		publication := &e.catalog.Publications[i]
		var edited []schema.PublishedTable
		for _, published := range publication.Tables {
			edited = append(edited, published)
			if mayBeSameTable(published.Table, table) {
				edit(&edited[len(edited)-1])
			}
		}
		publication.Tables = edited
	}
}

// unpublish takes a table out of every publication.
func (e *Editor) unpublish(table schema.Name) {
	for i := range e.catalog.Publications {
		publication := &e.catalog.Publications[i]
		var kept []schema.PublishedTable
		for _, published := range publication.Tables {
			if !mayBeSameTable(published.Table, table) {
				kept = append(kept, published)
			}
		}
		publication.Tables = kept
	}
}
