package ddl

import (
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
)

// Call is a function of a string in a partition's bound, such as a conversion to a date.
type Call struct {
	// Name is in upper case.
	Name string
	// Text is the first argument.
	Text string
	// Format is the second argument, if HasFormat says that it is a string.
	Format    string
	HasFormat bool
}

// literal writes a partition bound in the model's one spelling, so that a typed
// bound and the one that a catalog prints are equal.
func (p *Parser) literal(tokens []Token) string {
	tokens = unwrap(tokens)
	if cast := IndexOf(tokens, "::"); cast > 0 {
		tokens = unwrap(tokens[:cast])
	}
	if len(tokens) == 0 {
		p.Expected("a value")
	}

	var literal string
	var known bool
	if len(tokens) <= 2 {
		literal, known = plainLiteral(tokens)
	} else if call, isCall := callOf(tokens); isCall {
		literal, known = p.evaluate(call)
	}
	if !known {
		return Join(tokens)
	}
	return literal
}

// plainLiteral reads a keyword, or a number or string with at most a sign or type before it.
func plainLiteral(tokens []Token) (literal string, known bool) {
	first := tokens[0]
	last := tokens[len(tokens)-1]
	switch {
	case len(tokens) == 1 && first.Kind == Word:
		return first.Text, true
	case last.Kind == Number:
		return numberLiteral(strings.ReplaceAll(Join(tokens), " ", ""))
	case last.Kind != String:
		return "", false
	case first.IsAny("DATE", "TIMESTAMP"):
		return timeLiteralOf(last.Text)
	}
	return "'" + strings.ReplaceAll(last.Text, "'", "''") + "'", true
}

// numberLiteral writes a number with no exponent and no needless zeros.
func numberLiteral(text string) (literal string, known bool) {
	number, known := value.ParseNumber(text)
	if !known {
		return "", false
	}
	digits, _ := number.FloatPrec()
	return number.FloatString(digits), true
}

func timeLiteralOf(text string) (literal string, known bool) {
	moment, known := value.ParseTime(text)
	if !known {
		return "", false
	}
	return TimeLiteral(moment), true
}

// midnight is left out of a moment, so that it equals its date.
const midnight = " 00:00:00"

// TimeLiteral writes a moment in UTC, without a clock if that is midnight.
func TimeLiteral(moment time.Time) string {
	return "'" + strings.TrimSuffix(moment.UTC().Format("2006-01-02 15:04:05.999999999"), midnight) + "'"
}

// callOf recognises one call whose first argument is a string. Arithmetic after the call would be lost.
func callOf(tokens []Token) (call Call, isCall bool) {
	if !isEnclosed(tokens[1:]) || tokens[2].Kind != String {
		return Call{}, false
	}

	call = Call{Name: tokens[0].Text, Text: tokens[2].Text}
	if arguments := tokens[2 : len(tokens)-1]; len(arguments) > 2 && arguments[2].Kind == String {
		call.Format = arguments[2].Text
		call.HasFormat = true
	}
	return call, true
}

func (p *Parser) evaluate(call Call) (literal string, known bool) {
	isCast := call.Name == "DATE" || call.Name == "TIMESTAMP"
	if isCast && !call.HasFormat {
		return timeLiteralOf(call.Text)
	}
	if evaluate := p.Syntax.Grammar.BoundFunction; evaluate != nil {
		return evaluate(call)
	}
	return "", false
}
