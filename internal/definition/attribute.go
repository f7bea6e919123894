package definition

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/expression"
)

// Attribute is one thing in which two objects can differ. One that has its default is left out.
type Attribute struct {
	Name string
	// Text is the value as people read it, and Form the value without its spelling.
	Text, Form string
	// Respelled is set when a server prints it otherwise than its author wrote it, in ways that Form does not undo.
	Respelled bool
	// IfBoth is set when an object that does not state it may still have it.
	IfBoth bool

	// tree is set for an expression.
	tree *expression.Tree
}

// Equals reports whether two attributes differ at most in their spelling.
func (a Attribute) Equals(other Attribute) bool {
	return a.Form == other.Form && (a.tree == nil || other.tree == nil || expression.CastsAgree(a.tree, other.tree))
}

// Plain is an attribute that has one spelling.
func Plain(name, text string) Attribute { return Attribute{Name: name, Text: text, Form: text} }

// Expression is an attribute whose value is an expression of an object in a schema.
func (l *Language) Expression(name, sql, ownSchema string) Attribute {
	if sql == "" {
		return Attribute{Name: name}
	}
	tree := expression.Parse(l.Syntax, sql)
	if !tree.IsParsed() {
		return Attribute{Name: name, Text: sql, Form: l.FormOf(ddl.Tokenize(l.Syntax, sql), ownSchema), Respelled: true}
	}
	return Attribute{Name: name, Text: sql, Form: tree.StringIn(ownSchema), tree: tree}
}

// FormOf writes tokens without their blanks, comments, quotes and letter case, and without the schema that they are in.
func (l *Language) FormOf(tokens []ddl.Token, ownSchema string) string {
	for len(tokens) > 0 && tokens[len(tokens)-1].IsAny(";", "/") {
		tokens = tokens[:len(tokens)-1]
	}
	ownSchema = cmp.Or(ownSchema, l.Syntax.Behavior.DefaultSchema)

	tokens = withPlainLists(tokens)
	var form strings.Builder
	for i := 0; i < len(tokens); i++ {
		token := tokens[i]
		name := nameOf(l.Syntax, token)
		switch {
		case name != "" && name == ownSchema && i+1 < len(tokens) && tokens[i+1].Is("."):
			i++
			continue
		case token.Kind == ddl.String:
			name = strconv.Quote(strings.ReplaceAll(token.Text, "\r\n", "\n"))
		case name == "":
			name = token.Text
		case l.Syntax.Fold == ddl.KeepCase:
			name = strings.ToLower(name)
		}
		form.WriteString(name)
		form.WriteByte(' ')
	}
	return form.String()
}

// TruthOf gives the many words for true and false one each, and leaves any other value as it is.
func TruthOf(value string) string {
	switch value {
	case "on", "yes":
		return "true"
	case "off", "no":
		return "false"
	}
	return value
}

// withPlainLists leaves out the casts in ANY (ARRAY[...]). A server moves them each time that it reads its own text back.
func withPlainLists(tokens []ddl.Token) []ddl.Token {
	if !ddl.Contains(tokens, "ARRAY") {
		return tokens
	}
	var plain []ddl.Token
	depth := 0 // inside such a list
	for i, token := range tokens {
		opens := token.Is("(") && i > 0 && tokens[i-1].IsAny("ANY", "ALL") && ddl.Contains(tokens[i:min(i+3, len(tokens))], "ARRAY")
		switch {
		case opens, depth > 0 && token.Is("("):
			depth++
		case depth > 0 && token.Is(")"):
			depth--
		case depth == 0 || !token.IsAny("::", "[", "]", "TEXT", "CHARACTER", "VARYING"):
			plain = append(plain, token)
		}
	}
	return plain
}
