package definition

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// description is the attributes of one definition, as they are read.
type description struct {
	language   *Language
	definition *schema.Definition
	attributes []Attribute
}

// Describe cuts a definition's statement into attributes.
func (l *Language) Describe(d *schema.Definition) []Attribute {
	described := &description{language: l, definition: d}
	p := ddl.ParserOf(l.Syntax, d.SQL)
	tokens := p.Rest()
	isRead := ddl.Succeeds(func() {
		p.Expect("CREATE")
		described.read(p, readHead(p))
		for _, alteration := range d.Alterations {
			described.clauses(ddl.ParserOf(l.Syntax, alteration))
		}
	})
	if !isRead {
		described.attributes = nil
		described.respelled("definition", tokens)
	}
	return described.attributes
}

func (d *description) read(p *ddl.Parser, h head) {
	switch {
	case IsView(h.kind):
		d.view(p, h)
	case h.kind == Trigger:
		d.trigger(p, h)
	case d.language.KeepsSource:
		d.words("definition", p.Rest())
	case h.kind == Function, h.kind == Procedure:
		d.routine(p)
	case h.kind == Policy:
		seekTable(p, Policy)
		p.Path()
		d.clauses(p)
	case h.kind == Aggregate:
		p.SkipGroup()
		eachItem(p, p.Group(), func(option *ddl.Parser) { d.respelled(strings.ToLower(option.Peek().Text), option.Rest()) })
	case h.kind == Event:
		d.clauses(p)
	case h.kind == Package, h.kind == PackageBody:
		d.words("definition", p.Rest())
	default:
		d.respelled("definition", slices.Concat(h.modifiers, p.Rest()))
	}
}

// clauses reads those that both CREATE and ALTER have.
func (d *description) clauses(p *ddl.Parser) {
	for !p.Done() {
		switch kind := d.definition.Kind; {
		case kind == Policy:
			d.policyClause(p)
		case kind == Event:
			d.eventClause(p)
		case IsRoutine(kind):
			d.routineClause(p)
		case p.Is("SET", "("), p.Is("RESET", "("):
			d.parameters(p, p.Next().Is("SET"))
		default:
			d.respelled("alteration "+strconv.Itoa(len(d.attributes)), p.Rest())
			p.SkipRest()
		}
	}
}

// set replaces an attribute of the same name. With no Form, it only removes that.
func (d *description) set(attribute Attribute) {
	d.attributes = slices.DeleteFunc(d.attributes, func(other Attribute) bool { return other.Name == attribute.Name })
	if attribute.Form != "" {
		d.attributes = append(d.attributes, attribute)
	}
}

// choice sets an attribute, unless it has one of its usual values.
func (d *description) choice(name, value string, usual ...string) {
	if slices.Contains(usual, value) {
		value = ""
	}
	d.set(Plain(name, value))
}

func (d *description) words(name string, tokens []ddl.Token) {
	d.set(Attribute{Name: name, Text: ddl.Join(tokens), Form: d.language.FormOf(tokens, d.definition.Schema)})
}

func (d *description) respelled(name string, tokens []ddl.Token) {
	d.set(Attribute{Name: name, Text: ddl.Join(tokens), Form: d.language.FormOf(tokens, d.definition.Schema), Respelled: true})
}

func (d *description) parameters(p *ddl.Parser, sets bool) {
	var read schema.Definition
	readParameters(p, &read, "", true)
	for _, setting := range read.Settings {
		if !sets {
			setting.Value = ""
		}
		d.choice(strings.TrimPrefix(setting.Name, Parameter), TruthOf(setting.Value), "false")
	}
}

func (d *description) view(p *ddl.Parser, h head) {
	for modifiers := p.Sub(h.modifiers); !modifiers.Done(); {
		switch {
		case modifiers.Accept("ALGORITHM", "="):
			d.choice("algorithm", modifiers.Next().Text, "UNDEFINED")
		case modifiers.Accept("SQL", "SECURITY"):
			d.choice("security", modifiers.Next().Text, "DEFINER")
		default:
			modifiers.Next()
		}
	}

	for !p.Done() && !p.Accept("AS") {
		switch {
		case p.Is("("):
			columns := p.Group()
			d.set(Attribute{Name: "columns", Text: ddl.Join(columns), Form: d.language.FormOf(columns, ""), IfBoth: true})
		case p.Is("WITH", "("):
			p.Next()
			d.parameters(p, true)
		default:
			p.Skip()
		}
	}
	d.respelled("query", d.withoutViewEnding(p))
}

// withoutViewEnding returns the rest of a view's statement, but for the clause that follows its query.
func (d *description) withoutViewEnding(p *ddl.Parser) []ddl.Token {
	const longestEnding = 5
	query := p.Rest()
	for at := max(len(query)-longestEnding, 0); at < len(query); at++ {
		switch ending := p.Sub(query[at:]); {
		case ending.Is("WITH", "DATA"), ending.Is("WITH", "NO", "DATA"):
		case ending.Is("WITH", "CHECK", "OPTION"), ending.Is("WITH", "CASCADED", "CHECK"):
			d.choice("check_option", "cascaded")
		case ending.Is("WITH", "LOCAL", "CHECK"):
			d.choice("check_option", "local")
		case ending.Is("WITH", "READ", "ONLY"):
			d.choice("read only", Yes)
		default:
			continue
		}
		return query[:at]
	}
	return query
}

func (d *description) policyClause(p *ddl.Parser) {
	switch {
	case p.Accept("AS"):
		d.choice("kind", p.Next().Text, "PERMISSIVE")
	case p.Accept("FOR"):
		d.choice("command", p.Next().Text, "ALL")
	case p.Accept("TO"):
		var roles []string
		p.Each(func() { roles = append(roles, readAccount(p)) })
		slices.Sort(roles)
		d.choice("roles", strings.Join(roles, ", "), "PUBLIC")
	case p.Accept("USING"):
		d.set(d.language.Expression("using", p.GroupText(), d.definition.Schema))
	default:
		p.Expect("WITH", "CHECK")
		d.set(d.language.Expression("with check", p.GroupText(), d.definition.Schema))
	}
}

// eventClause leaves out when an event starts, which is by default when it was made.
func (d *description) eventClause(p *ddl.Parser) {
	switch {
	case p.Accept("EVERY"):
		d.choice("schedule", p.Next().Text+" "+p.Next().Text)
	case p.Accept("AT"), p.Accept("ENDS"):
		d.respelled(strings.ToLower(p.Previous().Text), []ddl.Token{p.Next()})
	case p.Accept("ON", "COMPLETION"):
		d.choice("on completion", p.OneOf("NOT")+p.Next().Text, "NOTPRESERVE")
	case p.IsAny("ENABLE", "DISABLE"):
		d.choice("state", p.Next().Text, "ENABLE")
	case p.Accept("DO"):
		d.words("body", p.Rest())
		p.SkipRest()
	default:
		p.Next()
	}
}
