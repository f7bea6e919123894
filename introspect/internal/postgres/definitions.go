package postgres

import (
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/definition"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// queueDefinitions reads the views and extensions, and on request all other definitions.
func (r *reader) queueDefinitions(batch *pgx.Batch) {
	r.keeper = definition.NewKeeper(&dialect.Dialect.Exact.Language, r.request.Exact, nil)
	r.catalog.Definitions = &schema.Definitions{Origin: schema.FromServer, Release: r.catalog.Version, Whole: r.request.Exact}

	schemas := []string{} // nil would be sent as NULL
	if r.request.Exact {
		schemas = append(schemas, r.definitionSchemas...)
		r.keeper.FindTable = definition.FindIn(r.catalog)
	}

	var statement *string
	r.queue(batch, "views", []any{&statement}, func() error {
		if statement != nil {
			r.keeper.Read("", *statement)
		} else if len(r.catalog.Definitions.Unread) == 0 {
			for _, kind := range []schema.DefinitionKind{definition.View, definition.MaterializedView} {
				unread := schema.UnreadKind{Kind: kind, Why: "another session has one of them, or what it reads, locked"}
				r.catalog.Definitions.Unread = append(r.catalog.Definitions.Unread, unread)
			}
		}
		return nil
	}, r.tableOIDs, schemas)

	if !r.request.Exact {
		return
	}
	r.queueOwners(batch)
	r.queue(batch, "definitions", []any{&statement}, func() error {
		if statement == nil {
			return live.ErrChanged
		}
		r.keeper.Read("", *statement)
		return nil
	}, r.tableOIDs, schemas, listOIDs(maps.Keys(r.partitions)))
}

// queueOwners names each owner once. A statement for each table would take a fifth of the whole read to print and to parse.
func (r *reader) queueOwners(batch *pgx.Batch) {
	owned := map[uint32][]schema.Name{}
	for _, oid := range slices.Sorted(maps.Keys(r.relations)) {
		rel := r.relations[oid]
		owned[rel.access.owner] = append(owned[rel.access.owner], rel.table.ID())
	}

	var role uint32
	var owner string
	r.queue(batch, "owners", []any{&role, &owner}, func() error {
		r.keeper.SetOwner(owned[role], owner)
		return nil
	}, listOIDs(maps.Keys(owned)))
}
