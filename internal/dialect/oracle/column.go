package oracle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// column writes a column's definition.
func column(w dialect.Writer, c schema.Column) string {
	text := quote(c.Name)
	if c.Type != ddl.DerivedType {
		text += " " + w.TypeName(c.Type)
	}
	if c.Collation != "" {
		text += " COLLATE " + quote(c.Collation)
	}
	if c.Invisible {
		text += " INVISIBLE"
	}

	switch {
	case c.Generated != "":
		text += " GENERATED ALWAYS AS (" + w.Expression(c.Generated) + ") VIRTUAL"
	case c.Identity != "":
		text += identityClause(c.Identity)
	case c.Default != "" && c.DefaultOnNull:
		text += " DEFAULT ON NULL " + w.Expression(c.Default)
	case c.Default != "":
		text += " DEFAULT " + w.Expression(c.Default)
	}

	if c.NotNull {
		text += " NOT NULL"
	}
	return text
}

// writtenColumn is the column that the definition of c gives.
func writtenColumn(c schema.Column) schema.Column {
	written := schema.Column{
		Name:      c.Name,
		Type:      c.Type,
		Collation: c.Collation,
		Invisible: c.Invisible,
		NotNull:   c.NotNull,
	}
	switch {
	case c.Generated != "":
		written.Generated = c.Generated
	case c.Identity != "":
		written.Identity = c.Identity
		written.NotNull = true
	case c.Default != "":
		written.Default = c.Default
		written.DefaultOnNull = c.DefaultOnNull
		written.NotNull = c.NotNull || c.DefaultOnNull
	}
	return written
}

func identityClause(identity schema.Identity) string {
	return " GENERATED " + strings.ToUpper(string(identity)) + " AS IDENTITY"
}

func addColumn(w dialect.Writer, c schema.Column) []dialect.Statement {
	hazard := dialect.BriefLock
	if note := fitType(w.Catalog, w.Table, &c); note != "" {
		hazard += "; " + note
	}
	added := change.AddColumn{Column: writtenColumn(c)}
	return []dialect.Statement{w.AlterTable(hazard, "ADD ("+column(w, c)+")", added)}
}

// alterColumn writes up to four statements, since visibility and comments cannot share one with the rest.
func alterColumn(w dialect.Writer, op change.AlterColumn) []dialect.Statement {
	old := *w.Table.Column(op.Name)
	wanted := op.Applied(old)

	// The model does not tell a declared NOT NULL from one that a primary key implied,
	// and Oracle refuses to remove one that is not there. So a person has to look.
	mayBeNullableAlready := old.NotNull && !wanted.NotNull && (old.NotNullByCheck || wasInPrimaryKey(w, wanted.Name))
	if mayBeNullableAlready {
		wanted.NotNull = true
	}

	statements := modifyDefinition(w, old, wanted)
	if mayBeNullableAlready {
		statements = append(statements, allowNullByHand(w, wanted.Name))
	}
	if op.Invisible != nil {
		statements = append(statements, setVisibility(w, wanted))
	}
	if wanted.Comment != old.Comment {
		statements = append(statements, w.CommentOnColumn(wanted.Name, oneLine(wanted.Comment)))
	}
	return statements
}

// modifyDefinition states only what changes, because restating NULL or NOT NULL is an error.
func modifyDefinition(w dialect.Writer, old, wanted schema.Column) []dialect.Statement {
	op := change.AlterColumn{Name: wanted.Name}
	clauses := ""

	if wanted.Type != old.Type {
		clauses += " " + w.TypeName(wanted.Type)
		op.Type = &change.Type{Type: wanted.Type}
	}
	if wanted.Collation != old.Collation {
		name := cmp.Or(wanted.Collation, defaultCollation)
		clauses += " COLLATE " + quote(name)
		if op.Type != nil { // a change carries a collation only as a part of a type
			op.Type.Collation = name
		}
	}
	if wanted.Default != old.Default {
		clauses += " DEFAULT " + w.Expression(cmp.Or(wanted.Default, "NULL"))
		op.Default = &wanted.Default
	}
	if wanted.NotNull != old.NotNull {
		clauses += nullClause(wanted)
		op.NotNull = &wanted.NotNull
	}
	if wanted.Identity != old.Identity && wanted.Identity != "" {
		clauses += identityClause(wanted.Identity)
		op.Identity = &wanted.Identity
	}
	if clauses == "" {
		return nil
	}

	hazard := dialect.BriefLock
	if domain(w.Catalog, &old).Padded && !domain(w.Catalog, &wanted).Padded {
		hazard += "; stored values keep their trailing blanks"
	}
	return []dialect.Statement{modify(w, hazard, clauses, op)}
}

func nullClause(c schema.Column) string {
	if c.NotNull {
		return " NOT NULL"
	}
	return " NULL"
}

func allowNullByHand(w dialect.Writer, name string) dialect.Statement {
	if w.Table.Column(name).NotNullByCheck {
		drop := w.AlterTable("a CHECK keeps NULL out of it, which MODIFY does not remove (ORA-01451); DBA_CONSTRAINTS has its name",
			"DROP CONSTRAINT "+quote("<the check on "+name+">"), change.AlterColumn{Name: name, NotNull: new(false)})
		drop.Manual = true
		return drop
	}
	const hazard = "only if the column is declared NOT NULL; if just its old key made it so, it takes NULL already (ORA-01451)"
	statement := modify(w, hazard, " NULL", change.AlterColumn{Name: name, NotNull: new(false)})
	statement.Manual = true
	return statement
}

func setVisibility(w dialect.Writer, c schema.Column) dialect.Statement {
	const hazard = "changes only the logical order, not how rows are stored; needs 12c or later; " +
		"stop applying rows until it is visible again"

	clause := " VISIBLE"
	if c.Invisible {
		clause = " INVISIBLE"
	}
	return modify(w, hazard, clause, change.AlterColumn{Name: c.Name, Invisible: &c.Invisible})
}

func modify(w dialect.Writer, hazard, clauses string, op change.AlterColumn) dialect.Statement {
	return w.AlterTable(hazard, "MODIFY ("+quote(op.Name)+clauses+")", op)
}

// wasInPrimaryKey looks at the table as it was read, before any statement of the script.
func wasInPrimaryKey(w dialect.Writer, name string) bool {
	return slices.ContainsFunc(w.Catalog.Tables, func(t *schema.Table) bool {
		if t.ID() != w.Table.ID() {
			return false
		}
		key := t.PrimaryKey()
		return key != nil && slices.Contains(key.Columns, name)
	})
}
