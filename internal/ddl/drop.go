package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) drop() {
	if p.Syntax.Grammar.Drop.reads(p) {
		return
	}

	p.Accept("FOREIGN")
	switch {
	case p.Is("TEMPORARY"): // it never takes a lasting table of the same name
	case p.AcceptAny("TABLE", "TABLES"):
		p.eachTable(change.DropTable{})
	case p.IsAny("INDEX", "TRIGGER", "TYPE", "DOMAIN", "SCHEMA", "DATABASE"):
		kind := p.Next().Text
		p.Accept("CONCURRENTLY")
		optional := p.Accept("IF", "EXISTS")
		p.Each(func() { p.dropObject(kind, optional) })
		p.AcceptAny("CASCADE", "RESTRICT")
		p.endStatement(p.clauses().AfterDrop)
	default:
		p.expectObjectOfNoBearing()
	}
}

// EndsInCascade reports whether the statement's last word is CASCADE.
func (p *Parser) EndsInCascade() bool { return p.tokens[len(p.tokens)-1].Is("CASCADE") }

func (p *Parser) dropObject(kind string, optional bool) {
	name := p.ObjectName()
	inSchema := p.Table.Schema
	if !p.atClause(p.clauses().AfterDrop) && p.Accept("ON") {
		p.Table = p.QualifiedName()
	}

	switch kind {
	case "INDEX":
		p.EmitOptional(change.DropKey{Key: change.Key{Name: name}, Index: true, Cascade: p.EndsInCascade()}, optional)
	case "TRIGGER":
		p.EmitOptional(change.AlterTrigger{Name: name, Drop: true}, optional)
	case "SCHEMA", "DATABASE":
		if kind == "SCHEMA" || p.Syntax.Traits.DatabaseIsSchema {
			p.EmitOptional(change.DropSchema{Name: name}, optional)
		}
	case "TYPE", "DOMAIN":
		// Most kinds of type are not in the model, so this one may be unknown.
		op := change.AlterType{Name: schema.Name{Schema: inSchema, Name: name}, Drop: true, Cascade: p.EndsInCascade()}
		p.EmitOptional(op, true)
	}
}
