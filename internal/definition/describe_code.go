package definition

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file describes routines and triggers.

// parameter is one of a routine's.
type parameter struct {
	mode, name, dataType string
	fallback             string
}

// typeSizes are no part of a parameter's type.
var typeSizes = regexp.MustCompile(`\([\d, ]*\)`)

func readParameter(p *ddl.Parser) parameter {
	read := parameter{mode: p.OneOf("INOUT", "OUT", "VARIADIC")}
	p.Accept("IN")
	tokens := p.Rest()
	if end := ddl.IndexOf(tokens, "DEFAULT", "="); end >= 0 {
		read.fallback = ddl.Join(tokens[end+1:])
		tokens = tokens[:end]
	}

	dataType, isType := typeOf(p, tokens)
	if !isType {
		named := p.Sub(tokens)
		read.name = named.Name()
		if mode := named.OneOf("IN", "INOUT", "OUT", "VARIADIC"); mode != "" && mode != "IN" {
			read.mode = mode
		}
		dataType, _ = typeOf(p, named.Rest())
	}
	read.dataType = dataType
	return read
}

// typeOf spells a routine's type in one way. If the tokens are more than a type, it gives them as they are.
func typeOf(p *ddl.Parser, tokens []ddl.Token) (dataType string, isType bool) {
	var typed schema.Column
	typeParser := ddl.ParserOf(p.Syntax, ddl.Join(tokens))
	if !ddl.Succeeds(func() { typeParser.Type(&typed) }) || !typeParser.Done() {
		return strings.ToLower(ddl.Join(tokens)), false
	}
	if p.Syntax.Traits.QuotedRoutines {
		return typeSizes.ReplaceAllString(typed.Type, ""), true
	}
	return typed.Type, true
}

// argumentsOf writes the types by which a routine is told from others of its name.
func (l *Language) argumentsOf(p *ddl.Parser, list []ddl.Token) string {
	if !l.Overloads {
		return ""
	}
	var types []string
	eachItem(p, list, func(item *ddl.Parser) {
		if read := readParameter(item); read.mode != "OUT" {
			types = append(types, read.dataType)
		}
	})
	return strings.Join(types, ", ")
}

func (d *description) parameterList(name string, p *ddl.Parser) {
	list := p.Group()
	if !d.language.Overloads {
		d.words(name, list)
		return
	}
	attribute := Attribute{Name: name, Text: ddl.Join(list)}
	eachItem(p, list, func(item *ddl.Parser) {
		read := readParameter(item)
		fallback := d.language.Expression("", read.fallback, d.definition.Schema)
		attribute.Form += strings.Join([]string{read.mode, read.name, d.inOwnSchema(read.dataType), fallback.Form}, " ") + ","
	})
	d.set(attribute)
}

func (d *description) inOwnSchema(dataType string) string {
	return d.language.FormOf(ddl.Tokenize(d.language.Syntax, dataType), d.definition.Schema)
}

// The attributes of a routine that CREATE OR REPLACE cannot change.
const (
	Parameters    = "parameters"
	Result        = "result"
	ResultColumns = "result columns"
)

func (d *description) routine(p *ddl.Parser) {
	d.parameterList(Parameters, p)
	d.clauses(p)
}

func (d *description) result(p *ddl.Parser) {
	if p.Accept("TABLE") {
		d.parameterList(ResultColumns, p)
		return
	}
	prefix := p.OneOf("SETOF")
	start := p.Rest()
	p.TypeSpec()
	if p.Accept("%") {
		p.Next()
	}
	tokens := start[:len(start)-len(p.Rest())]
	dataType, _ := typeOf(p, tokens)
	text := strings.TrimSpace(prefix + " " + ddl.Join(tokens))
	d.set(Attribute{Name: Result, Text: text, Form: prefix + d.inOwnSchema(dataType), IfBoth: true})
}

// flags gives the attribute that each run of keywords sets, and its value. An empty value is the default.
var flags = []struct{ words, name, value string }{
	{"IMMUTABLE", "volatility", "IMMUTABLE"}, {"STABLE", "volatility", "STABLE"}, {"VOLATILE", "volatility", ""},
	{"STRICT", "strict", Yes}, {"RETURNS NULL ON NULL INPUT", "strict", Yes}, {"CALLED ON NULL INPUT", "strict", ""},
	{"LEAKPROOF", "leakproof", Yes}, {"NOT LEAKPROOF", "leakproof", ""},
	{"WINDOW", "window", Yes},
	{"SECURITY DEFINER", "security", "DEFINER"}, {"SECURITY INVOKER", "security", ""},
	{"SQL SECURITY DEFINER", "security", ""}, {"SQL SECURITY INVOKER", "security", "INVOKER"},
	{"DETERMINISTIC", "deterministic", Yes}, {"NOT DETERMINISTIC", "deterministic", ""},
	{"CONTAINS SQL", "data access", ""}, {"NO SQL", "data access", "NO SQL"},
	{"READS SQL DATA", "data access", "READS SQL DATA"}, {"MODIFIES SQL DATA", "data access", "MODIFIES SQL DATA"},
}

