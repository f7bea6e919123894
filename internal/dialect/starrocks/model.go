package starrocks

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// withoutKeys is the property by which Doris takes a table with no sort key, and unsorted is such a table's storage.
	withoutKeys = "enable_duplicate_without_keys_by_default"
	unsorted    = "unsorted"
	// keyWord marks a key column in ALTER TABLE.
	keyWord = "KEY"
	// impliedSortKey is how many columns the engines sort by when the DDL names none.
	impliedSortKey = 3
)

var keyTypes = dialect.Words("boolean tinyint smallint int bigint largeint decimal char varchar date datetime ipv4 ipv6")

// canLead reports whether a column's type may be in a key or sort key.
func canLead(c schema.Column) bool {
	name, _ := dialect.SplitType(c.Type)
	return keyTypes[name]
}

// leads reports whether a column is a key column in the engines' sense, which takes in a DUPLICATE KEY.
func leads(t *schema.Table, column string) bool {
	return slices.Contains(catalog.ColumnNames(t)[:catalog.LeadingKeys(t)], column)
}

// design puts the key's columns first, as both engines demand. A table with no key still needs a column to sort by.
func design(w dialect.Writer) []string {
	t := w.Table
	dialect.KeyToLayout(t)
	t.Partitioning = nil
	key := t.Layout.Key
	if at := slices.IndexFunc(t.Columns, canLead); len(key) == 0 && at >= 0 {
		key = catalog.Parts([]string{t.Columns[at].Name}, nil)
		t.Layout.SortBy = key
	}
	rank := func(c schema.Column) int {
		if at := slices.Index(key, schema.IndexPart{Column: c.Name}); at >= 0 {
			return at
		}
		return len(key)
	}
	t.Columns = slices.SortedStableFunc(slices.Values(t.Columns), func(a, b schema.Column) int { return rank(a) - rank(b) })
	return nil
}
