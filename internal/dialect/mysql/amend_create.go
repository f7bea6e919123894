package mysql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// createTable writes out all that a definition leaves to the server, and then creates the table.
func (a *amender) createTable(c change.Change, op change.CreateTable) error {
	if _, known := a.bench.Defaults(c.Table.Schema); !known {
		a.bench.SetDefaults(change.CreateSchema{Name: c.Table.Schema})
	}
	if old, found := a.bench.Find(c); found && c.Optional && old.Table().ID() == c.Table {
		return nil
	}

	var model *schema.Table
	var modelNotes *tableNotes
	if op.Like != nil {
		model, modelNotes = a.modelOf(op.Like)
		if model == nil {
			return a.bench.Run(c) // it says what is missing
		}
		if len(model.Columns) == 0 {
			return fmt.Errorf("it copies the temporary table %s, whose columns are not known; read it live or from a dump", op.Like.From)
		}
		if op.Like.Keys {
			return a.createLike(c, op, model, modelNotes)
		}
	}

	definition := *op.Table
	definition.Name = c.Table.Name
	definition.Partitioning = withPartitionCount(definition.Partitioning)
	var selected []schema.Column
	if model != nil {
		var err error
		definition.Columns, selected, err = a.withSelected(definition.Columns, op.Like, model, modelNotes)
		if err != nil {
			return err
		}
	}

	notes := &tableNotes{}
	a.defineKeys(&definition, op, notes)
	held, err := a.create(c, change.CreateTable{Table: &definition, Replace: op.Replace}, notes)
	if err != nil {
		return err
	}
	keepCharsets(held, selected)
	return nil
}

// modelOf returns the table that is copied, or nil.
func (a *amender) modelOf(like *change.Copy) (*schema.Table, *tableNotes) {
	if like.Model != nil {
		return like.Model, &tableNotes{}
	}
	held, found := a.bench.Find(change.Change{Table: like.From})
	if !found {
		return nil, nil
	}
	return held.Table(), a.notesOf(held)
}

func (a *amender) create(c change.Change, op change.CreateTable, notes *tableNotes) (change.Held, error) {
	c.Op = op
	if err := a.bench.Run(c); err != nil {
		return change.Held{}, err
	}
	held, _ := a.bench.Find(c)
	if !notes.isEmpty() {
		a.notes[held] = notes
	}
	a.fitKeys(held.Writable())
	return held, nil
}

// createLike copies all but foreign keys and triggers.
func (a *amender) createLike(c change.Change, op change.CreateTable, model *schema.Table, modelNotes *tableNotes) error {
	definition := model.Clone()
	definition.Location = op.Table.Location
	definition.Triggers = nil
	definition.Constraints = slices.DeleteFunc(definition.Constraints, isForeignKey)
	if !a.isMariaDB {
		numberChecks(definition.Constraints, c.Table.Name)
	}

	held, err := a.create(c, change.CreateTable{Table: definition, Replace: op.Replace}, modelNotes.clone())
	if err != nil {
		return err
	}
	held.Writable().Charset = model.Charset
	held.Writable().Collation = model.Collation
	keepCharsets(held, model.Columns)
	return nil
}

// numberChecks gives copied checks new names, in the order of their old ones.
func numberChecks(constraints []schema.Constraint, table string) {
	slices.SortStableFunc(constraints, func(x, y schema.Constraint) int {
		return cmp.Compare(strings.ToUpper(x.Name), strings.ToUpper(y.Name))
	})
	number := 0
	for i := range constraints {
		if constraints[i].Kind == schema.Check {
			number++
			constraints[i].Name = fmt.Sprint(table, checkInfix, number)
		}
	}
}

// keepCharsets undoes what copied columns have inherited. One that names no character set has the server's.
func keepCharsets(created change.Held, copied []schema.Column) {
	for _, original := range copied {
		if column := created.Writable().Column(original.Name); column != nil {
			column.Charset = original.Charset
			column.Collation = original.Collation
		}
	}
}

