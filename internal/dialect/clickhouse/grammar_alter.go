package clickhouse

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
)

var (
	// upkeepVerbs start the actions that change only rows, storage or settings.
	upkeepVerbs = ddl.NewWords("DELETE UPDATE CLEAR FREEZE UNFREEZE APPLY COMPACT RESET REMOVE")
	// partVerbs act on partitions, which come and go with the rows and are no part of a definition.
	partVerbs = ddl.NewWords("DROP ATTACH DETACH FETCH MOVE REPLACE FORGET")
)

func readAction(p *ddl.Parser) bool {
	switch {
	case p.Is("("): // the server prints each action in parentheses
		p.Actions(p.Group())
	case p.Is("MODIFY", "ORDER", "BY"):
		clause := p.Sub(p.SkipItem())
		clause.Accept("MODIFY", "ORDER", "BY")
		p.Emit(change.SetTable{SortBy: new(readKey(clause))})
	case p.Accept("COMMENT", "COLUMN"):
		p.Emit(change.AlterColumn{Name: p.Name(), Comment: new(p.Value())})
	case atUpkeep(p):
		p.SkipListAction()
	default:
		return readRemoveProperty(p)
	}
	return true
}

// atUpkeep looks far enough to tell an action of no bearing from one on a column called projection or comment.
func atUpkeep(p *ddl.Parser) bool {
	switch {
	case p.Is("DROP", "PROJECTION"), p.Is("DROP", "STATISTICS"):
		return p.Ahead(2).IsName()
	case p.Is("MODIFY", "COMMENT"):
		return p.Ahead(2).Kind == ddl.String
	case p.Is("MODIFY", "TTL"), p.Is("MODIFY", "SETTING"), p.Is("MODIFY", "SAMPLE", "BY"):
		return true
	case partVerbs[p.Keyword()]:
		return p.Ahead(1).IsAny("PARTITION", "PART", "DETACHED")
	}
	return upkeepVerbs[p.Keyword()]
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
