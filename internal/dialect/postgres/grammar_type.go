package postgres

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readCreateType follows CREATE TYPE. Only enums are in the model.
func readCreateType(p *ddl.Parser) {
	name := p.QualifiedName()
	if !p.Accept("AS") || !p.Is("ENUM") {
		return
	}
	labels := p.TypeSpec().Labels(p)
	p.Emit(change.CreateType{Type: schema.UserType{Schema: name.Schema, Name: name.Name, Labels: labels}})
}

func readAlterType(p *ddl.Parser) {
	op := change.AlterType{Name: p.QualifiedName()}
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
	case p.Accept("RENAME", "TO"):
		op.To = p.Name()
	default:
		return
	}
	p.EmitOptional(op, optional)
}

// readCreateDomain follows CREATE DOMAIN, whose type and clauses are a column's.
func readCreateDomain(p *ddl.Parser) {
	name := p.QualifiedName()
	p.Accept("AS")
	column := ddl.ColumnDefinition{Table: &schema.Table{}}
	p.Type(&column.Column)
	for more := true; more; {
		more = p.ColumnOption(&column)
	}

	p.Emit(change.CreateType{Type: schema.UserType{
		Schema:  name.Schema,
		Name:    name.Name,
		Base:    column.Type,
		NotNull: column.NotNull,
		Default: column.Default,
	}})
	for _, k := range column.Table.Constraints {
		if k.Kind == schema.Check {
			p.Emit(change.AlterType{Name: name, AddCheck: &k})
		}
	}
}

func readAlterDomain(p *ddl.Parser) {
	op := change.AlterType{Name: p.QualifiedName()}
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
	case p.Accept("ADD"):
		// A domain's constraint is a check, or else NOT NULL.
		column := ddl.ColumnDefinition{Table: &schema.Table{}}
		p.ColumnOption(&column)
		if checks := column.Table.Constraints; len(checks) > 0 {
			op.AddCheck = &checks[0]
		} else {
			op.NotNull = new(true)
		}
	case p.Accept("RENAME", "TO"):
		op.To = p.Name()
	default:
		return
	}
	p.Emit(op)
}
