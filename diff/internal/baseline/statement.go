package baseline

import (
	"strconv"
	"strings"
)

// The TOML decoder keeps neither comments nor positions, so this file finds where each statement
// ends. It sees only text that the decoder has accepted, and so need know only strings, comments
// and brackets. An editing library could replace it; github.com/creachadair/tomledit is the
// candidate, and is untried because the module could not be fetched.

// statement is a line of TOML, or several lines if a value runs over them.
// Nothing inside a value is taken for a key, a comment or a header.
type statement struct {
	kind statementKind
	// text includes the line's end.
	text string
	// key is a keyValue's, without its quotes.
	key string
	// comment is the end of text from a # on, if it has one outside the value.
	comment string

	// offset counts bytes from 0, and line counts from 1.
	offset int
	line   int
}

type statementKind int

const (
	blankLine statementKind = iota
	commentLine
	keyValue
	entryHeader
	otherHeader
)

func splitStatements(text string) []statement {
	var statements []statement
	offset := 0
	line := 1
	for offset < len(text) {
		next := firstStatement(text[offset:])
		next.offset = offset
		next.line = line
		statements = append(statements, next)

		offset += len(next.text)
		line += strings.Count(next.text, "\n")
	}
	return statements
}

func firstStatement(text string) statement {
	code := text[:codeLength(text)]
	whole := text[:len(code)+lineLength(text[len(code):])]

	first := statement{text: whole}
	if rest := whole[len(code):]; strings.HasPrefix(rest, "#") {
		first.comment = rest
	}

	code = strings.TrimSpace(code)
	switch {
	case code == "" && first.comment == "":
		first.kind = blankLine
	case code == "":
		first.kind = commentLine
	case isEntryHeader(code):
		first.kind = entryHeader
	case code[0] == '[':
		first.kind = otherHeader
	default:
		first.kind = keyValue
		first.key = keyOf(code)
	}
	return first
}

// codeLength measures up to the first line end or comment that is outside strings and brackets.
func codeLength(text string) int {
	depth := 0
	at := 0
	for at < len(text) {
		length := 1
		switch text[at] {
		case '"', '\'':
			length = stringLength(text[at:])
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '#', '\n':
			if depth <= 0 {
				return at
			}
			length = lineLength(text[at:])
		}
		at += length
	}
	return len(text)
}

// lineLength includes the line's end.
func lineLength(text string) int {
	end := strings.IndexByte(text, '\n')
	if end < 0 {
		return len(text)
	}
	return end + 1
}

// stringLength measures the string that text starts with, in any of TOML's four forms.
func stringLength(text string) int {
	quote := text[:1]
	delimiter := quote
	if strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, `'''`) {
		delimiter = text[:len(`"""`)]
	}

	for at := len(delimiter); at < len(text); at++ {
		if quote == `"` && text[at] == '\\' {
			at++
			continue
		}
		if strings.HasPrefix(text[at:], delimiter) {
			// A string of several lines may end in quotes of its own, right before the closing ones.
			return len(text) - len(strings.TrimLeft(text[at:], quote))
		}
	}
	return len(text)
}

func isEntryHeader(code string) bool {
	name, opens := strings.CutPrefix(code, "[[")
	name, closes := strings.CutSuffix(name, "]]")
	return opens && closes && strings.TrimSpace(name) == entryTable
}

// keyOf returns the key of "key = value". Of a dotted key that starts with a quote, it returns the first part.
func keyOf(code string) string {
	switch code[0] {
	case '\'':
		return strings.Trim(code[:stringLength(code)], "'")
	case '"':
		key, _ := strconv.Unquote(code[:stringLength(code)]) // an escape that Go lacks is in no key of ours
		return key
	}
	key, _, _ := strings.Cut(code, "=")
	return strings.TrimSpace(key)
}
