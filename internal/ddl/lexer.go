package ddl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"regexp"
	"strings"
)

// Kind is the kind of a token.
type Kind uint8

// The kinds of token.
const (
	End Kind = iota
	Word
	QuotedName
	String
	Number
	Symbol
)

// Token is a piece of SQL. Text is a word in upper case, or what stood between quotes.
type Token struct {
	Raw, Text string
	Line      int32
	Kind      Kind
	// Spaced and First say that blanks, or the start of a line, came before it.
	Spaced, First bool
}

const eof = -1

// lexer cuts a stream into tokens, holding no more of it than the current one.
type lexer struct {
	syntax *Syntax
	in     io.Reader
	buf    []byte
	pos    int
	err    error // what ended the input; io.EOF if nothing went wrong
	line   int32
	// spaced and first describe the place of the next token.
	spaced, first bool
	inVersioned   bool   // inside /*!40101 ... */, which MySQL runs
	delimiter     string // set by DELIMITER
	// words holds recent words by their hash, so that one which repeats is not allocated again.
	words []spelling
}

type spelling struct{ raw, text string }

func newLexer(syntax *Syntax, in io.Reader, size int) *lexer {
	return &lexer{syntax: syntax, in: in, buf: make([]byte, 0, size), line: 1, first: true, words: make([]spelling, 1<<bits.Len(uint(size/32)))}
}

// at returns the byte i places ahead, or eof.
func (l *lexer) at(i int) int {
	if l.pos+i < len(l.buf) {
		return int(l.buf[l.pos+i])
	}
	return l.refill(i)
}

func (l *lexer) refill(i int) int {
	for l.pos+i >= len(l.buf) {
		if l.err != nil {
			return eof
		}
		if i > maxStatementBytes {
			l.err = fmt.Errorf("a name or literal is longer than the limit of %d MiB", maxStatementBytes>>20)
			return eof
		}
		l.buf, l.pos = l.buf[:copy(l.buf, l.buf[l.pos:])], 0
		if len(l.buf) > cap(l.buf)/2 {
			l.buf = append(make([]byte, 0, 2*cap(l.buf)), l.buf...)
		}
		var n int
		n, l.err = l.in.Read(l.buf[len(l.buf):cap(l.buf)])
		l.buf = l.buf[:len(l.buf)+n]
	}
	return int(l.buf[l.pos+i])
}

// has reports whether the text comes next, i places ahead, in any letter case.
func (l *lexer) has(i int, text string) bool {
	return l.at(i+len(text)-1) != eof && bytes.EqualFold(l.buf[l.pos+i:l.pos+i+len(text)], []byte(text))
}

// advance moves over n bytes that may hold line ends.
func (l *lexer) advance(n int) {
	for range n {
		c := l.at(0)
		if c == eof {
			return
		}
		if c == '\n' || c == '\r' && l.at(1) != '\n' {
			l.line++
		}
		l.pos++
	}
}

func isLineEnd(c int) bool { return c == '\n' || c == '\r' || c == eof }
func isDigit(c int) bool   { return c >= '0' && c <= '9' }

func (l *lexer) isWordByte(c int) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80 || c == '#' && l.syntax.Client == SQLPlus
}

// wideBlank returns the length of a no-break space, ideographic space or stray BOM.
func (l *lexer) wideBlank(i int) int {
	for _, blank := range [...]string{"\u00a0", "\u3000", "\ufeff"} {
		if l.at(i) == int(blank[0]) && l.at(i+len(blank)-1) != eof && string(l.buf[l.pos+i:l.pos+i+len(blank)]) == blank {
			return len(blank)
		}
	}
	return 0
}

// restOfLine consumes up to the line's end and returns at most its first 4 KiB.
func (l *lexer) restOfLine() string {
	var line []byte
	for c := l.at(0); !isLineEnd(c); c = l.at(0) {
		if len(line) < 4096 {
			line = append(line, byte(c))
		}
		l.pos++
	}
	return strings.TrimSpace(string(line))
}

// aloneOnLine reports whether only blanks follow the next n bytes on their line.
func (l *lexer) aloneOnLine(n int) bool {
	for l.at(n) == ' ' || l.at(n) == '\t' {
		n++
	}
	return isLineEnd(l.at(n))
}

// skipBlanks moves over white space and comments.
func (l *lexer) skipBlanks() {
	for {
		switch c := l.at(0); {
		case c == '\n' || c == '\r':
			l.advance(1)
			l.first = true
		case c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == 0x1A:
			l.pos++
		case c >= 0x80 && l.wideBlank(0) > 0:
			l.pos += l.wideBlank(0)
		case c == '-' && l.at(1) == '-', c == '#' && l.syntax.Backticks:
			if comment := l.restOfLine(); l.first && undoStarts.MatchString(comment) {
				l.skipUndo()
			}
		case c == '/' && l.at(1) == '*':
			l.skipComment()
		case c == '*' && l.inVersioned && l.at(1) == '/':
			l.pos, l.inVersioned = l.pos+2, false
		default:
			return
		}
		l.spaced = true
	}
}

