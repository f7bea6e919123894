package ddl

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Parser walks the tokens of one statement. A method that cannot go on calls
// Fail, which unwinds to the start of the statement, as go/parser does.
type Parser struct {
	Syntax  *Syntax
	Session *Session
	// Table is the table that the statement is about, once that is known.
	Table schema.Name

	file   string
	tokens []Token
	pos    int
	// depth counts the parsers and partition lists that enclose this one.
	depth int

	changes []change.Change
	// ran holds the statements that its code has run.
	ran []effect
	// wording is that of the key which is being read.
	wording change.Wording
	// dynamic, ifExists and actions become the fields of change.Statement.
	dynamic  bool
	ifExists bool
	actions  []Token
	scratch  scratch
}

// scratch is memory that is reused from table to table, where allocating it would be most of the garbage.
type scratch struct {
	columns []schema.Column
	column  *ColumnDefinition
}

// syntaxError is what Fail unwinds with.
type syntaxError struct {
	message string
	line    int32
}

func (e syntaxError) Error() string { return e.message }

// try runs a parsing function and returns its failure as an error.
func try(parse func()) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			err = failure
		default:
			panic(failure)
		}
	}()
	parse()
	return nil
}

// Succeeds runs a parsing function, and reports whether it came to its end. Its failure abandons nothing else.
func Succeeds(parse func()) bool { return try(parse) == nil }

// Sub returns a parser over other tokens, in the same session. Its changes are its own.
func (p *Parser) Sub(tokens []Token) *Parser {
	if p.depth >= maxNesting {
		p.failTooDeep()
	}
	return &Parser{
		Syntax:  p.Syntax,
		Session: p.Session,
		Table:   p.Table,
		file:    p.file,
		tokens:  tokens,
		depth:   p.depth + 1,
	}
}

func (p *Parser) failTooDeep() { p.Fail("it is nested deeper than the limit of %d", maxNesting) }

// Fail abandons the statement.
func (p *Parser) Fail(format string, args ...any) {
	panic(syntaxError{message: fmt.Sprintf(format, args...) + p.wrapAdvice(), line: p.line()})
}

// Expected fails at the current token. It never repeats a string, which could be a secret.
func (p *Parser) Expected(what string) {
	switch t := p.Peek(); t.Kind {
	case End:
		p.Fail("expected %s, but the statement ends", what)
	case String:
		p.Fail("expected %s, found a string", what)
	default:
		p.Fail("expected %s, found %.40s", what, t.Raw)
	}
}

func (p *Parser) line() int32 {
	if len(p.tokens) == 0 {
		return 0
	}
	return p.tokens[min(p.pos, len(p.tokens)-1)].Line
}

// Location is where the current token stands.
func (p *Parser) Location() schema.Location {
	return schema.Location{File: p.file, Line: int(p.line())}
}

// Emit reports a change to the statement's table.
func (p *Parser) Emit(op change.Op) { p.EmitOptional(op, false) }

// EmitOptional is Emit for a change that, if optional is set, is no error where it cannot apply.
func (p *Parser) EmitOptional(op change.Op, optional bool) {
	p.changes = append(p.changes, change.Change{Table: p.Table, Op: op, Optional: optional})
}

// EmitOn reports a change to another table than the statement's.
func (p *Parser) EmitOn(table schema.Name, op change.Op) {
	p.changes = append(p.changes, change.Change{Table: table, Op: op})
}

// Peek returns the current token.
func (p *Parser) Peek() Token { return p.Ahead(0) }

// Ahead returns the token n places after the current one. Past the last, its kind is End.
func (p *Parser) Ahead(n int) Token {
	if p.pos+n < len(p.tokens) {
		return p.tokens[p.pos+n]
	}
	return Token{}
}

// Previous returns the token that was consumed last.
func (p *Parser) Previous() Token { return p.tokens[p.pos-1] }

// Rest returns the tokens that are left, and consumes none.
func (p *Parser) Rest() []Token { return p.tokens[p.pos:] }

// Done reports whether no token is left.
func (p *Parser) Done() bool { return p.pos >= len(p.tokens) }

// Keyword returns the current token's text if it is an unquoted word, or "".
func (p *Parser) Keyword() string {
	if p.Done() || p.tokens[p.pos].Kind != Word {
		return ""
	}
	return p.tokens[p.pos].Text
}

// atWordOf reports whether the current token is in the shared grammar's list or in the dialect's.
func (p *Parser) atWordOf(shared, own Words) bool {
	word := p.Keyword()
	return shared[word] || own[word]
}

