package starrocks

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func partitionDefinition(w dialect.Writer, partition schema.Partition) string {
	tuple := func(values []string) string {
		return dialect.JoinEach(values, ", ", func(bound string) string { return boundValue(w, bound) })
	}
	text := "PARTITION " + w.Quote(partition.Name)

	switch {
	case len(partition.Values) > 0:
		return text + " VALUES IN (" + dialect.Tuples(partition.Values, tuple) + ")"
	case startsAtPredecessor(partition):
		return text + " VALUES LESS THAN (" + tuple(partition.To) + ")"
	}
	return text + " VALUES [(" + tuple(partition.From) + "), (" + tuple(partition.To) + "))"
}

func startsAtPredecessor(partition schema.Partition) bool {
	return len(partition.From) == 0 || partition.From[0] == "MINVALUE"
}

// boundValue quotes numbers too, as both engines expect.
func boundValue(w dialect.Writer, bound string) string {
	if isKeyword(bound) {
		return bound
	}
	text, _ := dialect.Unquote(bound)
	return w.Literal(text)
}

// writtenPartition is the partition that partitionDefinition states, in which every value is a string.
func writtenPartition(partition schema.Partition) schema.Partition {
	written := schema.Partition{Name: partition.Name}
	if len(partition.Values) > 0 {
		for _, tuple := range partition.Values {
			written.Values = append(written.Values, asStrings(tuple))
		}
		return written
	}

	written.To = asStrings(partition.To)
	if !startsAtPredecessor(partition) {
		written.From = asStrings(partition.From)
	}
	return written
}

func asStrings(bounds []string) []string {
	texts := slices.Clone(bounds)
	for i, bound := range bounds {
		_, isString := dialect.Unquote(bound)
		if !isString && !isKeyword(bound) {
			texts[i] = "'" + bound + "'"
		}
	}
	return texts
}

func isKeyword(bound string) bool { return bound == "MAXVALUE" || bound == "NULL" }
