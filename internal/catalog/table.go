// Package catalog answers questions about the tables of the model.
package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// ColumnNames lists a table's columns in logical order.
func ColumnNames(t *schema.Table) []string {
	names := make([]string, len(t.Columns))
	for i := range t.Columns {
		names[i] = t.Columns[i].Name
	}
	return names
}

// Mentions reports whether an SQL expression names a column.
func Mentions(expression, column string) bool {
	return expression != "" && slices.ContainsFunc(WordOrLiteral.FindAllString(expression, -1), func(word string) bool { return IsName(word, column) })
}

// Uses reports whether an index or partition key depends on a column.
func Uses(parts []schema.IndexPart, column string) bool {
	return slices.ContainsFunc(parts, func(p schema.IndexPart) bool { return p.Column == column || Mentions(p.Expression, column) })
}

// PlainColumns returns the columns of a key, or nil if it has an expression.
func PlainColumns(parts []schema.IndexPart) []string {
	columns := make([]string, len(parts))
	for i, p := range parts {
		if p.Column == "" {
			return nil
		}
		columns[i] = p.Column
	}
	return columns
}

// Parts is the reverse of PlainColumns. Prefixes may be shorter than columns.
func Parts(columns []string, prefixes []int) []schema.IndexPart {
	parts := make([]schema.IndexPart, len(columns))
	for i, name := range columns {
		parts[i].Column = name
		if i < len(prefixes) {
			parts[i].Prefix = prefixes[i]
		}
	}
	return parts
}

// KeyOn makes a constraint of parts that are all plain columns.
func KeyOn(name string, kind schema.ConstraintKind, parts []schema.IndexPart) schema.Constraint {
	k := schema.Constraint{Name: name, Kind: kind, Columns: PlainColumns(parts)}
	if slices.ContainsFunc(parts, func(part schema.IndexPart) bool { return part.Prefix > 0 }) {
		for _, part := range parts {
			k.Prefixes = append(k.Prefixes, part.Prefix)
		}
	}
	return k
}

// Indexed reports whether a key or index starts with these columns.
func Indexed(t *schema.Table, columns []string) bool {
	leads := func(key []string) bool { return len(key) >= len(columns) && slices.Equal(key[:len(columns)], columns) }
	return slices.ContainsFunc(t.Indexes, func(x schema.Index) bool { return leads(PlainColumns(x.Parts)) }) ||
		slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool {
			return (k.Kind == schema.PrimaryKey || k.Kind == schema.Unique) && !k.Disabled && leads(k.Columns)
		})
}

// EachLevel visits a partitioning and all that lie below it.
func EachLevel(level *schema.Partitioning, visit func(*schema.Partitioning)) {
	if level == nil {
		return
	}
	visit(level)
	EachLevel(level.Template, visit)
	for i := range level.Partitions {
		EachLevel(level.Partitions[i].Sub, visit)
	}
}

// InPartitionKey reports whether any level of a table is partitioned on the column.
func InPartitionKey(t *schema.Table, column string) (found bool) {
	EachLevel(t.Partitioning, func(level *schema.Partitioning) { found = found || Uses(level.Key, column) })
	return found
}

// GeneratedFrom returns a generated column that uses the column, or "".
func GeneratedFrom(t *schema.Table, column string) string {
	for i := range t.Columns {
		if Mentions(t.Columns[i].Generated, column) {
			return t.Columns[i].Name
		}
	}
	return ""
}

// UniqueKeys returns the parts of each primary key, unique constraint and unique index.
func UniqueKeys(t *schema.Table) (keys [][]schema.IndexPart) {
	for _, k := range t.Constraints {
		if k.Kind == schema.PrimaryKey || k.Kind == schema.Unique {
			keys = append(keys, Parts(k.Columns, k.Prefixes))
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
			if name := t.Columns[i].Name; InPartitionKey(t, name) && !Uses(key, name) {
				return false
			}
		}
	}
	return true
}

// LeadingKeys counts the first columns of a warehouse table that are in its key or, if it has none, its sort key.
func LeadingKeys(t *schema.Table) (n int) {
	if t.Layout == nil {
		return 0
	}
	key := t.Layout.Key
	if len(key) == 0 {
		key = t.Layout.SortBy
	}
	for n < len(t.Columns) && Uses(key, t.Columns[n].Name) {
		n++
	}
	return n
}

var WordOrLiteral = regexp.MustCompile("'(?:[^']|'')*'|\"[^\"]+\"|`[^`]+`|[\\pL_][\\pL\\pN_$#]*")

func IsName(word, name string) bool { return strings.EqualFold(strings.Trim(word, "\"`"), name) }
