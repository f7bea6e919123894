package goldengate

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// ddlClauseWords can follow INCLUDE or EXCLUDE in the DDL parameter.
var ddlClauseWords = []string{"MAPPED", "UNMAPPED", "OTHER", "ALL", "OPTYPE", "OBJTYPE", "OBJNAME", "INSTR", "INSTRWORDS"}

// ddlFilter is the DDL parameter. With no clause it includes everything.
type ddlFilter struct {
	clauses []ddlClause
}

// ddlClause is an INCLUDE or an EXCLUDE. Its texts are in upper case, and an empty one asks for nothing.
type ddlClause struct {
	excludes   bool
	scope      ddlScope
	operation  string
	objectType string
	contains   string
	objectName *objectName
}

// ddlScope says whether a clause is for the tables that a statement selects, for the others, or for what is no table.
type ddlScope string

const (
	anyScope      ddlScope = ""
	mappedScope   ddlScope = "MAPPED"
	unmappedScope ddlScope = "UNMAPPED"
	otherScope    ddlScope = "OTHER"
)

func parseDDLFilter(tokens []token) *ddlFilter {
	filter := &ddlFilter{}
	for i, t := range tokens {
		if t.is("INCLUDE", "EXCLUDE") {
			filter.clauses = append(filter.clauses, ddlClause{excludes: t.is("EXCLUDE")})
		} else if len(filter.clauses) > 0 {
			next := strings.ToUpper(strings.Trim(firstText(tokens[i+1:]), `'"`))
			filter.clauses[len(filter.clauses)-1].readOption(t.upper(), next)
		}
	}
	return filter
}

func (c *ddlClause) readOption(word, next string) {
	switch word {
	case string(mappedScope), string(unmappedScope), string(otherScope):
		c.scope = ddlScope(word)
	case "OPTYPE":
		c.operation = next
	case "OBJTYPE":
		c.objectType = next
	case "INSTR", "INSTRWORDS":
		c.contains = next
	case "OBJNAME":
		c.objectName = new(parseName(next))
	}
}

// ddlStatement is a statement on the source, as the DDL parameter sees it. Its texts are in upper case.
type ddlStatement struct {
	table      schema.Name
	operation  string
	objectType string
	text       string
}

// classifyDDL reads the first words of a user's statement on a table or on one of its indexes.
func classifyDDL(table schema.Name, text string) ddlStatement {
	// As in CREATE UNIQUE INDEX.
	const wordsToObjectType = 3

	ddl := ddlStatement{table: table, objectType: "TABLE", text: strings.ToUpper(text)}
	words := strings.Fields(ddl.text)
	if len(words) == 0 {
		return ddl
	}

	ddl.operation = words[0]
	if ddl.operation != "TRUNCATE" && slices.Contains(words[1:min(len(words), wordsToObjectType)], "INDEX") {
		ddl.objectType = "INDEX"
	}
	return ddl
}

// anyAlterTable stands for a change to a table whose statement is unknown.
func anyAlterTable(table schema.Name) ddlStatement {
	return ddlStatement{table: table, operation: "ALTER", objectType: "TABLE", text: "ALTER TABLE"}
}

// passes reports whether the filter lets through a statement in the mapped or the unmapped scope. An exclusion wins.
func (f *ddlFilter) passes(ddl ddlStatement, scope ddlScope) bool {
	included := len(f.clauses) == 0
	for _, clause := range f.clauses {
		if !clause.matches(ddl, scope) {
			continue
		}
		if clause.excludes {
			return false
		}
		included = true
	}
	return included
}

func (c ddlClause) matches(ddl ddlStatement, scope ddlScope) bool {
	switch {
	case c.scope != anyScope && c.scope != scope:
		return false
	case c.operation != "" && c.operation != ddl.operation:
		return false
	case c.objectType != "" && c.objectType != ddl.objectType:
		return false
	case c.objectName != nil && !c.objectName.matches(ddl.table):
		return false
	default:
		return strings.Contains(ddl.text, c.contains)
	}
}
