package change

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// A table has two orders of columns. Columns is the logical one, and StoredOrder is that of the row.
// They part in Oracle, where an invisible or unused column keeps its place in the row alone.

// storedOrder is a table's StoredOrder, written out even where it is the logical order.
func storedOrder(table *schema.Table) []string {
	if len(table.StoredOrder) > 0 {
		return table.StoredOrder
	}
	return catalog.ColumnNames(table)
}

// insertColumn puts a column at a position, or at defaultAt if none is given.
// It also goes there if the position is wrong, so that later statements find it.
func (e *Editor) insertColumn(table *schema.Table, column schema.Column, position Position, defaultAt int) error {
	at := defaultAt
	switch {
	case position.First:
		at = 0
	case position.After != "":
		previous, err := e.columnAt(table, position.After)
		if err != nil {
			table.Columns = slices.Insert(table.Columns, defaultAt, column)
			return fmt.Errorf("AFTER: %w", inexcusable(err))
		}
		at = previous + 1
	}
	table.Columns = slices.Insert(table.Columns, at, column)
	return nil
}

// hasDisplacedColumns reports whether a table has invisible columns, in an engine that lists them last.
func (e *Editor) hasDisplacedColumns(table *schema.Table) bool {
	if !e.engine.InvisibleLosesPlace {
		return false
	}
	return slices.ContainsFunc(table.Columns, func(column schema.Column) bool { return column.Invisible })
}

// moveInvisibleLast puts invisible columns after the others, in stored order.
func moveInvisibleLast(table *schema.Table) {
	var invisible []schema.Column
	visible := 0
	for i := range table.Columns {
		if table.Columns[i].Invisible {
			invisible = append(invisible, table.Columns[i])
			continue
		}
		if visible != i {
			table.Columns[visible] = table.Columns[i]
		}
		visible++
	}

	slices.SortStableFunc(invisible, func(a, b schema.Column) int {
		return slices.Index(table.StoredOrder, a.Name) - slices.Index(table.StoredOrder, b.Name)
	})
	copy(table.Columns[visible:], invisible)
}

// markUnused keeps a column's place in the row, under a name like those that Oracle makes up.
func markUnused(table *schema.Table, column string) {
	table.StoredOrder = storedOrder(table)
	at := slices.Index(table.StoredOrder, column)
	if at < 0 {
		return
	}
	placeholder := fmt.Sprintf("SYS_C%05d$", at+1)
	table.StoredOrder[at] = placeholder
	table.Unused = append(table.Unused, placeholder)
}

func dropUnused(table *schema.Table) {
	table.StoredOrder = slices.DeleteFunc(table.StoredOrder, func(name string) bool {
		return slices.Contains(table.Unused, name)
	})
	table.Unused = nil
}
