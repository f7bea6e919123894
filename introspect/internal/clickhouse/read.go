package clickhouse

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/clickhouse"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// Read implements live.Server.
func (s *server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	databases, err := s.pickDatabases(ctx, request)
	if err != nil {
		return nil, err
	}
	catalog := &schema.Catalog{Engine: s.engine, Version: s.version, Schemas: databases}

	request.Progress("tables")
	login := s.readGrants(ctx)
	for _, database := range databases {
		login.reportHidden(catalog, database)
	}

	inDatabases := "database IN (" + dialect.JoinEach(databases, ", ", clickhouse.Dialect.Literal) + ")"
	catalog, err = s.readTables(ctx, catalog, inDatabases)
	if err != nil {
		return nil, err
	}
	if err := s.resolveDistributed(ctx, catalog); err != nil {
		return nil, err
	}
	return catalog, nil
}

func (s *server) pickDatabases(ctx context.Context, request live.Request) ([]string, error) {
	rows, err := s.query(ctx, "SELECT name FROM system.databases")
	if err != nil {
		return nil, err
	}
	var existing []string
	for _, database := range rows {
		existing = append(existing, database.Name)
	}

	requested, err := request.Pick(existing, nil)
	if err != nil || len(requested) > 0 {
		return requested, err
	}
	inURL := live.FindSchema(existing, s.database)
	if inURL == "" {
		return nil, live.NoSuchSchema(existing, s.database)
	}
	return []string{inURL}, nil
}

// readTables adds the tables that meet a condition to a catalog.
func (s *server) readTables(ctx context.Context, catalog *schema.Catalog, condition string) (*schema.Catalog, error) {
	// A materialized view keeps its rows in a table that is named .inner...
	from := " FROM system.tables WHERE " + condition +
		" AND engine NOT LIKE '%View' AND engine NOT IN ('Dictionary') AND name NOT LIKE '.inner%'"
	tables, err := s.query(ctx, "SELECT database, name, create_table_query"+from)
	if err != nil {
		return nil, err
	}

	// A proxy can cut a reply at a line's end, and a table can be dropped meanwhile.
	count, err := s.query(ctx, "SELECT count() AS total"+from)
	if err != nil {
		return nil, err
	}
	if len(count) != 1 || count[0].Total.String() != strconv.Itoa(len(tables)) {
		return nil, live.ErrChanged
	}

	definitions := make([]live.Definition, len(tables))
	for i, table := range tables {
		definitions[i] = table.definition()
	}
	return live.FromDefinitions(clickhouse.Syntax, catalog, definitions)
}

func (r row) definition() live.Definition {
	name := schema.Name{Schema: r.Database, Name: r.Name}
	if r.Statement != "" && !strings.HasPrefix(r.Statement, "CREATE TABLE ") {
		return live.Definition{Table: name, Problem: "it sent something other than CREATE TABLE"}
	}
	return live.Definition{Table: name, Statement: r.Statement}
}

// tablesPerQuery keeps a list of names under the server's limit of 256 KiB for a query.
const tablesPerQuery = 500

// resolveDistributed describes each Distributed table by its local table, and fetches those in other databases.
func (s *server) resolveDistributed(ctx context.Context, catalog *schema.Catalog) error {
	unresolved := clickhouse.ResolveDistributed(catalog, catalog.Tables)
	elsewhere := slices.DeleteFunc(unresolved, func(table *schema.Table) bool {
		return slices.Contains(catalog.Schemas, table.Layout.Local.Schema)
	})

	for batch := range slices.Chunk(elsewhere, tablesPerQuery) {
		condition := "(database, name) IN (" + dialect.JoinEach(batch, ", ", localTableTuple) + ")"
		locals, err := s.readTables(ctx, &schema.Catalog{Engine: s.engine}, condition)
		if err != nil {
			return err
		}
		clickhouse.ResolveDistributed(catalog, locals.Tables)
	}
	return nil
}

func localTableTuple(distributed *schema.Table) string {
	local := distributed.Layout.Local
	return "(" + clickhouse.Dialect.Literal(local.Schema) + ", " + clickhouse.Dialect.Literal(local.Name) + ")"
}
