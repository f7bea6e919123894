package change

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// copyModel gives a new table what LIKE or AS SELECT takes from another, its model.
func (op CreateTable) copyModel(e *Editor, table *schema.Table) error {
	like := op.Like
	if like == nil {
		return nil
	}
	source := e.find(like.From)
	if source == nil {
		return fmt.Errorf("it copies %s, which is not defined before it", like.From)
	}
	model := source.table.Clone()

	if err := like.copyColumns(e, table, model); err != nil {
		return err
	}
	if len(op.Inherits) == 0 {
		leading := op.Table.Columns[:min(like.After, len(op.Table.Columns))]
		prependColumns(table, leading)
	}
	if like.Keys {
		e.copyKeys(table, model)
		copyLayout(table, model)
	}
	return nil
}

func (c *Copy) copyColumns(e *Editor, table, model *schema.Table) error {
	if len(c.Columns) == 0 {
		table.Columns = append(table.Columns, model.Columns...)
	}
	for _, name := range c.Columns {
		at, err := e.columnAt(model, name)
		if err != nil {
			return err
		}
		table.Columns = append(table.Columns, model.Columns[at])
	}

	if c.Defaults {
		return nil
	}
	for i := range table.Columns {
		column := &table.Columns[i]
		column.Default = ""
		column.Generated = ""
		column.Stored = false
		column.Identity = ""
	}
	return nil
}

// prependColumns puts columns before the copied ones, except those that restate one.
func prependColumns(table *schema.Table, columns []schema.Column) {
	var leading []schema.Column
	for _, column := range columns {
		if table.Column(column.Name) == nil {
			leading = append(leading, column)
		}
	}
	table.Columns = append(leading, table.Columns...)
}

func (e *Editor) copyKeys(table, model *schema.Table) {
	table.Indexes = model.Indexes
	table.Constraints = slices.DeleteFunc(model.Constraints, func(constraint schema.Constraint) bool {
		return constraint.Kind == schema.ForeignKey
	})
	table.Charset = model.Charset
	table.Collation = model.Collation
	if !e.engine.PartitionsAreTables {
		table.Partitioning = model.Partitioning
	}
}

// copyLayout gives a warehouse table its model's layout.
// One that names its own storage engine takes only the keys that it does not state.
func copyLayout(table, model *schema.Table) {
	if model.Layout == nil {
		return
	}
	table.Comment = cmp.Or(table.Comment, model.Comment)

	if table.Storage == "" || table.Layout == nil {
		table.Storage = model.Storage
		table.Layout = model.Layout
		return
	}
	// A Distributed table holds no rows, so it has no keys.
	if table.Layout.Local.Name != "" {
		return
	}

	layout := *table.Layout
	if layout.SortBy == nil {
		layout.SortBy = model.Layout.SortBy
	}
	if layout.PartitionBy == nil {
		layout.PartitionBy = model.Layout.PartitionBy
	}
	table.Layout = &layout
}
