package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// nameQuotes are the quotes around a name, in any engine.
const nameQuotes = "\"`"

var (
	// wordOrLiteral matches a string whole, so that a word inside it is not taken for a name.
	wordOrLiteral = regexp.MustCompile(`'(?:[^']|'')*'|"(?:[^"]|"")+"|` + "`(?:[^`]|``)+`" + `|\d*[\pL_][\pL\pN_$#]*`)
	notNullCheck  = regexp.MustCompile(`(?i)^[\s(]*("[^"]+"|[^\s"()]+)\s+IS\s+NOT\s+NULL[\s)]*$`)
)

// Mentions reports whether an SQL expression names a column, in any letter case, quoted or not.
func Mentions(expression, column string) bool {
	if expression == "" {
		return false
	}
	return slices.ContainsFunc(wordOrLiteral.FindAllString(expression, -1), func(word string) bool {
		return isName(word, column)
	})
}

// RenameIn returns an SQL expression with each mention of a column renamed. Quotes stay as they are,
// and a mention that has none becomes spelled, which is the new name with any quotes that it needs.
func RenameIn(expression, from, to, spelled string) string {
	return wordOrLiteral.ReplaceAllStringFunc(expression, func(word string) string {
		if !isName(word, from) {
			return word
		}
		quote := quoteOf(word)
		if quote == "" {
			return spelled
		}
		return quote + strings.ReplaceAll(to, quote, quote+quote) + quote
	})
}

// QuoteIn returns an SQL expression with each bare mention of a column replaced by its quoted name.
func QuoteIn(expression, column, quoted string) string {
	return wordOrLiteral.ReplaceAllStringFunc(expression, func(word string) string {
		if strings.EqualFold(word, column) {
			return quoted
		}
		return word
	})
}

// quoteOf is "" for a bare word.
func quoteOf(word string) string {
	if strings.ContainsAny(word[:1], nameQuotes) {
		return word[:1]
	}
	return ""
}

func isName(word, name string) bool {
	if quote := quoteOf(word); quote != "" {
		word = strings.ReplaceAll(word[1:len(word)-1], quote+quote, quote)
	}
	return strings.EqualFold(word, name)
}

// NotNullColumn returns the column of a check that says only "c IS NOT NULL", or nil.
func NotNullColumn(table *schema.Table, check string) *schema.Column {
	match := notNullCheck.FindStringSubmatch(check)
	if match == nil {
		return nil
	}
	name := strings.Trim(match[1], `"`)
	if column := table.Column(name); column != nil {
		return column
	}
	// Oracle keeps a check as it was typed, and an unquoted name in upper case.
	return table.Column(strings.ToUpper(name))
}
