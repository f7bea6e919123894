package ddl

import "strings"

// truthValues are the strings that a boolean column takes, as the keyword that its server prints.
var truthValues = map[string]string{
	"true": "TRUE", "t": "TRUE", "yes": "TRUE", "y": "TRUE", "on": "TRUE",
	"false": "FALSE", "f": "FALSE", "no": "FALSE", "n": "FALSE", "off": "FALSE",
}

// PlainDefault writes a boolean's default such as 'false' as its server does, which takes knowing the column's type.
func PlainDefault(syntax *Syntax, expression string, isBoolean bool) string {
	tokens := Tokenize(syntax, expression)
	if isBoolean && len(tokens) == 1 && tokens[0].Kind == String {
		if keyword, isTruth := truthValues[strings.ToLower(tokens[0].Text)]; isTruth {
			return keyword
		}
	}
	return expression
}
