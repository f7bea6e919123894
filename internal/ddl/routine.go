package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
)

// keepRoutine follows CREATE PROCEDURE or FUNCTION. Migrations wrap DDL in one
// to make it conditional, then call it.
func (p *Parser) keepRoutine() {
	open := slices.IndexFunc(p.tokens[p.pos:], func(t Token) bool { return t.Is("(") || t.Is("IS") || t.Is("AS") })
	if open < 1 {
		return
	}
	name, body := strings.ToUpper(p.tokens[p.pos+open-1].Text), p.tokens[p.pos+open:]
	for i := 1; i < len(body) && p.Syntax.Client == Psql; i++ {
		if body[i].Kind == String && body[i-1].Is("AS") {
			body = p.tokenizeAt(body[i])
			break
		}
	}
	if delete(p.Session.routines, name); p.shapesTables(body) {
		if p.Session.routines == nil {
			p.Session.routines = map[string][]Token{}
		}
		p.Session.routines[name] = slices.Clone(body)
	}
}

// shapesTables reports whether a routine's body has DDL, or calls a routine that does.
func (p *Parser) shapesTables(body []Token) bool {
	for i, t := range body {
		if t.Kind == String && shapesTable.MatchString(t.Text) || p.routineAt(body, i) != nil ||
			(t.Is("CREATE") || t.Is("ALTER")) && shapesTable.MatchString(Join(body[i:min(i+4, len(body))])) {
			return true
		}
	}
	return false
}

var beforeOtherNames = set("END INTO TABLE EXISTS PROCEDURE FUNCTION")

// routineAt returns the body of the kept routine that is called at a token, or nil.
func (p *Parser) routineAt(tokens []Token, i int) []Token {
	if len(p.Session.routines) == 0 || !tokens[i].isName() || i > 0 && beforeOtherNames[tokens[i-1].Text] ||
		i+1 < len(tokens) && !tokens[i+1].Is("(") && !tokens[i+1].Is(";") {
		return nil
	}
	return p.Session.routines[strings.ToUpper(tokens[i].Text)]
}

// calls reads the DDL of the kept routines that a CALL or SELECT names.
func (p *Parser) calls() {
	for i := range p.tokens {
		p.call(p.tokens, i)
	}
}

// call reads each routine once for a statement, so that routines which call each other come to an end.
func (p *Parser) call(tokens []Token, i int) {
	body := p.routineAt(tokens, i)
	if body == nil || p.called[&body[0]] {
		return
	}
	if p.called == nil {
		p.called = map[*Token]bool{}
	}
	p.called[&body[0]], body = true, slices.Clone(body)
	for j := range body {
		body[j].Line = tokens[i].Line // the routine may stand in another file
	}
	p.blockOf(body)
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
