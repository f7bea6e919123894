package mysql

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed sql
var queries embed.FS

// The statements that are too short for a file in sql/.
const (
	showGrants         = "SHOW GRANTS"
	selectLogin        = "SELECT CURRENT_USER()"
	selectRoles        = "SELECT NULLIF(CURRENT_ROLE(), 'NONE')"
	selectOffset       = "SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW()) AS utc_offset"
	andGTIDs           = ", @@GLOBAL.gtid_executed AS executed, @@GLOBAL.gtid_purged AS purged"
	showConnections    = "SHOW GLOBAL STATUS LIKE 'Threads_connected'"
	showMasterStatus   = "SHOW MASTER STATUS"
	showLogStatus      = "SHOW BINARY LOG STATUS"
	showLogs           = "SHOW BINARY LOGS"
	showSlaveHosts     = "SHOW SLAVE HOSTS"
	showReplicas       = "SHOW REPLICAS"
	showSlaveStatus    = "SHOW SLAVE STATUS"
	showReplicaStatus  = "SHOW REPLICA STATUS"
	showAllSlaves      = "SHOW ALL SLAVES STATUS"
	onRDS              = "binlog retention hours"
	selectRDSRetention = "SELECT value FROM mysql.rds_configuration WHERE name = '" + onRDS + "'"
)

// killTimeout is how long a KILL may take after the context has ended.
const killTimeout = time.Second

// QueryText runs a statement outside any transaction.
func (s *server) Text(ctx context.Context, statement string) ([][]string, error) {
	return live.Strings(s.db.QueryContext(ctx, statement))
}

// Query implements live.Querier.
func (s *server) Query(ctx context.Context, query string) ([][]string, error) {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()

	// The transaction is set by hand, as the driver's own ROLLBACK takes no context.
	if _, err := conn.ExecContext(ctx, "START TRANSACTION READ ONLY"); err != nil {
		return nil, err
	}
	defer conn.ExecContext(ctx, "ROLLBACK") //nolint:errcheck // nothing was written

	var connectionID int64
	if err := conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&connectionID); err != nil {
		return nil, err
	}

	rows, err := live.Strings(conn.QueryContext(ctx, query))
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
	started := time.Now()
	if err := r.run(ctx, query, detailLockWait, visit); err != nil {
		return err
	}
	if time.Since(started) < detailLockWait {
		return nil
	}

	// A table that was locked after the listing lacks its rows. The next listing will show it.
	skipped, err := r.skippedLockedTable(ctx)
	if skipped {
		return live.ErrChanged
	}
	return err
}

// run waits as long as it is told for each table that is locked, and then goes on without it.
func (r *databaseReader) run(ctx context.Context, query string, lockWait time.Duration, visit func(row)) error {
	r.request.Progress(r.database + " " + query)

	text, args := r.prepare(query)
	if err := r.scan(ctx, r.version.withLockWait(text, lockWait), args, visit); err != nil {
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

func (r *databaseReader) scan(ctx context.Context, query string, args []any, visit func(row)) error {
	rows, err := r.conn.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	return live.EachRow(rows, visit)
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
		column := strings.Trim(marker, "/* ")
		wanted, wantedNames := r.tableFilter(column)
		unlocked, lockedNames := r.lockFilter(column)
		args = slices.Concat(args, wantedNames, lockedNames)
		return wanted + unlocked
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
