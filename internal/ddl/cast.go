package ddl

import "strings"

// isPlainCast reports whether an expression is the column itself, converted at most:
// c, (c)::numeric(10, 2), c::text::int[] or CAST(c AS bigint).
func isPlainCast(expression []Token, column string) bool {
	p := Parser{tokens: expression}
	if p.Accept("CAST", "(") {
		castsColumn := p.acceptColumn(column) && p.Accept("AS") && p.acceptSimpleType()
		return castsColumn && p.Accept(")") && p.Done()
	}

	p.Accept("(")
	if !p.acceptColumn(column) {
		return false
	}
	p.Accept(")")
	for p.Accept("::") {
		if !p.acceptSimpleType() {
			return false
		}
		p.Accept("[", "]")
	}
	return p.Done()
}

func (p *Parser) acceptColumn(column string) bool {
	token := p.Next()
	isName := token.Kind == Word || token.Kind == QuotedName
	return isName && strings.EqualFold(token.Text, column)
}

// acceptSimpleType consumes words, and the sizes that may follow them.
func (p *Parser) acceptSimpleType() bool {
	if p.Peek().Kind != Word {
		return false
	}
	for p.Peek().Kind == Word {
		p.Next()
	}
	if !p.Accept("(") {
		return true
	}
	for p.Peek().Kind == Number || p.Is(",") {
		p.Next()
	}
	return p.Accept(")")
}
