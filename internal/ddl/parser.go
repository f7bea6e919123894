package ddl

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Session is what earlier statements of a script have set.
type Session struct {
	Schema string
	// CharSemantics is Oracle's NLS_LENGTH_SEMANTICS = CHAR.
	CharSemantics bool
	// routines holds the bodies that shape tables, by the routine's name, for when they are called.
	routines map[string][]Token
	// uncommitted counts the changes of the open transaction; savepoints holds that count at each.
	inTransaction bool
	uncommitted   int
	savepoints    map[string]int
	// triggers holds the function that each PostgreSQL trigger runs.
	triggers map[triggerOn]schema.Name
	// temporary holds the temporary tables, each of which hides a lasting one of its name.
	temporary map[schema.Name]bool
	// spellings holds the types that have been read since a setting last changed.
	spellings map[shortType]string
}

// Parser walks the tokens of one statement. A method that cannot go on calls
// Fail, which unwinds to Try, as go/parser does.
type Parser struct {
	Syntax  *Syntax
	Session *Session
	// Table is the table that the statement is about, once that is known.
	Table schema.Name

	file    string
	tokens  []Token
	pos     int
	depth   int
	changes []change.Change
	dynamic bool
	// ifExists and actions describe an ALTER TABLE.
	ifExists bool
	actions  []Token
	called   map[*Token]bool // the routines that the statement has run, by their first token
	// columns and definition are scratch space, reused from table to table.
	columns    []schema.Column
	definition *columnDefinition
}

type syntaxError struct {
	message string
	line    int32
}

func (e syntaxError) Error() string { return e.message }

// newParser parses a piece of SQL that is not a whole statement.
func newParser(syntax *Syntax, text string) *Parser {
	return &Parser{Syntax: syntax, Session: &Session{}, tokens: Tokenize(syntax, text)}
}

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

// Sub returns a parser over some of this one's tokens.
func (p *Parser) Sub(tokens []Token) *Parser {
	if p.depth >= maxNesting {
		p.Fail("it is nested deeper than the limit of %d", maxNesting)
	}
	return &Parser{Syntax: p.Syntax, Session: p.Session, Table: p.Table, file: p.file, tokens: tokens, depth: p.depth + 1}
}

// Fail abandons the statement.
func (p *Parser) Fail(format string, args ...any) {
	panic(syntaxError{fmt.Sprintf(format, args...), p.line()})
}

func (p *Parser) line() int32 {
	if len(p.tokens) == 0 {
		return 0
	}
	return p.tokens[min(p.pos, len(p.tokens)-1)].Line
}

// Expected fails at the current token. It never repeats a literal, which could be a secret.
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

// Peek returns the current token.
func (p *Parser) Peek() Token { return p.ahead(0) }

func (p *Parser) ahead(n int) Token {
	if p.pos+n < len(p.tokens) {
		return p.tokens[p.pos+n]
	}
	return Token{}
}

// Next consumes the current token.
func (p *Parser) Next() Token {
	t := p.Peek()
	p.pos = min(p.pos+1, len(p.tokens))
	return t
}

// Done reports whether no token is left.
func (p *Parser) Done() bool { return p.pos >= len(p.tokens) }

// Is reports whether the token is this keyword or symbol.
func (t Token) Is(text string) bool { return t.Text == text && (t.Kind == Word || t.Kind == Symbol) }

// Is reports whether these keywords or symbols come next.
func (p *Parser) Is(words ...string) bool {
	if p.pos+len(words) > len(p.tokens) {
		return false
	}
	for i, word := range words {
		if !p.tokens[p.pos+i].Is(word) {
			return false
		}
	}
	return true
}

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

// Expect consumes these keywords or symbols, or fails.
func (p *Parser) Expect(words ...string) {
	if !p.Accept(words...) {
		p.Expected(strings.Join(words, " "))
	}
}

// keyword returns the current token's text if it is an unquoted word.
func (p *Parser) keyword() string {
	if t := p.Peek(); t.Kind == Word {
		return t.Text
	}
	return ""
}

func (t Token) isName() bool {
	return t.Kind == Word || t.Kind == QuotedName || t.Kind == String && t.Raw[0] == '"'
}

// Name consumes a name and returns it as the engine stores it.
func (p *Parser) Name() string {
	name := p.nameOf(p.Peek())
	p.pos++
	return name
}

