package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// valuesPerLine keeps a long list partition under the line limit of SQL*Plus.
const valuesPerLine = 10

// levelWriter writes the clauses of one level of partitioning.
type levelWriter struct {
	writer dialect.Writer
	level  *schema.Partitioning
	// keyword is PARTITION or SUBPARTITION.
	keyword string
}

func partitionsOf(w dialect.Writer, level *schema.Partitioning) levelWriter {
	return levelWriter{writer: w, level: level, keyword: "PARTITION"}
}

func subpartitionsOf(w dialect.Writer, level *schema.Partitioning) levelWriter {
	return levelWriter{writer: w, level: level, keyword: "SUBPARTITION"}
}

// partitionBy writes what follows the columns of a partitioned table.
func partitionBy(w dialect.Writer, top *schema.Partitioning) string {
	partitions := partitionsOf(w, top)
	text := "\n" + partitions.method()
	if top.Interval != "" {
		text += " INTERVAL (" + w.Expression(top.Interval) + ")"
	}
	if top.Automatic {
		text += " AUTOMATIC"
	}
	if top.Template != nil {
		text += "\n" + subpartitionBy(w, top.Template)
	}

	if len(top.Partitions) == 0 && top.Method != schema.ByHash {
		return text + " (" + partitions.partition(catchAll(top)) + ")"
	}
	if len(top.Partitions) == 0 {
		return fmt.Sprintf("%s PARTITIONS %d", text, max(top.Count, 1))
	}
	return text + partitions.list()
}

// catchAll is the one partition of a table whose source has none, since Oracle wants one.
func catchAll(level *schema.Partitioning) schema.Partition {
	if level.Method == schema.ByList {
		return schema.Partition{Name: "P_REST", Default: true}
	}
	return schema.Partition{Name: "P_REST", To: slices.Repeat([]string{"MAXVALUE"}, len(level.Key))}
}

func subpartitionBy(w dialect.Writer, template *schema.Partitioning) string {
	subpartitions := subpartitionsOf(w, template)
	text := subpartitions.method()
	if template.Count > 0 {
		text += fmt.Sprintf(" SUBPARTITIONS %d", template.Count)
	}
	if len(template.Partitions) > 0 {
		text += " SUBPARTITION TEMPLATE" + subpartitions.list()
	}
	return text
}

func addPartition(w dialect.Writer, op change.AddPartition) []dialect.Statement {
	top := w.Table.Partitioning
	if op.Parent == "" {
		return w.Alter(dialect.BriefLock, "ADD %s", partitionsOf(w, top).partition(op.Partition))
	}

	subpartition := subpartitionsOf(w, top.Template).partition(op.Partition)
	return w.Alter(dialect.BriefLock, "MODIFY PARTITION %s ADD %s", quote(op.Parent), subpartition)
}

func setInterval(w dialect.Writer, interval string) []dialect.Statement {
	action := "SET INTERVAL (" + w.Expression(interval) + ")"
	statement := w.AlterTable(dialect.BriefLock, action, change.SetInterval{Interval: interval})
	if why := refusesInterval(w.Table.Partitioning, interval); why != "" {
		statement.Manual = true
		statement.Hazard = why + "; first add a partition that ends on the first of a month"
	}
	return []dialect.Statement{statement}
}

func (l levelWriter) method() string {
	key := l.writer.Names(catalog.PlainColumns(l.level.Key))
	return fmt.Sprintf("%s BY %s (%s)", l.keyword, strings.ToUpper(string(l.level.Method)), key)
}

func (l levelWriter) list() string {
	return " (\n  " + dialect.JoinEach(l.level.Partitions, ",\n  ", l.partition) + "\n)"
}

func (l levelWriter) partition(p schema.Partition) string {
	text := l.keyword
	if p.Name != "" {
		text += " " + quote(p.Name)
	}

	switch {
	case p.Default:
		text += " VALUES (DEFAULT)"
	case len(p.To) > 0:
		text += " VALUES LESS THAN (" + l.tuple(p.To) + ")"
	case len(p.Values) > 0:
		text += " VALUES (" + l.listValues(p.Values) + ")"
	}

	if p.Sub != nil && len(p.Sub.Partitions) > 0 {
		text += subpartitionsOf(l.writer, p.Sub).list()
	}
	return text
}

func (l levelWriter) listValues(values [][]string) string {
	var lines []string
	for line := range slices.Chunk(values, valuesPerLine) {
		lines = append(lines, dialect.Tuples(line, l.tuple))
	}
	return strings.Join(lines, ",\n    ")
}

// tuple writes one value for each column of the key.
func (l levelWriter) tuple(values []string) string {
	texts := make([]string, len(values))
	for i, bound := range values {
		part := l.level.Key[min(i, len(l.level.Key)-1)]
		texts[i] = l.bound(part.Column, bound)
	}
	return strings.Join(texts, ", ")
}

// bound writes a value of a key column. The model keeps a date as a string, which Oracle would read by the session's format.
func (l levelWriter) bound(columnName, bound string) string {
	w := l.writer
	text, quoted := dialect.Unquote(bound)
	c := w.Table.Column(columnName)
	if !quoted || c == nil || domain(w.Catalog, c).Family != value.Timestamp {
		return w.Bound(bound)
	}

	at, isTime := value.ParseTime(text)
	if !isTime {
		return w.Bound(bound)
	}
	// Such a bound has to state its zone (ORA-30078).
	if strings.HasSuffix(c.Type, withLocalTimeZone) {
		return "TIMESTAMP '" + at.UTC().Format("2006-01-02 15:04:05.999999999") + " +00:00'"
	}
	return timeLiteral(at)
}
