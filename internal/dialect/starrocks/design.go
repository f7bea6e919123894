package starrocks

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// design puts the key's columns first, as both engines demand. A table with no key still needs a column to sort by.
func design(w dialect.Writer) (notes []string) {
	table := w.Table
	dialect.KeyToLayout(table)
	table.Partitioning = nil

	leading := table.Layout.Key
	if len(leading) == 0 {
		if sortable := slices.IndexFunc(table.Columns, canBeInKey); sortable >= 0 {
			leading = []schema.IndexPart{{Column: table.Columns[sortable].Name}}
			table.Layout.SortBy = leading
		}
	}

	position := func(column schema.Column) int {
		if inKey := slices.Index(leading, schema.IndexPart{Column: column.Name}); inKey >= 0 {
			return inKey
		}
		return len(leading)
	}
	byPosition := func(a, b schema.Column) int { return cmp.Compare(position(a), position(b)) }
	table.Columns = slices.SortedStableFunc(slices.Values(table.Columns), byPosition)
	return nil
}
