package mysql

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// temporaryTables holds a connection's temporary tables, each of which hides a lasting one of its name.
type temporaryTables struct {
	// isKnown has them all, and tells those whose definitions could be followed.
	isKnown map[schema.Name]bool
	// editor holds those definitions, for the lasting tables that copy one. lasting may be nil.
	editor, lasting *change.Editor
	behavior        change.Behavior
	// onlyAlterRenames is set where RENAME TABLE passes them by.
	onlyAlterRenames bool
}

func newTemporaryTables(engine schema.Engine) func() ddl.State {
	return func() ddl.State {
		return &temporaryTables{isKnown: map[schema.Name]bool{}, onlyAlterRenames: engine == schema.MySQL}
	}
}

// Reconnect forgets them all.
func (tables *temporaryTables) Reconnect() {
	clear(tables.isKnown)
	tables.editor = nil
}

// Observe leaves out the changes that a temporary table takes.
func (tables *temporaryTables) Observe(changes []change.Change) []change.Change {
	lasting := changes[:0]
	for _, c := range changes {
		if !tables.absorb(&c) {
			lasting = append(lasting, c)
		}
	}
	return lasting
}

// absorb reports whether a change is to a temporary table, and follows it if so.
func (tables *temporaryTables) absorb(c *change.Change) bool {
	_, exists := tables.isKnown[c.Table]
	switch op := c.Op.(type) {
	case change.Declare:
		if op.Temporary != nil {
			tables.create(*c, *op.Temporary)
			*c = change.Change{Table: c.Table, Op: change.Declare{}}
		}
		return false
	case change.CreateTable:
		c.Op = tables.withTemporaryModel(op)
		return false
	case change.DropTable:
		if exists {
			tables.follow(*c)
			delete(tables.isKnown, c.Table)
		}
		return exists || op.OnlyTemporary
	case change.RenameTable:
		if tables.onlyAlterRenames && c.Action == nil {
			return false
		}
		if exists {
			tables.follow(*c)
			isKnown := tables.isKnown[c.Table]
			delete(tables.isKnown, c.Table)
			tables.isKnown[schema.Name{Schema: cmp.Or(op.To.Schema, c.Table.Schema), Name: op.To.Name}] = isKnown
		}
		return exists
	}

	if exists {
		tables.follow(*c)
	}
	return exists
}

// create takes a definition with no Table as one that could not be read.
func (tables *temporaryTables) create(c change.Change, op change.CreateTable) {
	if _, exists := tables.isKnown[c.Table]; exists && c.Optional {
		return
	}
	if tables.editor == nil {
		tables.editor = change.NewEditor(&schema.Catalog{}, tables.behavior)
	}

	op = tables.withTemporaryModel(op)
	if op.Like != nil && op.Like.Model == nil && tables.lasting != nil {
		op.Like.Model = tables.lasting.Subject(change.Change{Table: op.Like.From})
	}
	if op.Table != nil && op.Table.Charset == "" && op.Table.Collation == "" && tables.lasting != nil {
		defaults, _ := tables.lasting.Defaults(c.Table.Schema)
		op.Table.Charset = defaults.Charset
		op.Table.Collation = defaults.Collation
	}
	op.Replace = true
	tables.isKnown[c.Table] = op.Table != nil
	tables.follow(change.Change{Table: c.Table, Op: op})
}

// follow never fails: what a temporary table is like matters only if it is copied.
func (tables *temporaryTables) follow(c change.Change) {
	if tables.isKnown[c.Table] {
		tables.isKnown[c.Table] = tables.editor.Apply(c) == nil
	}
}

// withTemporaryModel gives a copy of a temporary table its model. One that is not known has no columns.
func (tables *temporaryTables) withTemporaryModel(op change.CreateTable) change.CreateTable {
	if op.Like == nil {
		return op
	}
	isKnown, exists := tables.isKnown[op.Like.From]
	op.Like = new(*op.Like)
	switch {
	case isKnown:
		op.Like.Model = tables.editor.Subject(change.Change{Table: op.Like.From}).Clone()
	case exists:
		op.Like.Model = &schema.Table{}
	}
	return op
}

func readCreateTemporary(p *ddl.Parser, modifiers ddl.Modifiers) bool {
	if !modifiers.Has("TEMPORARY") || !p.Accept("TABLE") {
		return false
	}
	tables := p.State().(*temporaryTables)
	tables.lasting = p.Session.Editor
	tables.behavior = p.Syntax.Behavior

	asLasting := slices.DeleteFunc(modifiers, func(word string) bool { return word == "TEMPORARY" })
	definition := p.TryCreateTable(asLasting)
	optional := p.Accept("IF", "NOT", "EXISTS")
	p.Table = p.QualifiedName()
	p.EmitOptional(change.Declare{Temporary: &definition}, optional)
	return true
}

// readDropTemporary reads DROP TEMPORARY, which never takes the lasting table of the same name.
func readDropTemporary(p *ddl.Parser) bool {
	if !p.Accept("TEMPORARY") {
		return false
	}
	p.State() // it is the state that takes these changes
	p.AcceptAny("TABLE", "TABLES", "SEQUENCE")
	p.Accept("IF", "EXISTS")
	p.Each(func() { p.EmitOn(p.QualifiedName(), change.DropTable{OnlyTemporary: true}) })
	return true
}
