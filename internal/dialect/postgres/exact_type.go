package postgres

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func userTypeName(w dialect.Writer, t *schema.UserType) string {
	return w.Qualified(schema.Name{Schema: t.Schema, Name: t.Name})
}

func copyType(w dialect.Writer, t *schema.UserType) []dialect.Statement {
	name := userTypeName(w, t)
	switch {
	case t.Kind == schema.Composite:
		field := func(f schema.Field) string { return quote(f.Name) + " " + w.TypeName(f.Type) }
		return dialect.One("", "CREATE TYPE %s AS (%s)", name, dialect.JoinEach(t.Fields, ", ", field))
	case t.Kind == schema.Range && len(t.Fields) > 0:
		return dialect.One("", "CREATE TYPE %s AS RANGE (subtype = %s)", name, w.TypeName(t.Fields[0].Type))
	case t.Base == "":
		return dialect.One("", "CREATE TYPE %s AS ENUM (%s)", name, dialect.JoinEach(t.Labels, ", ", literal))
	}

	sql := "CREATE DOMAIN " + name + " AS " + collatedType(w, schema.Column{Type: t.Base, Collation: t.Collation})
	if t.Default != "" {
		sql += " DEFAULT " + w.Expression(t.Default)
	}
	if t.NotNull {
		sql += " NOT NULL"
	}
	for _, check := range t.Checks {
		sql += " " + w.Constraint(check)
	}
	return []dialect.Statement{{SQL: sql}}
}

func changeType(w dialect.Writer, old, wanted *schema.UserType) []dialect.Statement {
	switch {
	case old.Kind != "" || wanted.Kind != "" || old.Base != wanted.Base || old.Collation != wanted.Collation:
		return nil
	case old.Base == "":
		return addLabels(w, old, wanted)
	}

	statements := []dialect.Statement{}
	alter := func(action string) {
		statements = append(statements, dialect.Statement{SQL: "ALTER DOMAIN " + userTypeName(w, wanted) + " " + action})
	}
	if old.Default != wanted.Default {
		alter(defaultAction(w, wanted.Default))
	}
	if old.NotNull != wanted.NotNull {
		alter(nullAction(wanted.NotNull))
	}
	for _, check := range old.Checks {
		alter("DROP CONSTRAINT " + quote(cmp.Or(check.Name, old.Name+"_check")))
	}
	for _, check := range wanted.Checks {
		alter("ADD " + w.Constraint(check))
	}
	return statements
}

// addLabels gives nil unless all the old labels stay, in their order.
func addLabels(w dialect.Writer, old, wanted *schema.UserType) []dialect.Statement {
	kept := slices.DeleteFunc(slices.Clone(wanted.Labels), func(label string) bool { return !slices.Contains(old.Labels, label) })
	if !slices.Equal(kept, old.Labels) {
		return nil
	}

	var statements []dialect.Statement
	for i, label := range wanted.Labels {
		if slices.Contains(old.Labels, label) {
			continue
		}
		sql := "ALTER TYPE " + userTypeName(w, wanted) + " ADD VALUE IF NOT EXISTS " + literal(label)
		if i > 0 {
			sql += " AFTER " + literal(wanted.Labels[i-1])
		} else if len(kept) > 0 {
			sql += " BEFORE " + literal(kept[0])
		}
		statements = append(statements, dialect.Statement{SQL: sql, Hazard: "a label cannot be removed again", Alone: true})
	}
	return statements
}

func defaultAction(w dialect.Writer, expression string) string {
	if expression == "" {
		return "DROP DEFAULT"
	}
	return "SET DEFAULT " + w.Expression(expression)
}

func nullAction(notNull bool) string {
	if notNull {
		return "SET NOT NULL"
	}
	return "DROP NOT NULL"
}
