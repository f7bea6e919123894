package ddl

import (
	"regexp"
)

// This file finds the DDL inside procedural code. Such DDL is usually guarded, as
// in "create it unless it exists", so each of its changes is optional.

var (
	startsDDL   = regexp.MustCompile(`(?i)^\s*(CREATE|ALTER|DROP|TRUNCATE|RENAME)\b`)
	shapesTable = regexp.MustCompile(`(?is)\b(CREATE|ALTER)\s+(\w+\s+){0,2}TABLE\b`)
	// leavesShape matches the DDL that scripts commonly build from looked-up names, and that leaves the columns alone.
	leavesShape = regexp.MustCompile(`(?i)\b(DROP|DISABLE|ENABLE)\s+CONSTRAINT|\bOWNER\s+TO`)

	dynamicWords = NewWords("EXECUTE PREPARE")
)

// FailBuiltAtRunTime abandons a statement whose DDL is put together as it runs.
func (p *Parser) FailBuiltAtRunTime() {
	p.Fail("it builds DDL at run time, so the result cannot be known; write the statement out, or read the database live")
}

// Block reads the DDL in procedural code: its statements, its strings, and the routines that it calls.
func (p *Parser) Block(code []Token) {
	for i := 0; i < len(code); i++ {
		switch t := code[i]; {
		case t.Kind == Word && (dynamicWords[t.Text] || p.Syntax.Keywords.DynamicSQL[t.Text]):
			p.dynamic = true
		case t.Kind == Word && startsInnerStatement(code, i) && startsDDL.MatchString(t.Text):
			statement := code[i:]
			if end := IndexOf(statement, ";"); end >= 0 {
				statement = statement[:end]
			}
			p.guardedStatement(statement)
			i += len(statement)
		case t.Kind == String:
			p.stringInBlock(code, i)
		default:
			p.runCall(code, i)
		}
	}
}

func startsInnerStatement(code []Token, i int) bool {
	return i == 0 || code[i-1].IsAny(";", "BEGIN", "THEN", "ELSE", "LOOP")
}

// stringInBlock reads the string at i as DDL, if it is a whole statement.
func (p *Parser) stringInBlock(code []Token, i int) {
	// So many tokens are searched for what the rest of a built statement does.
	const searched = 12

	literal := code[i]
	switch {
	case !startsDDL.MatchString(literal.Text):
	case !isPiece(code, i):
		p.guardedStatement(p.TokensIn(literal))
	case shapesTable.MatchString(literal.Text) && !leavesShape.MatchString(Join(code[i:min(i+searched, len(code))])):
		p.FailBuiltAtRunTime()
	}
}

// isPiece reports whether the string at i is joined to something, or is a format with arguments.
func isPiece(code []Token, i int) bool {
	if i+1 == len(code) {
		return false
	}
	return code[i+1].IsAny("||", ",") || i > 0 && code[i-1].Is("||")
}

// StringsToRun reads the strings of this statement that shape a table, on the
// assumption that a later one runs them. Joined says that they are only pieces.
func (p *Parser) StringsToRun(joined bool) {
	for _, t := range p.tokens {
		if t.Kind != String || !shapesTable.MatchString(t.Text) || !startsDDL.MatchString(t.Text) {
			continue
		}
		if !joined {
			p.guardedStatement(p.TokensIn(t))
		} else if !leavesShape.MatchString(Join(p.tokens)) {
			p.FailBuiltAtRunTime()
		}
	}
}

// TokensIn cuts the text of a string into tokens, which have their lines in the file.
func (p *Parser) TokensIn(literal Token) []Token {
	tokens := Tokenize(p.Syntax, literal.Text)
	for i := range tokens {
		tokens[i].Line += literal.Line - 1
	}
	return tokens
}

// guardedStatement reads a statement that may or may not run.
func (p *Parser) guardedStatement(tokens []Token) {
	if last := len(tokens) - 1; last > 0 && tokens[last].Is(";") {
		tokens = tokens[:last]
	}
	p.dynamic = true

	inner := p.Sub(tokens)
	inner.statement()
	for _, c := range inner.changes {
		c.Optional = true
		p.changes = append(p.changes, c)
	}
}
