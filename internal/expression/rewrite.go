package expression

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/value"
)

// The names of the operators and functions that this package looks for.
const (
	and       = "and"
	or        = "or"
	not       = "not"
	isNull    = "is null"
	isJSON    = "is json"
	isLaxJSON = "is lax json"
	chars     = "char_length"
	bytes     = "octet_length"
	array     = "array"
	now       = "now"
	choice    = "case"
)

// synonyms maps the spellings of one function or operator to one of them. It serves all engines, to compare one with another.
var synonyms = map[string]string{
	"current_timestamp": now, "localtimestamp": now, "sysdate": now, "systimestamp": now, "transaction_timestamp": now,
	"curdate": "current_date", "curtime": "current_time",
	"nvl": "coalesce", "ifnull": "coalesce",
	"lcase": "lower", "ucase": "upper", "substring": "substr", "mid": "substr", "btrim": "trim",
	"ceiling": "ceil", "power": "pow", "mod": "%", "dayofmonth": "day",
	"character_length": chars, "lengthc": chars, "lengthb": bytes,
	"json_valid": isJSON, "isnull": isNull,
	"date_add": "+", "adddate": "+", "date_sub": "-", "subdate": "-",
	"!=": "<>", "~~": "like", "~~*": "ilike", "rlike": "regexp_like", "regexp": "regexp_like", "~": "regexp_like",
}

// negatedOperators are the operators that stand for NOT before another.
var negatedOperators = map[string]string{"!~~": "like", "!~~*": "ilike", "!~": "regexp_like", "!~*": "~*"}

var opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// join makes one AND or OR of some conditions, and of those inside them.
func join(operator string, conditions ...*Tree) *Tree {
	if len(conditions) == 1 {
		return conditions[0]
	}
	joined := apply(operator)
	for _, condition := range conditions {
		if condition.is(operator) {
			joined.operands = append(joined.operands, condition.operands...)
		} else {
			joined.operands = append(joined.operands, condition)
		}
	}
	return joined
}

// negate moves NOT as far inwards as it goes.
func negate(t *Tree) *Tree {
	switch {
	case t.is(not):
		return t.operands[0]
	case t.is(and), t.is(or):
		negated := make([]*Tree, len(t.operands))
		for i, operand := range t.operands {
			negated[i] = negate(operand)
		}
		if t.is(and) {
			return join(or, negated...)
		}
		return join(and, negated...)
	case t.kind == call && opposites[t.name] != "":
		return binary(opposites[t.name], t.operands[0], t.operands[1])
	}
	return apply(not, t)
}

// binary writes each ordering with its smaller side first.
func binary(operator string, left, right *Tree) *Tree {
	if positive, isNegated := negatedOperators[operator]; isNegated {
		return negate(apply(positive, left, right))
	}
	isJSONPath := right.kind == text && strings.HasPrefix(right.name, "$")
	switch {
	case operator == and, operator == or:
		return join(operator, left, right)
	case operator == "=" && right.kind == number && right.name == "1" && left.isCondition():
		return left // MySQL's truth is a number
	case operator == ">":
		return apply("<", right, left)
	case operator == ">=":
		return apply("<=", right, left)
	case operator == "->" && isJSONPath:
		return apply("json_extract", left, right)
	case operator == "->>" && isJSONPath:
		return apply("json_unquote", apply("json_extract", left, right))
	}
	return apply(synonymOf(operator), left, right)
}

// isCondition reports whether an expression gives only a truth value or NULL.
func (t *Tree) isCondition() bool {
	if !t.is(choice) {
		return t.kind == call && (opposites[t.name] != "" || slices.Contains([]string{and, or, not, isNull, isJSON}, t.name))
	}
	for i, operand := range t.operands {
		isResult := i%2 == 1 || i == len(t.operands)-1
		if isResult && !operand.isCondition() {
			return false
		}
	}
	return true
}

// oneOf is IN.
func oneOf(tested *Tree, items []*Tree) *Tree {
	comparisons := make([]*Tree, len(items))
	for i, item := range items {
		comparisons[i] = apply("=", tested, item)
	}
	return join(or, comparisons...)
}

func function(name string, arguments []*Tree) *Tree {
	name = synonymOf(name)
	switch {
	case name == now: // its precision belongs to the column
		return apply(now)
	case name == "nextval" && len(arguments) == 1 && arguments[0].kind == text:
		sequence := strings.ReplaceAll(strings.ToLower(arguments[0].name), `"`, "")
		return apply(name, &Tree{kind: text, name: sequence[strings.LastIndexByte(sequence, '.')+1:]})
	case name == "current_date", name == "current_time":
		return &Tree{name: name}
	case name == "if" && len(arguments) == 3:
		return apply(choice, arguments...)
	case name == "timezone":
		slices.Reverse(arguments)
		return apply("at time zone", arguments...)
	}
	return apply(name, arguments...)
}

func synonymOf(name string) string {
	if synonym, found := synonyms[name]; found {
		return synonym
	}
	return name
}

func numeralOf(written string) (numeral string, isNumber bool) {
	parsed, isNumber := value.ParseNumber(written)
	if !isNumber {
		return "", false
	}
	digits, _ := parsed.FloatPrec()
	return parsed.FloatString(digits), true
}
