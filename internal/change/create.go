package change

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

func (op CreateTable) apply(e *Editor, name schema.Name) error {
	if old := e.findClash(name); old != nil {
		if !op.Replace {
			return present("table", name.String())
		}
		e.drop(old)
	}

	definition, err := op.withLikes(e)
	if err != nil {
		return err
	}
	op.Table = definition

	table := emptyTable(name, definition)
	from, err := op.inherit(e, table)
	if err != nil {
		return err
	}
	if err := op.copyModel(e, table); err != nil {
		return err
	}
	if table.Charset == "" && table.Collation == "" {
		defaults := e.schemaDefaults[name.Schema]
		table.Charset = defaults.Charset
		table.Collation = defaults.Collation
	}
	if err := e.defineColumns(table, definition.Columns); err != nil {
		return err
	}
	if op.Table.Partitioning != nil {
		table.Partitioning = clonePartitioning(op.Table.Partitioning)
	}

	// The table is entered before its keys, since a foreign key may refer to it.
	created := e.add(table)
	created.private = true
	created.lineage = from
	if err := op.defineKeys(e, created, definition); err != nil {
		e.drop(created)
		return fmt.Errorf("%s: %w", name, inexcusable(err))
	}

	if err := op.copyLikedKeys(e, created); err != nil {
		e.drop(created)
		return fmt.Errorf("%s: %w", name, inexcusable(err))
	}

	op.remember(e, created)
	delete(e.declared, name.Name)
	return nil
}

// remember keeps what later statements need to know of a new table.
func (op CreateTable) remember(e *Editor, created *entry) {
	for _, parent := range created.lineage.parents {
		parent.heirs = append(parent.heirs, created)
	}
	for _, name := range op.NullDefaults {
		created.table.Column(name).Default = op.Table.Column(name).Default
	}
	for name, column := range op.NotNullNames {
		created.nameNotNull(name, column)
	}
	for i := range created.table.Columns {
		e.ownSerial(created, &created.table.Columns[i])
	}
}

// emptyTable has a definition's properties, and none of the parts that are checked as they are added.
func emptyTable(name schema.Name, definition *schema.Table) *schema.Table {
	table := *definition
	table.Schema = name.Schema
	table.Name = name.Name
	table.Columns = nil
	table.Constraints = nil
	table.Indexes = nil
	table.LogGroups = nil
	return &table
}

// defineColumns adds a table's own columns to those that it took from others. One of its own may restate one of those.
func (e *Editor) defineColumns(table *schema.Table, own []schema.Column) error {
	taken := len(table.Columns)
	table.Columns = append(e.columns.Make(taken+len(own)), table.Columns...)
	places := newColumnPlaces(table.Columns, taken+len(own))

	for i := range own {
		column := &own[i]
		at := places.find(table.Columns, column.Name)
		switch {
		case at < 0:
			at = len(table.Columns)
			table.Columns = append(table.Columns, *column)
			places.add(column.Name, at)
		case at < taken:
			table.Columns[at] = e.restated(table.Columns[at], *column)
		default:
			return fmt.Errorf("column %s is defined twice", column.Name)
		}
		e.engine.inheritDefaults(table, &table.Columns[at])
	}
	for i := range table.Columns {
		table.Columns[i].OldNulls = false // a new table has no rows
	}

	if e.hasDisplacedColumns(table) {
		table.StoredOrder = storedOrder(table)
		moveInvisibleLast(table)
	}
	return nil
}

// restated merges a column that a table took from another with its own definition of it.
func (e *Editor) restated(taken, own schema.Column) schema.Column {
	own.NotNull = own.NotNull || taken.NotNull
	if !e.engine.MergesRestatedColumns {
		return own
	}
	own.Default = cmp.Or(own.Default, taken.Default)
	own.Generated = cmp.Or(own.Generated, taken.Generated)
	own.Stored = own.Stored || taken.Stored
	return own
}

// columnPlaces finds the columns of a new table by name. It is nil for a narrow table, where a search is quicker than a map.
type columnPlaces map[string]int

func newColumnPlaces(columns []schema.Column, finalWidth int) columnPlaces {
	const widestSearched = 50
	if finalWidth <= widestSearched {
		return nil
	}
	places := make(columnPlaces, finalWidth)
	for i := range columns {
		places[columns[i].Name] = i
	}
	return places
}

func (p columnPlaces) add(name string, at int) {
	if p != nil {
		p[name] = at
	}
}

// find returns the place of the last column of this name, or -1.
func (p columnPlaces) find(columns []schema.Column, name string) int {
	if p != nil {
		if at, found := p[name]; found {
			return at
		}
		return -1
	}
	for i := len(columns) - 1; i >= 0; i-- {
		if columns[i].Name == name {
			return i
		}
	}
	return -1
}

// defineKeys adds a definition's indexes, constraints and log groups one by one, so that each is
// checked and named. It then checks what depends on them, and the partition key.
func (op CreateTable) defineKeys(e *Editor, created *entry, definition *schema.Table) error {
	table := created.table
	for _, index := range definition.Indexes {
		if err := e.addIndex(table, index); err != nil {
			return err
		}
	}
	if err := op.defineConstraints(e, created, definition.Constraints); err != nil {
		return err
	}
	for _, group := range definition.LogGroups {
		if err := e.addLogGroup(table, group); err != nil {
			return err
		}
	}
	if err := e.inferTypes(table); err != nil {
		return err
	}
	return e.resolvePartitionKeys(table)
}

// defineConstraints adds foreign keys last, since they look for an index among the other keys.
func (op CreateTable) defineConstraints(e *Editor, created *entry, constraints []schema.Constraint) error {
	checks := 0
	for _, addsForeignKeys := range []bool{false, true} {
		for at, constraint := range constraints {
			if (constraint.Kind == schema.ForeignKey) != addsForeignKeys {
				continue
			}
			e.pinReference(&constraint)
			included := op.Included[at]
			e.nameConstraint(created.table, &constraint, keyDetail{included: included})
			if err := e.addConstraint(created.table, constraint); err != nil {
				return err
			}
			created.include(constraint.Name, included)

			if constraint.Kind == schema.Check {
				created.keepToItself(constraint.Name, slices.Contains(op.NoInherit, checks))
				checks++
			}
		}
	}
	return nil
}

// inferTypes gives each column without a type that of the column which it refers to.
func (e *Editor) inferTypes(table *schema.Table) error {
	for i := range table.Columns {
		column := &table.Columns[i]
		if column.Type != "" {
			continue
		}
		column.Type = e.referencedType(table, column.Name)
		if column.Type == "" {
			return fmt.Errorf("column %s has no type", column.Name)
		}
	}
	return nil
}
