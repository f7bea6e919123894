package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) createTrigger() {
	p.Accept("IF", "NOT", "EXISTS")
	name := p.QualifiedName()
	g := schema.Trigger{Name: name.Name}
	for !p.Done() && !p.Accept("ON") {
		switch word := p.Next(); {
		case word.Is("BEFORE") || word.Is("AFTER"):
			g.Timing = strings.ToLower(word.Text)
		case word.Is("FOR"):
			g.Timing = "compound"
		case word.Is("INSERT") || word.Is("UPDATE") || word.Is("DELETE"):
			g.Events = append(g.Events, strings.ToLower(word.Text))
		}
	}
	// The others are on views, on TRUNCATE or on the database, or are wrapped.
	if g.Timing == "" || len(g.Events) == 0 {
		return
	}
	slices.Sort(g.Events)
	if p.Table = p.QualifiedName(); p.Table.Schema == "" {
		p.Table.Schema = name.Schema
	}
	for !p.Done() && !p.Is("BEGIN") && !p.Is("DECLARE") {
		if p.Syntax.Client == Psql && (p.Accept("EXECUTE", "FUNCTION") || p.Accept("EXECUTE", "PROCEDURE")) {
			if p.Session.triggers == nil {
				p.Session.triggers = map[triggerOn]schema.Name{}
			}
			p.Session.triggers[triggerOn{p.Table, g.Name}] = p.QualifiedName()
		} else if p.Next().Is("DISABLE") {
			g.Fires = schema.FiresNever
		}
	}
	p.emit(change.AddTrigger{Trigger: g}, false)
}

func (p *Parser) createEnum() {
	name := p.QualifiedName()
	if p.Accept("AS") && p.Is("ENUM") {
		labels := p.TypeSpec().Labels(p)
		p.emit(change.CreateType{Type: schema.UserType{Schema: name.Schema, Name: name.Name, Labels: labels}}, false)
	}
}

func (p *Parser) createDomain() {
	name := p.QualifiedName()
	p.Accept("AS")
	var c columnDefinition
	p.Syntax.Type(p, p.TypeSpec(), &c.Column)
	var holder schema.Table
	for p.columnOption(&holder, &c) {
	}
	p.emit(change.CreateType{Type: schema.UserType{Schema: name.Schema, Name: name.Name, Base: c.Type, NotNull: c.NotNull, Default: c.Default}}, false)
	for _, k := range holder.Constraints {
		if k.Kind == schema.Check {
			p.emit(change.AlterType{Name: name, AddCheck: &k}, false)
		}
	}
}

func (p *Parser) alterType() {
	op := change.AlterType{Name: p.QualifiedName()}
	optional := false
	switch {
	case p.Accept("ADD", "VALUE"):
		optional = p.Accept("IF", "NOT", "EXISTS")
		if op.Label = p.Value(); p.Accept("BEFORE") {
			op.Before = p.Value()
		} else if p.Accept("AFTER") {
			op.After = p.Value()
		}
	case p.Accept("RENAME", "VALUE"):
		op.OldLabel = p.Value()
		p.Expect("TO")
		op.Label = p.Value()
	case p.Accept("RENAME", "TO"):
		op.To = p.Name()
	default:
		return
	}
	p.emit(op, optional)
}

func (p *Parser) alterDomain() {
	op := change.AlterType{Name: p.QualifiedName()}
	switch {
	case p.Is("SET", "NOT", "NULL"), p.Is("DROP", "NOT", "NULL"):
		op.NotNull = new(p.Is("SET"))
	case p.Accept("SET", "DEFAULT"):
		op.Default = new(p.defaultValue())
	case p.Accept("DROP", "DEFAULT"):
		op.Default = new("")
	case p.Accept("DROP", "CONSTRAINT"):
		p.Accept("IF", "EXISTS")
		op.DropCheck = p.Name()
	case p.Accept("ADD"):
		var holder schema.Table
		var c columnDefinition
		if p.columnOption(&holder, &c); len(holder.Constraints) == 0 {
			op.NotNull = new(true)
		} else {
			op.AddCheck = &holder.Constraints[0]
		}
	case p.Accept("RENAME", "TO"):
		op.To = p.Name()
	default:
		return
	}
	p.emit(op, false)
}

func (p *Parser) alterPublication() {
	switch name := p.Name(); {
	case p.Is("SET", "("):
		p.Next()
		p.publication(change.SetPublicationOptions, name)
	case p.Accept("SET"):
		p.publication(change.SetPublicationTables, name)
	case p.Accept("ADD"):
		p.publication(change.AddToPublication, name)
	case p.Accept("DROP"):
		p.publication(change.DropFromPublication, name)
	}
}

func (p *Parser) publication(action change.PublishAction, name string) {
	pub := schema.Publication{Name: name}
	p.Accept("FOR")
	pub.AllTables = p.Accept("ALL", "TABLES")
	for inSchemas := false; !p.Done() && !p.Is("WITH") && !p.Is("("); p.Accept(",") {
		if inSchemas = p.Accept("TABLES", "IN", "SCHEMA") || inSchemas && !p.Is("TABLE"); inSchemas {
			pub.Schemas = append(pub.Schemas, p.Name())
			continue
		}
		p.Accept("TABLE")
		p.Accept("ONLY")
		table := schema.PublishedTable{Table: p.QualifiedName()}
		if p.Accept("*"); p.Is("(") {
			table.Columns = p.Names()
		}
		if p.Accept("WHERE") {
			table.Where = Join(unwrap(p.Group()))
		}
		pub.Tables = append(pub.Tables, table)
	}
	if p.Accept("WITH"); p.Is("(") {
		p.List(func() { p.publicationOption(&pub) })
	}
	p.emit(change.Publish{Action: action, Publication: pub}, false)
}

func (p *Parser) publicationOption(pub *schema.Publication) {
	option, value := p.Next().Text, "true"
	if !p.AtItemEnd() {
		value = strings.ToLower(p.Value())
	}
	switch option {
	case "PUBLISH":
		pub.Omits = slices.DeleteFunc([]string{"insert", "update", "delete", "truncate"}, func(op string) bool { return strings.Contains(value, op) })
	case "PUBLISH_VIA_PARTITION_ROOT":
		pub.ViaRoot = value == "true" || value == "on" || value == "1"
	case "PUBLISH_GENERATED_COLUMNS":
		pub.Generated = value == "stored"
	}
}
