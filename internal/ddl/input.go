package ddl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// eof is what Byte returns past the end of the input.
const eof = -1

// Lexer cuts a stream into tokens, holding no more of it than the current one.
// Its exported methods are for the hooks that read a client's commands as bytes.
type Lexer struct {
	// keepsHints puts each hint into the Raw of the next token, where a statement is to be written out again.
	keepsHints bool
	hint       string

	client *Client
	// lexicon is the client's.
	lexicon *Lexicon
	reader  io.Reader
	buffer  []byte
	pos     int
	// err is what ended the input: io.EOF if nothing went wrong.
	err  error
	line int32

	// spaced and first describe the place of the next token, as in Token.
	spaced bool
	first  bool
	// betweenStatements is set where a statement could start.
	betweenStatements bool
	// executableLine is where the open comment starts whose text the server runs, or 0.
	executableLine int32
	// dumps are those whose headings and closing lines are followed.
	dumps []Dump
	// recent holds tokens by their hash, so that one which repeats is not allocated again.
	recent []cachedToken
}

func newLexer(client *Client, reader io.Reader, bufferSize int) *Lexer {
	const bytesPerCachedToken = 32
	return &Lexer{
		client:  client,
		lexicon: &client.Lexicon,
		reader:  reader,
		buffer:  make([]byte, 0, bufferSize),
		line:    1,
		first:   true,
		recent:  make([]cachedToken, 1<<bits.Len(uint(bufferSize/bytesPerCachedToken))),
	}
}

// Client returns the state of the client that reads the text.
func (l *Lexer) Client() *Client { return l.client }

// Line returns the number of the current line.
func (l *Lexer) Line() int32 { return l.line }

// Byte returns the byte i places ahead, or -1 past the end.
func (l *Lexer) Byte(i int) int {
	if l.pos+i < len(l.buffer) {
		return int(l.buffer[l.pos+i])
	}
	return l.refill(i)
}

// refill reads until the byte i places ahead is in the buffer. It may move the buffer's contents.
func (l *Lexer) refill(i int) int {
	for l.pos+i >= len(l.buffer) {
		if l.err != nil {
			return eof
		}
		if i > maxStatementBytes {
			l.err = fmt.Errorf("a name or literal is longer than the limit of %d MiB", maxStatementBytes>>20)
			return eof
		}

		unread := copy(l.buffer, l.buffer[l.pos:])
		l.buffer = l.buffer[:unread]
		l.pos = 0
		if unread > cap(l.buffer)/2 {
			l.buffer = append(make([]byte, 0, 2*cap(l.buffer)), l.buffer...)
		}

		var added int
		added, l.err = l.reader.Read(l.buffer[unread:cap(l.buffer)])
		l.buffer = l.buffer[:unread+added]
	}
	return int(l.buffer[l.pos+i])
}

// peek returns the n bytes that start i places ahead, or nil if the input ends first.
func (l *Lexer) peek(i, n int) []byte {
	if l.Byte(i+n-1) == eof {
		return nil
	}
	return l.buffer[l.pos+i : l.pos+i+n]
}

// Has reports whether the text comes i places ahead, in any letter case.
func (l *Lexer) Has(i int, text string) bool {
	return bytes.EqualFold(l.peek(i, len(text)), []byte(text))
}

func (l *Lexer) hasExactly(i int, text string) bool {
	return string(l.peek(i, len(text))) == text
}

// Word returns the keyword that starts i places ahead, in upper case, or "".
func (l *Lexer) Word(i int) string {
	const longestKeyword = 24
	n := 0
	for n < longestKeyword && l.Byte(i+n) < utf8.RuneSelf && l.isWordByte(l.Byte(i+n)) {
		n++
	}
	if n == 0 {
		return ""
	}
	return strings.ToUpper(string(l.peek(i, n)))
}

// AtLineStart reports whether no token has been read on this line.
func (l *Lexer) AtLineStart() bool { return l.first }

// AtLineEnd reports whether a line break or the end of the input comes next.
func (l *Lexer) AtLineEnd() bool { return isLineEnd(l.Byte(0)) }

