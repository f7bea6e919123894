package definition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// nameOf gives a word or a quoted name as the engine stores it, and "" for any other token.
func nameOf(syntax *ddl.Syntax, token ddl.Token) string {
	switch {
	case token.Kind == ddl.QuotedName, token.Kind == ddl.Word && syntax.Fold == ddl.UpperCase:
		return token.Text
	case token.Kind != ddl.Word:
		return ""
	case syntax.Fold == ddl.LowerCase:
		return strings.ToLower(token.Raw)
	}
	return token.Raw
}

// Names returns the names that a piece of SQL has, also in the strings that stand for a sequence.
func Names(syntax *ddl.Syntax, sql string) map[string]bool {
	names := map[string]bool{}
	tokens := ddl.Tokenize(syntax, sql)
	for i, token := range tokens {
		names[nameOf(syntax, token)] = true
		if token.Kind == ddl.String && i > 1 && tokens[i-2].IsAny("NEXTVAL", "CURRVAL") {
			for _, inner := range ddl.Tokenize(syntax, token.Text) {
				names[nameOf(syntax, inner)] = true
			}
		}
	}
	delete(names, "")
	return names
}

// Functions lists what an expression calls.
func Functions(syntax *ddl.Syntax, sql string) []schema.Name {
	var called []schema.Name
	tokens := ddl.Tokenize(syntax, sql)
	for i := 1; i < len(tokens); i++ {
		name := schema.Name{Name: nameOf(syntax, tokens[i-1])}
		if !tokens[i].Is("(") || name.Name == "" {
			continue
		}
		if i > 2 && tokens[i-2].Is(".") {
			name.Schema = nameOf(syntax, tokens[i-3])
		}
		called = append(called, name)
	}
	return called
}

// Calls reports whether a definition calls a routine of a name, or casts to a type of it. A routine's body is not looked at.
func Calls(syntax *ddl.Syntax, d *schema.Definition, name string) bool {
	return len(callsOf(syntax, d, name)) > 0
}

// span is some tokens of a text, from first up to end.
type span struct{ first, end int }

func callsOf(syntax *ddl.Syntax, d *schema.Definition, name string) []span {
	if IsRoutine(d.Kind) && d.Kind != Aggregate {
		return nil
	}
	tokens := ddl.Tokenize(syntax, d.SQL)
	var calls []span
	for i := 2; i < len(tokens); i++ {
		if nameOf(syntax, tokens[i]) != name {
			continue
		}
		call := span{first: i, end: i + 1}
		if tokens[i-1].Is(".") {
			call.first -= 2
		}
		before := tokens[max(call.first-1, 0)]
		isCalled := i+1 < len(tokens) && tokens[i+1].Is("(") && !before.IsAny("VIEW", "AGGREGATE", "ON", "AS")
		if isCalled || before.Is("::") || d.Kind == Aggregate && before.Is("=") {
			calls = append(calls, call)
		}
	}
	return calls
}

func renameCalls(syntax *ddl.Syntax, d *schema.Definition, from string, to schema.Name) {
	tokens := ddl.Tokenize(syntax, d.SQL)
	for _, call := range slices.Backward(callsOf(syntax, d, from)) {
		d.SQL = replace(d.SQL, tokens, call, qualified(syntax, to))
	}
}

// replace puts a text in the place of some tokens.
func replace(sql string, tokens []ddl.Token, at span, text string) string {
	start := endOf(sql, tokens[:at.first+1]) - len(tokens[at.first].Raw)
	return sql[:max(start, 0)] + text + sql[endOf(sql, tokens[:at.end]):]
}

func qualified(syntax *ddl.Syntax, name schema.Name) string {
	if name.Schema == "" {
		return quoteName(syntax, name.Name)
	}
	return quoteName(syntax, name.Schema) + "." + quoteName(syntax, name.Name)
}

// Query is what a view's query reads, as far as its text tells.
type Query struct {
	syntax *ddl.Syntax
	tokens []ddl.Token
	// ownSchema is the view's.
	ownSchema string
	sources   []source
}

// source is a table or a view after FROM or JOIN.
type source struct {
	span
	name schema.Name
	// alias is "" if it has none.
	alias string
}

// clauseWords end a list of tables.
var clauseWords = ddl.NewWords(`SELECT WHERE GROUP HAVING ORDER LIMIT OFFSET UNION INTERSECT EXCEPT MINUS WINDOW FETCH FOR WITH`)

