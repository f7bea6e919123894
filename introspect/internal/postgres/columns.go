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

// The values of columns.sql. It has by far the most rows, so they are read raw and not scanned.
const (
	attrelid = iota
	attnum
	attname
	atttypid
	atttypmod
	attnotnull
	attidentity
	attgenerated
	attcollation
)

// expressionPending marks a generated column until its expression comes, with the defaults.
const expressionPending = "?"

func (r *reader) queueColumns(batch *pgx.Batch, tables []uint32) {
	batch.Queue(live.QueryText(queries, "columns"), tables).Query(r.readColumns)
}

func (r *reader) readColumns(rows pgx.Rows) error {
	r.request.Progress("columns")
	names := live.Pool{}
	typeIndexes := map[columnType]int32{}

	for rows.Next() {
		values := rows.RawValues()
		declared := columnType{
			oid:       integer(values[atttypid]),
			modifier:  integer(values[atttypmod]),
			collation: integer(values[attcollation]),
		}
		typeIndex, known := typeIndexes[declared]
		if !known {
			typeIndex = int32(len(r.columnTypes))
			typeIndexes[declared] = typeIndex
			r.columnTypes = append(r.columnTypes, declared)
		}

		rel := r.relations[uint32(integer(values[attrelid]))]
		rel.insertColumn(int16(integer(values[attnum])), typeIndex, newColumn(values, names))
	}
	return rows.Err()
}

func integer(text []byte) int64 {
	n, _ := strconv.ParseInt(string(text), 10, 64) // the server sends these columns as integers
	return n
}

// newColumn leaves out the type, which queueTypeNames fills in.
func newColumn(values [][]byte, names live.Pool) schema.Column {
	column := schema.Column{
		Name:    names.Get(values[attname]),
		NotNull: string(values[attnotnull]) == "t",
		Stored:  string(values[attgenerated]) == "s",
	}
	if len(values[attgenerated]) > 0 {
		column.Generated = expressionPending
	}

	switch string(values[attidentity]) {
	case "a":
		column.Identity = schema.IdentityAlways
	case "d":
		column.Identity = schema.IdentityByDefault
	}
	return column
}

// insertColumn keeps the columns in order. Their rows come in storage order, which an ALTER disturbs.
func (rel *relation) insertColumn(number int16, typeIndex int32, column schema.Column) {
	at, _ := slices.BinarySearch(rel.attnums, number)
	rel.attnums = slices.Insert(rel.attnums, at, number)
	rel.typeIndexes = slices.Insert(rel.typeIndexes, at, typeIndex)
	rel.table.Columns = slices.Insert(rel.table.Columns, at, column)
}

func (r *reader) queueDefaults(batch *pgx.Batch, tables []uint32) {
	var (
		oid        uint32
		number     int16
		expression *string
	)
	visit := func() error {
		column := r.relations[oid].column(number)
		if column == nil || expression == nil {
			return live.ErrChanged
		}

		if column.Generated == expressionPending {
			column.Generated = ddl.Unwrapped(dialect.Syntax, *expression)
		} else {
			column.Default = ddl.Default(dialect.Syntax, *expression)
		}
		return nil
	}
	r.queue(batch, "defaults", []any{&oid, &number, &expression}, visit, tables)
}

// wholeTable stands for a column's number in a comment on the table itself.
const wholeTable = 0

func (r *reader) queueComments(batch *pgx.Batch, tables []uint32) {
	var (
		oid     uint32
		number  int16
		comment string
	)
	visit := func() error {
		rel := r.relations[oid]
		if number == wholeTable {
			rel.table.Comment = comment
		} else if column := rel.column(number); column != nil {
			column.Comment = comment
		}
		return nil
	}
	r.queue(batch, "comments", []any{&oid, &number, &comment}, visit, tables)
}
