package ddl

import (
	"regexp"
	"slices"
)

var (
	shapesTable = regexp.MustCompile(`(?is)\b(CREATE|ALTER)\s+(\w+\s+){0,2}TABLE\b`)
	removesOnly = regexp.MustCompile(`(?i)\b(DROP|DISABLE|ENABLE)\s+CONSTRAINT|\bOWNER\s+TO`)
	anyDDL      = regexp.MustCompile(`(?i)^\s*(CREATE|ALTER|DROP|TRUNCATE|RENAME)\b`)
)

const builtAtRunTime = "it builds DDL at run time, so the result cannot be known; write the statement out, or read the database live"

// block reads the DDL inside an anonymous block. Such DDL is usually guarded, as
// in "create it unless it exists", so each change is optional.
func (p *Parser) block() {
	tokens := p.tokens
	if body := slices.IndexFunc(tokens, func(t Token) bool { return t.Kind == String }); p.Is("DO") && body >= 0 {
		tokens = p.tokenizeAt(tokens[body])
	}
	p.blockOf(tokens)
}

func (p *Parser) blockOf(tokens []Token) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		starts := i == 0 || slices.ContainsFunc([]string{";", "BEGIN", "THEN", "ELSE", "LOOP"}, tokens[i-1].Is)
		switch {
		case t.Is("EXECUTE") || t.Is("PREPARE") || t.Is("DBMS_SQL") || t.Is("EXEC_DDL_STATEMENT") || t.Is("DBMS_REDEFINITION"):
			p.dynamic = true
		case t.Kind == Word && starts && anyDDL.MatchString(t.Text):
			n := slices.IndexFunc(tokens[i:], func(t Token) bool { return t.Is(";") })
			if n < 0 {
				n = len(tokens) - i
			}
			p.guarded(tokens[i : i+n])
			i += n
		case t.Kind != String:
			p.call(tokens, i)
		case !anyDDL.MatchString(t.Text):
		case i+1 == len(tokens) || !tokens[i+1].Is("||") && !tokens[i+1].Is(",") && (i == 0 || !tokens[i-1].Is("||")):
			p.guarded(p.tokenizeAt(t))
		case shapesTable.MatchString(t.Text) && !removesOnly.MatchString(Join(tokens[i:min(i+12, len(tokens))])):
			p.Fail(builtAtRunTime)
		}
	}
}

func (p *Parser) tokenizeAt(literal Token) []Token {
	tokens := Tokenize(p.Syntax, literal.Text)
	for i := range tokens {
		tokens[i].Line += literal.Line - 1
	}
	return tokens
}

func (p *Parser) guarded(tokens []Token) {
	if n := len(tokens); n > 1 && tokens[n-1].Is(";") {
		tokens = tokens[:n-1]
	}
	p.dynamic = true
	inner := p.Sub(tokens)
	inner.statement()
	for _, c := range inner.changes {
		c.Optional = true
		p.changes = append(p.changes, c)
	}
}
