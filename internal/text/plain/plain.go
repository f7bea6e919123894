// Package plain keeps users' names and text from acting on a terminal or a comment.
package plain

import (
	"fmt"
	"strings"
	"unicode"
)

func acts(r rune) bool {
	if r < 0x7F {
		return r < ' '
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == '\ufffe' || r == '\uffff'
}

// Line shows control characters as escapes, so that the text stays on one line.
func Line(text string) string {
	if text = strings.ToValidUTF8(text, "\ufffd"); !strings.ContainsFunc(text, acts) {
		return text
	}
	var shown strings.Builder
	for _, r := range text {
		if acts(r) {
			shown.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// Lines is Line for a text that keeps its line ends.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = Line(lines[i])
	}
	return strings.Join(lines, "\n")
}