func (d *description) routineClause(p *ddl.Parser) {
	p.Accept("EXTERNAL")
	for _, flag := range flags {
		if p.Accept(strings.Fields(flag.words)...) {
			d.choice(flag.name, flag.value)
			return
		}
	}

	switch {
	case p.Accept("RETURNS"):
		d.result(p)
	case p.Accept("LANGUAGE"):
		d.choice("language", strings.ToLower(p.Value()), "sql")
	case p.Accept("CHARSET"), p.Accept("CHARACTER", "SET"), p.Accept("COLLATE"):
		name := "result's character set"
		if p.Previous().Is("COLLATE") {
			name = "result's collation"
		}
		value := strings.ToLower(p.Value())
		d.set(Attribute{Name: name, Text: value, Form: value, IfBoth: true})
	case p.Accept("COMMENT"):
		d.choice(KeyComment, p.Value())
	case d.language.Syntax.Traits.QuotedRoutines:
		d.quotedRoutineClause(p)
	default:
		d.words("body", p.Rest())
		p.SkipRest()
	}
}

func (d *description) quotedRoutineClause(p *ddl.Parser) {
	switch {
	case p.Accept("PARALLEL"):
		d.choice("parallel", p.Next().Text, "UNSAFE")
	case p.Accept("COST"):
		d.choice("cost", p.Next().Text, "100")
	case p.Accept("ROWS"):
		d.choice("rows", p.Next().Text, "1000")
	case p.Accept("RESET"):
		d.choice("set "+strings.Join(p.Path(), "."), "")
	case p.Accept("SET"):
		name := "set " + strings.ToLower(strings.Join(p.Path(), "."))
		p.AcceptAny("TO", "=", "FROM")
		var values []string
		p.Each(func() { values = append(values, p.OneOf("-")+strings.ToLower(p.Next().Text)) })
		d.choice(name, "'"+strings.Join(values, ", ")+"'")
	case p.Accept("AS"):
		var body []ddl.Token
		p.Each(func() { body = append(body, p.Next()) })
		d.quotedBody(p, body)
	default:
		d.respelled("body", p.Rest())
		p.SkipRest()
	}
}

// quotedBody compares SQL by its words. In another language blanks may matter, so only the line ends are left out.
func (d *description) quotedBody(p *ddl.Parser, quoted []ddl.Token) {
	var text string
	for _, token := range quoted {
		text += strings.ReplaceAll(token.Text, "\r\n", "\n")
	}
	body := Attribute{Name: "body", Text: strings.TrimSpace(text), Form: text}
	if p.ReadsLanguage(ddl.Tokenize(p.Syntax, d.definition.SQL)) {
		body.Form = d.language.FormOf(ddl.Tokenize(p.Syntax, text), d.definition.Schema)
	}
	d.set(body)
}

func (d *description) trigger(p *ddl.Parser, h head) {
	start := p.Rest()
	seekTable(p, Trigger)
	when := start[:max(len(start)-len(p.Rest())-1, 0)]
	events := strings.Split(d.language.FormOf(when[min(1, len(when)):], ""), "or ")
	slices.Sort(events)
	timing := d.language.FormOf(when[:min(1, len(when))], "")
	d.set(Attribute{Name: "events", Text: ddl.Join(when), Form: timing + strings.TrimPrefix(strings.Join(events, ","), "of ")})
	p.Path()

	if !d.language.Syntax.Traits.QuotedRoutines {
		if p.Accept("FOR", "EACH", "ROW") {
			d.choice("level", "ROW")
		}
		if p.AcceptAny("FOLLOWS", "PRECEDES") {
			p.Path()
		}
		d.words("body", p.Rest())
		return
	}
	if ddl.Contains(h.modifiers, "CONSTRAINT") {
		d.choice("constraint", Yes)
	}
	for !p.Done() {
		d.triggerClause(p)
	}
}

func (d *description) triggerClause(p *ddl.Parser) {
	switch {
	case p.Accept("FOR"):
		p.Accept("EACH")
		d.choice("level", p.Next().Text, "STATEMENT")
	case p.Accept("NOT", "DEFERRABLE"), p.Accept("REFERENCING"):
	case p.Accept("DEFERRABLE"):
		d.choice("deferrable", Yes)
	case p.Accept("INITIALLY", "DEFERRED"):
		d.choice("deferrable", Yes)
		d.choice(Initially, "DEFERRED")
	case p.Accept("INITIALLY", "IMMEDIATE"):
	case p.Accept("FROM"):
		d.choice("from", p.QualifiedName().Name)
	case p.IsAny("OLD", "NEW"):
		name := strings.ToLower(p.Next().Text + " " + p.Next().Text)
		p.Accept("AS")
		d.choice(name, p.Name())
	case p.Accept("WHEN"):
		d.set(d.language.Expression("when", p.GroupText(), d.definition.Schema))
	default:
		p.Expect("EXECUTE")
		p.Next()
		d.triggerCall(p)
	}
}

// triggerCall takes each argument for a string, as the server does.
func (d *description) triggerCall(p *ddl.Parser) {
	call := Attribute{Name: "function", Text: ddl.Join(p.Rest())}
	name := p.QualifiedName()
	call.Form = d.inOwnSchema(qualified(p.Syntax, name))
	eachItem(p, p.Group(), func(argument *ddl.Parser) {
		token := argument.Next()
		if token.Kind == ddl.Word {
			token.Text = nameOf(p.Syntax, token)
		}
		call.Form += quoteText(token.Text)
	})
	d.set(call)
}