// withSelected puts a query's columns after the table's own. One that the table defines too stands where
// the query has it. It also returns those that only the query gives.
func (a *amender) withSelected(own []schema.Column, query *change.Copy, model *schema.Table, notes *tableNotes) (
	all, selected []schema.Column, err error,
) {
	columns, err := selectColumns(query, model)
	if err != nil {
		return nil, nil, err
	}

	all = slices.Clone(own)
	for i, column := range columns {
		if at := columnAt(all, column.Name); at >= 0 {
			defined := all[at]
			all = append(slices.Delete(all, at, at+1), defined)
			continue
		}
		original := column.Name
		if len(query.Columns) > 0 {
			original = query.Columns[i]
		}
		column = a.selectedColumn(column, notes.noDefault.has(original))
		all = append(all, column)
		selected = append(selected, column)
	}
	return all, selected, nil
}

// selectedColumn is what a query's result keeps of a column.
func (a *amender) selectedColumn(column schema.Column, lostDefault bool) schema.Column {
	if column.Identity != "" && !lostDefault {
		column.Default = cmp.Or(column.Default, "0")
	}
	column.Identity = ""
	column.Generated = ""
	column.Stored = false
	column.Invisible = false

	// MySQL copies ON UPDATE only along with a default, which may be NULL.
	lacksDefault := column.Default == "" && (column.NotNull || lostDefault)
	if !a.isMariaDB && lacksDefault && strings.HasPrefix(column.Clauses, "ON UPDATE") {
		column.Clauses = ""
	}
	// The check that makes MariaDB's text JSON is not copied.
	if a.isMariaDB && column.Type == "json" {
		column.Type = "longtext"
		if column.Charset == "" {
			column.Charset = "utf8mb4"
			column.Collation = "utf8mb4_bin"
		}
	}
	return column
}

func selectColumns(query *change.Copy, model *schema.Table) ([]schema.Column, error) {
	if len(query.Columns) == 0 {
		return slices.DeleteFunc(slices.Clone(model.Columns), func(c schema.Column) bool { return c.Invisible }), nil
	}

	var columns []schema.Column
	for i, name := range query.Columns {
		at := columnAt(model.Columns, name)
		if at < 0 {
			return nil, fmt.Errorf("it copies the column %s, which %s does not have", name, query.From)
		}
		column := model.Columns[at]
		column.Name = name
		if i < len(query.Names) {
			column.Name = query.Names[i]
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// defineKeys replaces a definition's keys with those that the server makes of them.
func (a *amender) defineKeys(definition *schema.Table, op change.CreateTable, notes *tableNotes) {
	written := keysAsWritten(op)
	definition.Indexes = nil
	definition.Constraints = nil

	keys := a.newKeyMaker(definition, notes, written)
	for _, key := range written {
		for _, made := range keys.make(definition, key) {
			switch made := made.(type) {
			case change.AddIndex:
				definition.Indexes = append(definition.Indexes, made.Index)
			case change.AddConstraint:
				definition.Constraints = append(definition.Constraints, made.Constraint)
			}
		}
	}
}

// keysAsWritten lists a definition's indexes and constraints in their order, on which their names depend.
func keysAsWritten(op change.CreateTable) []change.Op {
	indexes := op.Table.Indexes
	constraints := op.Table.Constraints
	keys := make([]change.Op, len(indexes)+len(constraints))
	for i := range keys {
		written := change.WrittenKey{IsIndex: len(indexes) > 0}
		if len(op.Keys) == len(keys) {
			written = op.Keys[i]
		}

		if written.IsIndex {
			keys[i] = change.AddIndex{Index: indexes[0], Wording: written.Wording}
			indexes = indexes[1:]
		} else {
			keys[i] = change.AddConstraint{Constraint: constraints[0], Wording: written.Wording}
			constraints = constraints[1:]
		}
	}
	return keys
}
