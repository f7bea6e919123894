package definition

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// mostModifiers bounds the search for a statement's kind. A definer and an algorithm take the most.
const mostModifiers = 24

// head is the start of a CREATE or ALTER, through the object's name.
type head struct {
	kind schema.DefinitionKind
	// modifiers are the words before the kind, without OR REPLACE and the definer.
	modifiers []ddl.Token
	definer   string
	// optional is IF EXISTS or IF NOT EXISTS.
	optional bool
	path     []string
}

// readHead follows the verb. The kind is "" for a statement about something else.
func readHead(p *ddl.Parser) head {
	var h head
	p.Accept("OR", "REPLACE")
	for len(h.modifiers) < mostModifiers && !p.Done() {
		if p.Accept("DEFINER", "=") {
			h.definer = readAccount(p)
		}
		h.kind = acceptKind(p)
		if h.kind != "" || !modifierWords[p.Peek().Text] {
			break
		}
		h.modifiers = append(h.modifiers, p.Next())
	}
	if h.kind == "" {
		return h
	}

	p.Accept("CONCURRENTLY")
	h.optional = p.Accept("IF", "NOT", "EXISTS") || p.Accept("IF", "EXISTS")
	p.Accept("ONLY")
	p.Accept("AUTHORIZATION")
	if h.kind != Index || !p.Is("ON") {
		h.path = p.Path()
	}
	return h
}

var modifierWords = ddl.NewWords(`ALGORITHM = UNDEFINED MERGE TEMPTABLE SQL SECURITY DEFINER INVOKER RECURSIVE CONSTRAINT UNLOGGED
	NO FORCE NOFORCE EDITIONABLE NONEDITIONABLE EDITIONING UNIQUE BITMAP FULLTEXT SPATIAL`)

// readAccount reads a role, or a user with its host, and writes it as SQL.
func readAccount(p *ddl.Parser) string {
	if p.Is("CURRENT_USER") || p.Is("PUBLIC") {
		word := p.Next().Text
		p.SkipGroup()
		return word
	}
	if p.Ahead(1).Is("@") {
		user := p.Next()
		p.Next()
		return quoteText(textOf(user)) + "@" + quoteText(textOf(p.Next()))
	}
	if quote := p.Syntax.Behavior.QuoteName; quote != nil {
		return quote(p.Name())
	}
	if p.Syntax.Lexicon.Backticks {
		return quoteText(textOf(p.Next())) + "@'%'"
	}
	return `"` + strings.ReplaceAll(p.Name(), `"`, `""`) + `"`
}

func textOf(token ddl.Token) string {
	if token.Kind == ddl.Word {
		return token.Raw
	}
	return token.Text
}

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// seekTable moves to the name of the table that a trigger, policy, rule or index is on.
func seekTable(p *ddl.Parser, kind schema.DefinitionKind) {
	word := "ON"
	if kind == Rule {
		word = "TO"
	}
	for !p.Done() && !p.Accept(word) {
		p.Skip()
	}
	p.Accept("ONLY")
}

// Pieces is a CREATE statement without its names. The texts keep their blanks and comments.
type Pieces struct {
	// Modifiers stand between CREATE and the kind, without OR REPLACE and the definer.
	Modifiers string
	// BeforeTable stands between the name and that of its table. It is empty for what is on no table.
	BeforeTable string
	Rest        string
}

// Cut takes a definition's statement apart. It reports false if that is not one of its kind.
func Cut(syntax *ddl.Syntax, d *schema.Definition) (pieces Pieces, isWhole bool) {
	p := ddl.ParserOf(syntax, d.SQL)
	tokens := p.Rest()
	position := func() int { return endOf(d.SQL, tokens[:len(tokens)-len(p.Rest())]) }

	isWhole = ddl.Succeeds(func() {
		p.Expect("CREATE")
		h := readHead(p)
		if h.kind != d.Kind {
			p.Fail("it is of another kind")
		}
		pieces.Modifiers = ddl.Join(h.modifiers)
		if IsOnTable(d.Kind) {
			afterName := position()
			seekTable(p, d.Kind)
			pieces.BeforeTable = d.SQL[afterName:position()]
			p.Path()
		}
		pieces.Rest = strings.TrimRight(d.SQL[position():], " \t\r\n")
	})
	return pieces, isWhole
}

// endOf returns the place in a text at which its first tokens end.
func endOf(text string, tokens []ddl.Token) int {
	end := 0
	for _, token := range tokens {
		end += max(strings.Index(text[end:], token.Raw), 0) + len(token.Raw)
		end = min(end, len(text))
	}
	return end
}

// eachItem gives a parser for each item of a list with commas, up to the end of the tokens.
func eachItem(p *ddl.Parser, tokens []ddl.Token, visit func(item *ddl.Parser)) {
	list := p.Sub(tokens)
	for !list.Done() {
		if item := list.SkipItem(); len(item) > 0 {
			visit(p.Sub(item))
		}
		list.Next()
	}
}

// Subject is what a statement creates, alters or drops.
type Subject struct {
	Kind schema.DefinitionKind
	Name schema.Name
}

// SubjectOf names the first object of a CREATE, ALTER or DROP. Its Kind is "" for any other statement.
func SubjectOf(syntax *ddl.Syntax, statement string) Subject {
	p := ddl.ParserOf(syntax, statement)
	var subject Subject
	ddl.Succeeds(func() {
		if !p.AcceptAny("CREATE", "ALTER", "DROP") {
			return
		}
		if h := readHead(p); h.path != nil {
			subject = Subject{Kind: h.kind, Name: p.Qualify(h.path)}
		}
	})
	return subject
}
