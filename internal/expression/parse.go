package expression

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// Past these limits an expression is compared word by word, which bounds the stack and the copies that IN makes.
const (
	deepest      = 200
	mostOperands = 20000
)

// How tightly operators bind, loosest first.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	otherLevel
	sumLevel
	productLevel
	powerLevel
	signLevel
)

var levels = map[string]int{
	or: orLevel, "xor": orLevel, and: andLevel,
	"=": comparisonLevel, "<>": comparisonLevel, "!=": comparisonLevel, "<=>": comparisonLevel,
	"<": comparisonLevel, "<=": comparisonLevel, ">": comparisonLevel, ">=": comparisonLevel,
	"like": comparisonLevel, "ilike": comparisonLevel, "regexp": comparisonLevel, "rlike": comparisonLevel,
	"+": sumLevel, "-": sumLevel,
	"*": productLevel, "/": productLevel, "%": productLevel, "div": productLevel, "mod": productLevel,
	"^": powerLevel,
}

type parser struct {
	*ddl.Parser
	depth int
}

// Parse reads an expression in an engine's syntax.
func Parse(syntax *ddl.Syntax, sql string) *Tree {
	p := &parser{Parser: ddl.ParserOf(syntax, sql)}
	var tree *Tree
	isParsed := ddl.Succeeds(func() { tree = p.expression(orLevel) })
	if !isParsed || !p.Done() || tree.exceeds(new(mostOperands)) {
		return &Tree{kind: unparsed, name: ddl.NormalForm(syntax, sql)}
	}
	return tree
}

// exceeds reports whether a tree has more parts than are left.
func (t *Tree) exceeds(left *int) bool {
	*left--
	for _, operand := range t.operands {
		if *left < 0 || operand.exceeds(left) {
			return true
		}
	}
	return *left < 0
}

// expression reads operands, and the operators between them that bind at least as tightly as a level.
func (p *parser) expression(level int) *Tree {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > deepest {
		p.Fail("it is nested too deeply")
	}

	left := p.prefixed()
	for {
		if level <= comparisonLevel {
			if tested := p.predicate(left); tested != nil {
				left = tested
				continue
			}
		}
		operator, tokens := p.peekOperator()
		binds := levelOf(operator)
		if operator == "" || binds < level {
			return left
		}
		p.Advance(tokens)
		left = p.rightOf(left, operator, binds)
	}
}

func levelOf(operator string) int {
	if level, found := levels[operator]; found {
		return level
	}
	return otherLevel
}

// peekOperator joins the symbols that the lexer has cut apart. A sign ends an operator, and starts its operand.
func (p *parser) peekOperator() (operator string, tokens int) {
	if word := strings.ToLower(p.Keyword()); word != "" {
		if levels[word] == 0 {
			return "", 0
		}
		return word, 1
	}
	for {
		next := p.Ahead(tokens)
		isOperator := next.Kind == ddl.Symbol && !strings.ContainsAny(next.Text, "()[],.:;")
		startsOperand := tokens > 0 && (next.Spaced || next.IsAny("+", "-"))
		if !isOperator || startsOperand {
			return operator, tokens
		}
		operator += next.Text
		tokens++
	}
}

func (p *parser) rightOf(left *Tree, operator string, level int) *Tree {
	quantifier := p.OneOf("ANY", "SOME", "ALL")
	right := p.expression(level + 1)
	if quantifier == "" {
		return binary(operator, left, right)
	}
	if !right.is(array) || len(right.operands) == 0 {
		return apply(operator+" "+strings.ToLower(quantifier), left, right)
	}

	var comparisons []*Tree
	for _, item := range right.operands {
		comparisons = append(comparisons, binary(operator, left, item))
	}
	if quantifier == "ALL" {
		return join(and, comparisons...)
	}
	return join(or, comparisons...)
}

// predicate reads a test that is made of keywords. It returns nil if none comes next.
func (p *parser) predicate(tested *Tree) *Tree {
	switch {
	case p.Is("NOT") && p.Ahead(1).IsAny("IN", "BETWEEN"):
		p.Next()
		return negate(p.predicate(tested))
	case p.Is("NOT") && p.Ahead(1).IsAny("LIKE", "ILIKE", "REGEXP", "RLIKE"):
		p.Next()
		operator := strings.ToLower(p.Next().Text)
		return negate(binary(operator, tested, p.expression(otherLevel)))
	case p.Accept("IN"):
		var items []*Tree
		p.List(func() { items = append(items, p.expression(orLevel)) })
		return oneOf(tested, items)
	case p.Accept("BETWEEN"):
		low := p.expression(otherLevel)
		p.Expect("AND")
		return join(and, binary(">=", tested, low), binary("<=", tested, p.expression(otherLevel)))
	case p.Accept("IS", "NOT"):
		return negate(p.state(tested))
	case p.Accept("IS"):
		return p.state(tested)
	}
	return nil
}

// state reads what follows IS.
func (p *parser) state(tested *Tree) *Tree {
	switch {
	case p.Accept("DISTINCT", "FROM"):
		return negate(apply("<=>", tested, p.expression(otherLevel)))
	case p.Accept("JSON"):
		return p.jsonTest(tested)
	case !p.IsAny("NULL", "TRUE", "FALSE", "UNKNOWN"):
		p.Expected("NULL")
	}
	return apply("is "+strings.ToLower(p.Next().Text), tested)
}

func (p *parser) jsonTest(tested *Tree) *Tree {
	isLax := p.Syntax.Traits.JSONChecksAreLax
	var narrowings []*Tree
	for {
		switch {
		case p.Accept("(", "STRICT", ")"), p.Accept("STRICT"):
			isLax = false
		case p.Accept("(", "LAX", ")"), p.AcceptAny("LAX", "VALUE"), p.Accept("WITHOUT", "UNIQUE", "KEYS"):
		case p.Accept("WITH", "UNIQUE", "KEYS"), p.AcceptAny("OBJECT", "ARRAY", "SCALAR"):
			narrowings = append(narrowings, apply(isJSON+" "+strings.ToLower(p.Previous().Text), tested))
		case isLax:
			return join(and, append(narrowings, apply(isLaxJSON, tested))...)
		default:
			return join(and, append(narrowings, apply(isJSON, tested))...)
		}
	}
}

func (p *parser) prefixed() *Tree {
	switch {
	case p.Accept("NOT"):
		return negate(p.expression(notLevel))
	case p.Accept("!"):
		return negate(p.expression(signLevel))
	case p.Accept("+"):
		return p.expression(signLevel)
	case p.Accept("-"):
		operand := p.expression(signLevel)
		if operand.kind != number {
			return apply("-", operand)
		}
		numeral, _ := numeralOf(strings.TrimPrefix("-"+operand.name, "--"))
		return &Tree{kind: number, name: numeral}
	}
	return p.suffixed(p.operand())
}

func (p *parser) suffixed(operand *Tree) *Tree {
	for {
		switch {
		case p.Accept("::"):
			operand.casts = append(operand.casts, p.typeName())
		case p.Accept("["):
			operand = apply("[]", operand, p.expression(orLevel))
			p.Expect("]")
		case p.Accept("COLLATE"):
			operand = apply("collate "+p.lastName(), operand)
		case p.Accept("AT", "TIME", "ZONE"):
			operand = apply("at time zone", operand, p.expression(signLevel))
		default:
			return operand
		}
	}
}
