package change

import (
	"cmp"
	"errors"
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
	model := e.model(source)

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

	if len(c.Names) > len(table.Columns) {
		return errors.New("it names more columns than its query has")
	}
	for i, name := range c.Names {
		table.Columns[i].Name = name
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
		if c.OnlyTypes {
			column.NotNull = false
			column.Comment = ""
		}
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

// withLikes returns the definition with the columns of its LIKE clauses in their places.
func (op CreateTable) withLikes(e *Editor) (*schema.Table, error) {
	if len(op.Likes) == 0 {
		return op.Table, nil
	}

	definition := *op.Table
	definition.Columns = slices.Clone(definition.Columns)
	for _, like := range slices.Backward(op.Likes) {
		source := e.find(like.From)
		if source == nil {
			return nil, fmt.Errorf("it copies %s, which is not defined before it", like.From)
		}
		columns := e.model(source).Columns
		for i := range columns {
			like.strip(&columns[i])
		}
		definition.Columns = slices.Insert(definition.Columns, like.After, columns...)
	}
	return &definition, nil
}

// strip takes from a copied column what the clause does not include.
func (like Like) strip(column *schema.Column) {
	if !like.Defaults {
		column.Default = ""
	}
	if !like.Generated {
		column.Generated = ""
		column.Stored = false
	}
	if !like.Identity {
		column.Identity = ""
	}
	if !like.Comments {
		column.Comment = ""
	}
}

// copyLikedKeys adds the checks and indexes that LIKE includes. A check keeps its name, and the others get new ones.
func (op CreateTable) copyLikedKeys(e *Editor, created *entry) error {
	table := created.table
	for _, like := range op.Likes {
		source := e.find(like.From)
		if source == nil {
			return fmt.Errorf("it copies %s, which is in several schemas; name its schema", like.From)
		}
		model := e.model(source)

		for _, check := range model.Constraints {
			if !like.Checks || check.Kind != schema.Check {
				continue
			}
			delete(created.lineage.borrowed, member{check: check.Name})
			if source.lineage.noInherit[check.Name] {
				put(&created.lineage.noInherit, check.Name, true)
			}
			if !hasConstraint(table, check.Name) {
				check.NotValidated = false
				table.Constraints = append(table.Constraints, check)
			}
		}
		if !like.Indexes {
			continue
		}
		if err := e.addRenamedKeys(created, model, source.lineage.keys); err != nil {
			return err
		}
	}
	return nil
}

// addRenamedKeys gives a table another's keys and indexes, under the names that the engine makes for them.
func (e *Editor) addRenamedKeys(copier *entry, model *schema.Table, details map[string]keyDetail) error {
	for _, key := range model.Constraints {
		if !hasIndex(&key) {
			continue
		}
		detail := details[key.Name]
		key.Name = ""
		e.nameConstraint(copier.table, &key, detail)
		if err := e.addConstraint(copier.table, key); err != nil {
			return err
		}
		put(&copier.lineage.keys, key.Name, detail)
	}
	for _, index := range model.Indexes {
		detail := details[index.Name]
		index.Name = ""
		e.nameIndex(copier.table, &index, detail)
		if err := e.addIndex(copier.table, index); err != nil {
			return err
		}
		put(&copier.lineage.keys, index.Name, detail)
	}
	return nil
}

// Models names the tables from which the new one takes its shape.
func (op CreateTable) Models() []schema.Name {
	models := slices.Clone(op.Inherits)
	if op.Like != nil {
		models = append(models, op.Like.From)
	}
	for _, like := range op.Likes {
		models = append(models, like.From)
	}
	return models
}
