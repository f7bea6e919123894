package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Rows is how an engine's rows are read, for verify. The reader's session is in UTC.
type Rows struct {
	// Print writes the expression that gives a column's value as package rowcheck takes it.
	Print func(c *rowcheck.Column, quoted string) string
	// CanPrint reports whether there is such an expression. It is nil where there always is.
	CanPrint func(d *value.Domain) bool
	// Value writes a value of a column, as that prints it, as a literal.
	Value func(c *rowcheck.Column, text []byte) string
	// HasVersions reports whether a table keeps the old versions of its rows until they are merged. It may be nil.
	HasVersions func(t *schema.Table) bool
	// Source writes what follows FROM, given the table's name. It may be nil.
	Source func(side *rowcheck.Side, name string) string
	// Nth turns a query that is in order into one for only its row of a number, from 1.
	Nth func(query string, number int64) string
	// ComparesTuples is set where (a, b) > (1, 2) can use an index.
	ComparesTuples bool
	// Remainder is the function for what a division leaves.
	Remainder string
	// Dual is what follows a SELECT that reads no table.
	Dual string
	// Estimates is a query for the schema, the name and roughly the rows of each table. Its %s is a list of schemas.
	Estimates string
	// Digest writes the sum of a strong hash of each row, given the printed columns. It is nil where the server cannot.
	Digest func(columns []rowcheck.Column, printed []string) string

	// Repair is nil for an engine whose rows only a sink can write.
	Repair *Repair
}

// Repair is how an engine's rows are mended.
type Repair struct {
	// Is writes a condition that holds only for the very value, whatever the collation. It gives "" if the engine cannot test that.
	Is func(c *rowcheck.Column, quoted string, text []byte) string
	// DeleteOne deletes one of the rows that meet a condition.
	DeleteOne func(table, condition string) string
	// OverIdentity follows the columns of an INSERT that brings its own value for an identity.
	OverIdentity string
	// Before and After are statements that open and close a script, or "".
	Before, After string
	// LongestValue is the bytes of the longest literal, or 0.
	LongestValue int
}

// LimitAndOffset is Rows.Nth for most engines.
func LimitAndOffset(query string, number int64) string {
	return fmt.Sprintf("%s LIMIT 1 OFFSET %d", query, number-1)
}

// RowSQL writes the statements on the rows of one table.
type RowSQL struct {
	*Dialect
	Side *rowcheck.Side
}

func (q RowSQL) source() string {
	name := q.Qualified(q.Side.Table)
	if q.Rows.Source == nil {
		return name
	}
	return q.Rows.Source(q.Side, name)
}

func (q RowSQL) column(i int) string { return q.Quote(q.Side.Columns[i].Name) }

func (q RowSQL) value(i int, text []byte) string {
	if text == nil {
		return "NULL"
	}
	return q.Rows.Value(&q.Side.Columns[i], text)
}

// printed has the expressions of the first columns.
func (q RowSQL) printed(count int) []string {
	expressions := make([]string, count)
	for i := range expressions {
		expressions[i] = q.Rows.Print(&q.Side.Columns[i], q.column(i))
	}
	return expressions
}

// AllOf joins the conditions that are not empty.
func AllOf(conditions ...string) string {
	conditions = slices.DeleteFunc(slices.Clone(conditions), func(condition string) bool { return condition == "" })
	if len(conditions) == 1 {
		return conditions[0]
	}
	return JoinEach(conditions, " AND ", func(condition string) string { return "(" + condition + ")" })
}

func (q RowSQL) selecting(list, condition string) string {
	query := "SELECT " + list + " FROM " + q.source()
	if condition != "" {
		query += " WHERE " + condition
	}
	return query
}

// Select reads the rows that pass the side's filter and some conditions.
func (q RowSQL) Select(conditions ...string) string {
	list := strings.Join(q.printed(len(q.Side.Columns)), ", ")
	return q.selecting(list, AllOf(q.Side.Filter, AllOf(conditions...)))
}

