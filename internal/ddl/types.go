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
	Path            []string
	Quoted          bool
	Unsigned, Zeros bool
	Array           bool
}

// followers gives the words that can continue a type's name after a given word.
var followers = map[string]map[string]bool{
	"DOUBLE": set("PRECISION"), "CHAR": set("VARYING"), "CHARACTER": set("VARYING"), "NCHAR": set("VARYING VARCHAR"),
	"BIT": set("VARYING"), "NATIONAL": set("CHAR CHARACTER VARCHAR"), "LONG": set("RAW VARCHAR VARBINARY"),
	"INTERVAL": set("YEAR MONTH DAY HOUR MINUTE SECOND"), "TO": set("MONTH HOUR MINUTE SECOND"),
	"YEAR": set("TO"), "DAY": set("TO"), "HOUR": set("TO"), "MINUTE": set("TO"),
	"TIME": set("WITH WITHOUT ZONE"), "TIMESTAMP": set("WITH WITHOUT"),
	"WITH": set("LOCAL TIME"), "WITHOUT": set("TIME"), "LOCAL": set("TIME"),
}

// TypeSpec consumes a type.
func (p *Parser) TypeSpec() TypeSpec {
	first := p.Peek()
	if !first.isName() {
		p.Expected("a type")
	}
	spec := TypeSpec{Path: p.path(), Name: first.Text, Quoted: first.Kind != Word}
	if len(spec.Path) > 1 || spec.Quoted {
		spec.Name = strings.ToUpper(spec.Path[len(spec.Path)-1])
	}
	if spec.Name == "REF" && p.Syntax.Client == SQLPlus {
		spec.Path = []string{"REF " + p.QualifiedName().Name}
	}
	for last, words := spec.Name, 1; ; {
		switch word := p.keyword(); {
		case p.Is("(") || p.Is("<"):
			for _, arg := range p.typeArguments() {
				spec.Args, spec.ArgAfter = append(spec.Args, arg), append(spec.ArgAfter, words)
			}
		case word == "":
			if !p.Is("[") {
				return spec
			}
			p.Skip()
			spec.Array = true
		case followers[last][word] && !p.Is("WITH", "SYSTEM") && !p.Is("WITHOUT", "SYSTEM"):
			spec.Name, last, words = spec.Name+" "+word, p.Next().Text, words+1
		case word == "UNSIGNED" || word == "ZEROFILL" || word == "SIGNED":
			spec.Unsigned, spec.Zeros = spec.Unsigned || word != "SIGNED", spec.Zeros || p.Is("ZEROFILL")
			p.Next()
		case word == "ARRAY":
			p.Next()
			spec.Array = true
		default:
			return spec
		}
	}
}

// shortType is a type of one word and up to two more in brackets, with the token that follows it.
type shortType struct{ name, first, second, next string }

// shortTypeAhead returns the length of such a type in tokens, or 0.
func (p *Parser) shortTypeAhead() (key shortType, length int) {
	rest := p.tokens[p.pos:]
	switch {
	case len(rest) < 2:
	case !rest[1].Is("("):
		return shortType{name: rest[0].Raw, next: rest[1].Text}, 1
	case len(rest) > 4 && rest[3].Is(")"):
		return shortType{rest[0].Raw, rest[2].Raw, "", rest[4].Text}, 4
	case len(rest) > 5 && rest[4].Is(")"):
		return shortType{rest[0].Raw, rest[2].Raw, " " + rest[3].Raw, rest[5].Text}, 5
	case len(rest) > 6 && rest[3].Is(",") && rest[5].Is(")"):
		return shortType{rest[0].Raw, rest[2].Raw, rest[4].Raw, rest[6].Text}, 6
	}
	return key, 0
}

// columnType reads a column's type. A schema repeats a few types many times, so those that say nothing else are remembered.
func (p *Parser) columnType(c *schema.Column) {
	key, length := p.shortTypeAhead()
	if known, found := p.Session.spellings[key]; found {
		c.Type, p.pos = known, p.pos+length
		return
	}
	before, end := *c, p.pos+length
	p.Syntax.Type(p, p.TypeSpec(), c)
	if before.Type = c.Type; p.pos == end && before == *c && endsType[key.next] {
		if p.Session.spellings == nil || len(p.Session.spellings) > 1<<14 {
			p.Session.spellings = map[shortType]string{}
		}
		p.Session.spellings[key] = c.Type
	}
}

var endsType = set(", ) NOT NULL DEFAULT COLLATE COMMENT PRIMARY")

// typeArguments consumes (a, b) or <a, b>.
func (p *Parser) typeArguments() (args [][]Token) {
	p.Next()
	start := p.pos
	for depth := 1; ; p.Next() {
		switch t := p.Peek(); {
		case t.Kind == End:
			p.Fail("a type's parenthesis is never closed")
		case t.Is("(") || t.Is("<"):
			depth++
		case t.Is(")") || t.Is(">"):
			if depth--; depth == 0 {
				if p.pos > start {
					args = append(args, p.tokens[start:p.pos])
				}
				p.Next()
				return args
			}
		case t.Is(",") && depth == 1:
			args, start = append(args, p.tokens[start:p.pos]), p.pos+1
		}
	}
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

// ParseType gives a column the type in text, in the dialect's one spelling.
func ParseType(syntax *Syntax, text string, c *schema.Column) error {
	p := newParser(syntax, text)
	return try(func() {
		if syntax.Type(p, p.TypeSpec(), c); !p.Done() {
			p.Expected("the end of the type")
		}
	})
}
