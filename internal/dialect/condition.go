package dialect

import "strings"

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

// compare writes the part of a test that follows the column. The operator is < or >.
func (e Edge) compare(operator string) string {
	if e.Included {
		operator += "="
	}
	return " " + operator + " " + e.Literal
}

// Between is true where a column's value lies in a range.
func (d *Dialect) Between(column string, from, to Edge) string {
	var tests []string
	if from.Literal != "" {
		tests = append(tests, d.Quote(column)+from.compare(">"))
	}
	if to.Literal != "" {
		tests = append(tests, d.Quote(column)+to.compare("<"))
	}

	if len(tests) == 0 {
		return d.HaveValues(column)
	}
	return strings.Join(tests, " AND ")
}

// AnyOf is true where one of the conditions is.
func AnyOf(conditions []string) string { return strings.Join(conditions, " OR ") }
