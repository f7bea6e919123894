package goldengate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// token is a word, a 'string' or a punctuation mark. A word keeps its dots and double quotes.
type token struct {
	text string
	// startsLine is set for the first token of a line that does not continue the one before.
	startsLine bool
	at         schema.Location
}

// is reports whether the token is one of some words, in any case.
func (t token) is(words ...string) bool {
	return containsFold(words, t.text)
}

func (t token) upper() string {
	return strings.ToUpper(t.text)
}

func (t token) isString() bool {
	return strings.HasPrefix(t.text, "'")
}

var tokenForm = regexp.MustCompile(`'[^']*'|(?:"[^"]*"|[^\s,();={}'])+|\S`)

// lex cuts a parameter file into tokens, without its comments. A line that ends in & goes on in the next.
func lex(file pipeline.File) []token {
	var tokens []token
	at := schema.Location{File: file.Name}
	isContinued := false
	for line := range strings.Lines(file.Text) {
		at.Line++
		words := tokenForm.FindAllString(cutComment(line), -1)
		startsLine := !isContinued
		if startsLine && len(words) > 0 && strings.EqualFold(words[0], "COMMENT") {
			continue
		}

		for _, word := range words {
			word, isContinued = strings.CutSuffix(word, "&")
			if word != "" {
				tokens = append(tokens, token{text: word, startsLine: startsLine, at: at})
				startsLine = false
			}
		}
	}
	return tokens
}

// cutComment ends a line at the first -- outside quotes.
func cutComment(line string) string {
	var openQuote byte
	for i := range len(line) {
		switch {
		case openQuote != 0:
			if line[i] == openQuote {
				openQuote = 0
			}
		case line[i] == '"' || line[i] == '\'':
			openQuote = line[i]
		case strings.HasPrefix(line[i:], "--"):
			return line[:i]
		}
	}
	return line
}

func hasWord(tokens []token, word string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.is(word) })
}

// wordAfter returns the text that follows a keyword, or "".
func wordAfter(tokens []token, keyword string) string {
	i := slices.IndexFunc(tokens, func(t token) bool { return t.is(keyword) })
	if i < 0 {
		return ""
	}
	return firstText(tokens[i+1:])
}

// firstText returns the text of the first token, or "".
func firstText(tokens []token) string {
	if len(tokens) == 0 {
		return ""
	}
	return tokens[0].text
}

// without returns a copy of tokens that lacks some words.
func without(tokens []token, words ...string) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.is(words...) })
}

// cutBrackets returns what stands inside the brackets that tokens start with, if they do, and what follows.
func cutBrackets(tokens []token) (inside, rest []token) {
	if firstText(tokens) != "(" {
		return nil, tokens
	}

	depth := 0
	for i, t := range tokens {
		switch t.text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth == 0 {
			return tokens[1:i], tokens[i+1:]
		}
	}
	return tokens[1:], nil
}

// splitItems cuts at the commas outside brackets and braces. It leaves out empty items.
func splitItems(tokens []token) [][]token {
	var items [][]token
	depth := 0
	start := 0
	for i, t := range tokens {
		switch {
		case t.is("(", "{"):
			depth++
		case t.is(")", "}"):
			depth--
		case t.is(",") && depth == 0:
			items = append(items, tokens[start:i])
			start = i + 1
		}
	}
	items = append(items, tokens[start:])
	return slices.DeleteFunc(items, func(item []token) bool { return len(item) == 0 })
}