// goose, sql-migrate, dbmate, MyBatis, Play and tern keep the way back in the same file, under these comments.
var (
	undoStarts = regexp.MustCompile(`(?i)^[-# ]+(\+goose down|\+migrate down|migrate:down|//@undo|!downs|create above / drop below)\b`)
	undoEnds   = regexp.MustCompile(`(?i)^[-# ]+(\+goose up|\+migrate up|migrate:up|!ups)\b`)
)

func (l *lexer) skipUndo() {
	for l.at(0) != eof && !undoEnds.MatchString(l.restOfLine()) {
		l.advance(1)
	}
}

func (l *lexer) skipComment() {
	// Version 999999 is MariaDB's way to hide a client command from every server.
	if l.syntax.Client == MySQLClient && (l.has(2, "!") || l.has(2, "M!") && !l.has(4, "999999")) && !l.has(3, "999999") {
		for l.pos += 2; l.at(0) == 'M' || l.at(0) == '!' || isDigit(l.at(0)); {
			l.pos++
		}
		l.inVersioned = true
		return
	}
	start := l.line
	l.pos += 2
	for depth := 1; depth > 0; {
		switch c := l.at(0); {
		case c == eof:
			l.unclosed("comment", start)
			return
		case c == '*' && l.at(1) == '/':
			l.pos, depth = l.pos+2, depth-1
		case c == '/' && l.at(1) == '*' && l.syntax.Client == Psql:
			l.pos, depth = l.pos+2, depth+1
		default:
			l.advance(1)
		}
	}
}

type unclosedError struct {
	what string
	line int32
}

func (e unclosedError) Error() string {
	return "a " + e.what + " starts here and is never closed, so the rest of the file was not read"
}

func (l *lexer) unclosed(what string, line int32) {
	if errors.Is(l.err, io.EOF) {
		l.err = unclosedError{what, line}
	}
	l.pos = len(l.buf)
}

// next returns the next token. The caller has called skipBlanks.
func (l *lexer) next() Token {
	line, spaced, first := l.line, l.spaced, l.first
	l.spaced, l.first = false, false
	var t Token
	c := l.at(0)
	if q, ok := l.quoteAhead(); ok {
		t = l.quoted(q)
	} else if isDigit(c) || c == '.' && isDigit(l.at(1)) {
		t = l.number()
	} else if l.isWordByte(c) {
		t = l.word(0)
	} else if c != eof {
		t = l.symbol()
	}
	t.Line, t.Spaced, t.First = line, spaced, first
	return t
}

// recall finds a recent token. For a new one, the caller fills in the text.
func (l *lexer) recall(raw []byte) (w *spelling, known bool) {
	const longest = 128
	if len(raw) > longest {
		return &spelling{raw: string(raw)}, false
	}
	hash := uint32(len(raw))
	for _, b := range raw {
		hash = hash*31 + uint32(b)
	}
	w = &l.words[hash*0x9E3779B1>>16&uint32(len(l.words)-1)]
	if known = w.raw == string(raw); !known {
		w.raw = string(raw)
	}
	return w, known
}

func (l *lexer) intern(n int, kind Kind) Token {
	w, known := l.recall(l.buf[l.pos : l.pos+n])
	if l.pos += n; !known {
		w.text = strings.ToUpper(w.raw)
	}
	return Token{Raw: w.raw, Text: w.text, Kind: kind}
}

func (l *lexer) word(n int) Token {
	for ahead := l.buf[l.pos:]; l.delimiter == "" && n < len(ahead) && (ahead[n]|0x20-'a' < 26 || ahead[n]-'0' < 10 || ahead[n] == '_'); {
		n++
	}
	for c := l.at(n); l.isWordByte(c); c = l.at(n) {
		if n > 0 && (c >= 0x80 && l.wideBlank(n) > 0 || l.delimiter != "" && l.has(n, l.delimiter)) {
			break
		}
		n++
	}
	return l.intern(n, Word)
}

func (l *lexer) number() Token {
	n := 0
	for dot := false; isDigit(l.at(n)) || l.at(n) == '.' && !dot; n++ {
		dot = dot || l.at(n) == '.'
	}
	if sign := l.at(n + 1); l.at(n)|0x20 == 'e' && (isDigit(sign) || (sign == '+' || sign == '-') && isDigit(l.at(n+2))) {
		for n += 2; isDigit(l.at(n)); {
			n++
		}
	}
	// MySQL lets a name start with a digit, and writes bytes as 0x1F.
	if l.syntax.Backticks && l.isWordByte(l.at(n)) && l.at(n) != '$' {
		return l.word(n)
	}
	return l.intern(n, Number)
}

func (l *lexer) symbol() Token {
	const commonest = "(),"
	if at := strings.IndexByte(commonest, byte(l.at(0))); at >= 0 {
		l.pos++
		return Token{Raw: commonest[at : at+1], Text: commonest[at : at+1], Kind: Symbol}
	}
	if next := l.at(1); next != eof && strings.IndexByte(":=>|~", byte(next)) >= 0 {
		switch string(l.buf[l.pos : l.pos+2]) {
		case "::", "<=", ">=", "<>", "!=", "||", "~~", "=>", ":=", "->":
			return l.intern(2, Symbol)
		}
	}
	return l.intern(1, Symbol)
}
