package clickhouse

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
)

// modifyTTL ends where the next action starts, since commas also part its own rules.
var modifyTTL = ddl.NewClauses("MODIFY TTL <item> {, <item>}", "REMOVE TTL")

func readAction(p *ddl.Parser) bool {
	switch {
	case p.Is("("): // the server prints each action in parentheses
		p.Actions(p.Group())
	case p.Is("MODIFY", "ORDER", "BY"):
		clause := p.Sub(p.SkipItem())
		clause.Accept("MODIFY", "ORDER", "BY")
		p.Emit(change.SetTable{SortBy: new(readKey(clause))})
		if !clause.Done() {
			p.Actions(clause.Rest())
		}
	case p.Accept("COMMENT", "COLUMN"):
		optional := p.Accept("IF", "EXISTS")
		p.EmitOptional(change.AlterColumn{Name: p.Name(), Comment: new(p.Value())}, optional)
	case p.Is("MODIFY", "COMMENT") && p.Ahead(2).Kind == ddl.String:
		p.Advance(2)
		p.Emit(change.SetTable{Comment: new(p.Value())})
	case p.SkipClause(noBearing.Clauses.Action): // some start as an action on partitions or columns does
	default:
		return readModifyTTL(p) || readRemoveProperty(p)
	}
	return true
}

func readModifyTTL(p *ddl.Parser) bool {
	rest := p.Rest()
	if !p.SkipClause(modifyTTL) {
		return false
	}

	var op change.SetExpiry
	rules := rest[2 : len(rest)-len(p.Rest())]
	op.Deletes = deletesRows(p.Sub(rules))
	for _, token := range rules {
		if token.IsName() {
			op.Names = append(op.Names, asWritten(token))
		}
	}
	p.Emit(op)
	return true
}

// readRemoveProperty reads MODIFY COLUMN c REMOVE DEFAULT and the like.
func readRemoveProperty(p *ddl.Parser) bool {
	ahead := *p
	if !ahead.Accept("MODIFY") {
		return false
	}
	ahead.Accept("COLUMN")
	optional := ahead.Accept("IF", "EXISTS")
	if !ahead.Ahead(1).Is("REMOVE") {
		return false
	}
	*p = ahead

	op := change.AlterColumn{Name: p.Name()}
	p.Expect("REMOVE")
	if p.Keyword() == "" {
		p.Expected("a property")
	}
	switch p.Next().Text {
	case "MATERIALIZED", "ALIAS":
		op.Generated = new("")
	case "DEFAULT":
		op.Default = new("")
	case "COMMENT":
		op.Comment = new("")
	case "CODEC", "TTL", "SETTINGS":
	default:
		p.Fail("%.40s is no property that a column can lose", p.Previous().Text)
	}
	p.EmitOptional(op, optional)
	return true
}
