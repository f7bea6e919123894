package postgres

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// keySuffixes end the names that the server makes. An index has no kind.
var keySuffixes = map[schema.ConstraintKind]string{
	schema.PrimaryKey: "pkey",
	schema.Unique:     "key",
	schema.ForeignKey: "fkey",
	schema.Check:      "check",
	schema.Exclusion:  "excl",
	"":                "idx",
}

// nameKey makes the names that migrations rely on, such as orders_pkey. A name that is taken gets a number.
func nameKey(t *schema.Table, kind schema.ConstraintKind, columns []string) string {
	if kind == schema.PrimaryKey || kind == schema.Check && len(columns) > 1 {
		columns = nil
	}
	middle := strings.Join(numberRepeats(columns), "_")

	name := fitKeyName(t.Name, middle, keySuffixes[kind])
	for n := 1; hasKeyNamed(t, name); n++ {
		name = fitKeyName(t.Name, middle, keySuffixes[kind]+strconv.Itoa(n))
	}
	return name
}

// numberRepeats turns expr, expr into expr, expr1.
func numberRepeats(words []string) []string {
	distinct := make([]string, 0, len(words))
	for _, word := range words {
		free := word
		for n := 1; slices.Contains(distinct, free); n++ {
			free = word + strconv.Itoa(n)
		}
		distinct = append(distinct, free)
	}
	return distinct
}

// fitKeyName joins the parts of a name. Like the server, it shortens the longer of the first two until all fit.
func fitKeyName(table, columns, suffix string) string {
	for {
		name := table + "_" + suffix
		if columns != "" {
			name = table + "_" + columns + "_" + suffix
		}

		switch {
		case len(name) <= nameLimit:
			return strings.ToValidUTF8(name, "")
		case len(table) > len(columns):
			table = table[:len(table)-1]
		default:
			columns = columns[:len(columns)-1]
		}
	}
}

func hasKeyNamed(t *schema.Table, name string) bool {
	return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Name == name }) ||
		slices.ContainsFunc(t.Indexes, func(x schema.Index) bool { return x.Name == name })
}

// expressionSyntax is enough to cut an expression into tokens.
var expressionSyntax = &ddl.Syntax{Fold: ddl.LowerCase, Lexicon: lexicon}

// wordsOfExpression gives what an index's expression, or each element of an exclusion, lends to a made-up name.
func wordsOfExpression(kind schema.ConstraintKind, expression string) []string {
	tokens := ddl.Tokenize(expressionSyntax, expression)
	if kind != schema.Exclusion {
		return []string{cmp.Or(wordOf(tokens), "expr")}
	}

	start := slices.IndexFunc(tokens, func(t ddl.Token) bool { return t.Is("(") })
	if start < 0 || start == len(tokens)-1 {
		return nil
	}
	var words []string
	for elements := tokens[start+1 : start+afterOperand(tokens[start:])-1]; len(elements) > 0; {
		length := afterOperand(elements)
		words = append(words, cmp.Or(wordOf(elements[:length]), "expr"))
		elements = elements[length:]
		comma := ddl.IndexOf(elements, ",")
		if comma < 0 {
			break
		}
		elements = elements[comma+1:]
	}
	return words
}

// afterOperand is the length of the name, call or bracket with which some tokens start.
func afterOperand(tokens []ddl.Token) int {
	depth := 0
	for at, t := range tokens {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		}
		goesOn := t.Is(".") || at+1 < len(tokens) && t.IsName() && tokens[at+1].IsAny("(", ".")
		if depth <= 0 && !goesOn {
			return at + 1
		}
	}
	return len(tokens)
}

// wordOf is the name that a query would give an expression's column: that of a column or a function, also under a cast.
func wordOf(tokens []ddl.Token) string {
	if len(tokens) == 0 {
		return ""
	}
	if tokens[0].Is("CASE") {
		return "case"
	}
	operand := tokens[:afterOperand(tokens)]
	rest := tokens[len(operand):]
	if slices.ContainsFunc(rest, isOperator) {
		return ""
	}

	word := wordOfOperand(operand)
	if word == "" && len(rest) > 1 && rest[0].Is("::") {
		return storedName(rest[1])
	}
	return word
}

func isOperator(t ddl.Token) bool {
	return t.Kind == ddl.Symbol && !t.IsAny("::", ".", "(", ")", "[", "]", ",") || t.IsAny("IS", "AND", "OR", "IN", "LIKE")
}

func wordOfOperand(operand []ddl.Token) string {
	bracket := slices.IndexFunc(operand, func(t ddl.Token) bool { return t.Is("(") })
	last := operand[len(operand)-1]
	switch {
	case bracket == 0 && len(operand) > 1:
		return wordOf(operand[1 : len(operand)-1])
	case bracket == 1 && operand[0].Is("CAST"):
		return wordOf(operand[2:min(len(operand), 2+afterOperand(operand[2:]))])
	case bracket > 0:
		return storedName(operand[bracket-1])
	case last.IsName() && !last.IsAny("TRUE", "FALSE", "NULL", "NOT"):
		return storedName(last)
	}
	return ""
}

func storedName(t ddl.Token) string {
	if t.Kind == ddl.Word {
		return strings.ToLower(t.Text)
	}
	return t.Text
}
