package postgres

import (
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// columnKind is a type as pg_attribute has it. Naming each once is far cheaper
// than calling format_type for every column.
type columnKind struct{ typeOID, modifier, collation int64 }

func number(text []byte) int64 {
	n, _ := strconv.ParseInt(string(text), 10, 64) // the server sends these columns as integers
	return n
}

func (t *relation) column(attnum int16) *schema.Column {
	if at, found := slices.BinarySearch(t.numbers, attnum); found {
		return &t.Columns[at]
	}
	return nil
}

func (r *reader) queueColumns(batch *pgx.Batch, tables []uint32) {
	names, places := live.Pool{}, map[columnKind]int32{}
	batch.Queue(live.Text(queries, "columns"), tables).Query(func(rows pgx.Rows) error {
		for r.Progress("columns"); rows.Next(); {
			v := rows.RawValues()
			kind := columnKind{number(v[3]), number(v[4]), number(v[8])}
			place, known := places[kind]
			if !known {
				place = int32(len(r.kinds))
				places[kind], r.kinds = place, append(r.kinds, kind)
			}
			c := schema.Column{Name: names.Get(v[2]), NotNull: string(v[5]) == "t", Stored: string(v[7]) == "s"}
			switch string(v[6]) {
			case "a":
				c.Identity = schema.IdentityAlways
			case "d":
				c.Identity = schema.IdentityByDefault
			}
			if len(v[7]) > 0 {
				c.Generated = "?" // the expression follows with the defaults
			}
			// Rows come in storage order, which an ALTER disturbs.
			t, attnum := r.tables[uint32(number(v[0]))], int16(number(v[1]))
			at, _ := slices.BinarySearch(t.numbers, attnum)
			t.numbers, t.kinds, t.Columns = slices.Insert(t.numbers, at, attnum), slices.Insert(t.kinds, at, place), slices.Insert(t.Columns, at, c)
		}
		return rows.Err()
	})
	var oid uint32
	var attnum int16
	var text *string
	r.each(batch, "defaults", []any{tables}, []any{&oid, &attnum, &text}, func() error {
		switch c := r.tables[oid].column(attnum); {
		case c == nil || text == nil:
			return live.ErrChanged
		case c.Generated != "":
			c.Generated = ddl.Unwrapped(dialect.Syntax, *text)
		default:
			c.Default = ddl.Default(dialect.Syntax, *text)
		}
		return nil
	})
	r.each(batch, "comments", []any{tables}, []any{&oid, &attnum, &text}, func() error {
		if c := r.tables[oid].column(attnum); c != nil {
			c.Comment = *text
		} else if attnum == 0 {
			r.tables[oid].Comment = *text
		}
		return nil
	})
}

func (r *reader) queueTypeNames(batch *pgx.Batch) {
	var types, modifiers, collations []int64
	for _, k := range r.kinds {
		types, modifiers, collations = append(types, k.typeOID), append(modifiers, k.modifier), append(collations, k.collation)
	}
	batch.Queue(live.Text(queries, "type_names"), types, modifiers, collations).Query(func(rows pgx.Rows) error {
		named, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Type, Collation string }])
		if err != nil {
			return err
		}
		for _, t := range r.tables {
			for i, place := range t.kinds {
				c := &t.Columns[i]
				if named[place].Type == "???" {
					return live.ErrChanged
				}
				// The server knows every type that it prints, so one that the grammar lacks is opaque, not a gap.
				c.Type, _ = r.types.Spell(named[place].Type)
				c.Collation = named[place].Collation
			}
		}
		return nil
	})
}
