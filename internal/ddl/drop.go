package ddl

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) dropObject() {
	if p.Accept("TEMPORARY") {
		p.dropTemporary()
		return
	}
	p.Accept("FOREIGN")
	if p.Syntax.Client == Psql && p.cascades() && p.OneOf("FUNCTION", "ROUTINE") != "" {
		p.dropFunctions()
		return
	}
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

func (p *Parser) cascades() bool { return p.tokens[len(p.tokens)-1].Is("CASCADE") }

// triggerOn is a trigger with its table.
type triggerOn struct {
	table schema.Name
	name  string
}

// dropFunctions drops the triggers that run the functions.
func (p *Parser) dropFunctions() {
	p.Accept("IF", "EXISTS")
	for more := true; more; more = p.Accept(",") {
		function := p.QualifiedName()
		// A trigger's function has no parameters, so this is another of that name.
		overload := p.Is("(") && len(p.Group()) > 0
		var triggers []triggerOn
		for g, runs := range p.Session.triggers {
			home := p.Syntax.Habits.DefaultSchema
			if !overload && runs.Name == function.Name && cmp.Or(runs.Schema, home) == cmp.Or(function.Schema, home) {
				triggers = append(triggers, g)
				delete(p.Session.triggers, g)
			}
		}
		slices.SortFunc(triggers, func(a, b triggerOn) int {
			return cmp.Or(cmp.Compare(a.table.String(), b.table.String()), cmp.Compare(a.name, b.name))
		})
		for _, g := range triggers {
			p.Table = g.table
			p.emit(change.AlterTrigger{Name: g.name, Drop: true}, true)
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
		p.emit(change.DropKey{Key: change.Key{Name: name}, Index: true, Cascade: p.cascades()}, optional)
	case kind == "TRIGGER":
		p.emit(change.AlterTrigger{Name: name, Drop: true}, optional)
	case kind == "PUBLICATION":
		p.emit(change.Publish{Action: change.DropPublication, Publication: schema.Publication{Name: name}}, optional)
	case kind == "SCHEMA" || kind == "DATABASE" && p.Syntax.Backticks:
		p.emit(change.DropSchema{Name: name}, optional)
	case kind != "DATABASE":
		p.emit(change.AlterType{Name: schema.Name{Schema: inSchema, Name: name}, Drop: true, Cascade: p.cascades()}, true)
	}
}
