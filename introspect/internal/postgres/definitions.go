package postgres

import (
	"maps"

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
	r.queue(batch, "definitions", []any{&statement}, func() error {
		if statement == nil {
			return live.ErrChanged
		}
		r.keeper.Read("", *statement)
		return nil
	}, r.tableOIDs, schemas, listOIDs(maps.Keys(r.partitions)))
}
