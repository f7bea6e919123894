package dialect

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// CountQuery counts the rows that one probe finds: those that meet its condition or, if it
// groups, those that repeat another's values. A limit of 0 reads the whole table.
func (d *Dialect) CountQuery(probe schema.Probe, limit int64) string {
	rows := d.Qualified(probe.Table)
	where := probe.Where
	switch {
	case limit == 0:
	case d.Probes.Within == nil:
		rows = d.sample(probe.Table, limit)
	case where == "":
		where = d.Probes.Within(rows, limit)
	default:
		where = d.Probes.Within(rows, limit) + " AND (" + where + ")"
	}
	if where != "" {
		rows += " WHERE " + where
	}
	if len(probe.GroupBy) == 0 {
		return "SELECT COUNT(*) FROM " + rows
	}

	groups := "SELECT COUNT(*) AS n FROM " + rows + " GROUP BY " + strings.Join(probe.GroupBy, ", ") + " HAVING COUNT(*) > 1"
	return "SELECT COALESCE(SUM(n - 1), 0) FROM (" + groups + ") repeats"
}

// SharedQuery counts all rows, then those that meet each condition, in one scan.
func (d *Dialect) SharedQuery(table schema.Name, conditions []string, limit int64) string {
	counts := []string{"COUNT(*)"}
	for _, condition := range conditions {
		counts = append(counts, "COUNT(CASE WHEN "+condition+" THEN 1 END)")
	}
	return "SELECT " + strings.Join(counts, ", ") + " FROM " + d.sample(table, limit)
}

// CountValues counts a column's values or, with no column, a table's rows.
func (d *Dialect) CountValues(table schema.Name, column string) string {
	counted := "*"
	if column != "" && d.LargeIsUnlogged { // such an engine's COUNT takes no LOB either
		return "SELECT COUNT(*) FROM " + d.Qualified(table) + " WHERE " + d.HaveValues(column)
	}
	if column != "" {
		counted = d.Quote(column)
	}
	return "SELECT COUNT(" + counted + ") FROM " + d.Qualified(table)
}

// sample writes what follows FROM.
func (d *Dialect) sample(table schema.Name, limit int64) string {
	if limit == 0 {
		return d.Qualified(table)
	}
	return "(" + d.Probes.Limit(d.Qualified(table), limit) + ") sampled"
}

// LimitClause is Probes.Limit for the engines that have LIMIT.
func LimitClause(table string, rows int64) string {
	return fmt.Sprintf("SELECT * FROM %s LIMIT %d", table, rows)
}
