package postgres

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file works out the type of an expression in a select list, and the name that it gets unasked.

const (
	unknownType = ""
	// nullType is that of a bare NULL, which takes the type of what it is combined with.
	nullType = "NULL"
)

var (
	integerTypes = []string{"smallint", "integer", "bigint"}
	// plainTypes are built in and have no size, so that combining their values gives the same type.
	plainTypes = ddl.NewWords("SMALLINT INTEGER BIGINT REAL NUMERIC BOOLEAN TEXT DATE TIME TIMESTAMP TIMESTAMPTZ UUID JSONB BYTEA")
	// resultTypes has the functions whose type does not depend on their arguments.
	resultTypes = map[string]string{
		"count": "bigint", "nextval": "bigint", "row_number": "bigint", "now": "timestamptz",
		"bool_and": "boolean", "bool_or": "boolean", "exists": "boolean", "gen_random_uuid": "uuid",
	}
	predicateWords = ddl.NewWords("IS AND OR NOT IN LIKE ILIKE BETWEEN")
	comparisons    = []string{"=", "<>", "!=", "<", ">", "<=", ">="}
)

// readValue reads a whole expression.
func readValue(p *ddl.Parser, sources []source) schema.Column {
	if p.Is("NOT") {
		return schema.Column{Type: "boolean"}
	}

	column := readOperand(p, sources)
	for p.Accept("::") {
		column = readCast(p, column)
	}

	isAlias := len(p.Rest()) == 1 && p.Peek().IsName() && !p.IsAny("ISNULL", "NOTNULL", "END")
	switch {
	case p.Done():
		return column
	case isAlias:
		column.Name = p.Name()
		return column
	case predicateWords[p.Keyword()], atComparison(p):
		return schema.Column{Type: "boolean"} // any other operator binds more tightly
	}
	return schema.Column{}
}

// atComparison tells < from the operators that start with it, such as << and <->.
func atComparison(p *ddl.Parser) bool {
	operator := p.Peek().Text
	continuesOperator := func(t ddl.Token) bool { return t.Kind == ddl.Symbol && !t.Spaced && !t.Is("(") }
	for i := 1; continuesOperator(p.Ahead(i)); i++ {
		operator += p.Ahead(i).Text
	}
	return p.Peek().Kind == ddl.Symbol && slices.Contains(comparisons, operator)
}

func readCast(p *ddl.Parser, operand schema.Column) schema.Column {
	var cast schema.Column
	p.Type(&cast)
	if operand.Collation != "" {
		return schema.Column{} // whether it stays depends on the type
	}
	return schema.Column{Name: operand.Name, Type: cast.Type}
}

func readOperand(p *ddl.Parser, sources []source) schema.Column {
	switch t := p.Peek(); {
	case p.Is("(", "SELECT"), p.Is("(", "WITH"):
		p.Skip()
		return schema.Column{}
	case p.Is("("):
		return readValue(p.Sub(p.Group()), sources)
	case p.Accept("NULL"):
		return schema.Column{Type: nullType}
	case p.AcceptAny("TRUE", "FALSE"):
		return schema.Column{Type: "boolean"}
	case p.Is("CAST", "("):
		p.Next()
		return readCastCall(p.Sub(p.Group()), sources)
	case t.Kind == ddl.Number:
		p.Next()
		if _, err := strconv.ParseInt(t.Text, 10, 32); err == nil {
			return schema.Column{Type: "integer"}
		}
		return schema.Column{}
	case t.Kind == ddl.String:
		p.Next()
		return schema.Column{}
	case t.IsAny("CASE", "ARRAY") || !t.IsName():
		p.SkipRest()
		return schema.Column{}
	}

	path := p.Path()
	if p.Is("(") {
		return readCall(p, strings.Join(path, "."), sources)
	}
	return findColumn(path, sources)
}

func readCastCall(p *ddl.Parser, sources []source) schema.Column {
	tokens := p.Rest()
	for !p.Done() && !p.Is("AS") {
		p.Skip()
	}
	operand := readValue(p.Sub(tokens[:len(tokens)-len(p.Rest())]), sources)
	p.Expect("AS")
	return readCast(p, operand)
}

func readCall(p *ddl.Parser, function string, sources []source) schema.Column {
	arguments := p.Sub(p.Group())
	for p.Is("FILTER", "(") || p.Is("OVER", "(") {
		p.Next()
		p.Skip()
	}

	result := schema.Column{Name: function, Type: resultTypes[function]}
	if function == "min" || function == "max" {
		argument := readValue(arguments, sources)
		if plainTypes[strings.ToUpper(argument.Type)] || p.Session.Editor.IsEnum(argument.Type) {
			result.Type = argument.Type
			result.Collation = argument.Collation
		}
	}
	return result
}

func findColumn(path []string, sources []source) schema.Column {
	name := path[len(path)-1]
	for _, source := range sources {
		if len(path) > 1 && source.name != path[len(path)-2] {
			continue
		}
		isNamed := func(column schema.Column) bool { return column.Name == name }
		if at := slices.IndexFunc(source.columns, isNamed); at >= 0 {
			return selected(source.columns[at])
		}
	}
	return schema.Column{}
}
