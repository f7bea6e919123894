package textfile

import (
	"regexp"
	"strings"
)

const noBreakSpace = "\u00a0"

// quotedOrSpace takes a quote for one only if it is closed on its line, since comments have apostrophes.
var quotedOrSpace = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|'[^'\n]*'|` + noBreakSpace)

// PlainSpaces turns the no-break spaces outside quotes into spaces. Text that is pasted from a wiki
// has them between its words. It is for files that are only read, never for SQL that is printed again.
func PlainSpaces(text string) string {
	if !strings.Contains(text, noBreakSpace) {
		return text
	}
	return quotedOrSpace.ReplaceAllStringFunc(text, func(match string) string {
		if match == noBreakSpace {
			return " "
		}
		return match
	})
}
