package catalog

import (
	"cmp"
	"iter"

	"github.com/driftcheck/driftcheck/schema"
)

// Levels yields a partitioning, which may be nil, and then all that lie below it: its template
// first, and then those of its partitions.
func Levels(top *schema.Partitioning) iter.Seq[*schema.Partitioning] {
	return func(yield func(*schema.Partitioning) bool) {
		walkLevels(top, yield)
	}
}

func walkLevels(level *schema.Partitioning, yield func(*schema.Partitioning) bool) (more bool) {
	if level == nil {
		return true
	}
	if !yield(level) || !walkLevels(level.Template, yield) {
		return false
	}
	for i := range level.Partitions {
		if !walkLevels(level.Partitions[i].Sub, yield) {
			return false
		}
	}
	return true
}

// InPartitionKey reports whether any level of a table is partitioned on the column.
func InPartitionKey(table *schema.Table, column string) bool {
	for level := range Levels(table.Partitioning) {
		if Uses(level.Key, column) {
			return true
		}
	}
	return false
}

// KeysHoldPartitionColumns reports whether each unique key holds all partition
// columns, as MySQL and PostgreSQL demand.
func KeysHoldPartitionColumns(table *schema.Table) bool {
	for _, key := range UniqueKeys(table) {
		for i := range table.Columns {
			name := table.Columns[i].Name
			if InPartitionKey(table, name) && !Uses(key, name) {
				return false
			}
		}
	}
	return true
}

// Leaves names a table's partitions that hold rows, each with the table's schema unless it has its own.
func Leaves(table *schema.Table) []schema.Name {
	var leaves []schema.Name
	for level := range Levels(table.Partitioning) {
		for _, partition := range level.Partitions {
			if partition.Sub == nil {
				leaves = append(leaves, schema.Name{Schema: cmp.Or(partition.Schema, table.Schema), Name: partition.Name})
			}
		}
	}
	return leaves
}
