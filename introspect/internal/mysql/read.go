package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed sql
var queries embed.FS

// reader reads one database.
type reader struct {
	live.Request
	server
	ctx      context.Context
	catalog  *schema.Catalog
	database string
	tables   map[string]*schema.Table
	strings  live.Pool
	types    live.Types
	// hiddenActions holds, by database, the gap to record if it turns out to have a foreign key.
	hiddenActions map[string]schema.Gap
}

// row is a result row whose bytes last until the next one.
type row []sql.RawBytes

func (v row) text(i int) string {
	if i >= len(v) {
		return ""
	}
	return string(v[i])
}

func (v row) number(i int) int { return live.Value(v[i]).Int() }

func (s server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	r := &reader{Request: request, server: s, ctx: ctx, catalog: &schema.Catalog{Engine: schema.MySQL}, strings: live.Pool{},
		types: live.Types{Syntax: dialect.Syntax}, hiddenActions: map[string]schema.Gap{}}
	if err := r.settings(); err != nil {
		return nil, err
	}
	if err := r.databases(); err != nil {
		return nil, err
	}
	if err := r.grants(); err != nil {
		return nil, err
	}
	r.position()
	for _, r.database = range r.catalog.Schemas {
		if err := r.readDatabase(); err != nil {
			return nil, err
		}
	}
	return r.catalog, nil
}

func (r *reader) all(query string) ([][]string, error) {
	return live.Strings(r.db.QueryContext(r.ctx, query))
}

func (r *reader) settings() error {
	rows, err := r.all(live.Text(queries, "settings"))
	cat, logging := r.catalog, &r.catalog.Logging
	for _, v := range rows {
		switch name, setting := v[0], v[1]; name {
		case "version":
			if cat.Version, _, _ = strings.Cut(setting, "-"); strings.Contains(setting, "MariaDB") {
				cat.Engine = schema.MariaDB
			}
		case "log_bin":
			logging.Binlog = schema.State(strings.ToLower(setting))
		case "binlog_format":
			logging.BinlogFormat = setting
		case "binlog_row_image":
			logging.BinlogRowImage = setting
		case "binlog_row_metadata":
			logging.BinlogRowMetadata = setting
		case "binlog_row_value_options":
			logging.BinlogRowValueOptions = setting
		case "replica_type_conversions", "slave_type_conversions":
			cat.TypeConversions = &setting
		case "lower_case_table_names":
			cat.CaseBlindTables = setting != "0"
		}
	}
	return err
}

func (r *reader) databases() error {
	rows, err := r.all(live.Text(queries, "schemas"))
	if err != nil {
		return err
	}
	var existing []string
	for _, v := range rows {
		existing = append(existing, v[0])
	}
	usual, _ := live.Request{OtherSchemas: []string{r.address.Path}}.Pick(existing, nil) // nothing in it is required
	if r.catalog.Schemas, err = r.Pick(existing, usual); err != nil {
		return err
	}
	if len(r.catalog.Schemas) == 0 {
		return errors.New("the URL names no database; end it with /DATABASE, or give --schema")
	}
	first := rows[slices.Index(existing, r.catalog.Schemas[0])]
	r.catalog.Charset, r.catalog.Collation = first[1], first[2]
	return nil
}

// position needs REPLICATION CLIENT. No rule depends on it, so a refusal just leaves it out.
func (r *reader) position() {
	query := "SHOW MASTER STATUS"
	if r.catalog.Engine == schema.MySQL && r.atLeast(8, 2, 0) {
		query = "SHOW BINARY LOG STATUS"
	}
	if rows, _ := r.all(query); len(rows) > 0 && len(rows[0]) > 1 {
		r.catalog.Position = rows[0][0] + ":" + rows[0][1]
	}
}

func (r *reader) atLeast(release ...int) bool {
	var version []int
	for part := range strings.SplitSeq(r.catalog.Version, ".") {
		version = append(version, live.Value(part).Int())
	}
	return slices.Compare(version, release) >= 0
}

