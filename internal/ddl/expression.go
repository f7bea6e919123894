package ddl

import (
	"slices"
	"strconv"
	"strings"
)

// NextValue is the NormalForm of every expression that draws from a sequence.
const NextValue = "nextval"

// now is the NormalForm of every function that gives the current moment.
const now = "now"

// synonyms maps the spellings of one function or operator to one of them.
// It serves all dialects at once, since it is there to compare one with another.
var synonyms = map[string]string{
	"NOW":                   now,
	"CURRENT_TIMESTAMP":     now,
	"LOCALTIMESTAMP":        now,
	"SYSDATE":               now,
	"SYSTIMESTAMP":          now,
	"TRANSACTION_TIMESTAMP": now,
	"CURDATE":               "current_date",
	"TRUE":                  "1",
	"FALSE":                 "0",
	"!=":                    "<>",
	"~~":                    "like",
	"NVL":                   "coalesce",
	"IFNULL":                "coalesce",
	"LCASE":                 "lower",
	"UCASE":                 "upper",
	"CHAR_LENGTH":           "length",
	"CHARACTER_LENGTH":      "length",
	"OCTET_LENGTH":          "length",
}

// NormalForm gives an expression's normal form, as far as spelling can tell:
// servers add parentheses, casts and quotes, and rewrite IN and BETWEEN. Two
// expressions with one normal form are taken as equal.
func NormalForm(syntax *Syntax, expression string) string {
	if expression == "" {
		return ""
	}

	p := newParser(syntax, expression)
	var words []string
	err := try(func() { words = p.normalWords() })
	if err != nil {
		return expression
	}

	if len(words) == 2 && words[0] == now {
		return now // the precision belongs to the column
	}
	return strings.ReplaceAll(strings.Join(words, " "), "- ", "-")
}

func (p *Parser) normalWords() []string {
	var words []string
	// tested is the operand of a BETWEEN whose AND is yet to come.
	tested := ""
	for !p.Done() {
		switch {
		case p.Accept("::"):
			p.TypeSpec()
		case p.Is("NEXTVAL"):
			return []string{NextValue}
		case p.Accept("=", "ANY"):
			words = append(words, "in")
		case p.Accept("<>", "ALL"):
			words = append(words, "not", "in")
		case p.Accept("!", "~~"):
			words = append(words, "not", "like")
		case len(words) > 0 && p.Accept("BETWEEN"):
			tested = words[len(words)-1]
			words = append(words, ">=")
		case tested != "" && p.Accept("AND"):
			words = append(words, "and", tested, "<=")
			tested = ""
		case p.atBits():
			p.Next()
			words = append(words, bitsAsNumber(p.Next().Text))
		case p.IsAny("(", ")", "[", "]", "ARRAY"), p.atStringPrefix():
			p.Next()
		default:
			words = append(words, normalWord(p.Next()))
		}
	}
	return words
}

func (p *Parser) atBits() bool { return p.Is("B") && p.Ahead(1).Kind == String && !p.Ahead(1).Spaced }

// bitsAsNumber gives b'101' the form of 5, for which a server prints it.
func bitsAsNumber(digits string) string {
	number, err := strconv.ParseUint(digits, 2, 64)
	if err != nil {
		return "b " + digits
	}
	return strconv.FormatUint(number, 10)
}

// atStringPrefix reports whether DATE or a character set, as in _utf8mb4'a', introduces a string.
func (p *Parser) atStringPrefix() bool {
	word := p.Keyword()
	return p.Ahead(1).Kind == String && (word == "DATE" || strings.HasPrefix(word, "_"))
}

func normalWord(t Token) string {
	if t.Kind == String || t.Kind == Number {
		if number, isNumber := numberLiteral(t.Text); isNumber {
			return number
		}
		return "'" + strings.TrimSuffix(t.Text, midnight) + "'"
	}
	if synonym, found := synonyms[t.Text]; found && t.Kind != QuotedName {
		return synonym
	}
	return strings.ToLower(t.Text)
}

// Constant returns the value of an expression that is one literal, perhaps cast.
func Constant(syntax *Syntax, expression string) (literal Token, ok bool) {
	tokens := unwrap(Tokenize(syntax, expression))
	if cast := IndexOf(tokens, "::"); cast > 0 && !slices.ContainsFunc(tokens[cast+1:], continuesPastType) {
		tokens = unwrap(tokens[:cast])
	}

	if len(tokens) == 2 && tokens[0].Is("-") && tokens[1].Kind == Number {
		return Token{Kind: Number, Text: "-" + tokens[1].Text}, true
	}
	if len(tokens) == 1 && isLiteral(tokens[0]) {
		return tokens[0], true
	}
	return Token{}, false
}

// continuesPastType reports whether a token after a cast shows that the expression goes on.
func continuesPastType(t Token) bool { return t.Kind == String || t.IsAny("+", "||", "*") }

func isLiteral(t Token) bool { return t.Kind == String || t.Kind == Number || t.IsAny("TRUE", "FALSE") }

// Unwrapped writes an expression as the DDL reader would keep it.
func Unwrapped(syntax *Syntax, expression string) string {
	return Join(unwrap(Tokenize(syntax, expression)))
}

// Default writes a catalog's default as the DDL reader would keep it: "" for NULL.
func Default(syntax *Syntax, expression string) string {
	return defaultText(Tokenize(syntax, expression))
}

func defaultText(tokens []Token) string {
	bare := unwrap(tokens)
	if len(bare) == 0 {
		return ""
	}
	if isNull := bare[0].Is("NULL") && (len(bare) == 1 || bare[1].Is("::")); isNull {
		return ""
	}
	return Join(tokens)
}
