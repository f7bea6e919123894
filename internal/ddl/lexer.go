package ddl

import (
	"strings"
	"unicode/utf8"
)

// next consumes a token. The caller has skipped the blanks before it.
// It fills the token in place, since a copy at each level of the lexer slows the reading of a large file.
func (l *Lexer) next(t *Token) {
	line := l.line

	c := l.Byte(0)
	switch q, isQuote := l.quoteAhead(); {
	case isQuote:
		*t = l.quoted(q)
	case isDigit(c), c == '.' && isDigit(l.Byte(1)):
		l.number(t)
	case l.isWordByte(c):
		l.word(t, 0)
	case c != eof:
		l.symbol(t)
	default:
		*t = Token{}
	}

	t.Line = line
	if l.hint != "" {
		t.Raw = l.hint + " " + t.Raw
		l.hint = ""
	}
	t.Spaced = l.spaced
	t.First = l.first
	l.spaced = false
	l.first = false
}

// word consumes a word, of which the first n bytes are known.
func (l *Lexer) word(t *Token, n int) {
	if l.client.delimiter == "" {
		buffered := l.buffer[l.pos:]
		for n < len(buffered) && isPlainWordByte(int(buffered[n])) {
			n++
		}
	}
	for l.isWordByte(l.Byte(n)) {
		if n > 0 && l.breaksWord(n) {
			break
		}
		n++
	}
	l.take(t, n, Word)
}

// breaksWord reports whether a blank or the delimiter, as in END$$, starts i places ahead.
func (l *Lexer) breaksWord(i int) bool {
	if l.Byte(i) >= utf8.RuneSelf && l.wideBlank(i) > 0 {
		return true
	}
	return l.client.delimiter != "" && l.Has(i, l.client.delimiter)
}

func (l *Lexer) number(t *Token) {
	n := l.pastDigits(0)
	if l.Byte(n) == '.' {
		n = l.pastDigits(n + 1)
	}
	n = l.pastExponent(n)

	isName := l.lexicon.DigitsStartNames && l.isWordByte(l.Byte(n)) && l.Byte(n) != '$'
	switch {
	case !isName:
		l.take(t, n, Number)
	case l.Byte(0) == '.': // as in t.2fa
		l.take(t, 1, Symbol)
	default:
		l.word(t, n)
	}
}

func (l *Lexer) pastDigits(i int) int {
	for isDigit(l.Byte(i)) {
		i++
	}
	return i
}

// pastExponent returns i itself if no exponent starts there.
func (l *Lexer) pastExponent(i int) int {
	if lowerLetter(l.Byte(i)) != 'e' {
		return i
	}
	digits := i + 1
	if sign := l.Byte(digits); sign == '+' || sign == '-' {
		digits++
	}
	if !isDigit(l.Byte(digits)) {
		return i
	}
	return l.pastDigits(digits)
}

func (l *Lexer) symbol(t *Token) {
	const commonest = "(),"
	if at := strings.IndexByte(commonest, byte(l.Byte(0))); at >= 0 {
		l.pos++
		t.Raw = commonest[at : at+1]
		t.Text = t.Raw
		t.Kind = Symbol
		return
	}

	switch string(l.peek(0, 2)) {
	case "::", "<=", ">=", "<>", "!=", "||", "~~", "=>", ":=", "->":
		l.take(t, 2, Symbol)
	default:
		l.take(t, 1, Symbol)
	}
}

// take consumes n bytes as an unquoted token.
func (l *Lexer) take(t *Token, n int, kind Kind) {
	cached, known := l.recall(l.buffer[l.pos : l.pos+n])
	if !known {
		cached.text = strings.ToUpper(cached.raw)
	}
	l.pos += n
	t.Raw = cached.raw
	t.Text = cached.text
	t.Kind = kind
}

// cachedToken holds the strings of a token.
type cachedToken struct {
	raw  string
	text string
}

// recall finds a recent token. For a new one, the caller fills in the text.
func (l *Lexer) recall(raw []byte) (cached *cachedToken, known bool) {
	const (
		longestCached = 128
		goldenRatio   = 0x9E3779B1 // spreads similar hashes over the table
	)
	if len(raw) > longestCached {
		return &cachedToken{raw: string(raw)}, false
	}

	hash := uint32(len(raw))
	for _, b := range raw {
		hash = hash*31 + uint32(b)
	}
	cached = &l.recent[hash*goldenRatio>>16&uint32(len(l.recent)-1)]
	if cached.raw == string(raw) {
		return cached, true
	}
	cached.raw = string(raw)
	return cached, false
}
