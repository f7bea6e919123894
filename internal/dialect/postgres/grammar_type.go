package postgres

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// noteType enters a new type, which bare names may mean from now on.
func noteType(p *ddl.Parser, name schema.Name) {
	stateOf(p).add(change.TypeObject, name)
	p.Session.ForgetTypes()
}

// schemaOfType finds a column's type on the search path. It gives "" for a built-in one, which comes first.
func schemaOfType(p *ddl.Parser, name string) string {
	state := stateOf(p)
	if state.path() == nil {
		return ""
	}
	found := state.find(change.TypeObject, name)
	if found == "" || found == temporarySchema || isBuiltInName(name) {
		return ""
	}
	return found
}

func isBuiltInName(name string) bool {
	_, isBuiltIn := builtInDomain(&schema.Catalog{}, name)
	return isBuiltIn && !extensionTypes[name] || synonyms[strings.ToUpper(name)] != ""
}

// canonicalTypeWord gives one spelling to the last word of a type and to its synonyms.
func canonicalTypeWord(word string) string {
	lastWords := map[string]string{"VARYING": "varchar", "PRECISION": "double precision", "ZONE": "time"}
	name := cmp.Or(lastWords[word], synonyms[word], strings.ToLower(word))
	if takesFraction(name) {
		return "time"
	}
	return name
}

// readCreateType follows CREATE TYPE. A base type, whose values only its functions know, is not in the model.
func readCreateType(p *ddl.Parser) {
	name := readNewName(p)
	noteType(p, name)
	switch {
	case !p.Accept("AS"):
		return
	case p.Is("("):
		readComposite(p, name)
		return
	case p.Accept("RANGE"):
		readRange(p, name)
		return
	case !p.Is("ENUM"):
		return
	}
	labels := p.TypeSpec().Labels(p)
	p.Emit(change.CreateType{Type: schema.UserType{Schema: name.Schema, Name: name.Name, Labels: labels}})
}

func readDropTypes(p *ddl.Parser) {
	p.Accept("IF", "EXISTS")
	p.Each(func() {
		name := readName(p, change.TypeObject)
		stateOf(p).drop(change.TypeObject, name)
		// Most kinds of type are not in the model, so this one may be unknown.
		p.EmitOptional(change.AlterType{Name: name, Drop: true, Cascade: p.EndsInCascade()}, true)
	})
	p.Session.ForgetTypes()
}

// readTypeMove reads RENAME TO or SET SCHEMA, and reports whether it did.
func readTypeMove(p *ddl.Parser, op *change.AlterType) bool {
	switch {
	case p.Accept("RENAME", "TO"):
		op.To = p.Name()
	case p.Accept("SET", "SCHEMA"):
		op.ToSchema = p.Name()
	default:
		return false
	}
	stateOf(p).move(change.TypeObject, op.Name, schema.Name{Schema: op.ToSchema, Name: op.To})
	p.Session.ForgetTypes()
	return true
}

func expectEnd(p *ddl.Parser) {
	if !p.Done() {
		p.Expected("a semicolon")
	}
}

func readAlterType(p *ddl.Parser) {
	op := change.AlterType{Name: readName(p, change.TypeObject)}
	optional := false
	switch {
	case p.Accept("ADD", "VALUE"):
		optional = p.Accept("IF", "NOT", "EXISTS")
		op.Label = p.Value()
		if p.Accept("BEFORE") {
			op.Before = p.Value()
		} else if p.Accept("AFTER") {
			op.After = p.Value()
		}
	case p.Accept("RENAME", "VALUE"):
		op.OldLabel = p.Value()
		p.Expect("TO")
		op.Label = p.Value()
	case readTypeMove(p, &op):
	case p.Ahead(1).Is("ATTRIBUTE") && ddl.Contains(p.Rest(), "CASCADE") && stateOf(p).hasTypedTables:
		p.Fail("it changes the tables of this type, which driftcheck does not follow; read the database live or from a dump")
	case p.Ahead(1).Is("ATTRIBUTE"):
		readFieldActions(p, op.Name)
		return
	case p.Is("OWNER", "TO"), p.Is("SET", "("):
		return
	default:
		p.Expected("ADD VALUE, RENAME, SET SCHEMA or another action on a type")
	}
	expectEnd(p)
	p.EmitOptional(op, optional)
}

// readCreateDomain follows CREATE DOMAIN, whose type and clauses are a column's.
func readCreateDomain(p *ddl.Parser) {
	name := readNewName(p)
	p.Accept("AS")
	column := ddl.ColumnDefinition{Table: &schema.Table{}}
	p.Type(&column.Column)
	for more := true; more; {
		more = p.ColumnOption(&column)
	}
	expectEnd(p)
	noteType(p, name)

	p.Emit(change.CreateType{Type: schema.UserType{
		Schema:    name.Schema,
		Name:      name.Name,
		Base:      column.Type,
		NotNull:   column.NotNull,
		Default:   column.Default,
		Collation: column.Collation,
	}})
	for _, k := range column.Table.Constraints {
		if k.Kind == schema.Check {
			p.Emit(change.AlterType{Name: name, AddCheck: &k})
		}
	}
}

func readAlterDomain(p *ddl.Parser) {
	op := change.AlterType{Name: readName(p, change.TypeObject)}
	switch {
	case p.Accept("SET", "NOT", "NULL"):
		op.NotNull = new(true)
	case p.Accept("DROP", "NOT", "NULL"):
		op.NotNull = new(false)
	case p.Accept("SET", "DEFAULT"):
		op.Default = new(p.DefaultValue())
	case p.Accept("DROP", "DEFAULT"):
		op.Default = new("")
	case p.Accept("DROP", "CONSTRAINT"):
		p.Accept("IF", "EXISTS")
		op.DropCheck = p.Name()
		p.AcceptAny("CASCADE", "RESTRICT")
	case p.Accept("RENAME", "CONSTRAINT"):
		op.OldCheck = p.Name()
		p.Expect("TO")
		op.NewCheck = p.Name()
	case p.Accept("ADD"):
		// A domain's constraint is a check, or else NOT NULL.
		column := ddl.ColumnDefinition{Table: &schema.Table{}}
		p.ColumnOption(&column)
		if checks := column.Table.Constraints; len(checks) > 0 {
			op.AddCheck = &checks[0]
		} else {
			op.NotNull = new(true)
		}
	case readTypeMove(p, &op):
	case p.Is("VALIDATE", "CONSTRAINT"), p.Is("OWNER", "TO"):
		return
	default:
		p.Expected("SET, DROP, ADD, RENAME or another action on a domain")
	}
	expectEnd(p)
	p.Emit(op)
}
