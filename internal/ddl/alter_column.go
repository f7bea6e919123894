package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) addColumn(optional bool) {
	const needsType = true
	c := p.alteredColumn(needsType)
	p.EmitOptional(change.AddColumn{Column: c.Column, Position: c.position}, optional)
	p.emitConstraints(c, optional)
}

func (p *Parser) emitConstraints(c *ColumnDefinition, optional bool) {
	for _, k := range c.Table.Constraints {
		p.EmitOptional(change.AddConstraint{Constraint: k}, optional)
	}
}

// DroppedColumn is a column that an action drops.
type DroppedColumn struct {
	change.DropColumn
	// Optional is IF EXISTS.
	Optional bool
}

// DroppedColumns reads the columns after DROP, and the options after them.
func (p *Parser) DroppedColumns() []DroppedColumn {
	p.AcceptAny("COLUMN", "COLUMNS")
	optional := p.Accept("IF", "EXISTS")
	var names []string
	p.oneOrList(func() { names = append(names, p.Name()) })

	var dropped []DroppedColumn
	for _, name := range names {
		op := change.DropColumn{Name: name, Cascade: p.atCascade()}
		dropped = append(dropped, DroppedColumn{DropColumn: op, Optional: optional})
	}

	for p.AcceptAny("CASCADE", "RESTRICT", "CONSTRAINTS", "INVALIDATE", "CHECKPOINT", "ONLINE") {
		if p.Peek().Kind == Number {
			p.Next()
		}
	}
	return dropped
}

// modifyAction follows MODIFY.
func (p *Parser) modifyAction() {
	if !p.Syntax.Traits.ModifyRestates && p.alterKey() {
		return
	}
	p.Accept("COLUMN")
	optional := p.Accept("IF", "EXISTS")
	p.oneOrList(func() { p.redefineColumn("", optional) })
}

// changeAction follows CHANGE, which is MODIFY with the column's old name first.
func (p *Parser) changeAction() {
	p.Accept("COLUMN")
	optional := p.Accept("IF", "EXISTS")
	p.redefineColumn(p.Name(), optional)
}

// redefineColumn reads a column's new definition. An oldName renames it too.
func (p *Parser) redefineColumn(oldName string, optional bool) {
	restates := p.Syntax.Traits.ModifyRestates
	c := p.alteredColumn(restates)
	if oldName != "" && oldName != c.Name {
		p.EmitOptional(change.RenameColumn{From: oldName, To: c.Name}, optional)
	}

	op := change.AlterColumn{Name: c.Name, Position: c.position}
	if restates {
		op.Replace = &c.Column
	} else {
		p.statedProperties(c, &op)
	}
	p.EmitOptional(op, optional)
	p.emitConstraints(c, optional)
}

// statedProperties changes only what a definition states.
func (p *Parser) statedProperties(c *ColumnDefinition, op *change.AlterColumn) {
	statesType := c.Type != ""
	if statesType {
		op.Type = &change.Type{Type: c.Type, Collation: c.Collation}
	} else if c.statesCollation {
		op.Collation = &c.Collation
	}
	if c.StatesNull || statesType && p.Syntax.Traits.ModifyResetsNull {
		op.NotNull = &c.NotNull
	}
	if c.StatesDefault {
		op.Default = &c.Default
		op.OnNull = c.DefaultOnNull
	}
	if c.statesVisibility {
		op.Invisible = &c.Invisible
	}
	if c.Generated != "" {
		op.Generated = &c.Generated
	}
	if c.Comment != "" {
		op.Comment = &c.Comment
	}
	if c.Identity != "" || p.Accept("DROP", "IDENTITY") {
		op.Identity = &c.Identity
	}
}

// alterAction follows ALTER, which changes a constraint or one property of a column.
func (p *Parser) alterAction() {
	if p.alterKey() {
		return
	}
	p.Accept("COLUMN")
	optional := p.Accept("IF", "EXISTS")
	unchanged := change.AlterColumn{Name: p.Name()}

	op := unchanged
	p.alterProperty(&op)
	for !p.atActionEnd() {
		p.alterProperty(&op)
	}
	if op != unchanged {
		p.EmitOptional(op, optional)
	}
}

// alterProperty reads one clause of ALTER COLUMN.
func (p *Parser) alterProperty(op *change.AlterColumn) {
	switch {
	case p.SkipClause(p.clauses().ColumnAction):
	case p.Accept("TYPE"), p.Accept("SET", "DATA", "TYPE"):
		p.newType(op)
	case p.Accept("SET"):
		p.setProperty(op)
	case p.Accept("DROP", "DEFAULT"):
		op.Default = new("")
	case p.Accept("DROP", "NOT", "NULL"):
		op.NotNull = new(false)
	case p.Accept("DROP", "IDENTITY"):
		p.Accept("IF", "EXISTS")
		op.Identity = new(schema.Identity(""))
	case p.Accept("DROP", "EXPRESSION"):
		p.Accept("IF", "EXISTS")
		op.Generated = new("")
	case p.Accept("ADD"):
		var c ColumnDefinition
		p.generated(&c)
		op.Identity = &c.Identity
	case p.Accept("FIRST"):
		op.Position.First = true
	case p.Accept("AFTER"):
		op.Position.After = p.Name()
	case p.Accept("COMMENT"):
		op.Comment = new(p.Value())
	default:
		p.Expected("TYPE, SET or DROP")
	}
}

func (p *Parser) newType(op *change.AlterColumn) {
	var c schema.Column
	p.Type(&c)
	if p.Accept("COLLATE") {
		c.Collation = p.collation()
	}
	op.Type = &change.Type{Type: c.Type, Collation: c.Collation}

	if p.Accept("USING") {
		expression := p.SkipItem()
		op.Recomputes = !isPlainCast(expression, op.Name)
		if op.Recomputes {
			op.Using = Join(expression)
		}
	}
}

// setProperty follows ALTER COLUMN ... SET.
func (p *Parser) setProperty(op *change.AlterColumn) {
	switch {
	case p.Accept("DEFAULT"):
		op.Default = new(defaultText(p.defaultToItemEnd()))
	case p.Accept("NOT", "NULL"):
		op.NotNull = new(true)
	case p.IsAny("VISIBLE", "INVISIBLE"):
		op.Invisible = new(p.Next().Is("INVISIBLE"))
	case p.Accept("GENERATED", "ALWAYS"):
		op.Identity = new(schema.IdentityAlways)
	case p.Accept("GENERATED", "BY", "DEFAULT"):
		op.Identity = new(schema.IdentityByDefault)
	case p.Accept("EXPRESSION", "AS"):
		op.Generated = new(Join(p.Group()))
	default:
		p.FailAtClause("ALTER COLUMN ... SET")
	}
}

// defaultToItemEnd consumes a default that no other clause follows, so that NULL or NOT in it ends nothing.
func (p *Parser) defaultToItemEnd() []Token {
	start := p.pos
	p.Expression()
	for p.IsAny("NULL", "NOT", "COLLATE") {
		p.Expression()
	}
	return p.tokens[start:p.pos]
}
