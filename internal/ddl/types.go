package ddl

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// TypeSpec is a type as it was written.
type TypeSpec struct {
	// Name is its words in upper case, such as "TIMESTAMP WITH TIME ZONE".
	Name string
	// Args holds what stood in its brackets, cut at the commas.
	Args [][]Token
	// ArgAfter is how many words came before each argument.
	ArgAfter []int
	// Path is the name as the engine stores it, for types that users define.
	Path   []string
	Quoted bool
	// Unsigned and Zeros are UNSIGNED and ZEROFILL.
	Unsigned bool
	ZeroFill bool
	Array    bool
}

// followers gives the words that can continue a type's name after a given word.
var followers = map[string]Words{
	"DOUBLE":    NewWords("PRECISION"),
	"CHAR":      NewWords("VARYING"),
	"CHARACTER": NewWords("VARYING"),
	"NCHAR":     NewWords("VARYING VARCHAR"),
	"BIT":       NewWords("VARYING"),
	"NATIONAL":  NewWords("CHAR CHARACTER VARCHAR"),
	"LONG":      NewWords("RAW VARCHAR VARBINARY"),
	"INTERVAL":  NewWords("YEAR MONTH DAY HOUR MINUTE SECOND"),
	"YEAR":      NewWords("TO"),
	"DAY":       NewWords("TO"),
	"HOUR":      NewWords("TO"),
	"MINUTE":    NewWords("TO"),
	"TO":        NewWords("MONTH HOUR MINUTE SECOND"),
	"TIME":      NewWords("WITH WITHOUT ZONE"),
	"TIMESTAMP": NewWords("WITH WITHOUT"),
	"WITH":      NewWords("LOCAL TIME"),
	"WITHOUT":   NewWords("TIME"),
	"LOCAL":     NewWords("TIME"),
}

// Type consumes a type, and gives it to a column in the dialect's one spelling.
func (p *Parser) Type(c *schema.Column) {
	spec := p.TypeSpec()
	p.Syntax.Type(p, spec, c)
	// Tools that write DDL from information_schema leave the type of the elements out.
	if spec.Name == "ARRAY" && len(spec.Args) == 0 && !spec.Quoted && len(spec.Path) == 1 {
		p.Fail("ARRAY lacks the type of its elements; state it, or read the table live or from a dump")
	}
}

// TypeSpec consumes a type.
func (p *Parser) TypeSpec() TypeSpec {
	first := p.Peek()
	if !first.IsName() {
		p.Expected("a type")
	}
	spec := TypeSpec{Path: p.Path(), Name: first.Text, Quoted: first.Kind != Word}
	if len(spec.Path) > 1 || spec.Quoted {
		spec.Name = strings.ToUpper(spec.Path[len(spec.Path)-1])
	}

	lastWord := spec.Name
	words := 1
	for {
		switch {
		case p.IsAny("(", "<"):
			for _, arg := range p.typeArguments() {
				spec.Args = append(spec.Args, arg)
				spec.ArgAfter = append(spec.ArgAfter, words)
			}
		case p.continuesTypeName(lastWord):
			lastWord = p.Next().Text
			spec.Name += " " + lastWord
			words++
		case p.IsAny("[", "ARRAY"):
			p.Skip()
			spec.Array = true
		case p.Accept("UNSIGNED"):
			spec.Unsigned = true
		case p.Accept("ZEROFILL"):
			spec.Unsigned = true
			spec.ZeroFill = true
		case p.Accept("SIGNED"):
		default:
			return spec
		}
	}
}

// continuesTypeName tells TIMESTAMP WITH TIME ZONE from TIMESTAMP WITH SYSTEM VERSIONING.
func (p *Parser) continuesTypeName(lastWord string) bool {
	return followers[lastWord][p.Keyword()] && !p.Is("WITH", "SYSTEM") && !p.Is("WITHOUT", "SYSTEM")
}

// typeArguments consumes (a, b) or <a, b>.
func (p *Parser) typeArguments() [][]Token {
	p.Next()

	var args [][]Token
	start := p.pos
	for depth := 1; depth > 0; p.Next() {
		switch {
		case p.Done():
			p.Fail("a type's parenthesis is never closed")
		case p.IsAny("(", "<"):
			depth++
		case p.IsAny(")", ">"):
			depth--
		case p.Is(",") && depth == 1:
			args = append(args, p.tokens[start:p.pos])
			start = p.pos + 1
		}
	}

	if last := p.tokens[start : p.pos-1]; len(last) > 0 {
		args = append(args, last)
	}
	return args
}

// Size returns the i-th argument as a number within limits, or otherwise if there is none.
func (s TypeSpec) Size(p *Parser, i, otherwise, least, most int) int {
	if i >= len(s.Args) {
		return otherwise
	}
	n, err := strconv.Atoi(strings.ReplaceAll(Join(s.Args[i]), " ", ""))
	if err != nil || n < least || n > most {
		p.Fail("%s takes a number from %d to %d here", s.Name, least, most)
	}
	return n
}

// Labels returns the strings that the arguments of an enum or set begin with.
func (s TypeSpec) Labels(p *Parser) []string {
	labels := make([]string, len(s.Args))
	for i, arg := range s.Args {
		// A character set may introduce the string, as in _utf8mb4'a'.
		if len(arg) > 1 && arg[0].Kind == Word {
			arg = arg[1:]
		}
		if len(arg) == 0 || arg[0].Kind != String {
			p.Fail("the labels of %s must be strings", s.Name)
		}
		labels[i] = arg[0].Text
	}
	return labels
}
