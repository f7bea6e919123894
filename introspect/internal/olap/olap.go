// Package olap reads a live StarRocks or Doris catalog, and tells them from MySQL.
package olap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/olap"
	"github.com/driftcheck/driftcheck/internal/glob"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/mysql"
	"github.com/driftcheck/driftcheck/schema"
)

// parallel is how many definitions are asked for at once.
const parallel = 8

type connection interface {
	live.Server
	Text(ctx context.Context, statement string) ([][]string, error)
}

type server struct {
	connection
	*dialect.Dialect
	database, version string
}

var (
	// fakedVersion is what the two engines give as version().
	fakedVersion = regexp.MustCompile(`^(5\.1\.0|5\.7\.99|8\.0\.33)$`)
	release      = regexp.MustCompile(`\d+(\.\d+)+`)
)

// Connect serves every URL of the MySQL protocol, because the scheme may not name what answers.
func Connect(ctx context.Context, a live.Address) (live.Server, error) {
	opened, err := mysql.Connect(ctx, a)
	if err != nil {
		return nil, err
	}
	s := server{connection: opened.(connection), database: a.Path}
	rows, err := s.Text(ctx, "SELECT @@version_comment, version()")
	if err != nil || len(rows) == 0 || len(rows[0]) < 2 {
		opened.Close()
		return nil, cmp.Or(err, errors.New("the server does not tell its version"))
	}
	faked := fakedVersion.MatchString(rows[0][1])
	comment, named := strings.ToLower(rows[0][0]), map[string]*dialect.Dialect{"starrocks": olap.StarRocks, "doris": olap.Doris}[a.Scheme]
	switch s.version = release.FindString(comment); {
	case strings.Contains(comment, "doris"):
		s.Dialect = olap.Doris
	case named != nil || strings.Contains(comment, "starrocks") || faked && !strings.Contains(comment, "mysql"):
		if rows, err := s.Text(ctx, "SELECT current_version()"); err == nil && len(rows) > 0 {
			s.Dialect, s.version = olap.StarRocks, release.FindString(rows[0][0])
		} else if strings.Contains(comment, "starrocks") || faked {
			s.Dialect = named
		}
	}
	if s.Dialect == nil {
		return opened, nil
	}
	return s, nil
}

// Read asks for each table's own definition, because information_schema.columns misleads on both engines.
func (s server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	catalog := &schema.Catalog{Engine: s.Engine, Version: s.version,
		Caveats: []schema.Caveat{{What: "tables that the login has no privilege on", Why: "the server hides them"}}}
	databases, err := s.Text(ctx, "SHOW DATABASES")
	if err != nil {
		return nil, err
	}
	var existing []string
	for _, row := range databases {
		existing = append(existing, row[0])
	}
	if catalog.Schemas, err = request.Pick(existing, strings.Fields(s.database)); err != nil || len(catalog.Schemas) == 0 {
		return nil, cmp.Or(err, errors.New("the URL names no database; end it with /DATABASE, or give --schema"))
	}
	tables, err := s.Text(ctx, "SELECT table_schema, table_name FROM information_schema.tables WHERE table_type = 'BASE TABLE' AND table_schema IN ("+
		dialect.JoinEach(catalog.Schemas, ", ", s.Literal)+")")
	if err != nil {
		return nil, err
	}
	var definitions []live.Definition
	wanted := glob.NewTables(request.Tables)
	for _, row := range tables {
		if len(row) == 2 && (wanted.Empty() || wanted.Has("", row[1])) {
			definitions = append(definitions, live.Definition{Table: schema.Name{Schema: row[0], Name: row[1]}})
		}
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i := range definitions {
		group.Go(func() error {
			request.Progress(fmt.Sprintf("table %d of %d", i+1, len(definitions)))
			return s.define(groupCtx, &definitions[i])
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return live.FromDefinitions(s.Syntax, catalog, definitions)
}

// define makes a gap of a table that the server refuses, such as one that was just dropped.
func (s server) define(ctx context.Context, d *live.Definition) error {
	rows, err := s.Text(ctx, "SHOW CREATE TABLE "+s.Qualified(d.Table))
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "Error "):
		d.Problem = err.Error()
	case err != nil:
		return fmt.Errorf("reading %s: %w", d.Table, err)
	case len(rows) > 0 && len(rows[0]) > 1:
		d.Statement = rows[0][1]
	}
	return nil
}
