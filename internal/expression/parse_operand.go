package expression

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *parser) operand() *Tree {
	if literal := p.literal(); literal != nil {
		return literal
	}
	switch {
	case p.Is("("):
		var items []*Tree
		p.List(func() { items = append(items, p.expression(orLevel)) })
		if len(items) == 1 {
			return items[0]
		}
		return apply("row", items...)
	case p.Accept("ARRAY", "["):
		return p.arrayItems()
	case p.Accept("CASE"):
		return p.caseBranches()
	case p.Is("CAST", "("), p.Is("CONVERT", "("):
		return p.cast()
	case p.Accept("INTERVAL"):
		return p.interval()
	}
	return p.named()
}

// literal returns nil if none comes next.
func (p *parser) literal() *Tree {
	word := p.Keyword()
	if p.Ahead(1).Kind == ddl.String {
		switch {
		case word == "B":
			p.Next()
			bits, err := strconv.ParseUint(p.Next().Text, 2, 64)
			if err != nil {
				p.Fail("the bits are no number")
			}
			return &Tree{kind: number, name: strconv.FormatUint(bits, 10)}
		case p.IsAny("DATE", "TIME", "TIMESTAMP", "N"), strings.HasPrefix(word, "_"):
			p.Next()
		}
	}

	switch {
	case p.Peek().Kind == ddl.String:
		return &Tree{kind: text, name: p.Next().Text}
	case p.Peek().Kind == ddl.Number:
		numeral, isNumber := numeralOf(p.Next().Text)
		if !isNumber {
			p.Fail("the number is too long")
		}
		return &Tree{kind: number, name: numeral}
	case p.Accept("TRUE"):
		return &Tree{kind: number, name: "1"}
	case p.Accept("FALSE"):
		return &Tree{kind: number, name: "0"}
	case p.Accept("NULL"):
		return &Tree{kind: null, name: "NULL"}
	}
	return nil
}

func (p *parser) arrayItems() *Tree {
	items := apply(array)
	if !p.Is("]") {
		p.Each(func() { items.operands = append(items.operands, p.expression(orLevel)) })
	}
	p.Expect("]")
	return items
}

func (p *parser) caseBranches() *Tree {
	branches := apply(choice)
	var subject *Tree
	if !p.Is("WHEN") {
		subject = p.expression(orLevel)
	}
	for p.Accept("WHEN") {
		condition := p.expression(orLevel)
		if subject != nil {
			condition = apply("=", subject, condition)
		}
		p.Expect("THEN")
		branches.operands = append(branches.operands, condition, p.expression(orLevel))
	}
	if p.Accept("ELSE") {
		if otherwise := p.expression(orLevel); otherwise.kind != null {
			branches.operands = append(branches.operands, otherwise)
		}
	}
	p.Expect("END")
	return branches
}

func (p *parser) cast() *Tree {
	p.Advance(2)
	operand := p.expression(orLevel)
	if p.Accept("USING") {
		operand = apply("using "+p.lastName(), operand)
	} else {
		p.AcceptAny("AS", ",")
		operand.casts = append(operand.casts, p.typeName())
	}
	p.SkipItem() // a character set, which a server adds
	p.Expect(")")
	return operand
}

// typeName gives a type its one spelling.
func (p *parser) typeName() string {
	if p.IsAny("SIGNED", "UNSIGNED") {
		name := p.Next().Text
		p.AcceptAny("INTEGER", "INT")
		return name
	}
	var typed schema.Column
	p.Type(&typed)
	return typed.Type
}

func (p *parser) interval() *Tree {
	amount := p.expression(signLevel)
	if p.IsAny("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND") {
		return apply("interval "+strings.ToLower(p.Next().Text), amount)
	}
	return amount // a server writes it as a string with a cast
}

func (p *parser) lastName() string {
	path := p.Path()
	return strings.ToLower(path[len(path)-1])
}

// named reads a column or a call.
func (p *parser) named() *Tree {
	isQuoted := p.Peek().Kind == ddl.QuotedName
	if !p.Peek().IsName() || p.IsAny("SELECT", "WITH") {
		p.Expected("a value")
	}
	path := p.Path()
	name := strings.ToLower(path[len(path)-1])

	switch {
	case p.Is("("):
		return p.call(path)
	case name == "nextval" && len(path) > 1:
		return function(name, []*Tree{{kind: text, name: path[len(path)-2]}})
	case synonyms[name] == now && !isQuoted:
		return function(name, nil)
	case len(path) > 1 && (strings.EqualFold(path[0], "old") || strings.EqualFold(path[0], "new")): // in a trigger
		return &Tree{name: strings.ToLower(path[0]) + "." + name}
	}
	return &Tree{name: name}
}

func (p *parser) call(path []string) *Tree {
	name := strings.ToLower(strings.Join(path, "."))
	name = strings.TrimPrefix(name, "pg_catalog.")
	name = strings.TrimPrefix(name, p.Syntax.Behavior.DefaultSchema+".")
	if name == "length" {
		name = chars
		if p.Syntax.Traits.LengthCountsBytes {
			name = bytes
		}
	}

	p.Expect("(")
	if p.Accept("BOTH") {
		p.Accept("FROM")
	}
	var arguments []*Tree
	for !p.Accept(")") {
		arguments = append(arguments, p.expression(orLevel))
		if !p.AcceptAny(",", "FROM", "FOR") && !p.Is(")") {
			p.Expected("a comma")
		}
	}
	return function(name, arguments)
}
