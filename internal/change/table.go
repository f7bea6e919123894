package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

func (op Declare) apply(e *Editor, name schema.Name) error {
	if op.HasRows && !slices.Contains(e.catalog.MaterializedViews, name) {
		e.catalog.MaterializedViews = append(slices.Clip(e.catalog.MaterializedViews), name)
	}
	e.declared[name.Name] = true
	return nil
}

func (DropTable) apply(e *Editor, name schema.Name) error {
	dropped := e.find(name)
	// A clean-up must not take a table that only resembles the one it names.
	if dropped == nil || e.Forgiving && dropped.table.Name != name.Name {
		return e.missingTable(name)
	}

	if !e.engine.KeepsKeysToDroppedTable {
		e.dropForeignKeysTo(dropped.table, func([]string) bool { return true })
	}
	e.dropWithPartitions(dropped)
	e.unpublish(dropped.table.ID())
	return nil
}

func (op RenameTable) apply(e *Editor, name schema.Name) error {
	renamed := e.find(name)
	if renamed == nil {
		return op.renameOther(e, name)
	}
	from := renamed.table.ID()
	to := schema.Name{
		Schema: cmp.Or(op.To.Schema, from.Schema),
		Name:   cmp.Or(op.To.Name, from.Name),
	}
	clash := e.findClash(to)
	if staysInSchema := clash == renamed && op.To.Name == ""; staysInSchema {
		return nil
	}
	if clash != nil {
		return fmt.Errorf("table %s already exists", to)
	}

	e.unlistName(renamed)
	table := e.writable(renamed)
	table.Schema = to.Schema
	table.Name = to.Name
	e.listName(renamed)

	e.editReferences(from, func(reference *schema.Reference) { reference.Table = to })
	e.editPublished(from, func(published *schema.PublishedTable) { published.Table = to })
	return nil
}

// renameOther renames what is no table: a view, an index, or the sequence of a serial column.
func (op RenameTable) renameOther(e *Editor, name schema.Name) error {
	if e.engine.RenamesAnyRelation && op.To.Name != "" {
		renameIndex := AlterKey{Key: Key{Name: name.Name}, To: op.To.Name}
		if owner := e.findOwner(name.Schema, renameIndex); owner != nil {
			return e.applyToFamily(owner, Change{Op: renameIndex})
		}
		// No statement has declared the sequence that the engine made for a serial column.
		if strings.HasSuffix(name.Name, "_seq") {
			e.declared[name.Name] = true
		}
	}
	e.declared[op.To.Name] = e.declared[name.Name]
	return e.missingTable(name)
}

// applyTo only checks the names, since the model holds no rows.
func (op Truncate) applyTo(e *Editor, table *schema.Table) error {
	for _, name := range op.Partitions {
		if _, _, err := e.findPartition(table, name); err != nil {
			return err
		}
	}
	return nil
}

func (op SetTable) applyTo(e *Editor, table *schema.Table) error {
	// Each of the two implies the other, so naming one resets both.
	if op.Charset != nil || op.Collation != nil {
		table.Charset = ""
		table.Collation = ""
	}
	setIfGiven(&table.Charset, op.Charset)
	setIfGiven(&table.Collation, op.Collation)
	setIfGiven(&table.Comment, op.Comment)
	setIfGiven(&table.Storage, op.Storage)
	setIfGiven(&table.Unlogged, op.Unlogged)
	setIfGiven(&table.ReplicaIdentity, op.ReplicaIdentity)
	setIfGiven(&table.ReadOnly, op.ReadOnly)
	setIfGiven(&table.RowMovement, op.RowMovement)
	setIfGiven(&table.RowSecurity, op.RowSecurity)
	setIfGiven(&table.ForceRowSecurity, op.ForceRowSecurity)

	if op.Convert {
		e.convertColumns(table)
	}
	if op.SortBy != nil && table.Layout != nil {
		setSortKey(table.Layout, *op.SortBy)
	}

	switch {
	case op.Inherit != nil:
		return e.setInheritance(table, *op.Inherit, true)
	case op.Disinherit != nil:
		return e.setInheritance(table, *op.Disinherit, false)
	}
	return nil
}

// convertColumns gives each column the table's character set and collation.
func (e *Editor) convertColumns(table *schema.Table) {
	for i := range table.Columns {
		column := &table.Columns[i]
		oldCharset := cmp.Or(column.Charset, e.catalog.Charset)
		column.Charset = ""
		column.Collation = ""
		e.engine.inheritDefaults(table, column)
		if e.engine.ConvertColumn != nil {
			e.engine.ConvertColumn(column, oldCharset)
		}
	}
}

// setSortKey also changes the key of a table whose rows are identified by their sort key.
func setSortKey(layout *schema.Layout, sortBy []schema.IndexPart) {
	if len(layout.Key) > 0 && slices.Equal(layout.Key, layout.SortBy) {
		layout.Key = slices.Clone(sortBy)
	}
	layout.SortBy = slices.Clone(sortBy)
}