var (
	filterMarker = regexp.MustCompile(`/\* (\w+) \*/`)
	commentLine  = regexp.MustCompile(`(?m)^--.*\n`)
)

// each runs a query for the current database, and passes on its rows.
func (r *reader) each(name string, visit func(v row) error) error {
	r.Progress(r.database + " " + name)
	args := []any{r.database}
	text := commentLine.ReplaceAllString(live.Text(queries, name), "")
	text = filterMarker.ReplaceAllStringFunc(text, func(marker string) string {
		test, values := r.filter(strings.Trim(marker, "/* "))
		for _, v := range values {
			args = append(args, v)
		}
		return test
	})
	rows, err := r.db.QueryxContext(r.ctx, text, args...)
	if err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	defer rows.Close()
	names, err := rows.Columns()
	v, targets := make(row, len(names)), make([]any, len(names))
	for i := range v {
		targets[i] = &v[i]
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(targets...); err == nil {
			err = visit(v)
		}
	}
	if err = cmp.Or(err, rows.Err()); err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	return nil
}

// filter narrows a query to the wanted tables: by pattern until their names are known.
func (r *reader) filter(column string) (test string, values []string) {
	likes := r.Likes()
	switch {
	case likes == nil || len(r.tables) > 1000:
		return "", nil
	case r.tables == nil:
		return "AND (FALSE" + strings.Repeat(" OR LOWER("+column+") LIKE ?", len(likes)) + ")", likes
	}
	for name := range r.tables {
		values = append(values, name)
	}
	return "AND " + column + " IN (?" + strings.Repeat(", ?", len(values)-1) + ")", values
}

// eachOfTable passes on the rows whose first value names a table; views have rows too.
func (r *reader) eachOfTable(name string, visit func(t *schema.Table, v row)) error {
	return r.each(name, func(v row) error {
		if t := r.tables[string(v[0])]; t != nil {
			visit(t, v)
		}
		return nil
	})
}

func (r *reader) gap(t *schema.Table, object string, err error) {
	if err != nil {
		r.catalog.Gaps = append(r.catalog.Gaps, live.Unreadable(t, object, err))
	}
}

func (r *reader) readDatabase() error {
	tables, created, partitioned := map[string]*schema.Table{}, map[*schema.Table]string{}, 0
	r.tables = nil
	err := r.each("tables", func(v row) error {
		t := &schema.Table{Schema: r.database, Name: v.text(0), Storage: r.strings.Get(v[1]), Collation: r.strings.Get(v[2]), Comment: v.text(4)}
		tables[t.Name], created[t], r.catalog.Tables = t, r.strings.Get(v[5]), append(r.catalog.Tables, t)
		if strings.Contains(v.text(3), "partitioned") {
			partitioned++
		}
		return nil
	})
	if r.tables = tables; err != nil || len(tables) == 0 {
		return err
	}
	steps := []func() error{r.columns, r.indexes, r.foreignKeys, r.checks, r.triggers}
	// MySQL 8 does not mark a table that is partitioned by KEY () as partitioned.
	if partitioned > 0 || r.catalog.Engine == schema.MySQL && r.atLeast(8) {
		steps = append(steps, func() error { return r.partitions(partitioned) })
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	for _, t := range tables {
		dialect.SettleTable(t)
	}
	return r.consistent(created)
}

// consistent looks for signs of DDL between the queries, which share no snapshot. A table that is dropped
// before its keys are read would otherwise look keyless. An ALTER gives a table a new time of creation.
func (r *reader) consistent(created map[*schema.Table]string) error {
	err := r.eachOfTable("recheck", func(t *schema.Table, v row) {
		if key := t.PrimaryKey(); created[t] == string(v[1]) && len(t.Columns) > 0 &&
			(key == nil || !slices.ContainsFunc(key.Columns, func(name string) bool { return t.Column(name) == nil })) {
			delete(created, t)
		}
	})
	return cmp.Or(err, r.Changed(r.catalog, created))
}
