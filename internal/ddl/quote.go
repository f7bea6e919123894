package ddl

import (
	"regexp"
	"strconv"
	"strings"
)

// quote describes how a string or a quoted name begins and ends.
type quote struct {
	closing string
	// opening is the length of what opens it.
	opening int
	kind    Kind
	// backslashes is set if a backslash escapes the next byte.
	backslashes bool
	// doubles is set if the closing quote stands for itself when doubled.
	doubles bool
}

func stringQuote(opening int, closing string, backslashes bool) quote {
	return quote{kind: String, opening: opening, closing: closing, backslashes: backslashes, doubles: true}
}

func nameQuote(opening int, closing string, backslashes bool) quote {
	return quote{kind: QuotedName, opening: opening, closing: closing, backslashes: backslashes, doubles: true}
}

// quoteAhead reports whether a string or a quoted name comes next.
func (l *Lexer) quoteAhead() (quote, bool) {
	lexicon := l.lexicon
	switch l.Byte(0) {
	case '\'':
		return stringQuote(1, "'", lexicon.EscapesInStrings), true
	case '"':
		if lexicon.DoubleQuotedText {
			return stringQuote(1, `"`, lexicon.EscapesInStrings), true
		}
		return nameQuote(1, `"`, lexicon.EscapesInNames), true
	case '`':
		return nameQuote(1, "`", lexicon.EscapesInNames), lexicon.Backticks
	case '$':
		return l.dollarQuote()
	case 'u', 'U':
		return nameQuote(len(`U&"`), `"`, false), lexicon.UnicodeNames && l.hasExactly(1, `&"`)
	case 'e', 'E':
		return stringQuote(len("E'"), "'", true), lexicon.EscapeStrings && l.Byte(1) == '\''
	case 'n', 'N':
		if l.Byte(1) == '\'' {
			return stringQuote(len("N'"), "'", lexicon.EscapesInStrings), true
		}
		return l.chosenQuote(1)
	case 'q', 'Q':
		return l.chosenQuote(0)
	}
	return quote{}, false
}

// dollarQuote recognises $tag$, but not the parameter $1.
func (l *Lexer) dollarQuote() (quote, bool) {
	const longestTag = 128
	if !l.lexicon.DollarQuotes || isDigit(l.Byte(1)) {
		return quote{}, false
	}

	end := 1
	for end < longestTag && l.Byte(end) != '$' && l.isWordByte(l.Byte(end)) {
		end++
	}
	if l.Byte(end) != '$' {
		return quote{}, false
	}
	return quote{kind: String, opening: end + 1, closing: string(l.peek(0, end+1))}, true
}

// chosenQuote recognises q' and a delimiter, i places ahead. A bracket is closed by its mate.
func (l *Lexer) chosenQuote(i int) (quote, bool) {
	const openers, closers = "[({<", "])}>"
	if !l.lexicon.ChosenQuotes || lowerLetter(l.Byte(i)) != 'q' || l.Byte(i+1) != '\'' {
		return quote{}, false
	}

	opening := i + len("q'[")
	delimiter := string(rune(l.Byte(opening - 1)))
	if at := strings.Index(openers, delimiter); at >= 0 {
		delimiter = closers[at : at+1]
	}
	return quote{kind: String, opening: opening, closing: delimiter + "'"}, true
}

// stepInQuote returns how many bytes belong together i places ahead, and whether they close the quote.
func (l *Lexer) stepInQuote(q quote, i int) (size int, closed bool) {
	switch c := l.Byte(i); {
	case c == '\\' && q.backslashes:
		return 2, false
	case c != int(q.closing[0]) || !l.hasExactly(i, q.closing):
		return 1, false
	case q.doubles && l.Byte(i+1) == c:
		return 2, false
	}
	return len(q.closing), true
}

// quoted consumes a string or a quoted name. One that is never closed gives no token.
func (l *Lexer) quoted(q quote) Token {
	length := q.opening
	for {
		if l.Byte(length) == eof {
			l.failUnclosed("quote", l.line)
			return Token{}
		}
		size, closed := l.stepInQuote(q, length)
		length += size
		if closed {
			break
		}
	}

	// A setting can change what a backslash means, so such a text is not taken from the cache.
	cached, known := l.recall(l.buffer[l.pos : l.pos+length])
	if !known || strings.Contains(cached.raw, `\`) {
		cached.text = q.unquote(cached.raw)
	}
	l.Advance(length)
	return Token{Raw: cached.raw, Text: cached.text, Kind: q.kind}
}

// skipQuoted consumes a string of any length without keeping it.
func (l *Lexer) skipQuoted(q quote) {
	start := l.line
	l.Advance(q.opening)
	for {
		l.skipPlainBytes(q.closing[0])
		if l.Byte(0) == eof {
			l.failUnclosed("quote", start)
			return
		}
		size, closed := l.stepInQuote(q, 0)
		l.Advance(size)
		if closed {
			return
		}
	}
}

// skipPlainBytes consumes the buffered bytes that cannot close a quote, start an escape or end a line.
func (l *Lexer) skipPlainBytes(closing byte) {
	for i, c := range l.buffer[l.pos:] {
		if c == closing || c == '\\' || c <= '\r' {
			l.pos += i
			return
		}
	}
	l.pos = len(l.buffer)
}

// unquote returns the text that a whole string or quoted name stands for.
func (q quote) unquote(raw string) string {
	text := raw[q.opening : len(raw)-len(q.closing)]
	if q.doubles && strings.ContainsAny(text, q.closing+`\`) {
		text = q.unescape(text)
	}
	if isUnicodeName := q.kind == QuotedName && q.opening > 1; isUnicodeName {
		text = unicodeEscape.ReplaceAllStringFunc(text, unescapeUnicode)
	}
	return text
}

func (q quote) unescape(body string) string {
	const escapes, meanings = "ntr0bZ", "\n\t\r\x00\b\x1a"

	var text strings.Builder
	for i := 0; i < len(body); i++ {
		c := body[i]
		switch {
		case c == '\\' && q.backslashes && i+1 < len(body):
			i++
			c = body[i]
			if at := strings.IndexByte(escapes, c); at >= 0 {
				c = meanings[at]
			} else if c == '%' || c == '_' {
				text.WriteByte('\\') // these stay escaped, for LIKE
			}
		case c == q.closing[0]:
			i++
		}
		text.WriteByte(c)
	}
	return text.String()
}

var unicodeEscape = regexp.MustCompile(`\\(\\|[[:xdigit:]]{4}|\+[[:xdigit:]]{6})`)

func unescapeUnicode(escape string) string {
	code, err := strconv.ParseInt(escape[1:], 16, 32)
	if err != nil {
		return `\` // a doubled backslash
	}
	return string(rune(code))
}
