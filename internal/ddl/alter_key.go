package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// keyReference reads one of the ways in which ALTER TABLE names a constraint.
func (p *Parser) keyReference() (key change.Key, optional, found bool) {
	switch {
	case p.Accept("PRIMARY", "KEY"):
		return change.Key{Kind: schema.PrimaryKey}, false, true
	case p.Accept("UNIQUE"):
		return change.Key{Kind: schema.Unique, Columns: p.Names()}, false, true
	case p.acceptConstraintWord(), p.Accept("FOREIGN", "KEY"):
	case p.Syntax.Keywords.KeyKinds[p.Keyword()]:
		p.Next()
	default:
		return change.Key{}, false, false
	}

	optional = p.Accept("IF", "EXISTS")
	return change.Key{Name: p.Name()}, optional, true
}

// dropKey reads the constraint or index after DROP, and reports whether there was one.
func (p *Parser) dropKey() bool {
	isIndex := p.IsAny("INDEX", "KEY")
	if p.Syntax.Traits.UnkeptIndexes && p.AcceptAny("INDEX", "CONSTRAINT") {
		p.Accept("IF", "EXISTS")
		p.EmitOptional(change.DropKey{Key: change.Key{Name: p.Name()}, Index: isIndex}, true)
		return true
	}

	key, optional, found := p.keyReference()
	if !found {
		return false
	}
	p.EmitOptional(change.DropKey{Key: key, Index: isIndex, Cascade: p.atCascade()}, optional)
	p.AcceptAny("CASCADE", "RESTRICT")
	p.SkipClauses(p.clauses().AfterKey)
	return true
}

func (p *Parser) atCascade() bool { return p.Is("CASCADE") && !p.Syntax.Traits.IgnoresCascade }

// alterKey reads a constraint and its new state after MODIFY or ALTER, and reports whether there was one.
func (p *Parser) alterKey() bool {
	key, optional, found := p.keyReference()
	if !found {
		return false
	}

	op := change.AlterKey{Key: key}
	for more := true; more; {
		more = !p.atActionEnd() && (p.newKeyState(&op) || p.afterKeyState(&op))
	}
	p.EmitOptional(op, optional)
	return true
}

// newKeyState reads one state of a constraint, and reports whether it did.
func (p *Parser) newKeyState(op *change.AlterKey) bool {
	switch {
	case p.AcceptAny("ENABLE", "ENFORCED"):
		op.Disabled = new(false)
		op.NotValidated = new(false)
	case p.Accept("DISABLE"), p.Accept("NOT", "ENFORCED"):
		op.Disabled = new(true)
	case p.IsAny("VALIDATE", "NOVALIDATE"):
		op.Validates = p.Next().Is("VALIDATE")
		op.NotValidated = new(!op.Validates)
	case p.IsAny("RELY", "NORELY"):
		op.Rely = new(p.Next().Is("RELY"))
	case p.Accept("NOT", "DEFERRABLE"):
		op.Deferrable = new(false)
	case p.Accept("DEFERRABLE"), p.Accept("INITIALLY", "DEFERRED"):
		op.Deferrable = new(true)
	default:
		return false
	}
	return true
}

// afterKeyState reads one clause that says how a constraint gets its new state, and reports whether it did.
func (p *Parser) afterKeyState(op *change.AlterKey) bool {
	switch {
	case p.Accept("USING", "INDEX"):
		p.usingIndex()
	case p.Accept("CASCADE"):
		op.Cascade = true
	case p.Accept("EXCEPTIONS", "INTO"):
		p.Path()
	case p.Accept("INITIALLY", "IMMEDIATE"):
	default:
		return p.SkipClause(p.clauses().AfterKey)
	}
	return true
}

// EnableAction reads ENABLE or DISABLE of a constraint or trigger, from that word on.
func (p *Parser) EnableAction() {
	disabled := p.Next().Is("DISABLE")
	var fires schema.Firing
	switch {
	case disabled:
		fires = schema.FiresNever
	case p.Accept("ALWAYS"):
		fires = schema.FiresAlways
	case p.Accept("REPLICA"):
		fires = schema.FiresOnApply
	}
	validation := p.OneOf("VALIDATE", "NOVALIDATE")

	key, _, isKey := p.keyReference()
	switch {
	case isKey:
		op := change.AlterKey{
			Key:          key,
			Disabled:     &disabled,
			NotValidated: new(validation == "NOVALIDATE"),
			Validates:    validation == "VALIDATE",
		}
		for more := true; more; {
			more = p.afterKeyState(&op)
		}
		p.Emit(op)
	case p.Accept("ALL", "TRIGGERS"), p.Accept("TRIGGER", "ALL"), p.Accept("TRIGGER", "USER"):
		p.Emit(change.AlterTrigger{Fires: fires})
	case p.Accept("TRIGGER"):
		p.Emit(change.AlterTrigger{Name: p.Name(), Fires: fires})
	default:
		p.FailAtClause("ENABLE or DISABLE")
	}
}