// Is reports whether these keywords or symbols come next.
func (p *Parser) Is(words ...string) bool {
	if p.pos+len(words) > len(p.tokens) {
		return false
	}
	for i, word := range words {
		if t := &p.tokens[p.pos+i]; t.Text != word || !t.isBare() {
			return false
		}
	}
	return true
}

// IsAny reports whether one of these keywords or symbols comes next.
func (p *Parser) IsAny(words ...string) bool { return p.Peek().IsAny(words...) }

// AtItemEnd reports whether a comma, a closing parenthesis or nothing comes next.
func (p *Parser) AtItemEnd() bool {
	symbol := p.symbol()
	return p.Done() || symbol == "," || symbol == ")"
}

// symbol returns the current token's text if it is a symbol, or "".
func (p *Parser) symbol() string {
	if p.Done() || p.tokens[p.pos].Kind != Symbol {
		return ""
	}
	return p.tokens[p.pos].Text
}

// Next consumes the current token.
func (p *Parser) Next() Token {
	t := p.Peek()
	p.Advance(1)
	return t
}

// Advance consumes n tokens.
func (p *Parser) Advance(n int) { p.pos = min(p.pos+n, len(p.tokens)) }

// SkipRest consumes the rest of the statement.
func (p *Parser) SkipRest() { p.pos = len(p.tokens) }

// Accept consumes these keywords or symbols if they all come next.
func (p *Parser) Accept(words ...string) bool {
	if !p.Is(words...) {
		return false
	}
	p.pos += len(words)
	return true
}

// OneOf consumes any one of the keywords and returns it, or "".
func (p *Parser) OneOf(words ...string) string {
	for _, word := range words {
		if p.Accept(word) {
			return word
		}
	}
	return ""
}

// AcceptAny consumes any one of the keywords, and reports whether it did.
func (p *Parser) AcceptAny(words ...string) bool { return p.OneOf(words...) != "" }

// Expect consumes these keywords or symbols, or fails.
func (p *Parser) Expect(words ...string) {
	if !p.Accept(words...) {
		p.Expected(strings.Join(words, " "))
	}
}

// Value consumes the value of an option, after an optional "=".
func (p *Parser) Value() string {
	p.Accept("=")
	switch p.Peek().Kind {
	case Word:
		return p.Next().Raw
	case End, Symbol:
		p.Expected("a value")
	}
	return p.Next().Text
}

// Int consumes a whole number.
func (p *Parser) Int() int {
	sign := 1
	if p.Accept("-") {
		sign = -1
	}
	n, err := strconv.ParseInt(p.Peek().Raw, 10, 64)
	if err != nil {
		p.Expected("a whole number")
	}
	p.pos++
	return sign * int(n)
}

// Each consumes one or more items with commas between them.
func (p *Parser) Each(item func()) {
	item()
	for p.Accept(",") {
		item()
	}
}

// List is Each between parentheses.
func (p *Parser) List(item func()) {
	p.Expect("(")
	p.Each(item)
	if !p.Accept(")") {
		p.Expected("a comma or a closing parenthesis")
	}
}

// oneOrList consumes one item, or several in parentheses.
func (p *Parser) oneOrList(item func()) {
	if p.Is("(") {
		p.List(item)
	} else {
		item()
	}
}

// Group consumes parentheses and returns the tokens between them.
func (p *Parser) Group() []Token {
	if !p.Is("(") {
		p.Expected("(")
	}
	start := p.pos
	p.Skip()
	return p.tokens[start+1 : p.pos-1]
}

// GroupText consumes an expression in parentheses, and returns it without any that enclose the whole.
func (p *Parser) GroupText() string { return Join(unwrap(p.Group())) }

// SkipGroup consumes parentheses with all that they enclose, if they come next.
func (p *Parser) SkipGroup() {
	if p.Is("(") {
		p.Skip()
	}
}

// Skip consumes one token, or one bracket with all that it encloses.
func (p *Parser) Skip() {
	depth := 0
	for {
		switch p.symbol() {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
		if depth < 0 || p.Done() && depth > 0 {
			p.Fail("its parentheses do not balance")
		}

		p.Advance(1)
		if depth == 0 {
			return
		}
	}
}

// SkipItem consumes and returns the rest of a list's item.
func (p *Parser) SkipItem() []Token {
	start := p.pos
	for !p.AtItemEnd() {
		p.Skip()
	}
	return p.tokens[start:p.pos]
}
