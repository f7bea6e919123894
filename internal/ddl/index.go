package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) indexParts() (parts []schema.IndexPart) {
	p.List(func() { parts = append(parts, p.indexPart(p.SkipItem())) })
	return parts
}

func (p *Parser) indexPart(tokens []Token) schema.IndexPart {
	for n := len(tokens); n > 1 && slices.ContainsFunc([]string{"ASC", "DESC", "NULLS", "FIRST", "LAST"}, tokens[n-1].Is); n-- {
		tokens = tokens[:n-1]
	}
	tokens = unwrap(tokens)
	if len(tokens) == 0 {
		p.Expected("a column")
	}
	if len(tokens) == 1 && tokens[0].isName() && !tokens[0].Is("CASE") {
		return schema.IndexPart{Column: p.nameOf(tokens[0])}
	}
	// After a column come only a prefix length, a collation or an operator class.
	part := p.Sub(tokens)
	if tokens[0].isName() && !tokens[0].Is("CASE") {
		column := schema.IndexPart{Column: part.Name()}
		if p.Syntax.InlineIndexes && len(tokens) == 4 && tokens[2].Kind == Number && part.Accept("(") {
			column.Prefix = part.Int()
			return column
		}
		if !slices.ContainsFunc(tokens[1:], func(t Token) bool { return !t.isName() && !t.Is(".") || t.Is("IS") }) && !part.Is(".") {
			return column
		}
	}
	return schema.IndexPart{Expression: Join(tokens)}
}

// unwrap removes parentheses that enclose the whole.
func unwrap(tokens []Token) []Token {
	for range maxNesting {
		if len(tokens) < 2 || !tokens[0].Is("(") {
			break
		}
		depth := 0
		closing := slices.IndexFunc(tokens, func(t Token) bool {
			if t.Is("(") {
				depth++
			} else if t.Is(")") {
				depth--
			}
			return depth == 0
		})
		if closing != len(tokens)-1 {
			break
		}
		tokens = tokens[1:closing]
	}
	return tokens
}

// ParsePart reads one part of an index or partition key, as a catalog prints it.
func ParsePart(syntax *Syntax, text string) (part schema.IndexPart, err error) {
	p := newParser(syntax, text)
	err = try(func() { part = p.indexPart(p.tokens) })
	return part, err
}

func (p *Parser) atInlineIndex() bool {
	switch p.keyword() {
	case "KEY", "INDEX", "FULLTEXT", "SPATIAL":
		return p.Syntax.InlineIndexes
	case "VECTOR":
		return p.Syntax.InlineIndexes && (p.ahead(1).Is("KEY") || p.ahead(1).Is("INDEX"))
	}
	return false
}

func (p *Parser) inlineIndex() (x schema.Index, optional bool) {
	x.Method = strings.ToLower(p.OneOf("FULLTEXT", "SPATIAL", "VECTOR"))
	p.OneOf("KEY", "INDEX")
	var k schema.Constraint
	x.Parts = p.keyParts(&k, &optional)
	x.Name = k.Name
	p.SkipItem()
	return x, optional
}

// createIndex follows CREATE ... INDEX.
func (p *Parser) createIndex(x schema.Index) {
	p.Accept("CONCURRENTLY")
	optional := p.Accept("IF", "NOT", "EXISTS")
	if !p.Is("ON") {
		x.Name = p.QualifiedName().Name
	}
	// SQL Developer exports a LOB's own index, with no columns and an unclosed parenthesis.
	if strings.HasPrefix(x.Name, "SYS_IL") && strings.HasSuffix(x.Name, "$$") {
		return
	}
	if p.Accept("USING") {
		p.Next()
	}
	if p.Expect("ON"); p.Accept("CLUSTER") {
		return
	}
	p.Accept("ONLY")
	p.Table = p.QualifiedName()
	if p.Accept("USING") {
		if method := strings.ToLower(p.Next().Text); method != "btree" {
			x.Method = method
		}
	} else if p.Peek().Kind == Word {
		p.Next() // an alias
	}
	x.Parts = p.indexParts()
	for !p.Done() {
		switch {
		case p.Accept("FROM"):
			return // a join index, on another table's columns
		case p.Accept("WHERE"):
			x.Where = Join(unwrap(p.SkipItem()))
		case p.Accept("INDEXTYPE"):
			x.Method = "domain"
		case p.Accept("UNUSABLE"):
			x.Unusable = true
		default:
			p.skipOption()
		}
	}
	p.emit(change.AddIndex{Index: x}, optional)
}
