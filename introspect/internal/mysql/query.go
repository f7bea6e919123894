package mysql

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed sql
var queries embed.FS

// killTimeout is how long a KILL may take after the context has ended.
const killTimeout = time.Second

// QueryText runs a statement outside any transaction.
func (s *server) Text(ctx context.Context, statement string) ([][]string, error) {
	return live.Strings(s.db.QueryContext(ctx, statement))
}

// Query implements live.Querier.
func (s *server) Query(ctx context.Context, query string) ([][]string, error) {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written

	var connectionID int64
	if err := tx.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&connectionID); err != nil {
		return nil, err
	}

	rows, err := live.Strings(tx.QueryContext(ctx, query))
	if ctx.Err() != nil {
		// The driver only hangs up on a cancelled query, which the server would run to its end.
		s.killQuery(context.WithoutCancel(ctx), connectionID)
	}
	return rows, err
}

func (s *server) killQuery(ctx context.Context, connectionID int64) {
	ctx, cancel := context.WithTimeout(ctx, killTimeout)
	defer cancel()
	_, _ = s.db.ExecContext(ctx, fmt.Sprint("KILL QUERY ", connectionID)) // it may have ended by itself
}

// row is a result row, whose bytes last only until the next one. NULL is nil.
// Each query has constants for the places of its values.
type row []sql.RawBytes

// tableName is the place of the table's name in every query on one database.
const tableName = 0

// text copies a value. It is "" for one that only later releases select.
func (r row) text(place int) string {
	if place >= len(r) {
		return ""
	}
	return string(r[place])
}

func (r row) number(place int) int { return live.Value(r[place]).Int() }

// is compares a value without copying it.
func (r row) is(place int, text string) bool { return string(r[place]) == text }

func (r row) isEmpty(place int) bool { return len(r[place]) == 0 }

// eachRow runs a query of the folder sql on the database.
func (r *databaseReader) eachRow(ctx context.Context, query string, visit func(row)) error {
	r.request.Progress(r.database + " " + query)

	text, args := r.prepare(query)
	if err := r.server.scan(ctx, text, args, visit); err != nil {
		return fmt.Errorf("reading %s: %w", query, err)
	}
	return nil
}

// eachTableRow is eachRow for the rows that belong to a listed table. Views have rows too.
func (r *databaseReader) eachTableRow(ctx context.Context, query string, visit func(*schema.Table, row)) error {
	return r.eachRow(ctx, query, func(values row) {
		if table := r.tables[string(values[tableName])]; table != nil {
			visit(table, values)
		}
	})
}

func (s *server) scan(ctx context.Context, query string, args []any, visit func(row)) error {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()

	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values := make(row, len(names))
	targets := make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}

	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit(values)
	}
	return rows.Err()
}

var (
	// filterMarker is a comment that holds the name of the column to filter tables on.
	filterMarker = regexp.MustCompile(`/\* (\w+) \*/`)
	// commentLine has to go, as the driver would take a ? in it for a placeholder.
	commentLine = regexp.MustCompile(`(?m)^--.*\n`)
)

// prepare returns the text of a query, with a filter in place of its marker, and its arguments.
func (r *databaseReader) prepare(query string) (text string, args []any) {
	args = []any{r.database}
	text = commentLine.ReplaceAllString(live.QueryText(queries, query), "")
	text = filterMarker.ReplaceAllStringFunc(text, func(marker string) string {
		condition, values := r.tableFilter(strings.Trim(marker, "/* "))
		args = append(args, values...)
		return condition
	})
	return text, args
}

// maxListedTables is the most names that a filter lists. Beyond it, all tables are read.
const maxListedTables = 1000

// tableFilter narrows a query to the wanted tables: by pattern until they have been listed, and then by name.
func (r *databaseReader) tableFilter(column string) (condition string, args []any) {
	likes := r.request.Likes()
	if likes == nil || len(r.tables) > maxListedTables {
		return "", nil
	}

	if len(r.tables) == 0 {
		for _, like := range likes {
			args = append(args, like)
		}
		return "AND (FALSE" + strings.Repeat(" OR LOWER("+column+") LIKE ?", len(args)) + ")", args
	}

	for name := range r.tables {
		args = append(args, name)
	}
	return "AND " + column + " IN (?" + strings.Repeat(", ?", len(args)-1) + ")", args
}
