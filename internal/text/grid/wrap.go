package grid

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// widestCharacter is the width of a Chinese character, which is the least that a line can have.
const widestCharacter = 2

// measure gives the same widths in every locale, so that the same input gives the same bytes.
var measure = &runewidth.Condition{}

// Wrap breaks a text at blanks, and a word that is too long after a dot or else anywhere.
func Wrap(text string, width int) []string {
	var lines []string
	for measure.StringWidth(text) > width {
		end := lineEnd(text, width)
		if end == 0 || end == len(text) {
			break
		}
		lines = append(lines, text[:end])
		text = strings.TrimLeft(text[end:], " ")
	}
	return append(lines, text)
}

// lineEnd returns the length in bytes of the first line.
func lineEnd(text string, width int) int {
	fits := measure.Truncate(text, max(width, widestCharacter), "")
	endsWithAWord := len(fits) == len(text) || text[len(fits)] == ' '
	if endsWithAWord {
		return len(fits)
	}

	blank := strings.LastIndexByte(fits, ' ')
	dot := strings.LastIndexByte(fits, '.')
	switch {
	case blank > 0:
		return blank
	case blank < 0 && dot > 0:
		return dot + 1
	default:
		return len(fits)
	}
}
