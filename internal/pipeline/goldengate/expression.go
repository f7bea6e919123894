package goldengate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

var (
	// expressionWord finds the words in a token such as a+b. It keeps the @ of a function, and a qualifier, as that of a SQLEXEC.
	expressionWord = regexp.MustCompile(`[@.]?("[^"]+"|[\pL\pN_][\pL\pN_$#.]*)`)
	beforeImage    = regexp.MustCompile(`(?i)\bBEFORE\.`)

	expressionKeywords = []string{
		"AND", "OR", "NOT", "ON", "IGNORE", "INSERT", "UPDATE", "DELETE",
		"NULL", "MISSING", "INVALID", "PRESENT", "RAISEERROR", "BEFORE",
	}
	// columnlessFunctions are those whose arguments are no columns.
	columnlessFunctions = []string{"@GETENV", "@TOKEN", "@DATENOW", "@COLSTAT", "@GETVAL"}
)

// columnsIn finds the source columns in an expression. A quoted one keeps its quotes.
func columnsIn(tokens []token) []string {
	var columns []string
	for len(tokens) > 0 {
		t := tokens[0]
		tokens = tokens[1:]
		if t.is(columnlessFunctions...) {
			_, tokens = cutBrackets(tokens)
		}
		if t.isString() {
			continue
		}

		for _, word := range expressionWord.FindAllString(beforeImage.ReplaceAllString(t.text, ""), -1) {
			if mayBeColumn(word) && !slices.Contains(columns, word) {
				columns = append(columns, word)
			}
		}
	}
	return columns
}

func mayBeColumn(word string) bool {
	if word[0] == '"' {
		return true
	}
	isNumber := '0' <= word[0] && word[0] <= '9'
	return !isNumber && !strings.ContainsAny(word, "@.") && !containsFold(expressionKeywords, word)
}

// guardedColumnsIn finds the columns in "c = @PRESENT", "c <> @ABSENT" and "@COLTEST (c, ...)".
func guardedColumnsIn(tokens []token) []string {
	// An operator or a bracket stands between the column and the function.
	const distance = 2

	var columns []string
	for i, t := range tokens {
		if t.is("@PRESENT", "@ABSENT") && i >= distance {
			columns = append(columns, unquote(tokens[i-distance].text))
		} else if t.is("@COLTEST") && i+distance < len(tokens) {
			columns = append(columns, unquote(tokens[i+distance].text))
		}
	}
	return columns
}

// resolveColumns takes the quotes off the columns of an expression, and leaves out what may be a string.
func resolveColumns(table *schema.Table, words []string) []string {
	var columns []string
	for _, word := range words {
		if !mayBeOldString(table, word) {
			columns = append(columns, unquote(word))
		}
	}
	return columns
}

// mayBeOldString reports a word in double quotes that is no column of the table. Before release 12, "x" is a string.
func mayBeOldString(table *schema.Table, word string) bool {
	name := unquote(word)
	return name != word && table.Column(name) == nil
}
