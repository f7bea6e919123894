package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// partitionBy writes the clause that makes a table partitioned, or "" for a nil level.
func partitionBy(w dialect.Writer, level *schema.Partitioning) string {
	if level == nil {
		return ""
	}
	return fmt.Sprintf(" PARTITION BY %s (%s)", strings.ToUpper(string(level.Method)), w.Parts(level.Key))
}

// withoutPartitions reduces a level to what partitionBy writes of it.
func withoutPartitions(level *schema.Partitioning) *schema.Partitioning {
	if level == nil {
		return nil
	}
	return &schema.Partitioning{Method: level.Method, Key: level.Key}
}

// createPartitions writes a CREATE TABLE for each partition of a level, and for those below it.
func createPartitions(w dialect.Writer, parent schema.Name, level *schema.Partitioning) []dialect.Statement {
	if level == nil {
		return nil
	}

	var statements []dialect.Statement
	var previousEnd []string
	for _, p := range listPartitions(parent, level) {
		bound := boundOf(p, previousEnd)
		if len(bound.To) > 0 {
			previousEnd = bound.To
		}

		child := schema.Name{Schema: cmp.Or(p.Schema, w.Table.Schema), Name: p.Name}
		bound.Sub = withoutPartitions(p.Sub)
		statements = append(statements, createPartition(w, parent, child, bound))
		statements = append(statements, createPartitions(w, child, p.Sub)...)
	}
	return statements
}

// listPartitions makes up the hash partitions of a level that has only their number.
func listPartitions(parent schema.Name, level *schema.Partitioning) []schema.Partition {
	if len(level.Partitions) > 0 {
		return level.Partitions
	}

	var partitions []schema.Partition
	for remainder := range level.Count {
		partitions = append(partitions, schema.Partition{
			Name:      fmt.Sprintf("%s_p%d", parent.Name, remainder),
			Modulus:   level.Count,
			Remainder: remainder,
		})
	}
	return partitions
}

// boundOf reduces a partition to its bound. A range that has only an end starts where the previous one ends.
func boundOf(p schema.Partition, previousEnd []string) schema.Partition {
	switch {
	case p.Modulus > 0:
		return schema.Partition{Modulus: p.Modulus, Remainder: p.Remainder}
	case len(p.Values) > 0:
		return schema.Partition{Values: p.Values}
	case len(p.To) == 0:
		return schema.Partition{Default: true}
	case len(p.From) > 0:
		return schema.Partition{From: p.From, To: p.To}
	case len(previousEnd) > 0:
		return schema.Partition{From: previousEnd, To: p.To}
	}
	return schema.Partition{From: slices.Repeat([]string{"MINVALUE"}, len(p.To)), To: p.To}
}

func createPartition(w dialect.Writer, parent, child schema.Name, p schema.Partition) dialect.Statement {
	sql := fmt.Sprintf("CREATE TABLE %s PARTITION OF %s %s", w.Qualified(child), w.Qualified(parent), forValues(w, p))
	attach := change.Attach{Child: child, Partition: p, Create: true}
	return dialect.Statement{
		SQL:     sql + partitionBy(w, p.Sub),
		Changes: []change.Change{{Table: parent, Op: attach}},
	}
}

func forValues(w dialect.Writer, bound schema.Partition) string {
	tuple := func(values []string) string { return dialect.JoinEach(values, ", ", w.Bound) }
	switch {
	case bound.Modulus > 0:
		return fmt.Sprintf("FOR VALUES WITH (MODULUS %d, REMAINDER %d)", bound.Modulus, bound.Remainder)
	case len(bound.Values) > 0:
		return "FOR VALUES IN (" + dialect.Tuples(bound.Values, tuple) + ")"
	case len(bound.To) > 0:
		return "FOR VALUES FROM (" + tuple(bound.From) + ") TO (" + tuple(bound.To) + ")"
	}
	return "DEFAULT"
}

func addPartition(w dialect.Writer, op change.AddPartition) []dialect.Statement {
	parent := w.Sibling(cmp.Or(op.Parent, w.Table.Name))
	statements := createPartitions(w, parent, &schema.Partitioning{Partitions: []schema.Partition{op.Partition}})

	// Only the first locks a table that is in use; the others make its subpartitions.
	statements[0].Hazard = dialect.BriefLock
	return statements
}

func dropPartition(w dialect.Writer, name string) []dialect.Statement {
	partition := w.Sibling(name)
	return []dialect.Statement{{
		SQL:     "DROP TABLE " + w.Qualified(partition),
		Hazard:  dialect.Destroys,
		Changes: []change.Change{{Table: partition, Op: change.DropTable{}}},
	}}
}

// truncatePartitions leaves a whole table to the standard form.
func truncatePartitions(w dialect.Writer, names []string) []dialect.Statement {
	if len(names) == 0 {
		return nil
	}

	var tables []string
	var changes []change.Change
	for _, name := range names {
		partition := w.Sibling(name)
		tables = append(tables, w.Qualified(partition))
		changes = append(changes, change.Change{Table: partition, Op: change.Truncate{}})
	}
	return []dialect.Statement{{
		SQL:     "TRUNCATE TABLE " + strings.Join(tables, ", "),
		Hazard:  dialect.Destroys,
		Changes: changes,
	}}
}
