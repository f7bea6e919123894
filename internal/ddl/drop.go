package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) dropObject() {
	if p.Is("TEMPORARY") {
		return // it never takes the lasting table of the same name
	}
	p.Accept("FOREIGN")
	switch kind := p.OneOf("TABLE", "TABLES", "INDEX", "TRIGGER", "TYPE", "DOMAIN", "PUBLICATION", "SCHEMA", "DATABASE"); kind {
	case "":
		if !p.Is("DATA", "WRAPPER") {
			p.irrelevantObject()
		}
	case "TABLE", "TABLES":
		p.eachTable(change.DropTable{}, p.Accept("IF", "EXISTS"))
	default:
		p.Accept("CONCURRENTLY")
		optional := p.Accept("IF", "EXISTS")
		for more := true; more; more = p.Accept(",") {
			p.dropNamed(kind, optional)
		}
	}
}

func (p *Parser) dropNamed(kind string, optional bool) {
	name := p.ownedName()
	inSchema := p.Table.Schema
	if p.Accept("ON") && !p.Is("CLUSTER") {
		p.Table = p.QualifiedName()
	}
	switch {
	case kind == "INDEX":
		p.emit(change.DropKey{Key: change.Key{Name: name}, Index: true}, optional)
	case kind == "TRIGGER":
		p.emit(change.AlterTrigger{Name: name, Drop: true}, optional)
	case kind == "PUBLICATION":
		p.emit(change.Publish{Action: change.DropPublication, Publication: schema.Publication{Name: name}}, optional)
	case kind == "SCHEMA" || kind == "DATABASE" && p.Syntax.Backticks:
		p.emit(change.DropSchema{Name: name}, optional)
	case kind != "DATABASE":
		p.emit(change.AlterType{Name: schema.Name{Schema: inSchema, Name: name}, Drop: true}, true)
	}
}
