package oracle

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func partitioning(w dialect.Writer) string {
	top := w.Table.Partitioning
	if top == nil || len(top.Key) == 0 {
		return ""
	}
	method := func(level *schema.Partitioning) string {
		return fmt.Sprintf("PARTITION BY %s (%s)", strings.ToUpper(string(level.Method)), w.Names(catalog.PlainColumns(level.Key)))
	}
	text := "\n" + method(top) + dialect.When(top.Interval != "", " INTERVAL ("+w.Expression(top.Interval)+")") + dialect.When(top.Automatic, " AUTOMATIC")
	if sub := top.Template; sub != nil {
		text += "\nSUB" + method(sub) + dialect.When(sub.Count > 0, fmt.Sprint(" SUBPARTITIONS ", sub.Count))
		text += dialect.When(len(sub.Partitions) > 0, " SUBPARTITION TEMPLATE"+partitionList(w, sub, "SUB"))
	}
	if len(top.Partitions) == 0 {
		return text + fmt.Sprint(" PARTITIONS ", max(top.Count, 1))
	}
	return text + partitionList(w, top, "")
}

func partitionList(w dialect.Writer, level *schema.Partitioning, prefix string) string {
	return " (\n  " + dialect.JoinEach(level.Partitions, ",\n  ", func(p schema.Partition) string { return prefix + partition(w, level, p) }) + "\n)"
}

func partition(w dialect.Writer, level *schema.Partitioning, p schema.Partition) string {
	tuple := func(values []string) string {
		texts := make([]string, len(values))
		for i, v := range values {
			texts[i] = bound(w, level.Key[min(i, len(level.Key)-1)].Column, v)
		}
		return strings.Join(texts, ", ")
	}
	text := "PARTITION" + dialect.When(p.Name != "", " "+quote(p.Name))
	switch {
	case p.Default:
		text += " VALUES (DEFAULT)"
	case len(p.To) > 0:
		text += " VALUES LESS THAN (" + tuple(p.To) + ")"
	case len(p.Values) > 0:
		// Ten to a line, because SQL*Plus refuses long ones.
		text += " VALUES (" + dialect.JoinEach(slices.Collect(slices.Chunk(p.Values, 10)), ",\n    ", func(some [][]string) string { return dialect.Tuples(some, tuple) }) + ")"
	}
	if p.Sub != nil && len(p.Sub.Partitions) > 0 {
		text += partitionList(w, p.Sub, "SUB")
	}
	return text
}

// bound writes dates so that they do not depend on the session's date format.
func bound(w dialect.Writer, key, literal string) string {
	text, quoted := dialect.Unquote(literal)
	if c := w.Table.Column(key); quoted && c != nil && domain(w.Catalog, c).Family == value.Timestamp {
		if at, ok := value.ParseTime(text); ok {
			return moment(at)
		}
	}
	return w.Bound(literal)
}

func moment(at time.Time) string {
	if at.Year() > 9999 {
		return "TIMESTAMP '9999-12-31 23:59:59.999999999'"
	}
	if at.Equal(at.Truncate(24 * time.Hour)) {
		return "DATE " + ddl.TimeLiteral(at)
	}
	return "TIMESTAMP " + ddl.TimeLiteral(at)
}
