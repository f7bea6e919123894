package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// columnAt returns the place of the column that a statement means by a name. An exact match wins.
func (e *Editor) columnAt(table *schema.Table, name string) (int, error) {
	for i := range table.Columns {
		if table.Columns[i].Name == name {
			return i, nil
		}
	}
	if e.engine.CaseBlindColumns {
		for i := range table.Columns {
			if strings.EqualFold(table.Columns[i].Name, name) {
				return i, nil
			}
		}
	}
	return -1, absent("column", name, catalog.ColumnNames(table))
}

func (e *Editor) hasColumn(table *schema.Table, name string) bool {
	for i := range table.Columns {
		if e.engine.sameName(table.Columns[i].Name, name) {
			return true
		}
	}
	return false
}

// resolveColumns returns the names in the table's own letter case.
func (e *Editor) resolveColumns(table *schema.Table, names []string) ([]string, error) {
	resolved := slices.Clone(names)
	for i, name := range names {
		at, err := e.columnAt(table, name)
		if err != nil {
			return nil, err
		}
		resolved[i] = table.Columns[at].Name
	}
	return resolved, nil
}

// resolveParts is resolveColumns for the parts of a key, which it changes in place.
func (e *Editor) resolveParts(table *schema.Table, parts []schema.IndexPart) error {
	for i, part := range parts {
		if part.Column == "" {
			continue
		}
		at, err := e.columnAt(table, part.Column)
		if err != nil {
			return err
		}
		parts[i].Column = table.Columns[at].Name
	}
	return nil
}

func (op AddColumn) applyTo(e *Editor, table *schema.Table) error {
	column := op.Column
	if e.hasColumn(table, column.Name) {
		return present("column", column.Name)
	}
	e.engine.inheritDefaults(table, &column)

	hasDisplaced := e.hasDisplacedColumns(table)
	if hasDisplaced || len(table.StoredOrder) > 0 {
		table.StoredOrder = append(storedOrder(table), column.Name)
	}
	err := e.insertColumn(table, column, op.Position, len(table.Columns))
	if hasDisplaced {
		moveInvisibleLast(table)
	}
	return err
}

// Applied returns the column as it is after the change.
func (op AlterColumn) Applied(column schema.Column) schema.Column {
	if op.Replace != nil {
		name := column.Name
		column = *op.Replace
		column.Name = name
	}
	if op.Type != nil {
		column.Type = op.Type.Type
		column.Charset = op.Type.Charset
		column.Collation = op.Type.Collation
	}
	setIfGiven(&column.Collation, op.Collation)
	if op.NotNull != nil {
		isValidAlready := column.NotNull && !column.OldNulls
		column.NotNull = *op.NotNull
		column.OldNulls = column.NotNull && op.OldNulls && !isValidAlready
	}
	setIfGiven(&column.Invisible, op.Invisible)
	setIfGiven(&column.Default, op.Default)
	setIfGiven(&column.Generated, op.Generated)
	setIfGiven(&column.Comment, op.Comment)
	setIfGiven(&column.Identity, op.Identity)

	if column.Generated == "" {
		column.Stored = false
	}
	if op.Default != nil || op.OnNull {
		column.DefaultOnNull = op.OnNull
	}
	return column
}

func (op AlterColumn) applyTo(e *Editor, table *schema.Table) error {
	at, err := e.columnAt(table, op.Name)
	if err != nil {
		return err
	}
	wasInvisible := table.Columns[at].Invisible

	column := op.Applied(table.Columns[at])
	if op.Replace != nil || op.Type != nil {
		e.engine.inheritDefaults(table, &column)
	}
	e.noteNotNull(table, op)
	if slices.Contains(enabledPrimaryKey(table), column.Name) {
		column.NotNull = true
	}

	switch {
	case e.engine.InvisibleLosesPlace && column.Invisible != wasInvisible:
		// A column that becomes visible does not get its old place back.
		table.StoredOrder = storedOrder(table)
		table.Columns = append(slices.Delete(table.Columns, at, at+1), column)
		moveInvisibleLast(table)
	case op.Position != Position{}:
		table.Columns = slices.Delete(table.Columns, at, at+1)
		return e.insertColumn(table, column, op.Position, at)
	default:
		table.Columns[at] = column
	}
	return nil
}

func (op DropColumn) applyTo(e *Editor, table *schema.Table) error {
	at, err := e.columnAt(table, op.Name)
	if err != nil {
		return err
	}
	name := table.Columns[at].Name

	if op.Cascade {
		e.dropForeignKeysTo(table, func(columns []string) bool { return slices.Contains(columns, name) })
	}
	e.releaseKeyOn(table, name)
	if op.Unused {
		markUnused(table, name)
	} else {
		table.StoredOrder = slices.DeleteFunc(table.StoredOrder, func(stored string) bool { return stored == name })
		dropUnused(table) // as Oracle does whenever it drops a column
	}
	table.Columns = slices.Delete(table.Columns, at, at+1)

	if e.engine.ShrinksIndexes {
		shrinkKeys(table, name)
	}
	dropKeysOn(table, name)
	if op.Cascade {
		e.dropColumnDependents(table, name)
	}
	if owner := e.findClash(table.ID()); owner != nil {
		e.afterColumnDrop(owner, name)
		e.dropSequences(owner)
	}
	return nil
}

