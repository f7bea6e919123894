package catalog

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// AnyText reports whether a name, a label or an expression of a catalog matches. Comments do not count.
func AnyText(catalog *schema.Catalog, matches func(string) bool) bool {
	anyOf := func(texts ...string) bool { return slices.ContainsFunc(texts, matches) }

	for _, userType := range catalog.Types {
		if anyOf(userType.Schema, userType.Name, userType.Default) || anyOf(userType.Labels...) {
			return true
		}
	}
	for _, publication := range catalog.Publications {
		hasFilter := slices.ContainsFunc(publication.Tables, func(table schema.PublishedTable) bool { return matches(table.Where) })
		if hasFilter || matches(publication.Name) {
			return true
		}
	}
	return slices.ContainsFunc(catalog.Tables, func(table *schema.Table) bool { return anyTextOfTable(table, anyOf) })
}

// AnyComment reports whether the comment of a table or of a column matches.
func AnyComment(catalog *schema.Catalog, matches func(string) bool) bool {
	inColumn := func(column schema.Column) bool { return matches(column.Comment) }
	return slices.ContainsFunc(catalog.Tables, func(table *schema.Table) bool {
		return matches(table.Comment) || slices.ContainsFunc(table.Columns, inColumn)
	})
}

func anyTextOfTable(table *schema.Table, anyOf func(...string) bool) bool {
	for i := range table.Columns {
		column := &table.Columns[i]
		if anyOf(column.Name, column.Type, column.Default, column.Generated) {
			return true
		}
	}
	for _, constraint := range table.Constraints {
		if anyOf(constraint.Name, constraint.Expression) {
			return true
		}
	}
	for _, index := range table.Indexes {
		inParts := slices.ContainsFunc(index.Parts, func(part schema.IndexPart) bool { return anyOf(part.Expression) })
		if inParts || anyOf(index.Name, index.Where) {
			return true
		}
	}

	names := append([]string{table.Schema, table.Name}, table.Tablespaces...)
	for _, trigger := range table.Triggers {
		names = append(names, trigger.Name)
	}
	for _, group := range table.LogGroups {
		names = append(names, group.Name)
	}
	return anyOf(names...) || anyTextOfPartitions(table.Partitioning, anyOf)
}

func anyTextOfPartitions(partitioning *schema.Partitioning, anyOf func(...string) bool) bool {
	if partitioning == nil {
		return false
	}
	return slices.ContainsFunc(partitioning.Partitions, func(partition schema.Partition) bool {
		bounds := slices.Concat(partition.From, partition.To, slices.Concat(partition.Values...))
		return anyOf(partition.Name) || anyOf(bounds...) || anyTextOfPartitions(partition.Sub, anyOf)
	})
}
