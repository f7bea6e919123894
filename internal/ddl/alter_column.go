package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) dropColumns(unused bool) {
	p.OneOf("COLUMN", "COLUMNS")
	optional := p.Accept("IF", "EXISTS")
	var names []string
	p.eachItem(func() { names = append(names, p.Name()) })
	for _, name := range names {
		p.emit(change.DropColumn{Name: name, Unused: unused, Cascade: p.Is("CASCADE") && !p.Syntax.Backticks}, optional)
	}
	for p.OneOf("CASCADE", "RESTRICT", "CONSTRAINTS", "INVALIDATE", "CHECKPOINT", "ONLINE") != "" {
		if p.Peek().Kind == Number {
			p.Next()
		}
	}
}

func (p *Parser) modify() {
	if !p.Syntax.ModifyRestates && p.alterKeyState() {
		return
	}
	if p.Is("LOB", "(") || p.Is("DEFAULT", "ATTRIBUTES") || p.Is("NESTED", "TABLE") {
		p.pos = len(p.tokens)
		return
	}
	p.Accept("COLUMN")
	optional := p.Accept("IF", "EXISTS")
	p.eachItem(func() { p.modifyColumn("", optional) })
}

// modifyColumn reads a column's new definition. With oldName it is MySQL's CHANGE.
func (p *Parser) modifyColumn(oldName string, optional bool) {
	if p.Syntax.Client == NoClient && p.ahead(1).Is("REMOVE") {
		p.removeProperty(optional)
		return
	}
	var inline schema.Table
	c := p.column(&inline, !p.Syntax.ModifyRestates)
	if oldName != "" && oldName != c.Name {
		p.emit(change.RenameColumn{From: oldName, To: c.Name}, optional)
	}
	op := change.AlterColumn{Name: c.Name, Position: c.position}
	if p.Syntax.ModifyRestates {
		op.Replace = &c.Column
	} else {
		p.statedProperties(c, &op)
	}
	p.emit(op, optional)
	p.emitConstraints(inline.Constraints, optional)
}

// removeProperty reads ClickHouse's "column REMOVE property".
func (p *Parser) removeProperty(optional bool) {
	op := change.AlterColumn{Name: p.Name()}
	p.Expect("REMOVE")
	switch p.Next().Text {
	case "MATERIALIZED", "ALIAS":
		op.Generated = new("")
	case "DEFAULT":
		op.Default = new("")
	case "COMMENT":
		op.Comment = new("")
	}
	p.emit(op, optional)
}

func (p *Parser) statedProperties(c columnDefinition, op *change.AlterColumn) {
	if c.Type != "" {
		op.Type = &change.Type{Type: c.Type, Collation: c.Collation}
	}
	// Where Nullable() is part of the type, a new type states the nullability too.
	if c.statesNull || c.Type != "" && p.Syntax.Client == NoClient {
		op.NotNull = &c.NotNull
	}
	if c.statesDefault {
		op.Default, op.OnNull = &c.Default, c.DefaultOnNull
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

func (p *Parser) alter() {
	if p.alterKeyState() {
		return
	}
	p.Accept("COLUMN")
	op := change.AlterColumn{Name: p.Name()}
	var c columnDefinition
	switch {
	case p.Accept("TYPE"), p.Accept("SET", "DATA", "TYPE"):
		if p.Syntax.Type(p, p.TypeSpec(), &c.Column); p.Accept("COLLATE") {
			c.Collation = p.collation()
		}
		op.Type = &change.Type{Type: c.Type, Collation: c.Collation}
		if p.Accept("USING") {
			op.Recomputes = !isPlainCast(p.SkipItem())
		}
	case p.Accept("SET", "DEFAULT"):
		op.Default = new(p.defaultValue())
	case p.Accept("DROP", "DEFAULT"):
		op.Default = new("")
	case p.Accept("SET", "NOT", "NULL"):
		op.NotNull = new(true)
	case p.Accept("DROP", "NOT", "NULL"):
		op.NotNull = new(false)
	case p.Accept("SET", "VISIBLE"):
		op.Invisible = new(false)
	case p.Accept("SET", "INVISIBLE"):
		op.Invisible = new(true)
	case p.Accept("ADD"):
		p.generated(&c)
		op.Identity = &c.Identity
	case p.Accept("SET", "GENERATED", "ALWAYS"):
		op.Identity = new(schema.IdentityAlways)
	case p.Accept("SET", "GENERATED", "BY", "DEFAULT"):
		op.Identity = new(schema.IdentityByDefault)
	case p.Accept("DROP", "IDENTITY"):
		op.Identity = &c.Identity
	case p.Accept("DROP", "EXPRESSION"):
		op.Generated = new("")
	case p.Accept("SET", "EXPRESSION", "AS"):
		op.Generated = new(Join(p.Group()))
	case p.Accept("FIRST"):
		op.Position.First = true
	case p.Accept("AFTER"):
		op.Position.After = p.Name()
	case p.Accept("COMMENT"):
		op.Comment = new(p.Value())
	case p.OneOf("SET", "RESET", "RESTART", "OPTIONS") == "":
		p.Expected("TYPE, SET or DROP")
	}
	p.SkipItem()
	if op != (change.AlterColumn{Name: op.Name}) {
		p.emit(op, false)
	}
}