// joinWords can follow a table, and are no alias.
var joinWords = ddl.NewWords(`JOIN INNER LEFT RIGHT FULL CROSS NATURAL STRAIGHT_JOIN ON USING TABLESAMPLE`)

// Reads finds the tables and views in a view's query.
func Reads(syntax *ddl.Syntax, view *schema.Definition) *Query {
	q := &Query{syntax: syntax, tokens: ddl.Tokenize(syntax, view.SQL), ownSchema: view.Schema}
	// inFrom says, for each parenthesis that is open, whether a list of tables is being read.
	inFrom := []bool{false}
	expectsTable := false
	for i, token := range q.tokens {
		depth := len(inFrom) - 1
		switch {
		case token.Is("("):
			inFrom = append(inFrom, expectsTable)
			continue
		case token.Is(")") && depth > 0:
			inFrom = inFrom[:depth]
		case token.IsAny("FROM", "JOIN", "TABLE") && !q.tokens[max(i-1, 0)].Is("DISTINCT"), token.Is(",") && inFrom[depth]:
			inFrom[depth] = true
			expectsTable = true
			continue
		case token.Kind == ddl.Word && clauseWords[token.Text]:
			inFrom[depth] = false
		case expectsTable && token.IsAny("ONLY", "LATERAL"):
			continue
		case expectsTable:
			q.addSource(i)
		}
		expectsTable = false
	}
	return q
}

// nameAt is "" past the end.
func (q *Query) nameAt(i int) string {
	if i >= len(q.tokens) {
		return ""
	}
	return nameOf(q.syntax, q.tokens[i])
}

func (q *Query) isAt(i int, text string) bool {
	return i >= 0 && i < len(q.tokens) && q.tokens[i].Is(text)
}

func (q *Query) addSource(first int) {
	s := source{span: span{first: first, end: first + 1}, name: schema.Name{Name: q.nameAt(first)}}
	for q.isAt(s.end, ".") {
		s.name = schema.Name{Schema: s.name.Name, Name: q.nameAt(s.end + 1)}
		s.end = min(s.end+2, len(q.tokens))
	}
	if s.name.Name == "" || q.isAt(s.end, "(") {
		return
	}

	next := s.end
	if q.isAt(next, "AS") {
		next++
	}
	if word := strings.ToUpper(q.nameAt(next)); !clauseWords[word] && !joinWords[word] {
		s.alias = q.nameAt(next)
	}
	q.sources = append(q.sources, s)
}

// is reports whether a source is a table. A bare name is looked for beside the view, and in the default schema.
func (q *Query) is(s source, table schema.Name) bool {
	if s.name.Name != table.Name {
		return false
	}
	usual := q.syntax.Behavior.DefaultSchema
	inSchema := cmp.Or(table.Schema, usual)
	if s.name.Schema != "" {
		return inSchema == "" || s.name.Schema == inSchema
	}
	return inSchema == usual || inSchema == q.ownSchema || q.ownSchema == "" && usual == ""
}

// Tables lists the bare names of all that the query reads.
func (q *Query) Tables() []string {
	var names []string
	for _, s := range q.sources {
		names = append(names, s.name.Name)
	}
	return names
}

// Has reports whether the query reads a table or, if one is given, a column of it.
func (q *Query) Has(table schema.Name, column string) bool {
	var qualifiers []string
	for _, s := range q.sources {
		if q.is(s, table) {
			qualifiers = append(qualifiers, cmp.Or(s.alias, s.name.Name))
		}
	}
	if len(qualifiers) == 0 || column == "" {
		return len(qualifiers) > 0
	}

	for i := 2; i < len(q.tokens); i++ {
		isAll := q.isAt(i, "*") && q.tokens[i-1].IsAny("SELECT", "DISTINCT", ",", ".")
		if !isAll && (q.nameAt(i) != column || q.isAt(i-1, "AS") || q.isAt(i+1, ".")) {
			continue
		}
		if !q.isAt(i-1, ".") || slices.Contains(qualifiers, q.nameAt(i-2)) {
			return true
		}
	}
	return false
}

// renameRead gives a table its new name in a view's query, with the old one as its alias.
func renameRead(syntax *ddl.Syntax, view *schema.Definition, from, to schema.Name) {
	q := Reads(syntax, view)
	for _, s := range slices.Backward(q.sources) {
		if !q.is(s, from) {
			continue
		}
		text := qualified(syntax, to)
		if s.alias == "" {
			text += " " + quoteName(syntax, from.Name)
		}
		view.SQL = replace(view.SQL, q.tokens, s.span, text)
	}
}
