package ddl

import (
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

// tableQuery understands only a copy of plain columns from one table.
func (p *Parser) tableQuery(d *TableDefinition) {
	p.Accept("AS")
	tokens := unwrap(p.Rest())
	query := p.Sub(tokens)
	p.SkipRest()

	err := try(func() { d.Like = query.plainCopy() })
	if err != nil {
		p.FailFromQuery()
	}
	d.Like.After = len(d.Table.Columns)
	d.FilledFrom = p.Sub(tokens).tablesRead()
}

// FailFromQuery abandons a statement that creates a table from a query.
func (p *Parser) FailFromQuery() {
	p.Fail("its columns come from a query, so only the server knows their types; read it live or from a dump")
}

// plainCopy reads TABLE t, SELECT * FROM t or SELECT a, b FROM t.
func (p *Parser) plainCopy() *change.Copy {
	like := &change.Copy{}
	if !p.Accept("TABLE") {
		p.Expect("SELECT")
		if !p.Accept("*") {
			p.Each(func() { like.Columns = append(like.Columns, p.Name()) })
		}
		p.Expect("FROM")
	}

	like.From = p.QualifiedName()
	if !p.Done() && !p.IsAny("WHERE", "LIMIT", "WITH", "ORDER") {
		p.Expected("WHERE")
	}
	return like
}

// tablesRead lists the tables that a SELECT and its subqueries name after FROM or JOIN.
func (p *Parser) tablesRead() []schema.Name {
	var tables []schema.Name
	for !p.Done() {
		if p.Next().IsAny("FROM", "JOIN") {
			// What is not a name is a subquery, whose own FROM comes later.
			_ = try(func() { tables = append(tables, p.QualifiedName()) })
		}
	}
	return tables
}
