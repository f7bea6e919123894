package mysql

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// detailLockWait is the shortest wait that shows in the time that a query takes.
	detailLockWait   = time.Second
	lockPollInterval = 250 * time.Millisecond

	// lockWaitTimeout is the number of the warning with which information_schema passes over a locked table.
	lockWaitTimeout = 1205
	// warningCode is its place in a row of SHOW WARNINGS.
	warningCode = 1
)

// impatientConnection returns the one connection for the queries on tables, so that their warnings can be asked for.
func (s *server) impatientConnection(ctx context.Context, version serverVersion) (*sql.Conn, error) {
	conn, err := s.db.Conn(ctx)
	// MySQL 8 describes a table without locking it, and MariaDB is told with each query.
	if err != nil || version.isMySQLFrom(8) || version.hasSetStatement() {
		return conn, err
	}

	if _, err := conn.ExecContext(ctx, fmt.Sprint("SET lock_wait_timeout = ", detailLockWait.Seconds())); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (v serverVersion) hasSetStatement() bool { return v.isMariaDBFrom(10, 1, 2) }

func (v serverVersion) withLockWait(query string, wait time.Duration) string {
	if !v.hasSetStatement() {
		return query
	}
	return fmt.Sprintf("SET STATEMENT lock_wait_timeout = %.0f FOR %s", wait.Seconds(), query)
}

// wasNotOpened is true of a listed table that is locked or damaged.
func wasNotOpened(table *schema.Table) bool { return table.Storage == "" }

// skippedLockedTable reports whether the last query passed over a table because of a lock.
func (r *databaseReader) skippedLockedTable(ctx context.Context) (bool, error) {
	if r.version.isMySQLFrom(8) {
		return false, nil
	}

	skipped := false
	err := r.scan(ctx, "SHOW WARNINGS", nil, func(values row) {
		if live.Value(values.text(warningCode)).Int() == lockWaitTimeout {
			skipped = true
		}
	})
	return skipped, err
}

// leaveOutLocked adds each listed table to the catalog, or else a gap for it.
func (r *databaseReader) leaveOutLocked(ctx context.Context, listed []*schema.Table) {
	holders := r.findLockHolders(ctx)
	for _, table := range listed {
		if !wasNotOpened(table) {
			r.catalog.Tables = append(r.catalog.Tables, table)
			continue
		}

		holder := "a connection that the server does not name (see SHOW PROCESSLIST)"
		if id := holders[table.Name]; id != "" {
			holder = "connection " + id
		}
		lock := fmt.Sprintf("%s holds an EXCLUSIVE metadata lock on %s", holder, table.ID())
		r.catalog.Gaps = append(r.catalog.Gaps, live.Locked(table, lock))

		r.locked = append(r.locked, table.Name)
		delete(r.tables, table.Name)
		delete(r.createTimes, table)
	}
}

// The value of lock_holders.sql and lock_holders_plugin.sql.
const lockHolder = 1

// findLockHolders returns the ids of connections by table, as far as the server tells.
func (r *databaseReader) findLockHolders(ctx context.Context) map[string]string {
	holders := map[string]string{}
	note := func(values row) { holders[values.text(tableName)] = values.text(lockHolder) }
	for _, query := range []string{"lock_holders", "lock_holders_plugin"} {
		_ = r.run(ctx, query, 0, note) // a server may have neither
	}
	return holders
}

// lockFilter keeps a query from opening the tables that are locked.
func (r *databaseReader) lockFilter(column string) (condition string, args []any) {
	if len(r.locked) == 0 {
		return "", nil
	}
	for _, name := range r.locked {
		args = append(args, name)
	}
	return " AND BINARY " + column + " NOT IN (?" + strings.Repeat(", ?", len(args)-1) + ")", args
}
