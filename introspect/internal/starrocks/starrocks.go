// Package starrocks reads a live StarRocks or Doris catalog, and tells them from MySQL.
package starrocks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	driver "github.com/go-sql-driver/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/starrocks"
	"github.com/driftcheck/driftcheck/internal/text/glob"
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
	// named is set when the URL's scheme is one of the two engines.
	named bool
}

// What the two engines give as version(). No MySQL release has Doris's number.
const dorisVersion = "5.7.99"

var starRocksVersions = dialect.Words("5.1.0 8.0.33")

var release = regexp.MustCompile(`\d+(\.\d+)+`)

// Connect serves every URL of the MySQL protocol, because the scheme may not name what answers.
func Connect(ctx context.Context, a live.Address) (live.Server, error) {
	opened, err := mysql.Connect(ctx, a)
	if err != nil {
		return nil, err
	}
	s := server{connection: opened.(connection), database: a.Path, named: a.Scheme == "starrocks" || a.Scheme == "doris"}
	rows, err := s.Text(ctx, "SELECT @@version_comment, version()")
	if err != nil || len(rows) == 0 || len(rows[0]) < 2 {
		opened.Close()
		return nil, cmp.Or(err, errors.New("the server does not tell its version"))
	}
	if s.Dialect, s.version = s.identify(ctx, strings.ToLower(rows[0][0]), rows[0][1]); s.Dialect == nil {
		return opened, nil
	}
	return s, nil
}

// identify returns no dialect for MySQL and MariaDB.
func (s server) identify(ctx context.Context, comment, version string) (*dialect.Dialect, string) {
	saysStarRocks := strings.Contains(comment, "starrocks")
	switch {
	case saysStarRocks:
	case strings.Contains(comment, "doris"):
		return starrocks.Doris, release.FindString(comment)
	case version == dorisVersion: // a vendor's build, whose comment has the vendor's own release
		return starrocks.Doris, ""
	case strings.Contains(comment, "mysql") || strings.Contains(version, "MariaDB"):
		return nil, ""
	}
	if saysStarRocks || s.named || starRocksVersions[version] {
		if rows, err := s.Text(ctx, "SELECT current_version()"); err == nil && len(rows) > 0 {
			return starrocks.StarRocks, release.FindString(rows[0][0])
		}
	}
	if saysStarRocks {
		return starrocks.StarRocks, ""
	}
	return nil, ""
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
	var usual []string
	if s.database != "" {
		usual = []string{s.database}
	}
	if catalog.Schemas, err = request.Pick(existing, usual); err != nil || len(catalog.Schemas) == 0 {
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
	// The server lists tables in no fixed order.
	slices.SortFunc(definitions, func(a, b live.Definition) int { return strings.Compare(a.Table.String(), b.Table.String()) })
	if err := s.defineAll(ctx, definitions, request.Progress); err != nil {
		return nil, err
	}
	// Doris lists a materialized view as a table, and says what it is only when asked for its definition.
	definitions = slices.DeleteFunc(definitions, func(d live.Definition) bool {
		return strings.Contains(strings.ToLower(d.Problem), "materialized view")
	})
	return live.FromDefinitions(s.Syntax, catalog, definitions)
}

func (s server) defineAll(ctx context.Context, definitions []live.Definition, progress func(string)) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i := 0; i < len(definitions) && groupCtx.Err() == nil; i++ {
		progress(fmt.Sprintf("table %d of %d", i+1, len(definitions)))
		group.Go(func() error { return s.define(groupCtx, &definitions[i]) })
	}
	err := cmp.Or(group.Wait(), ctx.Err())
	// What was refused may have been only a further connection, so each refusal gets a second try by itself.
	for i := 0; i < len(definitions) && err == nil; i++ {
		if definitions[i].Problem != "" {
			err = s.define(ctx, &definitions[i])
		}
	}
	return err
}

// define makes a gap of a table that the server refuses, such as one that was just dropped.
func (s server) define(ctx context.Context, d *live.Definition) error {
	rows, err := s.Text(ctx, "SHOW CREATE TABLE "+s.Qualified(d.Table))
	switch refusal, refused := errors.AsType[*driver.MySQLError](err); {
	case refused:
		d.Problem = strings.TrimRight(refusal.Message, ". ")
		if strings.Contains(strings.ToLower(d.Problem), "denied") {
			d.Problem += "; ask for " + s.grant(d.Table)
		}
	case errors.Is(err, driver.ErrInvalidConn):
		return fmt.Errorf("reading %s: the server closed the connection", d.Table)
	case err != nil:
		return fmt.Errorf("reading %s: %w", d.Table, err)
	case len(rows) > 0 && len(rows[0]) > 1:
		d.Statement, d.Problem = rows[0][1], ""
	}
	return nil
}

func (s server) grant(table schema.Name) string {
	if s.Engine == schema.Doris {
		return "GRANT SELECT_PRIV ON " + s.Qualified(table)
	}
	return "GRANT SELECT ON TABLE " + s.Qualified(table)
}
