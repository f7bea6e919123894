package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// TableDefinition is a CREATE TABLE that is being read.
type TableDefinition struct {
	change.CreateTable
	// Optional is IF NOT EXISTS.
	Optional bool
	// Uncaptured is set for a temporary or external table, whose rows are in no log.
	Uncaptured bool
	// Finished is set by a hook that has emitted the statement's change itself. No table is created.
	Finished bool
}

// CreateTable reads what follows CREATE ... TABLE.
func (p *Parser) CreateTable(modifiers Modifiers) {
	d := &TableDefinition{
		Optional:   p.Accept("IF", "NOT", "EXISTS"),
		Uncaptured: modifiers.Has("TEMPORARY", "TEMP", "FOREIGN", "EXTERNAL"),
	}
	p.Table = p.QualifiedName()
	d.Replace = modifiers.Has("REPLACE")
	d.Table = &schema.Table{
		Name:     p.Table.Name,
		Location: schema.Location{File: p.file, Line: int(p.tokens[0].Line)},
		Unlogged: modifiers.Has("UNLOGGED"),
	}

	p.afterTableName()
	p.tableBody(d)
	for !d.Finished && !p.Done() {
		p.tableOption(d)
	}
	if d.Finished {
		return
	}

	borrowsColumns := d.Like != nil || d.Inherits != nil
	if len(d.Table.Columns) == 0 && !borrowsColumns && !p.Syntax.Traits.EmptyTables {
		p.Fail("the table has no columns")
	}
	if p.Syntax.FinishTable != nil {
		p.Syntax.FinishTable(d.Table)
	}
	// Clauses may have emitted changes of their own, which need the table.
	p.changes = slices.Insert(p.changes, 0, change.Change{Table: p.Table, Op: d.CreateTable, Optional: d.Optional})
}

func (p *Parser) afterTableName() {
	if skip := p.Syntax.Grammar.AfterTableName; skip != nil {
		skip(p)
	}
}

func (p *Parser) tableBody(d *TableDefinition) {
	switch {
	case p.Syntax.Grammar.TableBody.reads(p, d):
	case d.Uncaptured:
		p.Emit(change.Declare{})
		d.Finished = true
	case p.Is("OF"):
		p.Fail("its columns come from a type, which driftcheck does not read; exclude the table")
	case p.Accept("LIKE"):
		d.Like = &change.Copy{From: p.QualifiedName(), Keys: true, Defaults: true}
	case p.Accept("(", ")"):
	case p.Is("(") && !p.Ahead(1).Is("SELECT"):
		d.Table.Columns = p.scratch.columns[:0]
		p.List(func() { p.orderedTableItem(d) })
		p.scratch.columns = d.Table.Columns
	}
}

// orderedTableItem also notes the item's keys, where they share their names with indexes.
func (p *Parser) orderedTableItem(d *TableDefinition) {
	indexesBefore := len(d.Table.Indexes)
	p.tableItem(d)
	key := change.WrittenKey{IsIndex: len(d.Table.Indexes) > indexesBefore, Wording: p.Wording()}
	for p.Syntax.Traits.KeysLookLikeIndexes && len(d.Keys) < len(d.Table.Indexes)+len(d.Table.Constraints) {
		d.Keys = append(d.Keys, key)
	}
}

func (p *Parser) tableItem(d *TableDefinition) {
	t := d.Table
	switch {
	case p.Syntax.Traits.TrailingComma && p.Is(")") && len(t.Columns) > 0:
	case p.Syntax.Grammar.TableItem.reads(p, t):
	case p.skipItemOfNoBearing():
	case p.atConstraint():
		p.tableConstraint(d.Table)
	case p.Accept("LIKE"):
		p.likeItem(d)
	default:
		t.Columns = append(t.Columns, p.tableColumn(t))
	}
}

func (p *Parser) tableConstraint(t *schema.Table) {
	op, _ := p.constraint()
	switch op := op.(type) {
	case change.AddConstraint:
		p.wording = op.Wording
		t.Constraints = append(t.Constraints, op.Constraint)
	case change.AddIndex:
		p.wording = op.Wording
		t.Indexes = append(t.Indexes, op.Index)
	case change.AlterColumn:
		op.OldNulls = false // a new table has no rows
		p.Emit(op)
	default:
		p.Emit(op)
	}
}

// likeItem follows a LIKE among a table's columns.
func (p *Parser) likeItem(d *TableDefinition) {
	if d.Like != nil {
		p.Fail("it copies more than one table, which driftcheck does not follow; read it live or from a dump")
	}
	d.Like = &change.Copy{
		From:     p.QualifiedName(),
		Keys:     p.Syntax.Traits.LikeCopiesKeys,
		Defaults: p.Syntax.Traits.LikeCopiesKeys,
		After:    len(d.Table.Columns),
	}

	for p.IsAny("INCLUDING", "EXCLUDING") {
		included := p.Next().Is("INCLUDING")
		what := p.OneOf("ALL", "INDEXES", "DEFAULTS")
		if what == "" {
			p.FailAtClause("LIKE")
		}
		if what == "ALL" || what == "INDEXES" {
			d.Like.Keys = included
		}
		if what == "ALL" || what == "DEFAULTS" {
			d.Like.Defaults = included
		}
	}
}

func (p *Parser) tableOption(d *TableDefinition) {
	t := d.Table
	var settings change.SetTable
	switch {
	case p.Syntax.Grammar.TableOption.reads(p, d):
	case p.Accept("PARTITION", "BY"):
		t.Partitioning = p.Partitioning()
	case p.atQuery():
		p.TableQuery(d)
	case p.tableSetting(&settings):
		assignIfSet(&t.Comment, settings.Comment)
		assignIfSet(&t.Storage, settings.Storage)
		assignIfSet(&t.Charset, settings.Charset)
		assignIfSet(&t.Collation, settings.Collation)
	case p.SkipClause(p.clauses().Table):
	default:
		p.FailAtClause("a table")
	}
}

func assignIfSet(field, stated *string) {
	if stated != nil {
		*field = *stated
	}
}

// AtTableSetting reports whether a character set, collation, comment or storage engine comes next.
func (p *Parser) AtTableSetting() bool {
	return p.IsAny("CHARSET", "CHARACTER", "COLLATE", "COMMENT", "ENGINE")
}

// tableSetting reads an option that CREATE TABLE, ALTER TABLE and CREATE DATABASE share, and reports whether it did.
func (p *Parser) tableSetting(settings *change.SetTable) bool {
	if p.Is("DEFAULT") && p.Ahead(1).IsAny("CHARSET", "CHARACTER", "COLLATE") {
		p.Next()
	}
	switch {
	case p.Accept("CHARSET"), p.Accept("CHARACTER", "SET"):
		settings.Charset = new(strings.ToLower(p.Value()))
	case p.Accept("COLLATE"):
		settings.Collation = new(strings.ToLower(p.Value()))
	case p.Accept("COMMENT"):
		settings.Comment = new(p.Value())
	case p.Accept("ENGINE"):
		settings.Storage = new(p.Value())
	default:
		return false
	}
	return true
}

// TableSettings reads all the settings that come next, and reports whether there was one.
func (p *Parser) TableSettings(settings *change.SetTable) bool {
	found := false
	for p.tableSetting(settings) {
		found = true
	}
	return found
}
