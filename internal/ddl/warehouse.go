package ddl

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	// upkeepVerbs start the actions of ClickHouse, StarRocks and Doris that change only rows, storage or secondary structures.
	upkeepVerbs = set("DELETE UPDATE CLEAR FREEZE UNFREEZE APPLY COMPACT CUMULATIVE BASE DISTRIBUTED RESET REMOVE")
	partVerbs   = set("DROP ATTACH DETACH FETCH MOVE REPLACE FORGET FREEZE UNFREEZE")
	// columnVerbs start the actions that must not be lost in a list of settings.
	columnVerbs = set("ADD DROP MODIFY RENAME ALTER")
)

// warehouseAction reads an ALTER TABLE action that only the warehouses have, and reports whether it did.
func (p *Parser) warehouseAction() bool {
	second := p.ahead(1)
	switch {
	case p.Is("("): // ClickHouse prints each action in brackets
		inner := p.Sub(p.Group())
		inner.alterActions()
		p.changes = append(p.changes, inner.changes...)
	case p.Accept("SWAP", "WITH"):
		p.swap(p.sibling())
	case p.Accept("REPLACE", "WITH", "TABLE"):
		p.replaceWith(p.sibling())
	case p.Is("MODIFY", "ORDER", "BY") && p.Syntax.TableOption != nil:
		var sorted schema.Table
		if p.Next(); !p.Syntax.TableOption(p.Sub(p.SkipItem()), &sorted) || sorted.Layout == nil {
			p.Fail("this engine has no MODIFY ORDER BY")
		}
		p.emit(change.SetTable{SortBy: &sorted.Layout.SortBy}, false)
	case p.Is("MODIFY", "COLUMN") && p.Syntax.ModifyRestates && p.ahead(3).Is("COMMENT"):
		p.pos += 2
		name := p.Name()
		p.Next()
		p.emit(change.AlterColumn{Name: name, Comment: new(p.Value())}, false)
	case p.Accept("DROP", "INDEX"), p.Accept("DROP", "CONSTRAINT"):
		// Indexes that only skip data are not kept, so the name may be unknown.
		p.Accept("IF", "EXISTS")
		p.emit(change.DropKey{Key: change.Key{Name: p.Name()}, Index: second.Is("INDEX")}, true)
	case p.atUpkeep():
		for p.SkipItem(); p.Is(",") && !columnVerbs[p.ahead(1).Text]; p.SkipItem() {
			p.Next()
		}
	default:
		return false
	}
	return true
}

// atUpkeep looks far enough to tell such an action from one on a column called rollup or sample.
func (p *Parser) atUpkeep() bool {
	third := p.ahead(2)
	switch {
	case p.Is("ADD", "ROLLUP"):
		return p.ahead(3).Is("(") && p.ahead(4).isName()
	case p.Is("DROP", "ROLLUP"), p.Is("DROP", "PROJECTION"), p.Is("DROP", "STATISTICS"), p.Is("RENAME", "ROLLUP"):
		return third.isName() && !third.Is("TO")
	case p.Syntax.PartitionsAreData && partVerbs[p.keyword()] && (p.ahead(1).Is("PARTITION") || p.ahead(1).Is("PART") || p.ahead(1).Is("DETACHED")):
		return true
	case p.Is("MODIFY", "COMMENT"):
		return third.Kind == String
	}
	return !p.Is("REMOVE", "PARTITIONING") && upkeepVerbs[p.keyword()] || p.Is("MODIFY", "TTL") || p.Is("MODIFY", "SETTING") || p.Is("MODIFY", "SAMPLE", "BY") ||
		p.Is("MODIFY", "DISTRIBUTION", "DISTRIBUTED")
}

// sibling reads the name of a table in the same database as the statement's.
func (p *Parser) sibling() schema.Name {
	path := p.path()
	name := p.qualify(path)
	if len(path) == 1 {
		name.Schema = p.Table.Schema
	}
	return name
}

// exchange follows ClickHouse's EXCHANGE TABLES.
func (p *Parser) exchange() {
	for more := true; more; more = p.Accept(",") {
		p.Table = p.QualifiedName()
		p.Expect("AND")
		p.swap(p.QualifiedName())
	}
}

func (p *Parser) swap(other schema.Name) {
	aside := schema.Name{Schema: p.Table.Schema, Name: p.Table.Name + "_swapped"}
	for _, move := range [][2]schema.Name{{p.Table, aside}, {other, p.Table}, {aside, other}} {
		p.changes = append(p.changes, change.Change{Table: move[0], Op: change.RenameTable{To: move[1]}})
	}
}

// replaceWith follows Doris's REPLACE WITH TABLE, which swaps unless it is told not to.
func (p *Parser) replaceWith(other schema.Name) {
	swaps := true
	if p.Accept("PROPERTIES") {
		p.List(func() {
			if name, value := p.Value(), p.Value(); name == "swap" {
				swaps = !strings.EqualFold(value, "false")
			}
		})
	}
	if p.Accept("FORCE"); swaps {
		p.swap(other)
		return
	}
	p.emit(change.DropTable{}, false)
	p.changes = append(p.changes, change.Change{Table: other, Op: change.RenameTable{To: p.Table}})
}