// dropColumnDependents drops the generated columns and the triggers that need a column, and takes the
// table out of the publications whose column list or filter names it.
func (e *Editor) dropColumnDependents(table *schema.Table, name string) {
	for _, column := range slices.Clone(table.Columns) {
		if catalog.Mentions(column.Generated, name) {
			drop := DropColumn{Name: column.Name, Cascade: true}
			_ = drop.applyTo(e, table) // it may have gone with an earlier one
		}
	}
	needed := e.triggerColumnsOf(table)
	table.Triggers = slices.DeleteFunc(table.Triggers, func(trigger schema.Trigger) bool {
		return slices.Contains(needed[trigger.Name], name)
	})
	e.unpublishIf(table.ID(), func(published schema.PublishedTable) bool {
		return slices.Contains(published.Columns, name) || catalog.Mentions(published.Where, name)
	})
}

func (DropUnused) applyTo(_ *Editor, table *schema.Table) error {
	dropUnused(table)
	return nil
}

// shrinkKeys takes a column out of the indexes, and out of a primary key that has others.
func shrinkKeys(table *schema.Table, column string) {
	for i := range table.Indexes {
		index := &table.Indexes[i]
		index.Parts = slices.DeleteFunc(index.Parts, func(part schema.IndexPart) bool { return part.Column == column })
	}

	key := table.PrimaryKey()
	if key == nil || len(key.Columns) <= 1 {
		return
	}
	at := slices.Index(key.Columns, column)
	if at < 0 {
		return
	}
	key.Columns = slices.Delete(key.Columns, at, at+1)
	if at < len(key.Prefixes) {
		key.Prefixes = slices.Delete(key.Prefixes, at, at+1)
	}
}

// dropKeysOn drops the constraints, indexes and log groups that need a column, and the indexes that have none left.
func dropKeysOn(table *schema.Table, column string) {
	table.Constraints = slices.DeleteFunc(table.Constraints, func(constraint schema.Constraint) bool {
		return slices.Contains(constraint.Columns, column) || catalog.Mentions(constraint.Expression, column)
	})
	table.Indexes = slices.DeleteFunc(table.Indexes, func(index schema.Index) bool {
		return len(index.Parts) == 0 || catalog.Uses(index.Parts, column) || catalog.Mentions(index.Where, column)
	})
	table.LogGroups = slices.DeleteFunc(table.LogGroups, func(group schema.LogGroup) bool {
		return slices.Contains(group.Columns, column)
	})
}

func (op RenameColumn) applyTo(e *Editor, table *schema.Table) error {
	at, err := e.columnAt(table, op.From)
	if err != nil {
		return err
	}
	op.From = table.Columns[at].Name
	onlyChangesCase := strings.EqualFold(op.From, op.To)
	if !onlyChangesCase && e.hasColumn(table, op.To) {
		return fmt.Errorf("column %s already exists", op.To)
	}

	table.Columns[at].Name = op.To
	rename := columnRename{RenameColumn: op, spelled: e.spell(schema.Name{Name: op.To})}
	rename.inTable(table)
	for _, columns := range e.triggerColumnsOf(table) {
		op.inNames(columns)
	}
	e.editReferences(table.ID(), func(reference *schema.Reference) { op.inNames(reference.Columns) })
	e.editPublished(table.ID(), func(published *schema.PublishedTable) {
		published.Columns = slices.Clone(published.Columns)
		op.inNames(published.Columns)
		rename.inExpression(&published.Where)
	})
	return nil
}

// columnRename is a rename with the new name as it stands in an expression.
type columnRename struct {
	RenameColumn
	spelled string
}

// inTable renames the column wherever its own table mentions it.
func (op columnRename) inTable(table *schema.Table) {
	op.inNames(table.StoredOrder)
	for i := range table.Columns {
		op.inExpression(&table.Columns[i].Generated)
	}
	for i := range table.Constraints {
		op.inNames(table.Constraints[i].Columns)
		op.inExpression(&table.Constraints[i].Expression)
	}
	for i := range table.Indexes {
		op.inParts(table.Indexes[i].Parts)
		op.inExpression(&table.Indexes[i].Where)
	}
	for _, group := range table.LogGroups {
		op.inNames(group.Columns)
	}
	for level := range catalog.Levels(table.Partitioning) {
		op.inParts(level.Key)
	}
	if layout := table.Layout; layout != nil {
		op.inParts(layout.Key)
		op.inParts(layout.PartitionBy)
		op.inParts(layout.SortBy)
		op.inParts(layout.BucketBy)
		op.inNames(layout.Control)
		op.inNames(layout.ExpiresBy)
	}
}

func (op RenameColumn) inNames(names []string) {
	if at := slices.Index(names, op.From); at >= 0 {
		names[at] = op.To
	}
}

func (op columnRename) inParts(parts []schema.IndexPart) {
	for i := range parts {
		op.inExpression(&parts[i].Expression)
		if parts[i].Column == op.From {
			parts[i].Column = op.To
		}
	}
}

func (op columnRename) inExpression(expression *string) {
	*expression = catalog.RenameIn(*expression, op.From, op.To, op.spelled)
}
