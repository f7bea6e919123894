package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// relation is a table that is being read. It gets its columns last, from buildColumns.
type relation struct {
	table  *schema.Table
	access tableAccess
	// columns are in the order of the server's numbers, in which a dropped column leaves a hole.
	columns []columnRow
	notes   []columnNote
}

// find returns the place in rel.columns that a number has, or would have.
func (rel *relation) find(number int16) (at int, exists bool) {
	return slices.BinarySearchFunc(rel.columns, number, func(row columnRow, number int16) int {
		return cmp.Compare(row.number, number)
	})
}

// namesOf takes the numbers of columns, with spaces between them.
func (r *reader) namesOf(rel *relation, attnums string) []string {
	var names []string
	for field := range strings.FieldsSeq(attnums) {
		if at, exists := rel.find(int16(live.Value(field).Int())); exists {
			names = append(names, r.columnNames[rel.columns[at].name])
		}
	}
	return names
}

// replicaIdentities are the values of pg_class.relreplident, but for the default.
var replicaIdentities = map[string]string{"f": "full", "n": "nothing", "i": "index"}

func (r *reader) queueTables(batch *pgx.Batch) {
	var (
		oid                    uint32
		owner, name, replident string
		unlogged               bool
		rowSecurity, isForced  bool
		columnCount            int
		partitionKey           *string
		access                 tableAccess
	)
	lockOn := r.locked.byRoot()
	visit := func() error {
		if partitionKey == nil {
			return live.ErrChanged
		}

		table := &schema.Table{Schema: owner, Name: name, Unlogged: unlogged}
		if held, isLocked := lockOn[oid]; isLocked {
			r.catalog.Gaps = append(r.catalog.Gaps, live.Locked(table, held.describe()))
			return nil
		}
		table.RowSecurity = rowSecurity
		table.ForceRowSecurity = isForced
		table.ReplicaIdentity.Kind = replicaIdentities[replident]
		table.Partitioning = r.parsePartitioning(table, oid, *partitionKey)

		r.catalog.Tables = append(r.catalog.Tables, table)
		r.relations[oid] = &relation{table: table, access: access, columns: make([]columnRow, 0, columnCount)}
		return nil
	}
	targets := []any{
		&oid, &owner, &name, &unlogged, &replident, &columnCount,
		&rowSecurity, &isForced, &access.owner, &access.acl, &partitionKey,
	}
	r.queue(batch, "tables", targets, visit, r.catalog.Schemas, r.request.Likes(), r.locked.oids())
}

// The bits of pg_trigger.tgtype.
const (
	firesBefore = 1 << 1
	onInsert    = 1 << 2
	onDelete    = 1 << 3
	onUpdate    = 1 << 4
)

// triggerFirings are the values of pg_trigger.tgenabled, but for the default.
var triggerFirings = map[string]schema.Firing{"D": schema.FiresNever, "A": schema.FiresAlways, "R": schema.FiresOnApply}

func (r *reader) queueTriggers(batch *pgx.Batch, tables oidList) {
	var (
		oid           uint32
		name, enabled string
		typeBits      int
	)
	visit := func() error {
		// One that fires only on TRUNCATE has no bearing on rows.
		if trigger := newTrigger(name, typeBits, enabled); len(trigger.Events) > 0 {
			table := r.relations[oid].table
			table.Triggers = append(table.Triggers, trigger)
		}
		return nil
	}
	r.queue(batch, "triggers", []any{&oid, &name, &typeBits, &enabled}, visit, tables)
}

func newTrigger(name string, typeBits int, enabled string) schema.Trigger {
	trigger := schema.Trigger{Name: name, Timing: "after", Fires: triggerFirings[enabled]}
	if typeBits&firesBefore != 0 {
		trigger.Timing = "before"
	}

	if typeBits&onDelete != 0 {
		trigger.Events = append(trigger.Events, "delete")
	}
	if typeBits&onInsert != 0 {
		trigger.Events = append(trigger.Events, "insert")
	}
	if typeBits&onUpdate != 0 {
		trigger.Events = append(trigger.Events, "update")
	}
	return trigger
}
