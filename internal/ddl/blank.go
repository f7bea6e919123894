package ddl

import (
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/ddl/migration"
)

// endOfDOSFile is the Ctrl-Z with which old editors end a file.
const endOfDOSFile = 0x1A

// wideBlanks come with text that was copied from a web page or joined from several files:
// the no-break space, the ideographic space and the byte-order mark.
var wideBlanks = [...]string{"\u00a0", "\u3000", "\ufeff"}

// wideBlank returns the length of the wide blank that starts i places ahead, or 0.
func (l *Lexer) wideBlank(i int) int {
	for _, blank := range wideBlanks {
		if l.Byte(i) == int(blank[0]) && l.hasExactly(i, blank) {
			return len(blank)
		}
	}
	return 0
}

// SkipBlanks consumes white space and comments.
func (l *Lexer) SkipBlanks() {
	for {
		switch c := l.Byte(0); {
		case c == '\n', c == '\r':
			l.Advance(1)
			l.first = true
		case c == ' ', c == '\t', c == '\f', c == '\v', c == endOfDOSFile:
			l.pos++
		case c >= utf8.RuneSelf && l.wideBlank(0) > 0:
			l.Advance(l.wideBlank(0))
		case c == '-' && l.atDashComment(), c == '#' && l.lexicon.HashComments:
			l.skipLineComment()
		case c == '/' && l.Byte(1) == '*':
			l.skipBlockComment()
		case c == '*' && l.executableLine > 0 && l.Byte(1) == '/':
			l.pos += len("*/")
			l.executableLine = 0
		default:
			return
		}
		l.spaced = true
	}
}

// atDashComment is asked at a hyphen. Where the server wants a blank, some clients still drop --x
// between statements.
func (l *Lexer) atDashComment() bool {
	return l.Byte(1) == '-' && (!l.lexicon.DashesNeedBlank || l.betweenStatements || l.Byte(2) <= ' ')
}

// skipLineComment also consumes the undo section of a migration, if the comment starts one.
func (l *Lexer) skipLineComment() {
	comment := l.RestOfLine()
	l.followDumps(comment)
	if !l.first || !migration.StartsUndo(comment) {
		return
	}
	for l.Byte(0) != eof && !migration.EndsUndo(l.RestOfLine()) {
		l.Advance(1)
	}
}

// skipBlockComment consumes only the opening of a comment whose text the server runs.
func (l *Lexer) skipBlockComment() {
	if l.lexicon.ExecutableComment != nil {
		if opening := l.lexicon.ExecutableComment(l); opening > 0 {
			l.Advance(opening)
			l.executableLine = l.line
			return
		}
	}

	start := l.line
	if l.keepsHints && l.Byte(2) == '+' {
		l.noteHint()
	}
	l.pos += len("/*")
	for depth := 1; depth > 0; {
		switch c := l.Byte(0); {
		case c == eof:
			l.failUnclosed("comment", start)
			return
		case c == '*' && l.Byte(1) == '/':
			l.pos += len("*/")
			depth--
		case c == '/' && l.Byte(1) == '*' && l.lexicon.NestedComments:
			l.pos += len("/*")
			depth++
		default:
			l.Advance(1)
		}
	}
}

// noteHint keeps the optimizer's hint that comes next, for the token after it.
func (l *Lexer) noteHint() {
	const longestHint = 4000
	for n := len("/*+"); n < longestHint; n++ {
		if l.Byte(n) == eof {
			return
		}
		if l.Has(n, "*/") {
			l.hint = string(l.peek(0, n+len("*/")))
			return
		}
	}
}
