package ddl

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

func (p *Parser) statement() {
	switch {
	case p.codeStatement():
	case p.Syntax.Grammar.Statement.reads(p):
	case p.SkipClause(p.clauses().Statement):
		p.endStatement(Clauses{})
	case p.Accept("CREATE"):
		p.create()
	case p.Accept("REPLACE", "TABLE"):
		p.CreateTable(Modifiers{"REPLACE"})
	case p.Accept("ALTER"):
		p.alter()
	case p.Accept("DROP"):
		p.drop()
	case p.Accept("COMMENT"):
		p.comment()
	case p.Accept("RENAME"):
		p.renameTables()
	case p.Accept("TRUNCATE"):
		p.Accept("TABLE")
		p.eachTable(change.Truncate{})
	case p.Accept("USE"):
		p.use()
	case p.Accept("SET"):
		p.set("")
	case p.AcceptAny("CALL", "SELECT"):
		p.RunCalls()
	case p.atStatementOfNoBearing():
	default:
		// The text is not repeated, because a stray line may be a password.
		p.Fail("this is not a statement that driftcheck knows; correct it or comment it out")
	}
}

// use follows USE, where a catalog may stand before the schema.
func (p *Parser) use() {
	if p.Ahead(1).IsName() {
		p.AcceptAny("DATABASE", "SCHEMA", "NAMESPACE")
	}
	path := p.Path()
	p.endStatement(Clauses{})
	p.Session.Schema = path[len(path)-1]
}

// InnerStatement reads the rest as a statement of its own, which a prefix has introduced.
func (p *Parser) InnerStatement() {
	inner := p.Sub(p.Rest())
	inner.scratch = p.scratch
	*p = *inner
	p.statement()
}

// Modifiers are the words between CREATE and the kind of object.
type Modifiers []string

// Has reports whether any of the words is among them.
func (m Modifiers) Has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(m, word) })
}

var sharedModifiers = NewWords(`OR REPLACE FORCE NO GLOBAL LOCAL PUBLIC TEMPORARY TEMP EXTERNAL RECURSIVE MATERIALIZED
	UNIQUE BITMAP FULLTEXT VECTOR SEARCH ONLINE OFFLINE`)

func (p *Parser) modifiers() Modifiers {
	var modifiers Modifiers
	for {
		switch {
		case p.IsAny("DEFINER", "ALGORITHM"), p.Is("SQL", "SECURITY"):
			for !p.Done() && !routineKinds[p.Keyword()] && !p.Is("VIEW") {
				p.Next()
			}
		case p.atWordOf(sharedModifiers, p.Syntax.Keywords.Modifiers), p.Is("FOREIGN", "TABLE"), p.Is("SPATIAL", "INDEX"):
			modifiers = append(modifiers, p.Next().Text)
		default:
			return modifiers
		}
	}
}

func (p *Parser) create() {
	modifiers := p.modifiers()
	switch {
	case p.Syntax.Grammar.Create.reads(p, modifiers):
	case p.Accept("TABLE"):
		p.CreateTable(modifiers)
	case p.Accept("INDEX"):
		p.CreateIndex(modifiers)
	case p.Accept("TRIGGER"):
		p.createTrigger()
	case p.AcceptAny("PROCEDURE", "FUNCTION"):
		p.createRoutine()
	case p.AcceptAny("VIEW", "SEQUENCE"):
		p.declare(change.Declare{HasRows: p.Syntax.Traits.ViewsAreLogged && modifiers.Has("MATERIALIZED") && !p.Is("LOG", "ON")})
	case p.Is("DATABASE", "LINK"):
	case p.IsAny("DATABASE", "SCHEMA"):
		p.DefineSchema()
	default:
		p.expectObjectOfNoBearing()
	}
}

// declare notes a view or sequence, which later DDL may treat as a table. A name that cannot be read is no loss.
func (p *Parser) declare(op change.Declare) {
	p.Accept("IF", "NOT", "EXISTS")
	err := try(func() { p.Table = p.QualifiedName() })
	if err == nil {
		p.Emit(op)
	}
}

