package ddl

import (
	"strings"
)

// Clauses is a list of clauses, each with the shape of its arguments. The zero value is empty.
type Clauses struct {
	// byWord holds the shapes by their first word, and under "" those that start with an argument.
	byWord map[string][]shape
	// words are all the keywords in them.
	words Words
}

// shape is a run of elements, all of which must match.
type shape []element

// element is one of several keywords, an argument, or a shape that may be left out.
type element struct {
	keywords []string
	argument argument
	optional shape
	repeats  bool
}

// NewClauses makes a list from texts that have a clause on each line:
//
//	A|B           one of these keywords or symbols
//	[A B]  {A B}  at most once; any number of times. Neither can start a line.
//	(...)         parentheses that hold neither partitions nor a query
//	<partitions>  parentheses that hold partitions
//	<number>  <string>  <quoted>  a number, a string, a quoted name
//	<name>        a name, which may have dots
//	<label>       a name that starts no other clause
//	<value>       an optional "=", then a name, number or string
//	<item>        all up to the next comma, unless it starts as an action on a column does
//	<rest>        all up to the end of the statement
func NewClauses(texts ...string) Clauses {
	list := Clauses{byWord: map[string][]shape{}, words: Words{}}
	spaced := strings.NewReplacer("[", " [ ", "]", " ] ", "{", " { ", "}", " } ")
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		clause, _ := list.compile(strings.Fields(spaced.Replace(line)))
		if len(clause) == 0 {
			continue
		}
		if clause[0].keywords == nil {
			list.byWord[""] = append(list.byWord[""], clause)
		}
		for _, word := range clause[0].keywords {
			list.byWord[word] = append(list.byWord[word], clause)
		}
	}
	return list
}

// compile reads fields up to a closing bracket, and returns those after it.
func (list Clauses) compile(fields []string) (compiled shape, rest []string) {
	for len(fields) > 0 {
		field := fields[0]
		fields = fields[1:]

		var e element
		switch {
		case field == "]", field == "}":
			return compiled, fields
		case field == "[", field == "{":
			e.optional, fields = list.compile(fields)
			e.repeats = field == "{"
		case arguments[field] != nil:
			e.argument = arguments[field]
		default:
			e.keywords = strings.Split(field, "|")
			for _, word := range e.keywords {
				list.words[word] = true
			}
		}
		compiled = append(compiled, e)
	}
	return compiled, nil
}

// SkipClause consumes the longest clause of the list that comes next, and reports whether there was one.
func (p *Parser) SkipClause(list Clauses) bool {
	start := p.pos
	end := start
	for _, first := range [...]string{p.Peek().Text, ""} {
		for _, clause := range list.byWord[first] {
			if p.matches(clause, list) {
				end = max(end, p.pos)
			}
			p.pos = start
		}
	}
	p.pos = end
	return end > start
}

// SkipClauses consumes all the clauses of the list that come next.
func (p *Parser) SkipClauses(list Clauses) {
	for more := true; more; {
		more = p.SkipClause(list)
	}
}

// atClause reports whether a clause of the list comes next, and consumes nothing.
func (p *Parser) atClause(list Clauses) bool {
	start := p.pos
	found := p.SkipClause(list)
	p.pos = start
	return found
}

// matches consumes a shape if all of it comes next.
func (p *Parser) matches(clause shape, list Clauses) bool {
	start := p.pos
	for i := range clause {
		if !p.matchesElement(&clause[i], list) {
			p.pos = start
			return false
		}
	}
	return true
}

func (p *Parser) matchesElement(e *element, list Clauses) bool {
	switch {
	case e.keywords != nil:
		return p.AcceptAny(e.keywords...)
	case e.argument != nil:
		return e.argument(p, list)
	}

	for {
		start := p.pos
		if !p.matches(e.optional, list) || !e.repeats || p.pos == start {
			return true
		}
	}
}

// argument consumes an argument of a clause of the list, and reports whether it came next.
type argument func(p *Parser, list Clauses) bool

var arguments = map[string]argument{
	"(...)":        func(p *Parser, _ Clauses) bool { return p.skipIf(p.atPlainGroup()) },
	"<partitions>": func(p *Parser, _ Clauses) bool { return p.skipIf(p.atPartitionList()) },
	"<number>":     func(p *Parser, _ Clauses) bool { return p.skipNumber() },
	"<string>":     func(p *Parser, _ Clauses) bool { return p.skipIf(p.Peek().Kind == String) },
	"<quoted>":     func(p *Parser, _ Clauses) bool { return p.skipIf(p.Peek().Kind == QuotedName) },
	"<name>":       func(p *Parser, _ Clauses) bool { return p.skipName() },
	"<label>":      (*Parser).skipLabel,
	"<value>":      func(p *Parser, _ Clauses) bool { return p.skipValue() },
	"<item>":       func(p *Parser, _ Clauses) bool { return !p.atColumnAction() && len(p.SkipItem()) > 0 },
	"<rest>": func(p *Parser, _ Clauses) bool {
		p.SkipRest()
		return true
	},
}

func (p *Parser) skipIf(comesNext bool) bool {
	if comesNext {
		p.Skip()
	}
	return comesNext
}

func (p *Parser) atPartitionList() bool {
	return p.Is("(") && p.Ahead(1).IsAny("PARTITION", "SUBPARTITION")
}

func (p *Parser) atPlainGroup() bool {
	return p.Is("(") && !p.atPartitionList() && !p.Is("(", "SELECT")
}

func (p *Parser) skipNumber() bool {
	p.AcceptAny("-", "+")
	return p.skipIf(p.Peek().Kind == Number) || p.SkipVariable()
}

func (p *Parser) skipName() bool {
	for p.SkipVariable() || p.skipIf(p.Peek().IsName()) {
		if !p.Accept(".") {
			return true
		}
	}
	return false
}

// clauseStarters begin the clauses and actions that the grammar reads.
var clauseStarters = NewWords(`PARTITION SUBPARTITION TABLESPACE LOGGING NOLOGGING ORGANIZATION ENABLE DISABLE
	AS ADD DROP MODIFY RENAME COMMENT CREATE ALTER`)

// atColumnAction reports whether an action starts here that must not be lost among the items of a list.
func (p *Parser) atColumnAction() bool {
	return p.IsAny("ADD", "DROP", "MODIFY", "RENAME", "ALTER") || p.Is("COMMENT", "COLUMN")
}

func (p *Parser) skipLabel(list Clauses) bool {
	word := p.Keyword()
	startsClause := word != "" && (clauseStarters[word] || list.byWord[word] != nil)
	return !startsClause && p.skipName()
}

func (p *Parser) skipValue() bool {
	p.Accept("=")
	return p.skipIf(p.Peek().Kind == String) || p.skipName() || p.skipNumber()
}

// SkipVariable consumes &name or ${name}, and reports whether it did.
func (p *Parser) SkipVariable() bool {
	switch {
	case p.Is("&"):
		p.Next()
		p.Accept("&")
		p.Next()
		p.Accept(".")
	case p.Is("$", "{"):
		closing := IndexOf(p.Rest(), "}")
		if closing < 0 {
			p.Fail("a variable's brace is never closed")
		}
		p.Advance(closing + 1)
	default:
		return false
	}

	// Text that touches a variable is part of the same name.
	p.skipIf(p.Peek().Kind == Word && !p.Peek().Spaced)
	return true
}