func (p *Parser) nameOf(t Token) string {
	if !t.isName() || t.Text == "" {
		p.Expected("a name")
	}
	if !utf8.ValidString(t.Raw) || strings.ContainsRune(t.Raw, utf8.RuneError) {
		p.Fail("a name has bytes that do not fit the rest of the file's encoding; save the file as UTF-8")
	}
	if limit := p.Syntax.CutsNamesAt; limit > 0 && len(t.Raw) > limit {
		cut := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), limit)], "") }
		t.Raw, t.Text = cut(t.Raw), cut(t.Text)
	}
	switch {
	case t.Kind != Word || p.Syntax.Fold == UpperCase:
		return t.Text
	case p.Syntax.Fold == LowerCase:
		return strings.Map(lowerASCII, t.Raw)
	}
	return t.Raw
}

func lowerASCII(r rune) rune {
	if r >= 'A' && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// path consumes a dotted name. A substitution variable in a schema's place is dropped.
func (p *Parser) path() []string {
	switch {
	case p.Is("&"):
		for p.Accept("&") {
		}
		if p.Next(); !p.Accept(".", ".") {
			p.Fail("a name is a substitution variable; replace it with its value")
		}
	case p.Is("$", "{") && p.ahead(3).Is("}") && p.ahead(4).Is("."):
		p.pos += 5
	case p.Is(":") && p.ahead(2).Is("."):
		p.pos += 3
	}
	parts := []string{p.Name()}
	for p.Accept(".") {
		parts = append(parts, p.Name())
	}
	return parts
}

func (p *Parser) qualify(parts []string) schema.Name {
	name := schema.Name{Schema: p.Session.Schema, Name: parts[len(parts)-1]}
	if len(parts) > 1 {
		name.Schema = parts[len(parts)-2]
	}
	return name
}

// QualifiedName consumes the name of an object in a schema.
func (p *Parser) QualifiedName() schema.Name { return p.qualify(p.path()) }

// Names consumes a list of names in parentheses.
func (p *Parser) Names() (names []string) {
	p.List(func() { names = append(names, p.Name()) })
	return names
}

// List consumes items between parentheses, separated by commas.
func (p *Parser) List(item func()) {
	p.Expect("(")
	for item(); p.Accept(","); {
		item()
	}
	if !p.Accept(")") {
		p.Expected("a comma or a closing parenthesis")
	}
}

// Value consumes the value of an option, after an optional "=".
func (p *Parser) Value() string {
	p.Accept("=")
	if t := p.Peek(); t.Kind == Word {
		return p.Next().Raw
	} else if t.Kind == End || t.Kind == Symbol {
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

// Group consumes parentheses and returns the tokens between them.
func (p *Parser) Group() []Token {
	start := p.pos
	if !p.Is("(") {
		p.Expected("(")
	}
	p.Skip()
	return p.tokens[start+1 : p.pos-1]
}

// Skip consumes one token, or one bracket with all that it encloses.
func (p *Parser) Skip() {
	depth := 0
	for {
		t := p.Peek()
		switch {
		case t.Is("(") || t.Is("["):
			depth++
		case t.Is(")") || t.Is("]"):
			depth--
		}
		if depth < 0 || t.Kind == End && depth > 0 {
			p.Fail("its parentheses do not balance")
		}
		if p.Next(); depth == 0 {
			return
		}
	}
}

// AtItemEnd reports whether a comma, a closing parenthesis or nothing comes next.
func (p *Parser) AtItemEnd() bool { return p.Done() || p.Is(",") || p.Is(")") }

// SkipItem consumes and returns the rest of a list's item.
func (p *Parser) SkipItem() []Token {
	start := p.pos
	for !p.AtItemEnd() {
		p.Skip()
	}
	return p.tokens[start:p.pos]
}

func (p *Parser) location() schema.Location {
	return schema.Location{File: p.file, Line: int(p.line())}
}

func (p *Parser) emit(op change.Op, optional bool) {
	p.changes = append(p.changes, change.Change{Table: p.Table, Op: op, Optional: optional})
}

// Join writes tokens as text, on one line and without comments.
func Join(tokens []Token) string {
	if len(tokens) == 1 {
		return tokens[0].Raw
	}
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Spaced {
			text.WriteByte(' ')
		}
		text.WriteString(cmp.Or(t.Raw, t.Text))
	}
	return text.String()
}
