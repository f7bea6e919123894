package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// createTable follows CREATE ... TABLE.
func (p *Parser) createTable(op change.CreateTable, location schema.Location, uncaptured bool) {
	optional := p.Accept("IF", "NOT", "EXISTS")
	p.Table = p.QualifiedName()
	t := op.Table
	t.Name, t.Location = p.Table.Name, location
	if p.Syntax.Client == NoClient && p.Accept("UUID") {
		p.Next()
	}
	if p.onCluster(); p.Accept("SHARING", "=") {
		p.Accept("EXTENDED")
		p.Next()
	}
	switch {
	case p.Accept("PARTITION", "OF"):
		p.partitionOf(t, optional)
		return
	case uncaptured:
		p.emit(change.Declare{}, false)
		return
	case p.Is("OF"):
		p.Fail("its columns come from a type, which driftcheck does not read; exclude the table")
	case p.Accept("LIKE"), p.Is("AS") && p.Syntax.Client == NoClient && !p.ahead(1).Is("SELECT") && p.Accept("AS"):
		op.Like = &change.Copy{From: p.QualifiedName(), Keys: true, Defaults: true}
	case p.Accept("(", ")"):
	case p.Is("(") && !p.ahead(1).Is("SELECT"):
		t.Columns = p.columns[:0]
		p.List(func() { p.tableItem(&op) })
		p.columns = t.Columns
	}
	for !p.Done() {
		if p.Accept("ORGANIZATION", "EXTERNAL") {
			p.emit(change.Declare{}, false)
			return
		}
		p.tableOption(&op)
	}
	if len(t.Columns) == 0 && op.Like == nil && op.Inherits == nil && p.Syntax.Client != Psql {
		p.Fail("the table has no columns")
	}
	if p.Syntax.Finish != nil {
		p.Syntax.Finish(t, nil)
	}
	p.changes = slices.Insert(p.changes, 0, change.Change{Table: p.Table, Op: op, Optional: optional})
}

func (p *Parser) onCluster() {
	if p.Accept("ON", "CLUSTER") {
		p.Next()
	}
}

func (p *Parser) tableItem(op *change.CreateTable) {
	t := op.Table
	switch {
	case p.Is(")") && len(t.Columns) > 0 && p.Syntax.Client == NoClient: // a trailing comma
	case p.Syntax.TableItem != nil && p.Syntax.TableItem(p, t):
	case p.atConstraint():
		switch added, _ := p.constraint(); added := added.(type) {
		case change.AddConstraint:
			t.Constraints = append(t.Constraints, added.Constraint)
		case change.AddIndex:
			t.Indexes = append(t.Indexes, added.Index)
		default:
			p.emit(added, false)
		}
		if p.Syntax.InlineIndexes {
			p.SkipItem() // index options
		}
	case p.atInlineIndex():
		x, _ := p.inlineIndex()
		t.Indexes = append(t.Indexes, x)
	case p.Accept("SUPPLEMENTAL", "LOG"):
		t.LogGroups = append(t.LogGroups, p.logGroups()...)
	case p.Accept("LIKE"):
		if op.Like != nil {
			p.Fail("it copies more than one table, which driftcheck does not follow; read it live or from a dump")
		}
		op.Like = &change.Copy{From: p.QualifiedName(), Keys: p.Syntax.InlineIndexes, Defaults: p.Syntax.InlineIndexes, After: len(t.Columns)}
		for !p.AtItemEnd() {
			on, what := p.Next().Is("INCLUDING"), p.Next().Text
			if what == "ALL" || what == "INDEXES" {
				op.Like.Keys = on
			}
			if what == "ALL" || what == "DEFAULTS" {
				op.Like.Defaults = on
			}
		}
	case p.Is("PERIOD", "FOR"), p.Is("SCOPE", "FOR"), p.Is("REF", "("):
		p.SkipItem()
	default:
		t.Columns = append(t.Columns, p.sharedColumn(t))
	}
}

