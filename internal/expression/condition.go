package expression

import (
	"math/big"
	"slices"

	"github.com/driftcheck/driftcheck/internal/value"
)

// Condition is a part of a check that every row has to pass.
type Condition struct {
	*Tree
}

// Conditions cuts a check at its ANDs.
func Conditions(check *Tree) []Condition {
	if !check.is(and) {
		return []Condition{{check}}
	}
	var conditions []Condition
	for _, part := range check.operands {
		conditions = append(conditions, Condition{part})
	}
	return conditions
}

// Columns names, in lower case, those that the condition reads. It is empty for one that could not be parsed.
func (c Condition) Columns() []string {
	var names []string
	c.walk(func(part *Tree) {
		if part.kind == column && !slices.Contains(names, part.name) {
			names = append(names, part.name)
		}
	})
	return names
}

// Limit tightens the limits of the condition's one column. It reports whether they then say all that the condition does.
func (c Condition) Limit(limits *value.Limits) (isWhole bool) {
	return len(c.Columns()) == 1 && limit(c.Tree, limits)
}

func limit(t *Tree, limits *value.Limits) (isWhole bool) {
	switch {
	case t.is(and):
		isWhole = true
		for _, part := range t.operands {
			isWhole = limit(part, limits) && isWhole
		}
		return isWhole
	case t.is(or):
		return limitToAlternatives(t.operands, limits)
	case t.is(not) && isTestOfColumn(t.operands[0], isNull):
		limits.NotNull = true
	case isTestOfColumn(t, isJSON):
		limits.JSON = value.StrictJSON
	case isTestOfColumn(t, isLaxJSON):
		limits.JSON = max(limits.JSON, value.LaxJSON)
	case t.kind == call && len(t.operands) == 2:
		return limitByComparison(t, limits)
	default:
		return false
	}
	return true
}

func isTestOfColumn(t *Tree, test string) bool {
	return t.is(test) && len(t.operands) == 1 && isPlainColumn(t.operands[0])
}

// keepingCasts are those that a server puts around a column, and that leave each of its values as it is.
var keepingCasts = []string{"text", "varchar", "numeric", "bytea", "bigint", "double precision"}

func isPlainColumn(t *Tree) bool {
	altersValue := func(name string) bool { return !slices.Contains(keepingCasts, name) }
	return t.kind == column && !slices.ContainsFunc(t.casts, altersValue)
}

// limitToAlternatives reads a list of values, and passes over "IS NULL OR", since a check lets NULL pass anyway.
func limitToAlternatives(alternatives []*Tree, limits *value.Limits) (isWhole bool) {
	alternatives = slices.DeleteFunc(slices.Clone(alternatives), func(t *Tree) bool { return isTestOfColumn(t, isNull) })
	if len(alternatives) == 1 {
		wasNotNull := limits.NotNull
		isWhole = limit(alternatives[0], limits)
		limits.NotNull = wasNotNull
		return isWhole
	}

	var listed []string
	for _, alternative := range alternatives {
		if !alternative.is("=") {
			return false
		}
		subject, literal, _ := sidesOf(alternative)
		if literal == nil || !isPlainColumn(subject) {
			return false
		}
		listed = append(listed, literal.name)
	}
	if len(listed) == 0 {
		return false
	}
	limits.List(listed)
	return true
}

// sidesOf tells a comparison's literal from its other side. The literal is nil if there is none.
func sidesOf(comparison *Tree) (subject, literal *Tree, literalIsLeft bool) {
	left := comparison.operands[0]
	right := comparison.operands[1]
	switch {
	case right.kind == number, right.kind == text:
		return left, right, false
	case left.kind == number, left.kind == text:
		return right, left, true
	}
	return left, nil, false
}

func limitByComparison(comparison *Tree, limits *value.Limits) (isWhole bool) {
	subject, literal, literalIsLeft := sidesOf(comparison)
	switch {
	case literal == nil:
		return false
	case comparison.is("=") && isPlainColumn(subject):
		limits.List([]string{literal.name})
		return true
	case comparison.is("<>") && isPlainColumn(subject) && literal.name == "":
		limits.Chars.AtLeast(big.NewRat(1, 1), false)
		return true
	}

	span := spanOf(subject, limits)
	bound, isNumber := value.ParseNumber(literal.name)
	isOrdering := comparison.is("<") || comparison.is("<=")
	if span == nil || !isNumber || !isOrdering && !comparison.is("=") {
		return false
	}
	if comparison.is("=") || literalIsLeft {
		span.AtLeast(bound, comparison.is("<"))
	}
	if comparison.is("=") || !literalIsLeft {
		span.AtMost(bound, comparison.is("<"))
	}
	return true
}

// spanOf finds the limit that bounds a column or its length, or nil.
func spanOf(subject *Tree, limits *value.Limits) *value.Span {
	switch {
	case isPlainColumn(subject):
		return &limits.Numbers
	case isTestOfColumn(subject, chars):
		return &limits.Chars
	case isTestOfColumn(subject, bytes):
		return &limits.Bytes
	}
	return nil
}
