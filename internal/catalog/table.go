// Package catalog answers questions about the tables of the model: which columns a key or an
// expression uses, how a table is partitioned, and whether two catalogs define the same.
// It changes nothing, and knows no engine.
package catalog

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// ColumnNames lists a table's columns in logical order.
func ColumnNames(table *schema.Table) []string {
	names := make([]string, len(table.Columns))
	for i := range table.Columns {
		names[i] = table.Columns[i].Name
	}
	return names
}

// GeneratedFrom returns a generated column that uses the column, or "".
func GeneratedFrom(table *schema.Table, column string) string {
	for i := range table.Columns {
		if Mentions(table.Columns[i].Generated, column) {
			return table.Columns[i].Name
		}
	}
	return ""
}

// LeadingKeys counts the first columns of a warehouse table that are in its key or, if it has none, its sort key.
func LeadingKeys(table *schema.Table) int {
	if table.Layout == nil {
		return 0
	}
	key := table.Layout.Key
	if len(key) == 0 {
		key = table.Layout.SortBy
	}

	for i := range table.Columns {
		if !Uses(key, table.Columns[i].Name) {
			return i
		}
	}
	return len(table.Columns)
}

// RunsBeforeInsert reports whether a trigger can give a new row its values.
func RunsBeforeInsert(trigger schema.Trigger) bool {
	return trigger.Timing == "before" && slices.Contains(trigger.Events, "insert")
}
