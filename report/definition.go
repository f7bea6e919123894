package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// definitionStyle words a table one fact a line, so that two can be compared line by line.
// The words are the same for every engine, and leave out generated names and storage.
type definitionStyle struct {
	lowerCaseNames bool
}

// table has no lines for nil.
func (s definitionStyle) table(table *schema.Table) []string {
	if table == nil {
		return nil
	}

	var lines []string
	for i := range table.Columns {
		column := &table.Columns[i]
		lines = append(lines, s.name(column.Name)+" "+columnDefinition(column))
	}
	return append(lines, s.afterColumns(table)...)
}

// afterColumns sorts all but the partitions, since only their order means something.
func (s definitionStyle) afterColumns(table *schema.Table) []string {
	var lines []string
	for _, constraint := range table.Constraints {
		lines = append(lines, s.constraint(constraint))
	}
	for _, index := range table.Indexes {
		lines = append(lines, s.index(index))
	}
	for _, trigger := range table.Triggers {
		text := "TRIGGER " + s.name(trigger.Name) + " " + trigger.Timing + " " + strings.Join(trigger.Events, " or ")
		lines = append(lines, text+clause("fires", string(trigger.Fires)))
	}
	for _, logGroup := range table.LogGroups {
		lines = append(lines, s.logGroup(logGroup))
	}
	if table.Layout != nil {
		lines = append(lines, s.layout(table.Layout))
	}
	if table.ReplicaIdentity.Kind != "" {
		lines = append(lines, "REPLICA IDENTITY "+table.ReplicaIdentity.Kind)
	}
	if table.Unlogged {
		lines = append(lines, "NOT LOGGED")
	}
	slices.Sort(lines)

	return append(lines, s.partitioning("", table.Partitioning)...)
}

func columnDefinition(column *schema.Column) string {
	text := column.Type
	text += clause("CHARACTER SET", column.Charset)
	text += clause("COLLATE", column.Collation)
	if column.NotNull {
		text += " NOT NULL"
	}
	text += clause("DEFAULT", column.Default)
	text += clause("AS", column.Generated)
	text += clause("IDENTITY", string(column.Identity))
	if column.Invisible {
		text += " INVISIBLE"
	}
	return text
}

func (s definitionStyle) constraint(constraint schema.Constraint) string {
	text := strings.ToUpper(string(constraint.Kind)) + " "
	if len(constraint.Columns) > 0 {
		text += s.columnList(constraint.Columns)
	}
	text += constraint.Expression

	if parent := constraint.References; parent != nil {
		text += " REFERENCES " + s.name(parent.Table.Name)
		text += clause("ON DELETE", parent.OnDelete)
		text += clause("ON UPDATE", parent.OnUpdate)
	}
	if constraint.Deferrable {
		text += " DEFERRABLE"
	}
	if constraint.Disabled {
		text += " DISABLED"
	}
	if constraint.NotValidated {
		text += " NOT VALIDATED"
	}
	return text
}

func (s definitionStyle) index(index schema.Index) string {
	keyword := "INDEX"
	if index.Unique {
		keyword = "UNIQUE"
	}
	return keyword + " " + s.partList(index.Parts) + clause("WHERE", index.Where)
}

func (s definitionStyle) logGroup(logGroup schema.LogGroup) string {
	text := "SUPPLEMENTAL LOG " + string(logGroup.Kind)
	if len(logGroup.Columns) > 0 {
		text += " " + s.columnList(logGroup.Columns)
	}
	if logGroup.Always {
		text += " ALWAYS"
	}
	return text
}

func (s definitionStyle) layout(layout *schema.Layout) string {
	text := "ROWS " + string(layout.Rows) + " by " + s.partList(layout.Key)
	if layout.KeyPerPartition && len(layout.PartitionBy) > 0 {
		text += " within " + s.partList(layout.PartitionBy)
	}
	return text
}

func (s definitionStyle) partitioning(indent string, level *schema.Partitioning) []string {
	if level == nil {
		return nil
	}

	text := "PARTITION BY " + string(level.Method) + " " + s.partList(level.Key) + clause("INTERVAL", level.Interval)
	if level.Automatic {
		text += " AUTOMATIC"
	}
	if level.Count > 0 {
		text += fmt.Sprintf(" PARTITIONS %d", level.Count)
	}
	lines := []string{indent + text}

	inner := indent + "  "
	for i := range level.Partitions {
		partition := &level.Partitions[i]
		lines = append(lines, inner+partitionDefinition(partition))
		lines = append(lines, s.partitioning(inner+"  ", partition.Sub)...)
	}
	return append(lines, s.partitioning(inner, level.Template)...)
}

func partitionDefinition(partition *schema.Partition) string {
	text := "PARTITION"
	text += clause("FROM", commaList(partition.From))
	text += clause("BELOW", commaList(partition.To))
	text += clause("IN", dialect.Tuples(partition.Values, commaList))
	if partition.Default {
		text += " DEFAULT"
	}
	if partition.Modulus > 0 {
		text += fmt.Sprintf(" %d MOD %d", partition.Remainder, partition.Modulus)
	}
	return text
}

func (s definitionStyle) name(name string) string {
	if s.lowerCaseNames {
		return strings.ToLower(name)
	}
	return name
}

func (s definitionStyle) columnList(names []string) string {
	return "(" + s.name(commaList(names)) + ")"
}

func (s definitionStyle) partList(parts []schema.IndexPart) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Column + part.Expression
		if part.Prefix > 0 {
			texts[i] += fmt.Sprintf("(%d)", part.Prefix)
		}
	}
	return s.columnList(texts)
}

func commaList(items []string) string {
	return strings.Join(items, ", ")
}

// clause is a keyword with its value, after a blank. Without a value there is no clause.
func clause(keyword, value string) string {
	if value == "" {
		return ""
	}
	return " " + keyword + " " + value
}
