package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
)

// AlterTable reads what follows ALTER TABLE.
func (p *Parser) AlterTable() {
	ifExists := p.Accept("IF", "EXISTS")
	only := p.Accept("ONLY")
	p.Table = p.QualifiedName()
	p.ifExists = ifExists
	p.actions = p.Rest()

	p.Accept("*")
	p.afterTableName()
	p.eachAction()
	if order := p.Syntax.Grammar.OrderActions; order != nil {
		p.changes = order(p.changes)
	}

	for i := range p.changes {
		c := &p.changes[i]
		c.Optional = c.Optional || ifExists
		c.Only = only
	}
}

// eachAction reads actions up to the end. Some need no comma between them.
func (p *Parser) eachAction() {
	p.action()
	for !p.Done() {
		p.Accept(",")
		p.action()
	}
}

// Actions reads other tokens as actions of this ALTER TABLE.
func (p *Parser) Actions(tokens []Token) {
	inner := p.Sub(tokens)
	inner.eachAction()
	p.changes = append(p.changes, inner.changes...)
}

func (p *Parser) action() {
	var settings change.SetTable
	switch {
	case p.Syntax.Grammar.Action.reads(p):
	case p.Accept("PARTITION", "BY"), p.Accept("MODIFY", "PARTITION", "BY"):
		p.Emit(change.SetPartitioning{Partitioning: p.Partitioning()})
	case p.Accept("REMOVE", "PARTITIONING"):
		p.Emit(change.SetPartitioning{})
	case p.AtPartitionAction():
		p.partitionAction()
	case p.skipActionOfNoBearing():
	case p.Accept("ADD"):
		p.AddAction()
	case p.Accept("DROP"):
		p.dropAction()
	case p.Accept("MODIFY"):
		p.modifyAction()
	case p.Accept("CHANGE"):
		p.changeAction()
	case p.Accept("ALTER"):
		p.alterAction()
	case p.Accept("RENAME"):
		p.renameAction()
	case p.IsAny("ENABLE", "DISABLE"):
		p.EnableAction()
	case p.TableSettings(&settings):
		p.Emit(settings)
	default:
		p.Expected("an ALTER TABLE action")
	}
}

func (p *Parser) atActionEnd() bool {
	atAction := p.Syntax.Grammar.AtAction
	return p.AtItemEnd() || atAction != nil && atAction(p)
}

// AddAction reads what follows ADD.
func (p *Parser) AddAction() {
	onlyColumns := p.AcceptAny("COLUMN", "COLUMNS")
	optional := p.Accept("IF", "NOT", "EXISTS")
	p.oneOrList(func() {
		switch {
		case !onlyColumns && p.skipItemOfNoBearing():
		case !onlyColumns && p.atConstraint():
			p.EmitOptional(p.constraint())
		case !onlyColumns && p.Syntax.Grammar.AddItem.reads(p):
		default:
			p.addColumn(optional)
		}
	})
}

func (p *Parser) dropAction() {
	switch {
	case p.dropKey():
	case p.SkipClause(temporalItems):
	default:
		for _, dropped := range p.DroppedColumns() {
			p.EmitOptional(dropped.DropColumn, dropped.Optional)
		}
	}
}

func (p *Parser) renameAction() {
	if key, optional, found := p.keyReference(); found {
		p.Accept("TO")
		p.EmitOptional(change.AlterKey{Key: key, To: p.Name()}, optional)
		return
	}

	if p.Accept("COLUMN") || p.Ahead(1).Is("TO") {
		optional := p.Accept("IF", "EXISTS")
		from := p.Name()
		p.Accept("TO")
		p.EmitOptional(change.RenameColumn{From: from, To: p.Name()}, optional)
		return
	}

	p.AcceptAny("TO", "AS")
	p.renameTable()
}
