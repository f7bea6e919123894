// Package plain keeps users' names and text from acting on a terminal or a comment.
package plain

import (
	"strconv"
	"strings"
	"unicode"
)

const (
	lineSeparator      = '\u2028'
	paragraphSeparator = '\u2029'
)

// needsEscape knows the characters that end a line, move the cursor or reorder text, or that XML forbids.
func needsEscape(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	switch r {
	case lineSeparator, paragraphSeparator, '\ufffe', '\uffff':
		return true
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// Line shows control characters as escapes, so that the text stays on one line.
func Line(text string) string {
	text = strings.ToValidUTF8(text, string(unicode.ReplacementChar))
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}

	var shown strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// Lines is Line for a text that keeps its line ends.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}
