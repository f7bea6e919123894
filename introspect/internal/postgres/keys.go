package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// names turns a list of attnums into column names.
func (t *relation) names(attnums string) (names []string) {
	for field := range strings.FieldsSeq(attnums) {
		if c := t.column(int16(live.Value(field).Int())); c != nil {
			names = append(names, c.Name)
		}
	}
	return names
}

func (r *reader) queueConstraints(batch *pgx.Batch, tables []uint32) {
	var oid uint32
	var name, kind, attnums string
	var deferrable, validated bool
	var definition *string
	r.each(batch, "constraints", []any{tables}, []any{&oid, &name, &kind, &attnums, &deferrable, &validated, &definition}, func() error {
		t := r.tables[oid]
		k := schema.Constraint{Kind: schema.Unique, Columns: t.names(attnums)}
		switch {
		case definition == nil:
			return live.ErrChanged
		case kind == "p":
			k.Kind = schema.PrimaryKey
		case kind != "u":
			added, err := ddl.ParseOp[change.AddConstraint](dialect.Syntax, "ALTER TABLE t ADD "+*definition)
			if r.gap(t.Table, "constraint "+name, err); err != nil {
				return nil //nolint:nilerr // it is a gap, and the other tables are still read
			}
			k = added.Constraint
		}
		k.Name, k.Deferrable, k.NotValidated = name, deferrable, !validated
		t.Constraints = append(t.Constraints, k)
		return nil
	})
}

func (r *reader) queueIndexes(batch *pgx.Batch, tables []uint32) {
	var oid uint32
	var name, attnums string
	var keys int
	var unique, valid, identity, owned bool
	var definition *string
	r.each(batch, "indexes", []any{tables}, []any{&oid, &name, &attnums, &keys, &unique, &valid, &identity, &owned, &definition}, func() error {
		t := r.tables[oid]
		if identity {
			t.ReplicaIdentity.Index = name
		}
		columns := t.names(attnums)
		x := schema.Index{Parts: catalog.Parts(columns[:min(keys, len(columns))], nil)}
		switch {
		case definition == nil:
			return live.ErrChanged
		case owned:
			return nil
		case *definition != "":
			added, err := ddl.ParseOp[change.AddIndex](dialect.Syntax, *definition)
			if r.gap(t.Table, "index "+name, err); err != nil {
				return nil //nolint:nilerr // it is a gap, and the other tables are still read
			}
			x = added.Index
		}
		x.Name, x.Unique, x.Unusable = name, unique, !valid && t.Partitioning == nil
		at, _ := slices.BinarySearchFunc(t.Indexes, name, func(x schema.Index, name string) int { return cmp.Compare(x.Name, name) })
		t.Indexes = slices.Insert(t.Indexes, at, x)
		return nil
	})
}

// The bits of pg_trigger.tgtype.
const (
	firesBefore = 1 << 1
	onInsert    = 1 << 2
	onDelete    = 1 << 3
	onUpdate    = 1 << 4
)

func (r *reader) queueTriggers(batch *pgx.Batch, tables []uint32) {
	var oid uint32
	var name, enabled string
	var bits int
	r.each(batch, "triggers", []any{tables}, []any{&oid, &name, &bits, &enabled}, func() error {
		g := schema.Trigger{Name: name, Timing: "after",
			Fires: map[string]schema.Firing{"D": schema.FiresNever, "A": schema.FiresAlways, "R": schema.FiresOnApply}[enabled]}
		if bits&firesBefore != 0 {
			g.Timing = "before"
		}
		for i, bit := range []int{onDelete, onInsert, onUpdate} {
			if bits&bit != 0 {
				g.Events = append(g.Events, []string{"delete", "insert", "update"}[i])
			}
		}
		if len(g.Events) > 0 {
			r.tables[oid].Triggers = append(r.tables[oid].Triggers, g)
		}
		return nil
	})
}
