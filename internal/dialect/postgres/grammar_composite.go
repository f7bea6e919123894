package postgres

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// readComposite follows CREATE TYPE name AS.
func readComposite(p *ddl.Parser, name schema.Name) {
	composite := schema.UserType{Schema: name.Schema, Name: name.Name, Kind: schema.Composite}
	if !p.Accept("(", ")") {
		p.List(func() {
			composite.Fields = append(composite.Fields, schema.Field{Name: p.Name(), Type: readFieldType(p)})
		})
	}
	p.Emit(change.CreateType{Type: composite})
}

func readFieldType(p *ddl.Parser) string {
	var column schema.Column
	p.Type(&column)
	if p.Accept("COLLATE") {
		p.Path()
	}
	return column.Type
}

// readRange follows CREATE TYPE name AS RANGE. A range keeps no length or precision of its subtype.
func readRange(p *ddl.Parser, name schema.Name) {
	created := schema.UserType{Schema: name.Schema, Name: name.Name, Kind: schema.Range}
	p.List(func() {
		if p.Accept("SUBTYPE", "=") {
			subtype, _ := dialect.SplitType(readFieldType(p))
			created.Fields = []schema.Field{{Type: subtype}}
		}
		p.SkipItem()
	})
	p.Emit(change.CreateType{Type: created})
}

// readFieldActions follows ALTER TYPE name.
func readFieldActions(p *ddl.Parser, name schema.Name) {
	p.Each(func() {
		op := change.AlterField{Type: name}
		optional := false
		switch {
		case p.Accept("ADD", "ATTRIBUTE"):
			op.To = schema.Field{Name: p.Name(), Type: readFieldType(p)}
		case p.Accept("DROP", "ATTRIBUTE"):
			optional = p.Accept("IF", "EXISTS")
			op.Name = p.Name()
		case p.Accept("RENAME", "ATTRIBUTE"):
			op.Name = p.Name()
			p.Expect("TO")
			op.To.Name = p.Name()
		default:
			p.Expect("ALTER", "ATTRIBUTE")
			op.Name = p.Name()
			p.Accept("SET", "DATA")
			p.Expect("TYPE")
			op.To.Type = readFieldType(p)
		}
		p.AcceptAny("CASCADE", "RESTRICT")
		p.EmitOptional(op, optional)
	})
	expectEnd(p)
}
