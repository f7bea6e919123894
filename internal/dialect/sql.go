package dialect

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// SQL is how an engine's statements are written.
type SQL struct {
	// Client runs the script; Preamble makes it stop at the first error.
	Client   string
	Preamble []string
	// Tested is set when this project runs the statements on the real engine.
	Tested bool
	// NameLimit is the longest name, in bytes; 0 is no limit.
	NameLimit func(cat *schema.Catalog) int

	Quote   func(name string) string
	Literal func(text string) string
	// Column writes a column's definition.
	Column func(w Writer, c schema.Column) string
	// Own writes what differs from the common form, and returns nil for the rest.
	Own func(w Writer, op change.Op) []Statement
	// Refuses says why the engine will not make a change, or "".
	Refuses func(w Writer, op change.Op) string
	// Design fits a new table within the engine's limits, and says what that cost.
	Design func(w Writer) (notes []string)
	// Reorder returns the changes that put columns into this order, or nil if
	// only a rebuild can. It is asked only where PlacesColumns is not set.
	Reorder func(w Writer, order []string) []change.Op
	// Surrogate is the ALTER TABLE action that adds a key which the engine fills.
	Surrogate string
	// Load says how to read a consistent copy from this engine.
	Load string
}

// Statement is a statement without its terminator.
type Statement struct {
	SQL string
	// Hazard says what it locks, rewrites or leaves to be done.
	Hazard string
	// Manual statements are shown as comments, because a person has to decide or act.
	Manual      bool
	Destructive bool
	// Head is the start of a statement that a script has to join with its neighbours that start alike.
	// Action is the rest of it.
	Head, Action string
	// Changes is what the statement does to the model, so that nobody has to read its SQL back.
	Changes []change.Change
}

// One is a list of one statement.
func One(hazard, format string, args ...any) []Statement {
	return []Statement{{SQL: fmt.Sprintf(format, args...), Hazard: hazard}}
}

// Writer writes statements about one table, which is as it was before the change.
type Writer struct {
	*Dialect
	Catalog *schema.Catalog
	Table   *schema.Table
}

// On returns a writer for a table. The table may be nil for changes that concern none.
func (d *Dialect) On(cat *schema.Catalog, t *schema.Table) Writer {
	if t == nil {
		t = &schema.Table{}
	}
	return Writer{d, cat, t}
}

// Qualified writes a name with its schema.
func (d *Dialect) Qualified(name schema.Name) string {
	if name.Schema == "" {
		return d.Quote(name.Name)
	}
	return d.Quote(name.Schema) + "." + d.Quote(name.Name)
}

// Names writes a list of names.
func (d *Dialect) Names(names []string) string { return JoinEach(names, ", ", d.Quote) }

// JoinEach writes each item and joins the results.
func JoinEach[T any](items []T, separator string, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return strings.Join(texts, separator)
}

