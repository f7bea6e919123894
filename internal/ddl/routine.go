package ddl

import (
	"slices"
	"strings"
)

// createRoutine follows CREATE PROCEDURE or FUNCTION. Migrations wrap DDL in one
// to make it conditional, then call it, so a body with DDL is kept.
func (p *Parser) createRoutine() {
	rest := p.Rest()
	afterName := IndexOf(rest, "(", "IS", "AS")
	if afterName < 1 {
		return
	}
	name := strings.ToUpper(rest[afterName-1].Text)
	body := p.routineBody(rest[afterName:])

	delete(p.Session.routines, name)
	if !p.shapesTables(body) {
		return
	}
	if p.Session.routines == nil {
		p.Session.routines = map[string][]Token{}
	}
	p.Session.routines[name] = slices.Clone(body) // the next statement reuses the tokens
}

func (p *Parser) routineBody(definition []Token) []Token {
	if !p.Syntax.Traits.QuotedRoutines {
		return definition
	}
	for i := 1; i < len(definition); i++ {
		if definition[i].Kind == String && definition[i-1].Is("AS") {
			return p.TokensIn(definition[i])
		}
	}
	return definition
}

// shapesTables reports whether a routine's body has DDL, or calls a routine that does.
func (p *Parser) shapesTables(body []Token) bool {
	// As in CREATE GLOBAL TEMPORARY TABLE.
	const longestHead = 4

	for i, t := range body {
		switch {
		case t.Kind == String && shapesTable.MatchString(t.Text):
			return true
		case t.IsAny("CREATE", "ALTER") && shapesTable.MatchString(Join(body[i:min(i+longestHead, len(body))])):
			return true
		case p.routineCalledAt(body, i) != nil:
			return true
		}
	}
	return false
}

// beforeOtherNames are the words after which a routine's name is no call.
var beforeOtherNames = NewWords("END INTO TABLE EXISTS PROCEDURE FUNCTION")

// routineCalledAt returns the body of the kept routine that the token at i calls, or nil.
func (p *Parser) routineCalledAt(tokens []Token, i int) []Token {
	switch {
	case len(p.Session.routines) == 0, !tokens[i].IsName():
		return nil
	case i > 0 && beforeOtherNames[tokens[i-1].Text]:
		return nil
	case i+1 < len(tokens) && !tokens[i+1].IsAny("(", ";"):
		return nil
	}
	return p.Session.routines[strings.ToUpper(tokens[i].Text)]
}

// RunCalls reads the DDL of the kept routines that this statement names.
func (p *Parser) RunCalls() {
	for i := range p.tokens {
		p.runCall(p.tokens, i)
	}
}

// runCall reads each routine once for a statement, so that routines which call each other come to an end.
func (p *Parser) runCall(tokens []Token, i int) {
	kept := p.routineCalledAt(tokens, i)
	if kept == nil || p.called[&kept[0]] {
		return
	}
	if p.called == nil {
		p.called = map[*Token]bool{}
	}
	p.called[&kept[0]] = true

	// The routine may stand in another file, so its faults are reported at the call.
	body := slices.Clone(kept)
	for j := range body {
		body[j].Line = tokens[i].Line
	}
	p.Block(body)
}
