package ddl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// This file works out expressions, as far as guards and the texts of statements need it.

var comparisons = []string{"=", "<>", "!=", "<", "<=", ">", ">="}

// evaluate works out an expression, and runs the routines that it calls.
func (r *run) evaluate(tokens []Token) codeValue {
	// Copying this many bytes takes about as long as going through a token.
	const bytesPerToken = 64

	defer r.p.descend()()
	r.spend(len(tokens))
	v := r.expression(unwrap(tokens))
	for _, text := range v.texts {
		r.spend(len(text) / bytesPerToken)
	}
	return v
}

func (r *run) expression(tokens []Token) codeValue {
	has := func(words ...string) bool { return indexOutside(tokens, words...) > 0 }
	switch {
	case len(tokens) == 0:
		return unknown(dataDoubt)
	case startsWith(tokens, "SELECT", "WITH"):
		return r.query(tokens).first(0)
	case has("OR"):
		return junction(true, r.evaluateAll(splitAt(tokens, "OR")))
	case has("AND") && !has("BETWEEN"):
		return junction(false, r.evaluateAll(splitAt(tokens, "AND")))
	case startsWith(tokens, "NOT"):
		return negated(r.evaluate(tokens[1:]))
	case has("IS"):
		return r.isTest(cutAt(tokens, "IS"))
	case has(comparisons...):
		at := indexOutside(tokens, comparisons...)
		return r.compare(r.evaluate(tokens[:at]), tokens[at].Text, r.evaluate(tokens[at+1:]))
	case has("IN"):
		return r.inList(tokens)
	case has("||"):
		return joined(r.evaluateAll(splitAt(tokens, "||"))...)
	case has("+", "-", "*", "/", "%", "LIKE", "BETWEEN"):
		return r.arithmetic(tokens)
	case has("::"):
		operand, _ := cutAt(tokens, "::")
		return r.evaluate(operand)
	}
	return r.operand(tokens)
}

func (r *run) inList(tokens []Token) codeValue {
	subject, group := cutAt(tokens, "IN")
	list, after := cutGroup(group)
	if len(list) == 0 || len(after) > 0 || startsWith(list, "SELECT", "WITH") {
		return r.opaque(tokens)
	}
	if last := len(subject) - 1; last > 0 && subject[last].Is("NOT") {
		return negated(r.matches(subject[:last], list))
	}
	return r.matches(subject, list)
}

// arithmetic works out a sum or difference of two whole numbers, and leaves the rest unknown.
func (r *run) arithmetic(tokens []Token) codeValue {
	if len(tokens) != len("a+b") || !tokens[1].IsAny("+", "-") {
		return r.opaque(tokens)
	}
	left := r.evaluate(tokens[:1])
	right := r.evaluate(tokens[2:])
	m, leftKnown := left.number()
	n, rightKnown := right.number()
	switch {
	case !leftKnown || !rightKnown || tokens[0].Kind == String:
		return unknownFrom(left, right)
	case tokens[1].Is("-"):
		return constant(strconv.Itoa(m - n))
	}
	return constant(strconv.Itoa(m + n))
}

func (r *run) evaluateAll(expressions [][]Token) []codeValue {
	values := make([]codeValue, len(expressions))
	for i, expression := range expressions {
		values[i] = r.evaluate(expression)
	}
	return values
}

func (r *run) isTest(subject, test []Token) codeValue {
	if startsWith(test, "NOT") {
		return negated(r.isTest(subject, test[1:]))
	}

	v := r.evaluate(subject)
	holds, known := v.truth()
	switch {
	case startsWith(test, "NULL"):
		return nullTest(v)
	case known && !v.isNull() && startsWith(test, "TRUE", "FALSE"):
		return truthValue(holds == test[0].Is("TRUE"))
	}
	return unknownFrom(v, r.opaque(test))
}

func (r *run) compare(a codeValue, operator string, b codeValue) codeValue {
	if a.isNull() || b.isNull() {
		return constant(nullText)
	}
	if !a.isWhole() || !b.isWhole() {
		return unknownFrom(a, b)
	}
	verdicts := combine(a, b, func(left, right string) string { return truthValue(r.holds(left, operator, right)).texts[0] })
	if verdict, agreed := verdicts.certain(); agreed {
		return constant(verdict)
	}
	return unknownFrom(a, b)
}

func (r *run) holds(left, operator, right string) bool {
	order := strings.Compare(left, right)
	m, leftIsNumber := constant(left).number()
	n, rightIsNumber := constant(right).number()
	if leftIsNumber && rightIsNumber {
		order = cmp.Compare(m, n)
	} else if r.p.Syntax.Traits.CaseBlindCollations && r.p.Syntax.Fold == KeepCase && strings.EqualFold(left, right) {
		order = 0
	}

	switch {
	case order == 0:
		return operator == "=" || operator == "<=" || operator == ">="
	case operator == "!=":
		return true
	case order < 0:
		return strings.Contains(operator, "<")
	}
	return strings.Contains(operator, ">")
}

