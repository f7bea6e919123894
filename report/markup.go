package report

import (
	"strings"
	"unicode"
)

// markup is a ticket system's syntax.
type markup struct {
	// Each format takes one text, which is escaped already.
	titleFormat   string
	boldFormat    string
	itemFormat    string
	subitemFormat string
	taskFormat    string
	// lineBreak starts a new line inside a cell.
	lineBreak string

	escape      func(text string) string
	tableHeader func(cells []string) string
	codeBlock   func(text string) string

	// limit is the size in bytes at which a comment is cut. It leaves room for listReserve and the last line.
	limit int
}

// markupRow is a table's row, which is the same in both syntaxes.
func markupRow(cells []string) string {
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// escapeAtWordEdges puts a backslash before each of the marks, except between two letters or digits,
// where it means nothing.
func escapeAtWordEdges(text, marks string) string {
	if !strings.ContainsAny(text, marks) {
		return text
	}

	runes := []rune(text)
	var escaped strings.Builder
	for i, r := range runes {
		insideWord := i > 0 && i+1 < len(runes) && isAlphanumeric(runes[i-1]) && isAlphanumeric(runes[i+1])
		if !insideWord && strings.ContainsRune(marks, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}