// AloneOnLine reports whether only blanks follow the next n bytes on their line.
func (l *Lexer) AloneOnLine(n int) bool { return isLineEnd(l.Byte(l.pastSpaces(n))) }

// EndsCommand reports whether the next n bytes are followed by the end of their line, or by a semicolon.
func (l *Lexer) EndsCommand(n int) bool { return l.AloneOnLine(n) || l.Byte(l.pastSpaces(n)) == ';' }

// pastSpaces returns the first place from i on that holds neither a space nor a tab.
func (l *Lexer) pastSpaces(i int) int {
	for l.Byte(i) == ' ' || l.Byte(i) == '\t' {
		i++
	}
	return i
}

// Advance consumes n bytes, and counts the lines among them.
func (l *Lexer) Advance(n int) {
	for range n {
		c := l.Byte(0)
		if c == eof {
			return
		}
		if c == '\n' || c == '\r' && l.Byte(1) != '\n' {
			l.line++
		}
		l.pos++
	}
}

// RestOfLine consumes up to the line's end, and returns at most its first 4 KiB, trimmed.
func (l *Lexer) RestOfLine() string {
	const mostKept = 4096
	var line []byte
	for c := l.Byte(0); !isLineEnd(c); c = l.Byte(0) {
		if len(line) < mostKept {
			line = append(line, byte(c))
		}
		l.pos++
	}
	return strings.TrimSpace(string(line))
}

// SkipLinesThrough consumes the rest of this line, and all lines up to one that
// holds only the marker. If there is none, the error calls the lines what.
func (l *Lexer) SkipLinesThrough(marker, what string) {
	start := l.line
	for {
		l.skipToLineEnd()
		if l.Byte(0) == eof {
			l.failUnclosed(what, start)
			return
		}

		l.Advance(1)
		indent := l.pastSpaces(0)
		l.pos += indent
		if l.Byte(0) == int(marker[0]) && l.hasExactly(0, marker) && l.AloneOnLine(len(marker)) {
			l.pos += len(marker)
			return
		}
	}
}

func (l *Lexer) skipToLineEnd() {
	for !isLineEnd(l.Byte(0)) {
		l.pos++
		// This loop sees most bytes of a dump, so it reads the buffer directly.
		for l.pos < len(l.buffer) && l.buffer[l.pos] > '\r' {
			l.pos++
		}
	}
}

// SetDelimiter makes the text end statements in place of the semicolon.
func (l *Lexer) SetDelimiter(text string) {
	if text == ";" {
		text = ""
	}
	l.client.delimiter = text
}

// unclosedError is a quote, comment or block that reaches the end of the input.
type unclosedError struct {
	what string
	line int32
}

func (e unclosedError) Error() string {
	return "a " + e.what + " starts here and is never closed, so the rest of the file was not read"
}

// failUnclosed ends the input. An earlier failure to read is the better explanation, and stays.
func (l *Lexer) failUnclosed(what string, line int32) {
	if errors.Is(l.err, io.EOF) {
		l.err = unclosedError{what: what, line: line}
	}
	l.pos = len(l.buffer)
}

func isLineEnd(c int) bool { return c == '\n' || c == '\r' || c == eof }

func isBlank(c int) bool { return c != eof && c <= ' ' }

func isDigit(c int) bool { return c >= '0' && c <= '9' }

// lowerLetter gives a letter's lower case. Its result for other bytes is no letter.
func lowerLetter(c int) int { return c | 0x20 }

func isLetter(c int) bool { return lowerLetter(c) >= 'a' && lowerLetter(c) <= 'z' }

// isPlainWordByte reports whether the byte is part of a word in every dialect.
func isPlainWordByte(c int) bool { return isLetter(c) || isDigit(c) || c == '_' }

func (l *Lexer) isWordByte(c int) bool {
	if c == '#' {
		return l.lexicon.HashInNames
	}
	return isPlainWordByte(c) || c == '$' || c >= utf8.RuneSelf
}
