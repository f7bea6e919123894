package proposal

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// noteWrites finds the tables after INTO, UPDATE and COPY, also in a block of code.
func (s *Statement) noteWrites(syntax *ddl.Syntax, tokens []ddl.Token) {
	if s.Verb == "DO" {
		for _, token := range tokens {
			if token.Kind == ddl.String {
				tokens = ddl.Tokenize(syntax, token.Text)
				break
			}
		}
	}

	var form strings.Builder
	for i, token := range tokens {
		form.WriteString(token.Text + " ")
		if !token.IsAny("INTO", "UPDATE", "COPY") {
			continue
		}
		p := ddl.ParserOf(syntax, ddl.Join(tokens[i+1:min(i+1+longestName, len(tokens))]))
		ddl.Succeeds(func() {
			p.AcceptAny("ONLY", "IGNORE", "TABLE")
			s.Writes = append(s.Writes, p.Qualify(p.Path()))
		})
	}
	s.Form = form.String()
}

// longestName is the tokens of a word and a name of three parts.
const longestName = 6
