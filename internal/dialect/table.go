package dialect

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// InPartitionKey reports whether any level of a table is partitioned on the column.
func InPartitionKey(t *schema.Table, column string) (found bool) {
	change.EachLevel(t.Partitioning, func(level *schema.Partitioning) { found = found || change.Uses(level.Key, column) })
	return found
}

// GeneratedFrom returns a generated column that uses the column, or "".
func GeneratedFrom(t *schema.Table, column string) string {
	for i := range t.Columns {
		if change.Mentions(t.Columns[i].Generated, column) {
			return t.Columns[i].Name
		}
	}
	return ""
}

// UniqueKeys returns the parts of each primary key, unique constraint and unique index.
func UniqueKeys(t *schema.Table) (keys [][]schema.IndexPart) {
	for _, k := range t.Constraints {
		if k.Kind == schema.PrimaryKey || k.Kind == schema.Unique {
			keys = append(keys, change.Parts(k.Columns, k.Prefixes))
		}
	}
	for _, x := range t.Indexes {
		if x.Unique {
			keys = append(keys, x.Parts)
		}
	}
	return keys
}

// KeysCoverPartitioning reports whether each unique key holds all partition
// columns, as MySQL and PostgreSQL demand.
func KeysCoverPartitioning(t *schema.Table) bool {
	for _, key := range UniqueKeys(t) {
		for i := range t.Columns {
			if name := t.Columns[i].Name; InPartitionKey(t, name) && !change.Uses(key, name) {
				return false
			}
		}
	}
	return true
}
