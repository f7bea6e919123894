package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Writer writes statements about one table.
type Writer struct {
	*Dialect
	Catalog *schema.Catalog
	// Table is as it was before the change.
	Table *schema.Table
}

// On returns a writer for a table. The table may be nil for changes that concern none.
func (d *Dialect) On(cat *schema.Catalog, t *schema.Table) Writer {
	if t == nil {
		t = &schema.Table{}
	}
	return Writer{Dialect: d, Catalog: cat, Table: t}
}

// Name writes the table's name.
func (w Writer) Name() string { return w.Qualified(w.Table.ID()) }

// Sibling is the full name of an index, trigger or partition in the table's schema.
func (w Writer) Sibling(name string) schema.Name {
	return schema.Name{Schema: w.Table.Schema, Name: name}
}

// Changes turns operations on the table into a statement's Changes. The result is never nil.
func (w Writer) Changes(ops ...change.Op) []change.Change {
	changes := make([]change.Change, len(ops))
	for i, op := range ops {
		changes[i] = change.Change{Table: w.subjectOf(op), Op: op}
	}
	return changes
}

// subjectOf names the table that an operation is about, if there is one.
func (w Writer) subjectOf(op change.Op) schema.Name {
	switch op := op.(type) {
	case change.CreateTable:
		return op.Table.ID()
	case change.SetLogging, change.CreateSchema, change.CreateType, change.AlterType, change.Publish:
		return schema.Name{}
	}
	return w.Table.ID()
}

// Statement pairs SQL with the operations that it carries out.
func (w Writer) Statement(hazard, sql string, ops ...change.Op) Statement {
	return Statement{SQL: sql, Hazard: hazard, Changes: w.Changes(ops...)}
}

// AlterTable writes an ALTER TABLE that carries out these operations.
func (w Writer) AlterTable(hazard, action string, ops ...change.Op) Statement {
	statement := w.Statement(hazard, "ALTER TABLE "+w.Name()+" "+action, ops...)
	statement.Action = action
	return statement
}

// Alter is a list of one ALTER TABLE. It leaves Changes for Render to fill in.
func (w Writer) Alter(hazard, format string, args ...any) []Statement {
	statement := w.AlterTable(hazard, fmt.Sprintf(format, args...))
	statement.Changes = nil
	return []Statement{statement}
}

// AddSurrogate adds a key which the engine fills. It is only ever offered to a person, so it has no Changes.
func (w Writer) AddSurrogate() Statement {
	const hazard = "rewrites every row, which takes downtime on a large table; the target needs the column and a fresh load"
	return w.AlterTable(hazard, w.Surrogate)
}

// Create writes CREATE TABLE with the table's columns and constraints, and any further items.
func (w Writer) Create(more ...string) string {
	var items []string
	for _, c := range w.Table.Columns {
		items = append(items, w.Column(w, c))
	}
	for _, k := range w.Table.Constraints {
		items = append(items, w.Constraint(k))
	}
	items = append(items, more...)
	return "CREATE TABLE " + w.Name() + " (\n  " + strings.Join(items, ",\n  ") + "\n)"
}

// Created is the table that the SQL of Create defines. The engine's written
// function reduces a column to what its definition states.
func (w Writer) Created(written func(schema.Column) schema.Column) *schema.Table {
	created := &schema.Table{Schema: w.Table.Schema, Name: w.Table.Name}
	for _, c := range w.Table.Columns {
		created.Columns = append(created.Columns, written(c))
	}
	for _, k := range w.Table.Constraints {
		created.Constraints = append(created.Constraints, writtenConstraint(k))
	}
	return created
}

// CreateIndexes writes a statement for each index of a new table. The table is empty, so they have no hazard.
func (w Writer) CreateIndexes() []Statement {
	var statements []Statement
	for _, index := range w.Table.Indexes {
		statement := w.Render(change.AddIndex{Index: index})[0]
		statement.Hazard = ""
		statements = append(statements, statement)
	}
	return statements
}

// Atomically writes a ReplaceKey as one statement, so that the table keeps its old
// key if its rows do not fit the new one. It returns nil if no ALTER TABLE drops that key.
func (w Writer) Atomically(hazard string, op ReplaceKey) []Statement {
	drop := w.Render(op.DropKey)[0]
	if drop.Action == "" {
		return nil
	}

	add := w.addConstraint(op.With)
	both := w.AlterTable(hazard, drop.Action+", "+add.Action)
	both.Changes = slices.Concat(drop.Changes, add.Changes)
	return []Statement{both}
}

// Position writes FIRST or AFTER, where the engine has them.
func (w Writer) Position(at change.Position) string {
	switch {
	case !w.PlacesColumns:
		return ""
	case at.First:
		return " FIRST"
	case at.After != "":
		return " AFTER " + w.Quote(at.After)
	}
	return ""
}

// CommentOnTable writes COMMENT ON TABLE.
func (w Writer) CommentOnTable(text string) Statement {
	sql := "COMMENT ON TABLE " + w.Name() + " IS " + w.Literal(text)
	return w.Statement("", sql, change.SetTable{Comment: &text})
}

// CommentOnColumn writes COMMENT ON COLUMN.
func (w Writer) CommentOnColumn(column, text string) Statement {
	sql := "COMMENT ON COLUMN " + w.Name() + "." + w.Quote(column) + " IS " + w.Literal(text)
	return w.Statement("", sql, change.AlterColumn{Name: column, Comment: &text})
}
