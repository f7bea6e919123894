package report

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// mostNamed is how many things a list names before it only counts the rest.
const mostNamed = 5

// counted writes a number with its noun, which must take an s in the plural.
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// clipped shortens a text to at most this many characters, its ellipsis included.
func clipped(text string, most int) string {
	const ellipsis = "..."
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-len(ellipsis)]) + ellipsis
}

// collapseSpace puts a statement on one line.
func collapseSpace(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// color is the parameters of an ANSI escape sequence.
type color string

const (
	red        color = "31"
	green      color = "32"
	cyan       color = "36"
	boldRed    color = "1;31"
	boldGreen  color = "1;32"
	boldYellow color = "1;33"
)

func (c color) paint(text string) string {
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
