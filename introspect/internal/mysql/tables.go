package mysql

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// databaseReader adds the tables of one database to a catalog.
type databaseReader struct {
	// These are shared by all the databases of a read.
	conn    *sql.Conn
	request live.Request
	version serverVersion
	catalog *schema.Catalog
	pool    live.Pool
	types   *live.Types

	database string
	access   access
	// These are filled by listTables.
	tables            map[string]*schema.Table
	createTimes       map[*schema.Table]string
	markedPartitioned int
	// locked are the tables that are left out, as another session holds them.
	locked []string
}

func (r *databaseReader) read(ctx context.Context) error {
	if err := r.listTables(ctx); err != nil {
		return err
	}
	if len(r.tables) == 0 {
		return nil
	}

	// The columns follow the checks, by which MariaDB marks a column as JSON.
	steps := []func(context.Context) error{
		r.readIndexes,
		r.readForeignKeys,
		r.readChecks,
		r.readTriggers,
		r.readColumns,
		r.readPartitions,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return r.checkUnchanged(ctx)
}

// The values of tables.sql.
const (
	tableEngine = iota + 1
	tableCollation
	tableOptions
	tableComment
	tableCreateTime
)

// listTables gives locked tables until the deadline to come free, and makes gaps of the rest.
func (r *databaseReader) listTables(ctx context.Context) error {
	deadline := time.Now().Add(live.LockWait)
	for {
		listed, err := r.listOnce(ctx)
		if err != nil {
			return err
		}
		anyLocked := false
		if slices.ContainsFunc(listed, wasNotOpened) {
			anyLocked, err = r.skippedLockedTable(ctx)
			if err != nil {
				return err
			}
		}

		if !anyLocked {
			r.catalog.Tables = append(r.catalog.Tables, listed...)
			return nil
		}
		if time.Now().After(deadline) {
			r.leaveOutLocked(ctx, listed)
			return nil
		}
		time.Sleep(lockPollInterval)
	}
}

// listOnce does not wait for locks, since a locked table is listed all the same.
func (r *databaseReader) listOnce(ctx context.Context) ([]*schema.Table, error) {
	r.tables = map[string]*schema.Table{}
	r.createTimes = map[*schema.Table]string{}
	r.markedPartitioned = 0

	var listed []*schema.Table
	err := r.run(ctx, "tables", 0, func(values row) {
		table := &schema.Table{
			Schema:    r.database,
			Name:      values.text(tableName),
			Storage:   r.pool.Get(values[tableEngine]),
			Collation: r.pool.Get(values[tableCollation]),
			Comment:   values.text(tableComment),
		}
		listed = append(listed, table)
		r.tables[table.Name] = table
		r.createTimes[table] = r.pool.Get(values[tableCreateTime])
		if strings.Contains(values.text(tableOptions), "partitioned") {
			r.markedPartitioned++
		}
	})
	return listed, err
}

// The values of recheck.sql.
const (
	recheckCreateTime = iota + 1
	recheckEngine
)

// checkUnchanged looks for signs of DDL between the queries. A table that is dropped before
// its keys are read would otherwise look keyless. An ALTER gives a table a new time of creation.
func (r *databaseReader) checkUnchanged(ctx context.Context) error {
	unconfirmed := r.createTimes
	err := r.eachTableRow(ctx, "recheck", func(table *schema.Table, values row) {
		if keepsCreateTime(values, unconfirmed[table]) && isWhole(table) {
			delete(unconfirmed, table)
		}
	})
	if err != nil {
		return err
	}
	return r.request.Changed(r.catalog, slices.Collect(maps.Keys(unconfirmed)))
}

// keepsCreateTime allows for MariaDB, which now and then shows no time for a table with an index on
// a virtual column, as a long unique key is. A table that could not be opened has no engine either.
func keepsCreateTime(recheck row, before string) bool {
	lacksOneTime := before == "" || recheck.isEmpty(recheckCreateTime)
	return recheck.is(recheckCreateTime, before) || lacksOneTime && !recheck.isEmpty(recheckEngine)
}

// isWhole reports whether a table has columns, and among them those of its primary key.
func isWhole(table *schema.Table) bool {
	if len(table.Columns) == 0 {
		return false
	}
	key := table.PrimaryKey()
	isMissing := func(column string) bool { return table.Column(column) == nil }
	return key == nil || !slices.ContainsFunc(key.Columns, isMissing)
}

// The values of triggers.sql.
const (
	triggerName = iota + 1
	triggerTiming
	triggerEvents
)

func (r *databaseReader) readTriggers(ctx context.Context) error {
	return r.eachTableRow(ctx, "triggers", func(table *schema.Table, values row) {
		table.Triggers = append(table.Triggers, schema.Trigger{
			Name:   values.text(triggerName),
			Timing: strings.ToLower(values.text(triggerTiming)),
			Events: strings.Split(strings.ToLower(values.text(triggerEvents)), ","),
		})
	})
}

func (r *databaseReader) addGap(table *schema.Table, object string, err error) {
	r.catalog.Gaps = append(r.catalog.Gaps, live.Unreadable(table, object, err))
}
