package ddl

import (
	"regexp"
	"strconv"
	"strings"
)

// quote describes how a literal or a quoted name begins and ends.
type quote struct {
	kind        Kind
	open        int // the length of what opens it
	close       string
	backslashes bool
	doubles     bool // the closing quote stands for itself when doubled
}

func (l *lexer) quoteAhead() (quote, bool) {
	escapes := l.syntax.Backticks
	switch c := l.at(0); {
	case c == '\'':
		return quote{String, 1, "'", escapes, true}, true
	case c == '"' && l.syntax.DoubleQuotedText:
		return quote{String, 1, `"`, true, true}, true
	case c == '"', c == '`' && escapes:
		return quote{QuotedName, 1, string(rune(c)), l.syntax.EscapesInNames, true}, true
	case c == '$' && l.syntax.Client == Psql && !isDigit(l.at(1)):
		n := 1
		for l.at(n) != '$' && l.isWordByte(l.at(n)) && n < 128 {
			n++
		}
		if l.at(n) == '$' {
			return quote{kind: String, open: n + 1, close: string(l.buf[l.pos : l.pos+n+1])}, true
		}
	case c|0x20 == 'u' && l.at(1) == '&' && l.at(2) == '"' && l.syntax.Client == Psql:
		return quote{QuotedName, 3, `"`, false, true}, true
	case c|0x20 == 'n' && l.at(1) == '\'':
		return quote{String, 2, "'", escapes, true}, true
	case c|0x20 == 'e' && l.at(1) == '\'' && l.syntax.Client == Psql:
		return quote{String, 2, "'", true, true}, true
	case l.syntax.Client == SQLPlus && (c|0x20 == 'q' && l.at(1) == '\'' || c|0x20 == 'n' && l.has(1, "q'")):
		open := 3
		if c|0x20 == 'n' {
			open++
		}
		closer := string(rune(l.at(open - 1)))
		if at := strings.Index("[({<", closer); at >= 0 {
			closer = "])}>"[at : at+1]
		}
		return quote{kind: String, open: open, close: closer + "'"}, true
	}
	return quote{}, false
}

// step returns how many bytes at offset n belong together, and whether they close the quote.
func (l *lexer) step(q quote, n int) (size int, closed bool) {
	c := l.at(n)
	switch {
	case c == '\\' && q.backslashes:
		return 2, false
	case c != int(q.close[0]) || l.at(n+len(q.close)-1) == eof || string(l.buf[l.pos+n:l.pos+n+len(q.close)]) != q.close:
		return 1, false
	case q.doubles && l.at(n+1) == c:
		return 2, false
	}
	return len(q.close), true
}

func (l *lexer) quoted(q quote) Token {
	n := q.open
	for closed := false; !closed; {
		if l.at(n) == eof {
			l.unclosed("quote", l.line)
			return Token{}
		}
		var size int
		size, closed = l.step(q, n)
		n += size
	}
	w, known := l.recall(l.buf[l.pos : l.pos+n])
	if !known {
		w.text = unquote(w.raw[q.open:n-len(q.close)], q)
		if q.kind == QuotedName && q.open > 1 {
			w.text = unicodeEscape.ReplaceAllStringFunc(w.text, unescapeUnicode)
		}
	}
	l.advance(n)
	return Token{Raw: w.raw, Text: w.text, Kind: q.kind}
}

// skipQuoted moves over a literal of any length without keeping it.
func (l *lexer) skipQuoted(q quote) {
	start := l.line
	l.advance(q.open)
	for {
		for l.pos < len(l.buf) && l.buf[l.pos] != q.close[0] && l.buf[l.pos] != '\\' && l.buf[l.pos] > '\r' {
			l.pos++
		}
		if l.at(0) == eof {
			l.unclosed("quote", start)
			return
		}
		size, closed := l.step(q, 0)
		if l.advance(size); closed {
			return
		}
	}
}

func unquote(body string, q quote) string {
	if !q.doubles || !strings.ContainsAny(body, q.close+`\`) {
		return body
	}
	var text strings.Builder
	for i := 0; i < len(body); i++ {
		c := body[i]
		if i+1 < len(body) && c == '\\' && q.backslashes {
			i++
			c = body[i]
			if at := strings.IndexByte("ntr0bZ", c); at >= 0 {
				c = "\n\t\r\x00\b\x1a"[at]
			} else if c == '%' || c == '_' {
				text.WriteByte('\\')
			}
		} else if c == q.close[0] {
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
		return `\`
	}
	return string(rune(code))
}
