package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// definition words a table one fact a line, without generated names or storage.
func definition(t *schema.Table, caseBlind bool) (lines []string) {
	if t == nil {
		return nil
	}
	name := func(text string) string { return text }
	if caseBlind {
		name = strings.ToLower
	}
	names := func(list []string) string { return "(" + name(strings.Join(list, ", ")) + ")" }
	parts := func(list []schema.IndexPart) string {
		return "(" + name(dialect.JoinEach(list, ", ", func(p schema.IndexPart) string {
			return p.Column + p.Expression + dialect.When(p.Prefix > 0, fmt.Sprintf("(%d)", p.Prefix))
		})) + ")"
	}
	for i := range t.Columns {
		lines = append(lines, name(t.Columns[i].Name)+" "+columnText(&t.Columns[i]))
	}
	var rest []string
	for _, k := range t.Constraints {
		text := strings.ToUpper(string(k.Kind)) + " " + dialect.When(len(k.Columns) > 0, names(k.Columns)) + k.Expression
		if ref := k.References; ref != nil {
			text += " REFERENCES " + name(ref.Table.Name) + labelled("ON DELETE", ref.OnDelete) + labelled("ON UPDATE", ref.OnUpdate)
		}
		rest = append(rest, text+dialect.When(k.Deferrable, " DEFERRABLE")+dialect.When(k.Disabled, " DISABLED")+dialect.When(k.NotValidated, " NOT VALIDATED"))
	}
	for _, x := range t.Indexes {
		rest = append(rest, map[bool]string{true: "UNIQUE ", false: "INDEX "}[x.Unique]+parts(x.Parts)+labelled("WHERE", x.Where))
	}
	for _, g := range t.Triggers {
		rest = append(rest, "TRIGGER "+name(g.Name)+" "+g.Timing+" "+strings.Join(g.Events, " or ")+labelled("fires", string(g.Fires)))
	}
	for _, g := range t.LogGroups {
		rest = append(rest, "SUPPLEMENTAL LOG "+string(g.Kind)+dialect.When(len(g.Columns) > 0, " "+names(g.Columns))+dialect.When(g.Always, " ALWAYS"))
	}
	if l := t.Layout; l != nil {
		rest = append(rest, "ROWS "+string(l.Rows)+" by "+parts(l.Key)+dialect.When(l.KeyPerPartition && len(l.PartitionBy) > 0, " within "+parts(l.PartitionBy)))
	}
	rest = append(rest, strings.TrimSpace(labelled("REPLICA IDENTITY", t.ReplicaIdentity.Kind)), dialect.When(t.Unlogged, "NOT LOGGED"))
	slices.Sort(rest)
	lines = append(lines, slices.DeleteFunc(rest, func(line string) bool { return line == "" })...)
	return appendPartitions(lines, "", t.Partitioning, parts)
}

func labelled(label, text string) string { return dialect.When(text != "", " "+label+" "+text) }

func columnText(c *schema.Column) string {
	return c.Type + labelled("CHARACTER SET", c.Charset) + labelled("COLLATE", c.Collation) + dialect.When(c.NotNull, " NOT NULL") +
		labelled("DEFAULT", c.Default) + labelled("AS", c.Generated) + labelled("IDENTITY", string(c.Identity)) + dialect.When(c.Invisible, " INVISIBLE")
}

func appendPartitions(lines []string, indent string, level *schema.Partitioning, parts func([]schema.IndexPart) string) []string {
	if level == nil {
		return lines
	}
	lines = append(lines, indent+"PARTITION BY "+string(level.Method)+" "+parts(level.Key)+labelled("INTERVAL", level.Interval)+
		dialect.When(level.Automatic, " AUTOMATIC")+dialect.When(level.Count > 0, fmt.Sprint(" PARTITIONS ", level.Count)))
	tuple := func(values []string) string { return strings.Join(values, ", ") }
	for _, p := range level.Partitions {
		lines = append(lines, indent+"  PARTITION"+labelled("FROM", tuple(p.From))+labelled("BELOW", tuple(p.To))+labelled("IN", dialect.Tuples(p.Values, tuple))+
			dialect.When(p.Default, " DEFAULT")+dialect.When(p.Modulus > 0, fmt.Sprintf(" %d MOD %d", p.Remainder, p.Modulus)))
		lines = appendPartitions(lines, indent+"    ", p.Sub, parts)
	}
	return appendPartitions(lines, indent+"  ", level.Template, parts)
}
