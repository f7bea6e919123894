package dialect

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Qualified writes a name with its schema.
func (d *Dialect) Qualified(name schema.Name) string {
	if name.Schema == "" {
		return d.Quote(name.Name)
	}
	return d.Quote(name.Schema) + "." + d.Quote(name.Name)
}

// Names writes a list of names.
func (d *Dialect) Names(names []string) string { return JoinEach(names, ", ", d.Quote) }

// Expression writes SQL from the model without its comments. Text that could end
// the statement, which only a doctored snapshot holds, becomes a harmless literal.
func (d *Dialect) Expression(text string) string {
	tokens := ddl.Tokenize(d.Syntax, text)
	for _, token := range tokens {
		if token.Is(";") || token.Is(`\`) {
			return d.Literal(text)
		}
	}
	return ddl.Join(tokens)
}

// TypeName writes a declared type. One from a doctored snapshot cannot end the statement or hide its end.
func (d *Dialect) TypeName(declared string) string {
	mayEndStatement := strings.ContainsAny(declared, `;\`)
	mayStartComment := strings.Contains(declared, "#") || strings.Contains(declared, "--") || strings.Contains(declared, "/*")
	if mayEndStatement || mayStartComment {
		return d.Expression(declared)
	}
	return declared
}

// Parts writes the parts of an index or partition key.
func (d *Dialect) Parts(parts []schema.IndexPart) string { return JoinEach(parts, ", ", d.part) }

func (d *Dialect) part(part schema.IndexPart) string {
	switch {
	case part.Column == "":
		return "(" + d.Expression(part.Expression) + ")"
	case part.Prefix > 0:
		return fmt.Sprintf("%s(%d)", d.Quote(part.Column), part.Prefix)
	}
	return d.Quote(part.Column)
}

// Bound writes one value of a partition's bound, which the model keeps in standard SQL.
func (d *Dialect) Bound(literal string) string {
	if text, quoted := Unquote(literal); quoted {
		return d.Literal(text)
	}
	return d.Expression(literal)
}

// Unquote returns the text of a bound that is a string. It returns any other bound as it is.
func Unquote(literal string) (text string, quoted bool) {
	if len(literal) < 2 || literal[0] != '\'' || literal[len(literal)-1] != '\'' {
		return literal, false
	}
	return strings.ReplaceAll(literal[1:len(literal)-1], "''", "'"), true
}

// Tuples writes the values of a list partition. Those of several columns get parentheses.
func Tuples(values [][]string, write func(tuple []string) string) string {
	return JoinEach(values, ", ", func(tuple []string) string {
		if len(tuple) > 1 {
			return "(" + write(tuple) + ")"
		}
		return write(tuple)
	})
}

// reservedKeyName is what some catalogs call every primary key. No statement may give that name.
const reservedKeyName = "PRIMARY"

// Constraint writes a constraint without its state.
func (d *Dialect) Constraint(k schema.Constraint) string {
	if k.Name == "" || k.Name == reservedKeyName {
		return d.constraintBody(k)
	}
	return "CONSTRAINT " + d.Quote(k.Name) + " " + d.constraintBody(k)
}

func (d *Dialect) constraintBody(k schema.Constraint) string {
	switch k.Kind {
	case schema.Check:
		return "CHECK (" + d.Expression(k.Expression) + ")"
	case schema.Exclusion:
		return "EXCLUDE " + d.Expression(k.Expression)
	}

	key := strings.ToUpper(string(k.Kind))
	if k.NullsEqual {
		key += " NULLS NOT DISTINCT"
	}
	key += " (" + d.Parts(catalog.Parts(k.Columns, k.Prefixes)) + ")"
	if k.Kind == schema.ForeignKey {
		return key + " " + d.references(k.References)
	}
	return key
}

func (d *Dialect) references(parent *schema.Reference) string {
	clause := "REFERENCES " + d.Qualified(parent.Table)
	if len(parent.Columns) > 0 {
		clause += " (" + d.Names(parent.Columns) + ")"
	}
	if parent.OnDelete != "" {
		clause += " ON DELETE " + parent.OnDelete
	}
	if parent.OnUpdate != "" {
		clause += " ON UPDATE " + parent.OnUpdate
	}
	return clause
}

// writtenConstraint reduces a constraint to what Constraint writes of it.
func writtenConstraint(k schema.Constraint) schema.Constraint {
	written := schema.Constraint{
		Kind:       k.Kind,
		Columns:    k.Columns,
		Prefixes:   k.Prefixes,
		Expression: k.Expression,
		References: k.References,
		NullsEqual: k.NullsEqual,
	}
	if k.Name != reservedKeyName {
		written.Name = k.Name
	}
	return written
}
