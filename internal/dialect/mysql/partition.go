package mysql

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func partitionClause(w dialect.Writer, partitioning *schema.Partitioning) string {
	text := "PARTITION BY " + partitionMethod(w, partitioning)
	if partitioning.Method == schema.ByHash {
		return fmt.Sprintf("%s PARTITIONS %d", text, max(partitioning.Count, 1))
	}
	if sub := partitioning.Template; sub != nil {
		text += fmt.Sprintf(" SUBPARTITION BY %s SUBPARTITIONS %d", partitionMethod(w, sub), max(sub.Count, 1))
	}

	define := func(partition schema.Partition) string { return partitionDefinition(w, partition) }
	return text + " (\n  " + dialect.JoinEach(partitioning.Partitions, ",\n  ", define) + "\n)"
}

// partitionMethod uses KEY and COLUMNS where it can, since the other forms take only integers.
func partitionMethod(w dialect.Writer, level *schema.Partitioning) string {
	method := strings.ToUpper(string(level.Method))
	key := w.Parts(level.Key)
	isOfColumns := catalog.PlainColumns(level.Key) != nil

	switch {
	case !isOfColumns:
		return method + " " + key
	case level.Method == schema.ByHash:
		return "KEY (" + key + ")"
	}
	return method + " COLUMNS (" + key + ")"
}

func partitionDefinition(w dialect.Writer, partition schema.Partition) string {
	tuple := func(values []string) string { return dialect.JoinEach(values, ", ", w.Bound) }
	text := "PARTITION " + Quote(partition.Name)

	switch {
	case partition.Default:
		return text + " DEFAULT"
	case len(partition.To) > 0:
		return text + " VALUES LESS THAN (" + tuple(partition.To) + ")"
	}
	return text + " VALUES IN (" + dialect.Tuples(partition.Values, tuple) + ")"
}

// writtenPartitioning reduces a table's partitioning to what partitionClause states.
func writtenPartitioning(partitioning *schema.Partitioning) *schema.Partitioning {
	written := &schema.Partitioning{Method: partitioning.Method, Key: partitioning.Key}
	if partitioning.Method == schema.ByHash {
		written.Count = max(partitioning.Count, 1)
		return written
	}
	if sub := partitioning.Template; sub != nil {
		written.Template = &schema.Partitioning{Method: sub.Method, Key: sub.Key, Count: max(sub.Count, 1)}
	}
	for _, partition := range partitioning.Partitions {
		written.Partitions = append(written.Partitions, writtenPartition(partition))
	}
	return written
}

// writtenPartition reduces a partition to what partitionDefinition states. A range has no start.
func writtenPartition(partition schema.Partition) schema.Partition {
	return schema.Partition{Name: partition.Name, Default: partition.Default, To: partition.To, Values: partition.Values}
}
