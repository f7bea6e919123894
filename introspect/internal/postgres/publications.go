package postgres

import (
	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/schema"
)

// publishedOperations is a publication's publish option.
type publishedOperations struct {
	insert, update, delete, truncate bool
}

func (p publishedOperations) omitted() []string {
	var omitted []string
	if !p.insert {
		omitted = append(omitted, "insert")
	}
	if !p.update {
		omitted = append(omitted, "update")
	}
	if !p.delete {
		omitted = append(omitted, "delete")
	}
	if !p.truncate {
		omitted = append(omitted, "truncate")
	}
	return omitted
}

func (r *reader) queuePublications(batch *pgx.Batch) {
	var (
		oid         uint32
		publication schema.Publication
		publishes   publishedOperations
	)
	indexByOID := map[uint32]int{}
	visit := func() error {
		publication.Omits = publishes.omitted()
		indexByOID[oid] = len(r.catalog.Publications)
		r.catalog.Publications = append(r.catalog.Publications, publication)
		return nil
	}
	targets := []any{
		&oid, &publication.Name, &publication.AllTables,
		&publishes.insert, &publishes.update, &publishes.delete, &publishes.truncate,
		&publication.ViaRoot, &publication.Generated,
	}
	r.queue(batch, "publications", targets, visit)

	r.queuePublishedTables(batch, indexByOID)
}

// queuePublishedTables takes the place of each publication in the catalog, which is known by the time that its rows come.
func (r *reader) queuePublishedTables(batch *pgx.Batch, indexByOID map[uint32]int) {
	// Column lists, row filters and TABLES IN SCHEMA came with release 15.
	query := "published_15"
	args := []any{r.locked.oids()}
	if r.version < version15 {
		query = "published_12"
		args = nil
	}

	var (
		oid       uint32
		published schema.PublishedTable
	)
	visit := func() error {
		publication := &r.catalog.Publications[indexByOID[oid]]
		if isWholeSchema := published.Table.Name == ""; isWholeSchema {
			publication.Schemas = append(publication.Schemas, published.Table.Schema)
		} else {
			published.Where = ddl.Unwrapped(dialect.Syntax, published.Where)
			publication.Tables = append(publication.Tables, published)
		}
		published = schema.PublishedTable{}
		return nil
	}
	targets := []any{&oid, &published.Table.Schema, &published.Table.Name, &published.Columns, &published.Where}
	r.queue(batch, query, targets, visit, args...)
}
