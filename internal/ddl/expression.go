package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/value"
)

// synonyms maps the spellings of one function or operator to one of them.
var synonyms = map[string]string{
	"NOW": "now", "CURRENT_TIMESTAMP": "now", "LOCALTIMESTAMP": "now", "SYSDATE": "now", "SYSTIMESTAMP": "now",
	"TRANSACTION_TIMESTAMP": "now", "CURDATE": "current_date", "TRUE": "1", "FALSE": "0",
	"!=": "<>", "~~": "like", "NVL": "coalesce", "IFNULL": "coalesce", "LCASE": "lower", "UCASE": "upper",
	"CHAR_LENGTH": "length", "CHARACTER_LENGTH": "length", "OCTET_LENGTH": "length",
}

// Essence reduces an expression to what it means, as far as spelling can tell:
// servers add parentheses, casts and quotes, and rewrite IN and BETWEEN. Two
// expressions with one essence are taken as equal.
func Essence(syntax *Syntax, expression string) string {
	if expression == "" {
		return ""
	}
	p := newParser(syntax, expression)
	var words []string
	between := ""
	if try(func() {
		for !p.Done() {
			switch t := p.Peek(); {
			case p.Accept("::"):
				p.TypeSpec()
			case t.Is("NEXTVAL"):
				words, p.pos = []string{NextValue}, len(p.tokens)
			case p.Accept("=", "ANY"):
				words = append(words, "in")
			case p.Accept("<>", "ALL"):
				words = append(words, "not", "in")
			case p.Accept("!", "~~"):
				words = append(words, "not", "like")
			case t.Is("BETWEEN") && len(words) > 0:
				p.Next()
				between, words = words[len(words)-1], append(words, ">=")
			case between != "" && p.Accept("AND"):
				between, words = "", append(words, "and", between, "<=")
			case slices.ContainsFunc([]string{"(", ")", "[", "]", "ARRAY"}, t.Is), t.Kind == Word && p.ahead(1).Kind == String && (t.Text[0] == '_' || t.Is("DATE")):
				p.Next()
			default:
				words = append(words, essenceOf(p.Next()))
			}
		}
	}) != nil {
		return expression
	}
	if len(words) == 2 && words[0] == "now" {
		words = words[:1] // the precision belongs to the column
	}
	return strings.ReplaceAll(strings.Join(words, " "), "- ", "-")
}

func essenceOf(t Token) string {
	if t.Kind == String || t.Kind == Number {
		if n, ok := value.ParseNumber(t.Text); ok {
			digits, _ := n.FloatPrec()
			return n.FloatString(digits)
		}
		return "'" + strings.TrimSuffix(t.Text, " 00:00:00") + "'"
	}
	if same, ok := synonyms[t.Text]; ok && t.Kind != QuotedName {
		return same
	}
	return strings.ToLower(t.Text)
}

// Constant returns the value of an expression that is one literal, perhaps cast.
func Constant(syntax *Syntax, expression string) (literal Token, ok bool) {
	tokens := unwrap(Tokenize(syntax, expression))
	if cast := slices.IndexFunc(tokens, func(t Token) bool { return t.Is("::") }); cast > 0 &&
		!slices.ContainsFunc(tokens[cast+1:], func(t Token) bool { return t.Kind == String || t.Is("+") || t.Is("||") || t.Is("*") }) {
		tokens = unwrap(tokens[:cast])
	}
	switch {
	case len(tokens) == 2 && tokens[0].Is("-") && tokens[1].Kind == Number:
		return Token{Kind: Number, Text: "-" + tokens[1].Text}, true
	case len(tokens) == 1 && (tokens[0].Kind == String || tokens[0].Kind == Number || tokens[0].Is("TRUE") || tokens[0].Is("FALSE")):
		return tokens[0], true
	}
	return Token{}, false
}

// Unwrapped writes an expression as the DDL reader would keep it.
func Unwrapped(syntax *Syntax, expression string) string {
	return Join(unwrap(Tokenize(syntax, expression)))
}

// Default writes a catalog's default as the DDL reader would keep it: "" for NULL.
func Default(syntax *Syntax, expression string) string {
	return defaultText(Tokenize(syntax, expression))
}

func defaultText(tokens []Token) string {
	if bare := unwrap(tokens); len(bare) == 0 || bare[0].Is("NULL") && (len(bare) == 1 || bare[1].Is("::")) {
		return ""
	}
	return Join(tokens)
}

// NextValue is the Essence of every expression that draws from a sequence.
const NextValue = "nextval"
