package mysql

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// temporaryTables holds a connection's temporary tables, each of which hides a lasting one of its name.
type temporaryTables map[schema.Name]bool

func newTemporaryTables() ddl.State { return temporaryTables{} }

func temporaryTablesOf(p *ddl.Parser) temporaryTables { return p.State().(temporaryTables) }

// Reconnect forgets them all.
func (tables temporaryTables) Reconnect() { clear(tables) }

// Observe leaves out the changes that a temporary table takes.
func (tables temporaryTables) Observe(changes []change.Change) []change.Change {
	return slices.DeleteFunc(changes, tables.absorb)
}

// absorb reports whether a change is to a temporary table, and follows it if so.
func (tables temporaryTables) absorb(c change.Change) bool {
	if !tables[c.Table] {
		return false
	}

	switch op := c.Op.(type) {
	case change.Declare, change.CreateTable:
		return false
	case change.DropTable:
		delete(tables, c.Table)
	case change.RenameTable:
		delete(tables, c.Table)
		tables[schema.Name{Schema: c.Table.Schema, Name: op.To.Name}] = true
	}
	return true
}

func readCreateTemporary(p *ddl.Parser, modifiers ddl.Modifiers) bool {
	if !modifiers.Has("TEMPORARY") || !p.Accept("TABLE") {
		return false
	}
	p.CreateTable(modifiers)
	temporaryTablesOf(p)[p.Table] = true
	return true
}

// readDropTemporary reads DROP TEMPORARY, which never takes the lasting table of the same name.
func readDropTemporary(p *ddl.Parser) bool {
	if !p.Accept("TEMPORARY") {
		return false
	}
	p.AcceptAny("TABLE", "TABLES")
	p.Accept("IF", "EXISTS")
	p.Each(func() { delete(temporaryTablesOf(p), p.QualifiedName()) })
	return true
}