// DefineSchema reads CREATE or ALTER of a database or schema, from that word on.
func (p *Parser) DefineSchema() {
	alters := p.Previous().Is("ALTER")
	isDatabase := p.Next().Is("DATABASE")
	optional := p.Accept("IF", "NOT", "EXISTS")

	// With no name, the change is to the database that holds all schemas.
	var op change.CreateSchema
	named := p.Syntax.Traits.DatabaseIsSchema
	switch {
	case named && (p.Is("DEFAULT") || p.AtTableSetting()): // ALTER DATABASE may leave the name out
		op.Name = p.Session.Schema
	case named && p.Peek().IsName():
		op.Name = p.Name()
		op.MayBeCurrent = alters && p.Session.Schema == ""
	case isDatabase:
	case Contains(p.Rest(), "CREATE"):
		p.Fail("objects are created inside CREATE SCHEMA; give each a statement of its own")
	default:
		return
	}

	for !p.Done() {
		var settings change.SetTable
		switch {
		case p.Syntax.Grammar.DatabaseOption.reads(p, &op):
		case p.tableSetting(&settings):
			assignIfSet(&op.Charset, settings.Charset)
			assignIfSet(&op.Collation, settings.Collation)
		default:
			p.Next()
		}
	}
	p.EmitOptional(op, optional)
}

func (p *Parser) alter() {
	switch {
	case p.Syntax.Grammar.Alter.reads(p):
	case p.Accept("TABLE"):
		p.AlterTable()
	case p.Accept("INDEX"):
		p.alterIndex()
	case p.Accept("TRIGGER"):
		p.alterTrigger()
	case p.Accept("SESSION"):
		p.alterSession()
	case p.Accept("SYSTEM", "SET"):
		p.set("SYSTEM")
	default:
		p.expectObjectOfNoBearing()
	}
}

// eachTable makes one change to each table of a list, which may start with IF EXISTS.
func (p *Parser) eachTable(op change.Op) {
	optional := p.Accept("IF", "EXISTS")
	p.Each(func() {
		p.Accept("ONLY")
		p.Table = p.QualifiedName()
		p.EmitOptional(op, optional)
	})
	p.endStatement(p.clauses().AfterTables)
}

func (p *Parser) renameTables() {
	if p.Is("USER") {
		return
	}
	p.AcceptAny("TABLE", "TABLES")
	p.Each(func() {
		p.Table = p.QualifiedName()
		p.Expect("TO")
		p.renameTable()
	})
	p.endStatement(p.clauses().AfterTables)
}

// renameTable reads the table's new name, by which the rest of the statement knows it.
func (p *Parser) renameTable() {
	to := p.NewTableName()
	p.Emit(change.RenameTable{To: to})
	p.Table = to
}

// NewTableName consumes the name that the statement's table is given.
func (p *Parser) NewTableName() schema.Name {
	if p.Syntax.Traits.RenamesIntoSession && p.Session.Schema != "" {
		return p.QualifiedName()
	}
	return p.SiblingName()
}

// SwapWith exchanges the names of the statement's table and another, by way of a third.
func (p *Parser) SwapWith(other schema.Name) {
	aside := schema.Name{Schema: p.Table.Schema, Name: p.Table.Name + "_swapped"}
	p.Emit(change.RenameTable{To: aside})
	p.EmitOn(other, change.RenameTable{To: p.Table})
	p.EmitOn(aside, change.RenameTable{To: other})
}

func (p *Parser) comment() {
	p.Expect("ON")
	kind := p.OneOf("TABLE", "COLUMN")
	if kind == "" {
		return
	}
	path := p.Path()
	p.Expect("IS")

	// Strings that follow each other are one.
	text := ""
	for p.Peek().Kind == String {
		text += p.Next().Text
	}
	p.Accept("NULL")
	if !p.Done() {
		p.Expected("a semicolon")
	}

	if last := len(path) - 1; kind == "COLUMN" && last > 0 {
		p.Table = p.Qualify(path[:last])
		p.Emit(change.AlterColumn{Name: path[last], Comment: &text})
		return
	}
	p.Table = p.Qualify(path)
	p.Emit(change.SetTable{Comment: &text})
}