func (p *Parser) tableOption(op *change.CreateTable) {
	t := op.Table
	var settings change.SetTable
	switch {
	case p.Syntax.TableOption != nil && p.Syntax.TableOption(p, t):
	case p.Accept("PARTITION", "BY"):
		t.Partitioning = p.Partitioning()
	case p.Accept("INHERITS"):
		p.List(func() { op.Inherits = append(op.Inherits, p.QualifiedName()) })
	case p.Accept("TABLESPACE"):
		if p.Is("&") || p.Is("$", "{") { // a variable, filled in at deployment
			return
		}
		if name := strings.ToUpper(p.Value()); p.Syntax.Fold == UpperCase && !slices.Contains(t.Tablespaces, name) {
			t.Tablespaces = append(t.Tablespaces, name)
		}
	case (p.Is("ENABLE") || p.Is("DISABLE")) && p.atOracleAction():
		p.enable()
	case p.Accept("ORGANIZATION", "INDEX"):
		t.Storage = "index-organized"
	case p.Is("SELECT"), p.Is("(", "SELECT"), p.Is("AS", "(") && !p.ahead(2).Is("TABLESPACE"), p.Is("AS", "SELECT"), p.Is("AS", "WITH"), p.Is("AS", "TABLE"):
		query := p.tokens[p.pos:]
		op.Like = p.asSelect()
		op.FilledFrom = p.tablesRead(query)
		op.Like.After = len(t.Columns)
	case p.Accept("STORE", "AS"): // LOB storage has a LOGGING and a TABLESPACE of its own
		for !p.Done() && !p.Is("(") && !p.Is("PARTITION") && !p.Is("TABLESPACE") && !p.Is("NOLOGGING") {
			p.Next()
		}
		if p.Is("(") {
			p.Skip()
		}
	case p.tableSetting(&settings):
		assign(&t.Comment, settings.Comment)
		assign(&t.Storage, settings.Storage)
		assign(&t.Charset, settings.Charset)
		assign(&t.Collation, settings.Collation)
		assign(&t.Unlogged, settings.Unlogged)
	default:
		p.skipOption()
	}
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// tableSetting reads an option that CREATE TABLE and ALTER TABLE share.
func (p *Parser) tableSetting(s *change.SetTable) bool {
	if p.Is("DEFAULT", "CHARSET") || p.Is("DEFAULT", "CHARACTER") || p.Is("DEFAULT", "COLLATE") {
		p.Next()
	}
	switch {
	case p.Accept("CHARSET"), p.Accept("CHARACTER", "SET"):
		s.Charset = new(strings.ToLower(p.Value()))
	case p.Accept("COLLATE"):
		s.Collation = new(strings.ToLower(p.Value()))
	case p.Accept("COMMENT"):
		s.Comment = new(p.Value())
	case p.Accept("ENGINE"):
		s.Storage = new(p.Value())
	case p.Is("LOGGING") || p.Is("NOLOGGING"):
		s.Unlogged = new(p.Next().Text == "NOLOGGING")
	default:
		return false
	}
	return true
}

// skipOption passes over a storage clause, but not over the start of another statement.
func (p *Parser) skipOption() {
	if p.Is("CREATE") || p.Is("ALTER") || p.Is("DROP", "TABLE") || p.Is("INSERT", "INTO") {
		p.Fail("a semicolon is missing before %s", p.Peek().Text)
	}
	p.Skip()
}

const fromQuery = "its columns come from a query, so only the server knows their types; read it live or from a dump"

// asSelect understands a copy of plain columns from one table.
func (p *Parser) asSelect() *change.Copy {
	p.Accept("AS")
	query := p.Sub(unwrap(p.tokens[p.pos:]))
	p.pos = len(p.tokens)
	var like change.Copy
	err := try(func() {
		if !query.Accept("TABLE") {
			query.Expect("SELECT")
			for more := !query.Accept("*"); more; more = query.Accept(",") {
				like.Columns = append(like.Columns, query.Name())
			}
			query.Expect("FROM")
		}
		if like.From = query.QualifiedName(); !query.Done() && query.OneOf("WHERE", "LIMIT", "WITH", "ORDER") == "" {
			query.Expected("WHERE")
		}
	})
	if err != nil {
		p.Fail(fromQuery)
	}
	return &like
}

// tablesRead lists the tables that a SELECT and its subqueries name after FROM or JOIN.
func (p *Parser) tablesRead(query []Token) []schema.Name {
	var tables []schema.Name
	for scan := p.Sub(query); !scan.Done(); {
		word := scan.Next()
		if !word.Is("FROM") && !word.Is("JOIN") {
			continue
		}
		// What is not a name is a subquery, whose own FROM comes later.
		_ = try(func() { tables = append(tables, scan.QualifiedName()) })
	}
	return tables
}
