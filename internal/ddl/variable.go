package ddl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// Reference is a use of one of the client's variables.
type Reference struct {
	Name string
	// Tokens is how many tokens it spans.
	Tokens int
	// Text takes their place, if Known.
	Text  string
	Known bool
}

// substitute puts the values of variables into a statement. The client does that
// to the text, so a value may join the word before it, and the result is cut up anew.
func (s *splitter) substitute(c *chunk) {
	var text strings.Builder
	line := c.tokens[0].Line
	subscripts := 0
	replaced := false

	for i := 0; i < len(c.tokens); {
		t := c.tokens[i]
		text.WriteString(blanksBefore(t, line))
		line = t.Line + int32(strings.Count(t.Raw, "\n"))
		if t.Is("[") {
			subscripts++
		} else if t.Is("]") {
			subscripts--
		}

		reference, found := s.scripting.Variable(s.client, c.tokens[i:])
		if found && !reference.Known && namesNothingKept(c.tokens[:i]) {
			reference.Text = "unknown"
			reference.Known = true
		}
		if reference.Known {
			text.WriteString(reference.Text)
			i += reference.Tokens
			replaced = true
		} else {
			text.WriteString(t.Raw)
			i++
		}

		// A mark in a subscript is part of a slice, as in a[1:n]. In code it is left to what reads code.
		if found && !reference.Known && subscripts == 0 && !s.code.isCode {
			c.unknownVariable = cmp.Or(c.unknownVariable, reference.Name)
		}
		if text.Len() > maxStatementBytes {
			c.err = errTooLong
			return
		}
	}
	if replaced {
		s.recut(c, text.String())
	}
}

// blanksBefore returns what puts a token in its place, after one that ended on the given line.
func blanksBefore(t Token, line int32) string {
	switch {
	case t.Line > line:
		return strings.Repeat("\n", int(t.Line-line))
	case t.Spaced:
		return " "
	}
	return ""
}

func (s *splitter) recut(c *chunk, text string) {
	firstLine := c.tokens[0].Line
	semicolons := countSemicolons(c.tokens)
	c.tokens = tokenize(s.client, text)
	for i := range c.tokens {
		c.tokens[i].Line += firstLine - 1
	}

	if last := len(c.tokens) - 1; last >= 0 && semicolons == 0 && c.tokens[last].Is(";") {
		c.tokens = c.tokens[:last]
	}
	if !s.code.isCode && countSemicolons(c.tokens) > semicolons {
		c.err = errors.New("a variable in it holds several statements; write them out")
	}
}

func countSemicolons(tokens []Token) int {
	count := 0
	for _, t := range tokens {
		if t.Is(";") {
			count++
		}
	}
	return count
}

// namesNothingKept reports whether these tokens lead up to a database, tablespace or owner,
// which scripts often take as parameters.
func namesNothingKept(before []Token) bool {
	last := len(before) - 1
	if last < 1 {
		return false
	}
	if before[1].Is("DATABASE") && (before[last].Is("OWNER") || before[last-1].Is("OWNER")) {
		return true
	}
	return before[last].IsAny("DATABASE", "TABLESPACE", "AUTHORIZATION") || before[last].Is("TO") && before[last-1].Is("OWNER")
}

// unknownVariableError is for a statement whose meaning depends on the variable.
func unknownVariableError(name string) error {
	return fmt.Errorf("it uses the variable %.40s, whose value the script does not state; "+
		"set it at the top of the script, or read the database live", name)
}

// choosesSchema reports whether a statement says where later names are looked up.
func choosesSchema(tokens []Token) bool {
	head := Parser{tokens: tokens}
	namesSetting := Contains(tokens, "SEARCH_PATH", "CURRENT_SCHEMA", "SET_CONFIG")
	return head.Is("SET", "SCHEMA") || namesSetting && head.IsAny("SET", "ALTER", "SELECT")
}
