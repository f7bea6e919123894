package starrocks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	driver "github.com/go-sql-driver/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// Read implements live.Server.
func (s *server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	databases, err := s.pickDatabases(ctx, request)
	if err != nil {
		return nil, err
	}
	definitions, err := s.listTables(ctx, databases, glob.NewTables(request.Tables))
	if err != nil {
		return nil, err
	}

	if err := s.fetchAll(ctx, definitions, request.Progress); err != nil {
		return nil, err
	}
	if err := s.retryRefused(ctx, definitions); err != nil {
		return nil, err
	}
	definitions = slices.DeleteFunc(definitions, isMaterializedView)

	catalog := &schema.Catalog{
		Engine:  s.dialect.Engine,
		Version: s.version,
		Schemas: databases,
		Caveats: []schema.Caveat{{What: "tables that the login may not see", Why: "the server hides them"}},
	}
	return live.FromDefinitions(s.dialect.Syntax, catalog, definitions)
}

func (s *server) pickDatabases(ctx context.Context, request live.Request) ([]string, error) {
	rows, err := s.connection.Text(ctx, "SHOW DATABASES")
	if err != nil {
		return nil, err
	}

	var defaults []string
	if s.database != "" {
		defaults = []string{s.database}
	}
	databases, err := request.Pick(live.FirstColumn(rows), defaults)
	if err != nil {
		return nil, err
	}
	if len(databases) == 0 {
		return nil, live.ErrNoDatabase
	}
	return databases, nil
}

// listTables returns definitions that have only their names yet.
func (s *server) listTables(ctx context.Context, databases []string, wanted glob.Tables) ([]live.Definition, error) {
	query := "SELECT table_schema, table_name FROM information_schema.tables WHERE table_type = 'BASE TABLE'" +
		" AND table_schema IN (" + dialect.JoinEach(databases, ", ", s.dialect.Literal) + ")"
	rows, err := s.connection.Text(ctx, query)
	if err != nil {
		return nil, err
	}

	var definitions []live.Definition
	for _, row := range rows {
		if len(row) != 2 {
			continue
		}
		table := schema.Name{Schema: row[0], Name: row[1]}
		if wanted.Empty() || wanted.Has("", table.Name) {
			definitions = append(definitions, live.Definition{Table: table})
		}
	}

	// The server lists tables in no fixed order.
	slices.SortFunc(definitions, func(a, b live.Definition) int {
		return strings.Compare(a.Table.String(), b.Table.String())
	})
	return definitions, nil
}

func (s *server) fetchAll(ctx context.Context, definitions []live.Definition, progress func(string)) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(Connections)
	for i := range definitions {
		if groupCtx.Err() != nil {
			break
		}
		progress(fmt.Sprintf("table %d of %d", i+1, len(definitions)))
		group.Go(func() error { return s.fetch(groupCtx, &definitions[i]) })
	}

	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// retryRefused asks again one at a time, since what was refused may have been only a further connection.
func (s *server) retryRefused(ctx context.Context, definitions []live.Definition) error {
	for i := range definitions {
		if definitions[i].Problem == "" {
			continue
		}
		if err := s.fetch(ctx, &definitions[i]); err != nil {
			return err
		}
	}
	return nil
}

// fetch fills in a definition. If the server refuses, as for a table that was just dropped, that is its problem.
func (s *server) fetch(ctx context.Context, definition *live.Definition) error {
	rows, err := s.connection.Text(ctx, "SHOW CREATE TABLE "+s.dialect.Qualified(definition.Table))
	refusal, isRefusal := errors.AsType[*driver.MySQLError](err)

	switch {
	case isRefusal:
		definition.Problem = s.explainRefusal(refusal, definition.Table)
	case errors.Is(err, driver.ErrInvalidConn):
		return live.Mark(fmt.Errorf("reading %s: the server closed the connection", definition.Table), err)
	case err != nil:
		return fmt.Errorf("reading %s: %w", definition.Table, err)
	case len(rows) > 0 && len(rows[0]) > 1:
		definition.Statement = rows[0][1]
		definition.Problem = ""
	}
	return nil
}

func (s *server) explainRefusal(refusal *driver.MySQLError, table schema.Name) string {
	problem := strings.TrimRight(refusal.Message, ". ")
	if !strings.Contains(strings.ToLower(problem), "denied") {
		return problem
	}

	grant := "GRANT SELECT ON TABLE "
	if s.dialect.Engine == schema.Doris {
		grant = "GRANT SELECT_PRIV ON "
	}
	return problem + "; ask for " + grant + s.dialect.Qualified(table)
}

// isMaterializedView is for Doris, which lists one as a table, and says what it is only when it refuses its definition.
func isMaterializedView(definition live.Definition) bool {
	return strings.Contains(strings.ToLower(definition.Problem), "materialized view")
}
