package oracle

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// The objects that the gaps of a table name. They are frozen: they are hashed into the fingerprints that baselines store.
const (
	gapObjectTable     = "object table"
	gapColumnPrefix    = "column "
	gapIndexPrefix     = "index "
	gapPartitionPrefix = "partition "
)

var errObjectTable = errors.New("its columns come from a type, which driftcheck does not read; exclude the table")

func (r *reader) readTables() error {
	return eachRow(r, tablesQuery, func(row struct{ TableName, TablespaceName, Logging, IotType, ReadOnly, RowMovement live.Value }) {
		name := string(row.TableName)
		if oracleDialect.IsInternalTable(name, nil) {
			return
		}

		table := &schema.Table{Schema: r.owner, Name: name, Unlogged: row.Logging == "NO"}
		table.ReadOnly = row.ReadOnly == "YES"
		table.RowMovement = row.RowMovement == "ENABLED"
		addTablespace(table, row.TablespaceName)
		if row.IotType == "IOT" {
			table.Storage = "index-organized"
		}
		r.tables[row.TableName] = table
		r.catalog.Tables = append(r.catalog.Tables, table)
	})
}

func (r *reader) readObjectTables() error {
	return eachRow(r, objectTablesQuery, func(row struct{ TableName live.Value }) {
		r.noteUnreadable(&schema.Table{Schema: r.owner, Name: string(row.TableName)}, gapObjectTable, errObjectTable)
	})
}

func (r *reader) readMaterializedViews() error {
	return eachRow(r, materializedViewsQuery, func(row struct{ TableName live.Value }) {
		r.catalog.MaterializedViews = append(r.catalog.MaterializedViews, schema.Name{Schema: r.owner, Name: string(row.TableName)})
	})
}

// otherOwner is "" for an index or a trigger that is in its table's schema.
func otherOwner(table *schema.Table, owner live.Value) string {
	if string(owner) == table.Schema {
		return ""
	}
	return string(owner)
}

func addTablespace(table *schema.Table, tablespace live.Value) {
	if tablespace != "" && !slices.Contains(table.Tablespaces, string(tablespace)) {
		table.Tablespaces = append(table.Tablespaces, string(tablespace))
	}
}

type ddlTimeRow struct {
	TableName, LastDdlTime live.Value
}

func (row ddlTimeRow) table() live.Value { return row.TableName }

func (r *reader) readDDLTimes() error {
	r.catalog.WallClock = true
	return eachTableRow(r, ddlTimesQuery, func(table *schema.Table, row ddlTimeRow) {
		r.ddlTimes[table] = string(row.LastDdlTime)
		table.ChangedAt, _ = time.Parse(time.DateTime, string(row.LastDdlTime)) // NULL stays unknown
	})
}

// checkNoDDLRan reads the times again, and is left with the tables that were altered or dropped meanwhile.
func (r *reader) checkNoDDLRan() error {
	changed := r.ddlTimes
	err := eachTableRow(r, ddlTimesQuery, func(table *schema.Table, row ddlTimeRow) {
		if changed[table] == string(row.LastDdlTime) {
			delete(changed, table)
		}
	})
	if err != nil {
		return err
	}
	return r.request.Changed(r.catalog, slices.Collect(maps.Keys(changed)))
}

type triggerRow struct {
	TableName, Owner, TriggerName live.Value
	TriggerType, TriggeringEvent  live.Value
	Status                        live.Value
	FireOnce, ApplyServerOnly     live.Value
}

func (row triggerRow) table() live.Value { return row.TableName }

// trigger reads a type such as BEFORE EACH ROW, and events such as INSERT OR UPDATE.
func (row triggerRow) trigger() schema.Trigger {
	timing, _, _ := strings.Cut(strings.ToLower(string(row.TriggerType)), " ")
	events := strings.Split(strings.ToLower(strings.TrimSpace(string(row.TriggeringEvent))), " or ")
	slices.Sort(events)

	trigger := schema.Trigger{Name: string(row.TriggerName), Timing: timing, Events: events}
	switch {
	case row.Status == "DISABLED":
		trigger.Fires = schema.FiresNever
	case row.ApplyServerOnly == "YES":
		trigger.Fires = schema.FiresOnApply
	case row.FireOnce == "NO":
		trigger.Fires = schema.FiresAlways
	}
	return trigger
}

func (r *reader) readTriggers() error {
	return eachTableRow(r, triggersQuery, func(table *schema.Table, row triggerRow) {
		trigger := row.trigger()
		trigger.Owner = otherOwner(table, row.Owner)
		table.Triggers = append(table.Triggers, trigger)
	})
}

type spaceRow struct {
	TablespaceName, UsedBytes, MaxBytes live.Value
}

func (r *reader) readTablespaces() error {
	if r.server.skipsSpace {
		r.catalog.Caveats = append(r.catalog.Caveats, schema.Caveat{What: "the room left in tablespaces", Why: "the URL has space=false"})
		return nil
	}
	_, err := eachOptionalRow(r, tablespacesQuery, unknownSpace, r.addSpace)
	return err
}

func (r *reader) readQuotas() error {
	_, err := eachOptionalRow(r, quotasQuery, unknownSpace, r.addSpace)
	return err
}

// addSpace records a whole tablespace or, while a schema is read, its quota in one.
func (r *reader) addSpace(row spaceRow) {
	r.catalog.Tablespaces = append(r.catalog.Tablespaces, schema.Tablespace{
		Name:      string(row.TablespaceName),
		Owner:     r.owner,
		UsedBytes: int64(row.UsedBytes.Int()),
		MaxBytes:  int64(row.MaxBytes.Int()),
	})
}
