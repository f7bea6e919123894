package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file works out the columns of a query. Where only the server could tell a type, the statement is abandoned.

var (
	setOperators = ddl.NewWords("UNION INTERSECT EXCEPT")
	// afterSources start the clauses that have no bearing on a query's columns.
	afterSources = ddl.NewWords("WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH FOR WITH")
	joinWords    = ddl.NewWords("JOIN INNER LEFT RIGHT FULL OUTER CROSS")
	// notAliases can follow a source.
	notAliases = ddl.NewWords("ON USING NATURAL TABLESAMPLE")
)

// source is a table or a subquery in FROM.
type source struct {
	name    string
	columns []schema.Column
}

// queryColumns returns the columns of the table that a query makes.
func queryColumns(p *ddl.Parser) []schema.Column {
	if p.Session.Editor == nil {
		p.FailFromQuery()
	}

	columns := readQuery(p)
	for _, column := range columns {
		if column.Name == "" || column.Type == unknownType || column.Type == nullType {
			p.FailFromQuery()
		}
	}
	return columns
}

func readQuery(p *ddl.Parser) []schema.Column {
	columns := readSelect(p)
	for setOperators[p.Keyword()] {
		p.Next()
		p.AcceptAny("ALL", "DISTINCT")
		others := readSelect(p)
		if len(others) != len(columns) {
			p.FailFromQuery()
		}
		for i, other := range others {
			columns[i] = commonColumn(columns[i], other)
		}
	}
	return columns
}

func readSelect(p *ddl.Parser) []schema.Column {
	var columns []schema.Column
	switch {
	case p.Is("("):
		columns = readQuery(p.Sub(p.Group()))
	case p.Accept("SELECT"):
		items := readSelectList(p)
		sources := readSources(p)
		for _, item := range items {
			columns = append(columns, itemColumns(p.Sub(item), sources)...)
		}
	default:
		p.FailFromQuery()
	}

	if !atSourcesEnd(p) {
		p.FailFromQuery()
	}
	for !p.Done() && !setOperators[p.Keyword()] {
		p.Skip()
	}
	return columns
}

func atSourcesEnd(p *ddl.Parser) bool {
	return p.Done() || afterSources[p.Keyword()] || setOperators[p.Keyword()]
}

func readSelectList(p *ddl.Parser) [][]ddl.Token {
	if p.Accept("DISTINCT", "ON") {
		p.SkipGroup()
	}
	p.AcceptAny("ALL", "DISTINCT")

	var items [][]ddl.Token
	p.Each(func() {
		start := p.Rest()
		for !p.Done() && !p.Is(",") && !atListEnd(p) {
			p.Skip()
		}
		items = append(items, start[:len(start)-len(p.Rest())])
	})
	return items
}

func atListEnd(p *ddl.Parser) bool {
	isKeyword := !p.Previous().IsAny("AS", ".", "DISTINCT") && !p.Is("WITH", "TIME")
	return isKeyword && (p.Is("FROM") || atSourcesEnd(p))
}

// readSources reads FROM. It stops at USING and NATURAL, which merge columns.
func readSources(p *ddl.Parser) []source {
	if !p.Accept("FROM") {
		return nil
	}

	sources := []source{readSource(p)}
	for {
		if p.Accept("ON") {
			for !p.Is(",") && !atJoin(p) && !atSourcesEnd(p) {
				p.Skip()
			}
		}
		if !p.Accept(",") && !atJoin(p) {
			return sources
		}
		for atJoin(p) && !p.Accept("JOIN") {
			p.Next()
		}
		sources = append(sources, readSource(p))
	}
}

// atJoin tells LEFT JOIN from the function left.
func atJoin(p *ddl.Parser) bool {
	return p.Is("JOIN") || joinWords[p.Keyword()] && !p.Ahead(1).Is("(")
}

func readSource(p *ddl.Parser) source {
	var read source
	if p.Is("(") {
		read.columns = readQuery(p.Sub(p.Group()))
	} else {
		p.Accept("ONLY")
		name := p.QualifiedName()
		table := p.Session.Editor.Subject(change.Change{Table: name})
		if table == nil || len(table.Columns) == 0 {
			p.FailFromQuery()
		}
		read = source{name: name.Name, columns: table.Columns}
	}

	isAlias := p.Peek().IsName() && !atSourcesEnd(p) && !atJoin(p) && !notAliases[p.Keyword()]
	if p.Accept("AS") || isAlias {
		read.name = p.Name()
	}
	return read
}

// itemColumns reads an item of the select list.
func itemColumns(p *ddl.Parser, sources []source) []schema.Column {
	tokens := p.Rest()
	if p.Is("*") || p.Ahead(1).Is(".") && p.Ahead(2).Is("*") {
		return allColumns(p, sources)
	}

	var alias string
	if n := len(tokens); n > 2 && tokens[n-2].Is("AS") {
		alias = p.Sub(tokens[n-1:]).Name()
		p = p.Sub(tokens[:n-2])
	}
	column := readValue(p, sources)
	column.Name = cmp.Or(alias, column.Name)
	return []schema.Column{column}
}

func allColumns(p *ddl.Parser, sources []source) []schema.Column {
	var qualifier string
	if !p.Is("*") {
		qualifier = p.Name()
	}

	var columns []schema.Column
	for _, source := range sources {
		if qualifier == "" || source.name == qualifier {
			for _, column := range source.columns {
				columns = append(columns, selected(column))
			}
		}
	}
	if len(columns) == 0 {
		p.FailFromQuery()
	}
	return columns
}

// selected returns what a query's result keeps of a column.
func selected(column schema.Column) schema.Column {
	return schema.Column{Name: column.Name, Type: column.Type, Collation: column.Collation}
}

// commonColumn returns the column that holds the values of both, as in UNION. A size stays only if both have it.
func commonColumn(a, b schema.Column) schema.Column {
	common := schema.Column{Name: a.Name, Collation: a.Collation}
	rankA := slices.Index(integerTypes, a.Type)
	rankB := slices.Index(integerTypes, b.Type)
	switch {
	case a.Collation != b.Collation, a.Type == nullType && b.Type == nullType:
	case a.Type == b.Type:
		common.Type = a.Type
	case rankA >= 0 && rankB >= 0:
		common.Type = integerTypes[max(rankA, rankB)]
	case a.Type == nullType && plainTypes[strings.ToUpper(b.Type)]:
		common.Type = b.Type
	case b.Type == nullType && plainTypes[strings.ToUpper(a.Type)]:
		common.Type = a.Type
	}
	return common
}
