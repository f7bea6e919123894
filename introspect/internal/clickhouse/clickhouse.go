// Package clickhouse reads a live ClickHouse or ByteHouse catalog over HTTP.
package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/clickhouse"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// Read parses the CREATE statements, since only they have ByteHouse's UNIQUE KEY.
func (s *server) Read(ctx context.Context, request live.Request) (catalog *schema.Catalog, err error) {
	catalog = &schema.Catalog{Engine: s.engine, Version: s.version}
	databases, err := s.query(ctx, "SELECT name FROM system.databases")
	if err != nil {
		return nil, err
	}
	var existing []string
	for _, r := range databases {
		existing = append(existing, r.Name)
	}
	usual, missing := live.Request{Schemas: []string{s.database}}.Pick(existing, nil)
	if catalog.Schemas, err = request.Pick(existing, usual); err != nil || len(catalog.Schemas) == 0 {
		return nil, cmp.Or(err, missing)
	}
	request.Progress("tables")
	s.checkGrants(ctx, catalog)
	if catalog, err = s.readTables(ctx, catalog, "database IN ("+dialect.JoinEach(catalog.Schemas, ", ", clickhouse.Dialect.Literal)+")"); err != nil {
		return nil, err
	}
	return catalog, s.followElsewhere(ctx, catalog)
}

// followElsewhere fetches the local tables that Distributed ones have in other databases.
func (s *server) followElsewhere(ctx context.Context, catalog *schema.Catalog) error {
	left := slices.DeleteFunc(clickhouse.Follow(catalog, catalog.Tables), func(t *schema.Table) bool { return slices.Contains(catalog.Schemas, t.Layout.Local.Schema) })
	// In batches, since a query may have only 256 KiB.
	for batch := range slices.Chunk(left, 500) {
		names := dialect.JoinEach(batch, ", ", func(t *schema.Table) string {
			return "(" + clickhouse.Dialect.Literal(t.Layout.Local.Schema) + ", " + clickhouse.Dialect.Literal(t.Layout.Local.Name) + ")"
		})
		others, err := s.readTables(ctx, &schema.Catalog{Engine: s.engine}, "(database, name) IN ("+names+")")
		if err != nil {
			return err
		}
		clickhouse.Follow(catalog, others.Tables)
	}
	return nil
}

// readTables adds the tables that meet a condition to a catalog.
func (s *server) readTables(ctx context.Context, catalog *schema.Catalog, condition string) (*schema.Catalog, error) {
	from := " FROM system.tables WHERE " + condition + " AND engine NOT LIKE '%View' AND engine NOT IN ('Dictionary') AND name NOT LIKE '.inner%'"
	tables, err := s.query(ctx, "SELECT database, name, create_table_query"+from)
	if err != nil {
		return nil, err
	}
	// A proxy can cut a reply at a line's end, and a table can be dropped meanwhile.
	count, err := s.query(ctx, "SELECT count() AS total"+from)
	if err != nil || len(count) != 1 || count[0].Total.String() != fmt.Sprint(len(tables)) {
		return nil, cmp.Or(err, live.ErrChanged)
	}
	var definitions []live.Definition
	for _, r := range tables {
		d := live.Definition{Table: schema.Name{Schema: r.Database, Name: r.Name}, Statement: r.Statement}
		if d.Statement != "" && !strings.HasPrefix(d.Statement, "CREATE TABLE ") {
			d.Statement, d.Problem = "", "it sent something other than CREATE TABLE"
		}
		definitions = append(definitions, d)
	}
	return live.FromDefinitions(clickhouse.Syntax, catalog, definitions)
}