// Expression rewrites stored SQL without its comments. Text that could end the
// statement, which only a doctored snapshot holds, becomes a harmless literal.
func (d *Dialect) Expression(text string) string {
	tokens := ddl.Tokenize(d.Syntax, text)
	for _, t := range tokens {
		if t.Is(";") || t.Is(`\`) {
			return d.Literal(text)
		}
	}
	return ddl.Join(tokens)
}

// TypeName writes a declared type. One from a doctored snapshot cannot end the statement or hide its end.
func (d *Dialect) TypeName(declared string) string {
	if strings.ContainsAny(declared, ";\\#") || strings.Contains(declared, "--") || strings.Contains(declared, "/*") {
		return d.Expression(declared)
	}
	return declared
}

// Parts writes the parts of an index or partition key.
func (d *Dialect) Parts(parts []schema.IndexPart) string {
	return JoinEach(parts, ", ", func(p schema.IndexPart) string {
		switch {
		case p.Column == "":
			return "(" + d.Expression(p.Expression) + ")"
		case p.Prefix > 0:
			return fmt.Sprintf("%s(%d)", d.Quote(p.Column), p.Prefix)
		}
		return d.Quote(p.Column)
	})
}

// Bound writes one value of a partition's bound, which the model keeps in standard SQL.
func (d *Dialect) Bound(literal string) string {
	if text, quoted := Unquote(literal); quoted {
		return d.Literal(text)
	}
	return d.Expression(literal)
}

// Unquote returns the text of a bound that is a string.
func Unquote(literal string) (string, bool) {
	if len(literal) < 2 || literal[0] != '\'' || literal[len(literal)-1] != '\'' {
		return literal, false
	}
	return strings.ReplaceAll(literal[1:len(literal)-1], "''", "'"), true
}

// Tuples writes the values of a list partition.
func Tuples(values [][]string, write func(tuple []string) string) string {
	return JoinEach(values, ", ", func(tuple []string) string {
		if len(tuple) > 1 {
			return "(" + write(tuple) + ")"
		}
		return write(tuple)
	})
}

// Constraint writes a constraint without its state.
func (d *Dialect) Constraint(k schema.Constraint) string {
	text := strings.ToUpper(string(k.Kind)) + " (" + d.Parts(catalog.Parts(k.Columns, k.Prefixes)) + ")"
	switch k.Kind {
	case schema.Check:
		text = "CHECK (" + d.Expression(k.Expression) + ")"
	case schema.Exclusion:
		text = "EXCLUDE " + d.Expression(k.Expression)
	case schema.ForeignKey:
		text += " REFERENCES " + d.Qualified(k.References.Table)
		text += When(len(k.References.Columns) > 0, " ("+d.Names(k.References.Columns)+")")
		text += When(k.References.OnDelete != "", " ON DELETE "+k.References.OnDelete)
		text += When(k.References.OnUpdate != "", " ON UPDATE "+k.References.OnUpdate)
	}
	if k.Name == "" || k.Name == "PRIMARY" {
		return text
	}
	return "CONSTRAINT " + d.Quote(k.Name) + " " + text
}

// When returns the text if the condition holds.
func When(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Name writes the table's name.
func (w Writer) Name() string { return w.Qualified(w.Table.ID()) }

// Alter writes one ALTER TABLE.
func (w Writer) Alter(hazard, format string, args ...any) []Statement {
	return One(hazard, "ALTER TABLE %s %s", w.Name(), fmt.Sprintf(format, args...))
}

// AddSurrogate adds a key which the engine fills.
func (w Writer) AddSurrogate() Statement {
	return w.Alter("rewrites every row, which takes downtime on a large table; the target needs the column and a fresh load", "%s", w.Surrogate)[0]
}

// Create writes CREATE TABLE with its columns and constraints, and any further items.
func (w Writer) Create(more ...string) string {
	var items []string
	for _, c := range w.Table.Columns {
		items = append(items, w.Column(w, c))
	}
	for _, k := range w.Table.Constraints {
		items = append(items, w.Constraint(k))
	}
	return "CREATE TABLE " + w.Name() + " (\n  " + strings.Join(append(items, more...), ",\n  ") + "\n)"
}

// CreateIndexes writes a statement for each of the table's indexes.
func (w Writer) CreateIndexes() (statements []Statement) {
	for _, x := range w.Table.Indexes {
		statements = append(statements, Statement{SQL: w.Render(change.AddIndex{Index: x})[0].SQL})
	}
	return statements
}

// Render writes the statements that make a change; none if the engine has no such thing.
func (w Writer) Render(op change.Op) []Statement {
	statements := w.Own(w, op)
	if statements == nil {
		statements = w.common(op)
	}
	switch op.(type) {
	case change.DropTable, change.DropColumn, change.Truncate, change.DropPartition:
		for i := range statements {
			statements[i].Destructive = true
		}
	}
	return statements
}

// ReplaceKey drops a key and adds another in its place.
type ReplaceKey struct {
	change.DropKey
	With schema.Constraint
}

// Atomically writes a ReplaceKey as one statement where it can, so that the
// table keeps its old key if its rows do not fit the new one.
func (w Writer) Atomically(hazard string, op ReplaceKey) []Statement {
	action, alters := strings.CutPrefix(w.Render(op.DropKey)[0].SQL, "ALTER TABLE "+w.Name()+" ")
	if !alters {
		return nil
	}
	return w.Alter(hazard, "%s, ADD %s", action, w.Constraint(op.With))
}

// Hazards that several engines share.
const (
	BriefLock = "takes a brief exclusive lock"
	Destroys  = "destroys data"
	Scans     = "scans the table, and fails if its rows do not comply"
)

func (w Writer) common(op change.Op) []Statement {
	switch op := op.(type) {
	case change.DropTable:
		return One(Destroys, "DROP TABLE %s", w.Name())
	case change.RenameTable:
		return w.Alter(BriefLock, "RENAME TO %s", w.Quote(op.To.Name))
	case change.Truncate:
		if len(op.Partitions) > 0 {
			return w.Alter(Destroys, "TRUNCATE PARTITION %s", w.Names(op.Partitions))
		}
		return One(Destroys, "TRUNCATE TABLE %s", w.Name())
	case change.AddColumn:
		return w.Alter(BriefLock, "ADD COLUMN %s%s", w.Column(w, op.Column), w.Position(op.Position))
	case change.DropColumn:
		return w.Alter(Destroys, "DROP COLUMN %s", w.Quote(op.Name))
	case change.RenameColumn:
		return w.Alter(BriefLock, "RENAME COLUMN %s TO %s", w.Quote(op.From), w.Quote(op.To))
	case change.AddConstraint:
		return w.Alter(Scans, "ADD %s", w.Constraint(op.Constraint))
	case ReplaceKey:
		drop := w.Render(op.DropKey)
		drop[0].Hazard += "; if the next statement fails, the table is left without this key"
		return append(drop, w.Render(change.AddConstraint{Constraint: op.With})...)
	case change.DropKey:
		if op.Index {
			return One(BriefLock, "DROP INDEX %s", w.Qualified(schema.Name{Schema: w.Table.Schema, Name: op.Name}))
		} else if op.Name == "" {
			return w.Alter(BriefLock, "DROP %s%s", strings.ToUpper(string(op.Kind)), When(op.Kind == schema.Unique, " ("+w.Names(op.Columns)+")"))
		}
		return w.Alter(BriefLock, "DROP CONSTRAINT %s", w.Quote(op.Name))
	case change.AddIndex:
		x := op.Index
		return One("reads the whole table and blocks writes meanwhile", "CREATE %sINDEX %sON %s (%s)%s", When(x.Unique, "UNIQUE "),
			When(x.Name != "", w.Quote(x.Name)+" "), w.Name(), w.Parts(x.Parts), When(x.Where != "", " WHERE "+w.Expression(x.Where)))
	case change.DropPartition:
		return w.Alter(Destroys, "DROP PARTITION %s", w.Quote(op.Name))
	case change.CreateSchema:
		return One("", "CREATE DATABASE IF NOT EXISTS %s", w.Quote(op.Name))
	}
	return nil
}

// Position writes FIRST or AFTER, where the engine has them.
func (w Writer) Position(at change.Position) string {
	switch {
	case !w.PlacesColumns:
		return ""
	case at.First:
		return " FIRST"
	}
	return When(at.After != "", " AFTER "+w.Quote(at.After))
}

// Comment writes COMMENT ON for a column or, with no name, the table.
func (w Writer) Comment(column, text string) []Statement {
	if column == "" {
		return One("", "COMMENT ON TABLE %s IS %s", w.Name(), w.Literal(text))
	}
	return One("", "COMMENT ON COLUMN %s.%s IS %s", w.Name(), w.Quote(column), w.Literal(text))
}

// Words makes a set of the words in a text.
func Words(text string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		all[word] = true
	}
	return all
}
