package goldengate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// showTokens puts a bar between the tokens of a line.
func showTokens(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		if t.startsLine {
			text.WriteString("\n")
		} else {
			text.WriteString("|")
		}
		text.WriteString(t.text)
	}
	return strings.TrimPrefix(text.String(), "\n")
}

func TestLex(t *testing.T) {
	tests := []struct{ text, want string }{
		{text: `MAP a."b c", COLMAP(x='y, z');`, want: `MAP|a."b c"|,|COLMAP|(|x|=|'y, z'|)|;`},
		{text: "A -- no\r\nB", want: "A\nB"},
		{text: `A '--' "--" -- no`, want: `A|'--'|"--"`},
		{text: "comment no\nA", want: "A"},
		{text: "A &\n\nCOMMENT B&\nC\nD", want: "A|COMMENT|B|C\nD"},
	}
	for _, test := range tests {
		if got := showTokens(lex(pipeline.File{Text: test.text})); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestExpand(t *testing.T) {
	files := fileSystem(map[string]string{
		"ogg/dirprm/beside.inc": "BESIDE",
		"ogg/dirmac/lib.mac":    "MACRO #lib BEGIN FROMLIB END;",
		"ogg/dirprm/loop.inc":   "OBEY loop.inc",
	})
	tests := []struct{ name, text, want, wantError string }{
		{name: "a parameter in a name", text: "MACRO #m PARAMS (#t) BEGIN MAP shop.#t; END;\n#M(orders)", want: "MAP|shop.orders|;"},
		{name: "a list in braces", text: "MACRO #m PARAMS (#k)\nBEGIN KEYCOLS (#k)\nEND\nA #m({a, b})", want: "A|KEYCOLS|(|a|,|b|)"},
		{name: "no parameter in a string", text: "MACRO #m PARAMS (#a) BEGIN 'x.#a' END;\n#m(b)", want: "'x.#a'"},
		{name: "another character", text: "MACROCHAR $\nMACRO $m PARAMS ($a) BEGIN A $a END;\n$m(1)", want: "A|1"},
		{name: "a path from the home", text: "INCLUDE ./dirmac/lib.mac\n#lib()", want: "FROMLIB"},
		{name: "another host's path", text: `OBEY C:\gg\dirprm\beside.inc`, want: "BESIDE"},
		{name: "a clause of DDL", text: "DDL\nINCLUDE MAPPED", want: "DDL\nINCLUDE|MAPPED"},
		{name: "an absent file", text: "\nOBEY none.inc", wantError: "r.prm:2: the included file none.inc was not found"},
		{name: "a loop of files", text: "OBEY loop.inc", wantError: "loop.inc includes itself"},
		{name: "a loop of macros", text: "MACRO #m BEGIN #m() END;\n#m()", wantError: "expand past the limit"},
		{name: "an unknown macro", text: "#m(a)", wantError: "the macro #m is not defined"},
		{name: "an open macro", text: "MACRO #m BEGIN A", wantError: "lacks its BEGIN or its END"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tokens, err := expand(files, pipeline.File{Name: "ogg/dirprm/r.prm", Text: test.text})
			if got := showTokens(tokens); got != test.want || !strings.Contains(fmt.Sprint(err), test.wantError) {
				t.Errorf("got %q and %v", got, err)
			}
		})
	}
}
