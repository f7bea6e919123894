package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// createTrigger follows CREATE TRIGGER.
func (p *Parser) createTrigger() {
	optional := p.Accept("IF", "NOT", "EXISTS")
	name := p.QualifiedName()
	trigger := schema.Trigger{Name: name.Name}
	columns := p.triggerEvents(&trigger)

	// The others are on views, on TRUNCATE or on the database, or their text is obfuscated.
	if trigger.Timing == "" || len(trigger.Events) == 0 {
		return
	}

	p.Table = p.QualifiedName()
	p.Table.Schema = cmp.Or(p.Table.Schema, name.Schema)
	trigger.Owner = p.otherOwner(name.Schema)
	op := change.AddTrigger{Trigger: trigger}
	for !p.Done() && !p.IsAny("BEGIN", "DECLARE") {
		switch {
		case p.Syntax.Grammar.TriggerClause.reads(p, &op):
		case p.Accept("DISABLE"):
			op.Trigger.Fires = schema.FiresNever
		case p.Accept("NEW", "."), p.Accept("OLD", "."):
			if !p.Is("*") {
				columns = append(columns, p.Name())
			}
		default:
			p.Next()
		}
	}
	// Where a trigger has a body of its own, dropping a column leaves it in place, and broken.
	if op.Function.Name != "" {
		op.Columns = columns
	}
	p.EmitOptional(op, optional)
}

// triggerEvents reads when a trigger fires, through the ON before its table. It returns the columns of UPDATE OF.
func (p *Parser) triggerEvents(trigger *schema.Trigger) (columns []string) {
	for !p.Done() && !p.Accept("ON") {
		switch word := p.Next(); {
		case word.IsAny("BEFORE", "AFTER"):
			trigger.Timing = strings.ToLower(word.Text)
		case word.Is("FOR"):
			trigger.Timing = "compound"
		case word.IsAny("INSERT", "UPDATE", "DELETE"):
			trigger.Events = append(trigger.Events, strings.ToLower(word.Text))
			if p.Accept("OF") {
				p.Each(func() { columns = append(columns, p.Name()) })
			}
		}
	}
	slices.Sort(trigger.Events)
	return columns
}

// alterTrigger follows ALTER TRIGGER.
func (p *Parser) alterTrigger() {
	op := change.AlterTrigger{Name: p.ObjectName()}
	if p.Accept("ON") {
		p.Table = p.QualifiedName()
	}

	switch {
	case p.Is("ENABLE"):
	case p.Is("DISABLE"):
		op.Fires = schema.FiresNever
	case p.Accept("RENAME", "TO"):
		op.To = p.Name()
	default:
		return
	}
	p.Emit(op)
}