func (r *run) operand(tokens []Token) codeValue {
	isString := func(t Token) bool { return t.Kind == String }
	switch first := tokens[0]; {
	case len(tokens) == 1 && first.Kind == Number:
		return constant(first.Text)
	case len(tokens) == 1 && first.IsAny("TRUE", "FALSE"):
		return truthValue(first.Is("TRUE"))
	case len(tokens) == 1 && first.Is("NULL"):
		return constant(nullText)
	case !slices.ContainsFunc(tokens, func(t Token) bool { return !isString(t) }):
		var text strings.Builder
		for _, t := range tokens {
			text.WriteString(t.Text)
		}
		return constant(text.String())
	case first.Is("CASE") && tokens[len(tokens)-1].Is("END"):
		return r.caseExpression(tokens[1 : len(tokens)-1])
	case first.Is("EXISTS"):
		return r.compare(r.query(tokens[1:]).count, ">", constant("0"))
	case first.Is("ARRAY") && startsWith(tokens[1:], "["):
		inside, _ := cutGroup(tokens[1:])
		array := unknown(dataDoubt)
		array.items = r.evaluateAll(splitAt(inside, ","))
		return array
	}
	return r.named(tokens)
}

// named works out a variable, a field or a call.
func (r *run) named(tokens []Token) codeValue {
	if v, found := r.read(tokens); found {
		return v
	}
	path, rest := cutPath(tokens)
	arguments, after := cutGroup(rest)
	switch {
	case len(path) == 0, len(after) > 0:
		return r.opaque(tokens)
	case len(rest) == 0 && r.scope != nil:
		return r.scope.field(path[len(path)-1])
	}
	return r.call(path, splitAt(arguments, ","))
}

func (r *run) caseExpression(tokens []Token) codeValue {
	whens, otherwise := cutAt(tokens, "ELSE")
	subject, whens := cutAt(whens, "WHEN")
	return r.firstWhen(subject, whens, otherwise)
}

func (r *run) firstWhen(subject, whens, otherwise []Token) codeValue {
	if len(whens) == 0 && len(otherwise) == 0 {
		return constant(nullText)
	}
	if len(whens) == 0 {
		return r.evaluate(otherwise)
	}
	defer r.p.descend()()

	first, later := cutAt(whens, "WHEN")
	condition, result := cutAt(first, "THEN")
	return r.pick(r.matches(subject, condition),
		func() codeValue { return r.evaluate(result) },
		func() codeValue { return r.firstWhen(subject, later, otherwise) })
}

// matches works out the condition of an arm, which lists values if the choice has a subject.
func (r *run) matches(subject, condition []Token) codeValue {
	if len(subject) == 0 {
		return r.evaluate(condition)
	}
	v := r.evaluate(subject)
	tests := r.evaluateAll(splitAt(condition, ","))
	for i, candidate := range tests {
		tests[i] = r.compare(v, "=", candidate)
	}
	return junction(true, tests)
}

// pick is branch for expressions.
func (r *run) pick(guard codeValue, then, otherwise func() codeValue) codeValue {
	var options []codeValue
	r.branch(guard,
		func() { options = append(options, then()) },
		func() { options = append(options, otherwise()) })
	return oneOf(guard, options...)
}

// beforeOtherNames are the words after which a name and a bracket are no call.
var beforeOtherNames = NewWords("INTO TABLE AS")

// opaque runs the calls in an expression that is not worked out, and finds what its value hangs on.
func (r *run) opaque(tokens []Token) codeValue {
	r.spend(len(tokens))

	result := unknown(noDoubt)
	for len(tokens) > 0 {
		first := tokens[0]
		path, rest := cutPath(tokens)
		switch {
		case first.Kind == String:
			result.asked = union(result.asked, namesIn(first.Text))
			tokens = tokens[1:]
		case len(path) == 0:
			result = result.doubting(r.doubtOfSymbol(tokens))
			tokens = tokens[1:]
		case beforeOtherNames[first.Text] && len(rest) > 0 && rest[0].IsName():
			_, tokens = cutPath(rest)
		case startsWith(rest, "(") && r.mayHaveEffect(path):
			var arguments []Token
			arguments, tokens = cutGroup(rest)
			result = result.doubting(r.call(path, splitAt(arguments, ",")))
		default:
			result = result.doubting(r.doubtOfName(path))
			tokens = rest
		}
	}
	if r.scope != nil {
		return unknownFrom(result, r.scope.source)
	}
	return unknownFrom(result)
}

// doubtOfSymbol counts a server's setting, written @@name, as data.
func (r *run) doubtOfSymbol(tokens []Token) codeValue {
	if !startsWith(tokens, "@") {
		return codeValue{}
	}
	if v, found := r.read(tokens[:min(2, len(tokens))]); found {
		return askedAbout(v)
	}
	return unknown(dataDoubt)
}

func (r *run) doubtOfName(path []string) codeValue {
	if held := r.frame.find(strings.Join(path, ".")); held != nil {
		return askedAbout(held.value)
	}
	if slices.ContainsFunc(path, func(name string) bool { return r.p.Syntax.Code.Catalog[name] }) {
		return unknown(catalogDoubt)
	}
	return codeValue{}
}

// askedAbout counts a known text among the names that a query asks about.
func askedAbout(v codeValue) codeValue {
	if text, known := v.certain(); known {
		v.asked = union(v.asked, namesIn(text))
	}
	return v
}

// namedIn counts the strings of a query among the names that it asks about.
func namedIn(query []Token) codeValue {
	var v codeValue
	for _, t := range query {
		if t.Kind == String {
			v.asked = union(v.asked, namesIn(t.Text))
		}
	}
	return v
}

// namesIn gives the names in a text such as public."Orders", in upper case.
func namesIn(text string) []string {
	return strings.FieldsFunc(strings.ToUpper(text), func(c rune) bool { return strings.ContainsRune(`."%`, c) })
}