// Digest is Select for the number of the rows and the sum of their hashes.
func (q RowSQL) Digest(conditions ...string) string {
	sum := q.Rows.Digest(q.Side.Columns, q.printed(len(q.Side.Columns)))
	return q.selecting("COUNT(*), "+sum, AllOf(q.Side.Filter, AllOf(conditions...)))
}

// Boundary reads the first columns of the row that is so many rows into a range, in the order of those columns.
func (q RowSQL) Boundary(columns int, within string, rows int64) string {
	var order, filled []string
	for i := range columns {
		// The bare name could mean what is selected.
		order = append(order, q.Quote(q.Side.Table.Name)+"."+q.column(i))
		if !q.Side.Columns[i].NotNull {
			filled = append(filled, q.column(i)+" IS NOT NULL")
		}
	}
	query := q.selecting(strings.Join(q.printed(columns), ", "), AllOf(within, AllOf(filled...)))
	return q.Rows.Nth(query+" ORDER BY "+strings.Join(order, ", "), rows)
}

// Range holds for the rows whose first columns are above one bound and up to another. A nil bound is open.
// Rows with a NULL there belong to the range that has no lower bound.
func (q RowSQL) Range(after, upTo rowcheck.Row) string {
	var nulls []string
	for i := range max(len(after), len(upTo)) {
		if !q.Side.Columns[i].NotNull {
			nulls = append(nulls, q.column(i)+" IS NULL")
		}
	}
	within := AllOf(q.beyond(after, ">", ">"), q.beyond(upTo, "<", "<="))
	switch {
	case len(nulls) == 0:
		return within
	case after == nil:
		return "(" + within + ") OR " + strings.Join(nulls, " OR ")
	}
	return AllOf(within, "NOT ("+strings.Join(nulls, " OR ")+")")
}

// beyond compares the first columns with a bound. The last of them gets the operator last.
func (q RowSQL) beyond(bound rowcheck.Row, operator, last string) string {
	if bound == nil {
		return ""
	}
	var names, values []string
	for i, text := range bound {
		names = append(names, q.column(i))
		values = append(values, q.value(i, text))
	}
	end := len(bound) - 1
	if q.Rows.ComparesTuples && end > 0 {
		return "(" + strings.Join(names, ", ") + ") " + last + " (" + strings.Join(values, ", ") + ")"
	}

	condition := names[end] + " " + last + " " + values[end]
	for i := end - 1; i >= 0; i-- {
		condition = fmt.Sprintf("%[1]s %[2]s= %[3]s AND (%[1]s %[2]s %[3]s OR %[4]s)", names[i], operator, values[i], condition)
	}
	return condition
}

// Share holds for one of some parts of the rows, by their first column, which is a whole number.
func (q RowSQL) Share(part, parts int) string {
	// Keys often step by a round number, which a prime spreads evenly.
	const prime = 1_000_003
	key := "COALESCE(" + q.column(0) + ", 0)"
	return fmt.Sprintf("%[1]s(ABS(%[1]s(%[2]s, %[3]d)), %[4]d) = %[5]d", q.Rows.Remainder, key, prime, parts, part-1)
}

// HasKey holds for the rows whose key the server takes for one of some keys.
func (q RowSQL) HasKey(keys ...rowcheck.Row) string {
	var listed, others []string
	for _, key := range keys {
		if len(key) == 1 && key[0] != nil {
			listed = append(listed, q.value(0, key[0]))
			continue
		}
		parts := make([]string, len(key))
		for i, text := range key {
			parts[i] = q.column(i) + " = " + q.value(i, text)
			if text == nil {
				parts[i] = q.column(i) + " IS NULL"
			}
		}
		others = append(others, strings.Join(parts, " AND "))
	}

	if len(listed) == 1 {
		others = append(others, q.column(0)+" = "+listed[0])
	} else if len(listed) > 1 {
		others = append(others, q.column(0)+" IN ("+strings.Join(listed, ", ")+")")
	}
	return strings.Join(others, " OR ")
}

// EstimateRows is the query for roughly the rows of each table in some schemas.
func (d *Dialect) EstimateRows(schemas []string) string {
	return fmt.Sprintf(d.Rows.Estimates, JoinEach(schemas, ", ", d.Literal))
}
