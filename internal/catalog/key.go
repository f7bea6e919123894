package catalog

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// Uses reports whether an index or partition key depends on a column.
func Uses(parts []schema.IndexPart, column string) bool {
	return slices.ContainsFunc(parts, func(part schema.IndexPart) bool {
		return part.Column == column || Mentions(part.Expression, column)
	})
}

// PlainColumns returns the columns of a key, or nil if it has an expression.
func PlainColumns(parts []schema.IndexPart) []string {
	columns := make([]string, len(parts))
	for i, part := range parts {
		if part.Column == "" {
			return nil
		}
		columns[i] = part.Column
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
	key := schema.Constraint{Name: name, Kind: kind, Columns: PlainColumns(parts)}
	hasPrefix := slices.ContainsFunc(parts, func(part schema.IndexPart) bool { return part.Prefix > 0 })
	if hasPrefix {
		for _, part := range parts {
			key.Prefixes = append(key.Prefixes, part.Prefix)
		}
	}
	return key
}

// IsUniqueKey reports whether a constraint is a primary or a unique key, whatever its state.
func IsUniqueKey(constraint *schema.Constraint) bool {
	return constraint.Kind == schema.PrimaryKey || constraint.Kind == schema.Unique
}

// Indexed reports whether an index or an enabled key starts with these columns.
func Indexed(table *schema.Table, columns []string) bool {
	for i := range table.Indexes {
		if startsWith(PlainColumns(table.Indexes[i].Parts), columns) {
			return true
		}
	}
	for i := range table.Constraints {
		key := &table.Constraints[i]
		if IsUniqueKey(key) && !key.Disabled && startsWith(key.Columns, columns) {
			return true
		}
	}
	return false
}

func startsWith(key, columns []string) bool {
	return len(key) >= len(columns) && slices.Equal(key[:len(columns)], columns)
}

// UniqueKeys returns the parts of each primary key, unique constraint and unique index.
func UniqueKeys(table *schema.Table) [][]schema.IndexPart {
	var keys [][]schema.IndexPart
	for i := range table.Constraints {
		if key := &table.Constraints[i]; IsUniqueKey(key) {
			keys = append(keys, Parts(key.Columns, key.Prefixes))
		}
	}
	for _, index := range table.Indexes {
		if index.Unique {
			keys = append(keys, index.Parts)
		}
	}
	return keys
}
