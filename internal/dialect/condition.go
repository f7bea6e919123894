package dialect

import (
	"cmp"
	"strings"
)

// IsNull is true where a column is NULL.
func (d *Dialect) IsNull(column string) string { return d.Quote(column) + " IS NULL" }

// HaveValues is true where none of the columns is NULL.
func (d *Dialect) HaveValues(columns ...string) string {
	return JoinEach(columns, " AND ", func(column string) string { return d.Quote(column) + " IS NOT NULL" })
}

// Violates is true where a CHECK would refuse the row.
func (d *Dialect) Violates(check string) string { return "NOT (" + d.Expression(check) + ")" }

// Edge is one end of a range. With no literal, that end is open.
type Edge struct {
	Literal  string
	Included bool
}

// Between is true where a column's value lies in a range.
func (d *Dialect) Between(column string, from, to Edge) string {
	var tests []string
	add := func(operator string, edge Edge) {
		if edge.Literal != "" {
			tests = append(tests, d.Quote(column)+" "+operator+When(edge.Included, "=")+" "+edge.Literal)
		}
	}
	add(">", from)
	add("<", to)
	return cmp.Or(strings.Join(tests, " AND "), d.HaveValues(column))
}

// AnyOf is true where one of the conditions is.
func AnyOf(conditions []string) string { return strings.Join(conditions, " OR ") }
