package ddl

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// atQuery reports whether the query of a CREATE TABLE ... AS comes next.
func (p *Parser) atQuery() bool {
	if p.Is("AS", "(") {
		return !p.Ahead(2).Is("TABLESPACE")
	}
	if p.Is("AS") {
		return p.Ahead(1).IsAny("SELECT", "WITH", "TABLE")
	}
	return p.Is("SELECT") || p.Is("(", "SELECT")
}

// TableQuery reads the query of a CREATE TABLE ... AS.
func (p *Parser) TableQuery(d *TableDefinition) {
	p.Accept("AS")
	tokens := unwrap(withoutDataClause(p.Rest()))
	query := p.Sub(tokens)
	p.SkipRest()

	err := try(func() { d.Like = query.plainCopy() })
	switch workOut := p.Syntax.Grammar.QueryColumns; {
	case err == nil:
		d.Like.After = len(d.Table.Columns)
		d.Like.OnlyTypes = p.Syntax.Traits.QueriesGiveOnlyTypes
	case workOut != nil:
		d.Table.Columns = workOut(p.Sub(tokens))
	default:
		p.FailFromQuery()
	}
	d.FilledFrom = p.Sub(tokens).tablesRead()
}

// withoutDataClause takes WITH [NO] DATA off the end of a query.
func withoutDataClause(query []Token) []Token {
	for _, length := range []int{2, 3} {
		if start := len(query) - length; start > 0 && query[start].Is("WITH") && query[len(query)-1].Is("DATA") {
			return query[:start]
		}
	}
	return query
}

// FailFromQuery abandons a statement that creates a table from a query.
func (p *Parser) FailFromQuery() {
	p.Fail("its columns come from a query, so only the server knows their types; read it live or from a dump")
}

// plainCopy reads TABLE t, SELECT * FROM t or SELECT a, b AS c FROM t.
func (p *Parser) plainCopy() *change.Copy {
	like := &change.Copy{}
	if !p.Accept("TABLE") {
		p.Expect("SELECT")
		if !p.Is("DISTINCT", "ON") {
			p.AcceptAny("DISTINCT", "ALL")
		}
		p.plainColumns(like)
		p.Expect("FROM")
	}

	p.Accept("ONLY")
	like.From = p.QualifiedName()
	if p.Accept("AS") || !p.Done() && !p.atRowFilter() {
		p.Name() // an alias
	}
	if !p.Done() && !p.atRowFilter() {
		p.Expected("WHERE")
	}

	// A second query may widen the types.
	for ; !p.Done(); p.Skip() {
		if p.IsAny("UNION", "INTERSECT", "EXCEPT", "MINUS") {
			p.Expected("one query")
		}
	}
	return like
}

func (p *Parser) atRowFilter() bool { return p.IsAny("WHERE", "LIMIT", "WITH", "ORDER") }

func (p *Parser) plainColumns(like *change.Copy) {
	if p.Accept("*") {
		return
	}
	if p.Ahead(1).Is(".") && p.Ahead(2).Is("*") {
		p.Advance(3)
		return
	}

	p.Each(func() {
		path := p.Path()
		name := path[len(path)-1]
		like.Columns = append(like.Columns, name)
		if p.Accept("AS") {
			name = p.Name()
		}
		like.Names = append(like.Names, name)
	})
	if slices.Equal(like.Names, like.Columns) {
		like.Names = nil
	}
}

// tablesRead lists the tables that a SELECT and its subqueries name after FROM or JOIN.
func (p *Parser) tablesRead() []schema.Name {
	var tables []schema.Name
	for !p.Done() {
		if p.Next().IsAny("FROM", "JOIN") {
			// What is not a name is a subquery, whose own FROM comes later.
			_ = try(func() {
				p.Each(func() {
					tables = append(tables, p.QualifiedName())
					p.skipAliasBeforeComma()
				})
			})
		}
	}
	return tables
}

func (p *Parser) skipAliasBeforeComma() {
	p.Accept("AS")
	if p.Peek().IsName() && p.Ahead(1).Is(",") {
		p.Next()
	}
}
