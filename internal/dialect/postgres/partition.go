package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func partitionBy(w dialect.Writer, level *schema.Partitioning) string {
	if level == nil {
		return ""
	}
	return fmt.Sprintf(" PARTITION BY %s (%s)", strings.ToUpper(string(level.Method)), w.Parts(level.Key))
}

// partitions writes a CREATE TABLE for each partition of a level, and those below it.
func partitions(w dialect.Writer, parent schema.Name, level *schema.Partitioning) (statements []dialect.Statement) {
	if level == nil {
		return nil
	}
	listed := level.Partitions
	for i := 0; i < level.Count && len(level.Partitions) == 0; i++ {
		listed = append(listed, schema.Partition{Name: fmt.Sprintf("%s_p%d", parent.Name, i), Modulus: level.Count, Remainder: i})
	}
	tuple := func(values []string) string { return dialect.JoinEach(values, ", ", w.Bound) }
	var reached []string
	for _, p := range listed {
		bound := "DEFAULT"
		switch {
		case p.Modulus > 0:
			bound = fmt.Sprintf("FOR VALUES WITH (MODULUS %d, REMAINDER %d)", p.Modulus, p.Remainder)
		case len(p.Values) > 0:
			bound = "FOR VALUES IN (" + dialect.Tuples(p.Values, tuple) + ")"
		case len(p.To) > 0:
			from := cmp.Or(tuple(p.From), tuple(reached), tuple(slices.Repeat([]string{"MINVALUE"}, len(p.To))))
			bound, reached = "FOR VALUES FROM ("+from+") TO ("+tuple(p.To)+")", p.To
		}
		name := schema.Name{Schema: cmp.Or(p.Schema, w.Table.Schema), Name: p.Name}
		statements = append(statements, dialect.One("", "CREATE TABLE %s PARTITION OF %s %s%s", w.Qualified(name), w.Qualified(parent), bound, partitionBy(w, p.Sub))...)
		statements = append(statements, partitions(w, name, p.Sub)...)
	}
	return statements
}
