package timeline

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// When words the moment of a revision's change, as far as it is known.
func When(revision schema.Revision) string {
	if revision.Since.Equal(revision.At) || revision.Since.IsZero() {
		return "at " + Stamp(revision.At)
	}
	return "between " + Stamp(revision.Since) + " and " + Stamp(revision.At)
}

// Renames reports whether a revision is known to have renamed a column. Its tables before and
// after cannot tell a rename from a drop and an add, so this goes by the words of the DDL that ran.
func Renames(revision schema.Revision, from, to string) bool {
	return slices.ContainsFunc(revision.Statements, func(statement string) bool {
		renames := catalog.Mentions(statement, "RENAME") || catalog.Mentions(statement, "CHANGE")
		if !renames || strings.Contains(strings.ToUpper(statement), "DROP") {
			return false
		}
		return catalog.Mentions(statement, from) && catalog.Mentions(statement, to)
	})
}

// StoredColumns lists a table's columns as rows store them. An unused one has no type.
func StoredColumns(table *schema.Table) []schema.Column {
	if len(table.StoredOrder) == 0 {
		return table.Columns
	}
	columns := make([]schema.Column, len(table.StoredOrder))
	for i, name := range table.StoredOrder {
		if column := table.Column(name); column != nil {
			columns[i] = *column
		} else {
			columns[i].Name = name
		}
	}
	return columns
}

// SameStoredColumns reports whether two definitions store rows alike.
func SameStoredColumns(a, b *schema.Table) bool {
	return slices.EqualFunc(StoredColumns(a), StoredColumns(b), func(x, y schema.Column) bool {
		return x.Name == y.Name && x.Type == y.Type && x.Charset == y.Charset
	})
}
