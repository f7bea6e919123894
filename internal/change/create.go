package change

import (
	"fmt"

	"github.com/driftcheck/driftcheck/schema"
)

func (op CreateTable) apply(e *Editor, name schema.Name) error {
	if old := e.findClash(name); old != nil {
		if !op.Replace {
			return present("table", name.String())
		}
		e.drop(old)
	}

	table := emptyTable(name, op.Table)
	parents, err := op.inherit(e, table)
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
	if err := e.defineColumns(table, op.Table.Columns); err != nil {
		return err
	}
	if op.Table.Partitioning != nil {
		table.Partitioning = clonePartitioning(op.Table.Partitioning)
	}

	// The table is entered before its keys, since a foreign key may refer to it.
	created := e.add(table)
	created.private = true
	if err := e.defineKeys(table, op.Table); err != nil {
		e.drop(created)
		return fmt.Errorf("%s: %w", name, inexcusable(err))
	}

	for _, parent := range parents {
		parent.heirs = append(parent.heirs, created)
	}
	delete(e.declared, name.Name)
	return nil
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
			notNull := table.Columns[at].NotNull || column.NotNull
			table.Columns[at] = *column
			table.Columns[at].NotNull = notNull
		default:
			return fmt.Errorf("column %s is defined twice", column.Name)
		}
		e.engine.inheritDefaults(table, &table.Columns[at])
	}

	if e.hasDisplacedColumns(table) {
		table.StoredOrder = storedOrder(table)
		moveInvisibleLast(table)
	}
	return nil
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
func (e *Editor) defineKeys(table, definition *schema.Table) error {
	for _, index := range definition.Indexes {
		if err := e.addIndex(table, index); err != nil {
			return err
		}
	}
	if err := e.defineConstraints(table, definition.Constraints); err != nil {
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
func (e *Editor) defineConstraints(table *schema.Table, constraints []schema.Constraint) error {
	for _, constraint := range constraints {
		if constraint.Kind == schema.ForeignKey {
			continue
		}
		if err := e.addConstraint(table, constraint); err != nil {
			return err
		}
	}
	for _, constraint := range constraints {
		if constraint.Kind != schema.ForeignKey {
			continue
		}
		if err := e.addConstraint(table, constraint); err != nil {
			return err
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
