package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
)

// keepRoutine follows CREATE PROCEDURE or FUNCTION. Migrations wrap DDL in one
// to make it conditional, then call it.
func (p *Parser) keepRoutine() {
	open := slices.IndexFunc(p.tokens, func(t Token) bool { return t.Is("(") })
	if open < 1 {
		return
	}
	name, body := strings.ToUpper(p.tokens[open-1].Text), p.tokens[open:]
	for i := 1; i < len(body) && p.Syntax.Client == Psql; i++ {
		if body[i].Kind == String && body[i-1].Is("AS") {
			body = p.tokenizeAt(body[i])
			break
		}
	}
	if delete(p.Session.routines, name); shapesTable.MatchString(Join(body)) {
		if p.Session.routines == nil {
			p.Session.routines = map[string][]Token{}
		}
		p.Session.routines[name] = slices.Clone(body)
	}
}

// calls reads the DDL of the kept routines that a CALL or SELECT names.
func (p *Parser) calls() {
	for i, t := range p.tokens {
		body := p.Session.routines[strings.ToUpper(t.Text)]
		if body != nil && t.isName() && (i+1 == len(p.tokens) || p.tokens[i+1].Is("(")) {
			body = slices.Clone(body)
			for j := range body {
				body[j].Line = t.Line // the routine may stand in another file
			}
			p.blockOf(body)
		}
	}
}

// preparedText follows SET @name, in which MySQL scripts choose the DDL that they then PREPARE.
func (p *Parser) preparedText() {
	for _, t := range p.tokens {
		switch {
		case t.Kind != String || !shapesTable.MatchString(t.Text) || !anyDDL.MatchString(t.Text):
		case !hasWord(p.tokens, "CONCAT") && !hasWord(p.tokens, "CONCAT_WS"):
			p.guarded(p.tokenizeAt(t))
		case !removesOnly.MatchString(Join(p.tokens)):
			p.Fail(builtAtRunTime)
		}
	}
}

// selectInto refuses PostgreSQL's other way to write CREATE TABLE AS.
func (p *Parser) selectInto() {
	at := slices.IndexFunc(p.tokens, func(t Token) bool { return t.Is("INTO") })
	if at < 0 || p.Syntax.Client != Psql {
		return
	}
	p.pos = at + 1
	temporary := p.OneOf("TEMP", "TEMPORARY") != ""
	p.Accept("UNLOGGED")
	p.Accept("TABLE")
	if p.Table = p.QualifiedName(); !temporary {
		p.Fail(fromQuery)
	}
	p.emit(change.Declare{}, false)
}
