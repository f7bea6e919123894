package ddl

import "strings"

// truthValues are the strings that a boolean column takes, as the keyword that its server prints.
var truthValues = map[string]string{
	"true": "TRUE", "t": "TRUE", "yes": "TRUE", "y": "TRUE", "on": "TRUE",
	"false": "FALSE", "f": "FALSE", "no": "FALSE", "n": "FALSE", "off": "FALSE",
}

// PlainDefault respells a default where a script and its server differ: 'false' for a boolean, and a
// function in the default schema. NormalForm cannot do so, since fingerprints hash what it gives for keys.
func PlainDefault(syntax *Syntax, expression string, isBoolean bool) string {
	tokens := Tokenize(syntax, expression)
	if isBoolean && len(tokens) == 1 && tokens[0].Kind == String {
		if keyword, isTruth := truthValues[strings.ToLower(tokens[0].Text)]; isTruth {
			return keyword
		}
	}

	isQualifiedCall := len(tokens) > 3 && tokens[1].Is(".") && tokens[3].Is("(")
	if isQualifiedCall && strings.EqualFold(tokens[0].Text, syntax.Behavior.DefaultSchema) {
		return Join(tokens[2:])
	}
	return expression
}
