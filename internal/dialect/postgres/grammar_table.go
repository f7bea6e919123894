package postgres

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readCreateTable keeps the new name off the search path, and puts a temporary table into its own schema.
func readCreateTable(p *ddl.Parser, modifiers ddl.Modifiers) {
	ahead := *p
	ahead.Accept("IF", "NOT", "EXISTS")
	isBare := !ahead.Ahead(1).Is(".")
	name := readNewName(&ahead)
	if modifiers.Has("TEMP", "TEMPORARY") {
		name.Schema = temporarySchema
	}

	state := stateOf(p)
	if isBare {
		state.newName = name
	}
	defer func() { state.newName = schema.Name{} }()
	if name.Schema == temporarySchema {
		definition := withoutOnCommit(p, name)
		createTemporary(p, name, definition, func() { defineTable(definition, nil) })
	} else {
		defineTable(p, modifiers)
	}

	// The statements that follow it in a block must find it.
	state.add(relation, name)
}

func defineTable(p *ddl.Parser, modifiers ddl.Modifiers) {
	p.CreateTable(modifiers)
	state := stateOf(p)
	for i, c := range p.Changes() {
		if op, creates := c.Op.(change.CreateTable); creates && len(op.Table.Constraints) > 1 {
			state.endItem(op.Table)
			op.Table.Constraints, op.Included = mergeEqualKeys(op.Table.Constraints, op.Included, state.keyOptions)
			p.Changes()[i].Op = op
		}
	}
}

// withoutOnCommit follows a temporary table's ON COMMIT, and returns a parser for the rest of its definition.
func withoutOnCommit(p *ddl.Parser, name schema.Name) *ddl.Parser {
	all := p.Rest()
	for !p.Done() && !p.Is("ON", "COMMIT") {
		p.Skip()
	}
	before := all[:len(all)-len(p.Rest())]
	if p.Accept("ON", "COMMIT", "DROP") {
		holdsUntilCommit(p)
		stateOf(p).dropsOnCommit = append(stateOf(p).dropsOnCommit, name)
	}
	p.Accept("ON", "COMMIT", "DELETE", "ROWS")
	return p.Sub(slices.Concat(before, p.Rest()))
}

// createTemporary reads a definition as far as it can. What it cannot read matters only if the table is copied.
func createTemporary(p *ddl.Parser, name schema.Name, definition *ddl.Parser, define func()) {
	p.Table = name
	p.SkipRest()
	if stateOf(p).get(relation, name) != nil {
		return // it says IF NOT EXISTS
	}

	p.EmitOptional(change.DropTable{}, true) // one of an earlier transaction or session
	p.Emit(change.Declare{})
	if ddl.Succeeds(define) {
		for _, c := range definition.Changes() {
			p.EmitOn(c.Table, c.Op)
		}
	}
	stateOf(p).add(relation, name)
}

// readDropTables frees a temporary table's name at once, for the statements that follow in a block.
func readDropTables(p *ddl.Parser) {
	optional := p.Accept("IF", "EXISTS")
	p.Each(func() {
		p.Table = p.QualifiedName()
		p.EmitOptional(change.DropTable{}, optional)
		if p.Table.Schema == temporarySchema {
			stateOf(p).drop(relation, p.Table)
		}
	})
	p.AcceptAny("CASCADE", "RESTRICT")
	expectEnd(p)
}

// readSelectInto reads the other way to write CREATE TABLE AS. The verb has been consumed.
func readSelectInto(p *ddl.Parser) {
	if !ddl.Contains(p.Rest(), "INTO") {
		return
	}
	query := []ddl.Token{p.Previous()}
	ahead := *p
	for !ahead.Done() && !ahead.IsAny("INTO", "INSERT", "MERGE") {
		ahead.Skip()
	}
	if !ahead.Is("INTO") {
		return
	}
	into := len(p.Rest()) - len(ahead.Rest())
	query = append(query, p.Rest()[:into]...)
	p.Advance(into + 1)

	p.AcceptAny("LOCAL", "GLOBAL")
	temporary := p.AcceptAny("TEMP", "TEMPORARY")
	unlogged := p.Accept("UNLOGGED")
	p.Accept("TABLE")
	p.Table = readNewName(p)
	if temporary {
		p.Table.Schema = temporarySchema
	}

	d := &ddl.TableDefinition{}
	d.Table = &schema.Table{Name: p.Table.Name, Location: p.Location(), Unlogged: unlogged}
	definition := p.Sub(append(query, p.Rest()...))
	if p.Table.Schema == temporarySchema {
		createTemporary(p, p.Table, definition, func() {
			definition.TableQuery(d)
			definition.Emit(d.CreateTable)
		})
		return
	}
	definition.TableQuery(d)
	p.Emit(d.CreateTable)
	p.SkipRest()
}

func readTableBody(p *ddl.Parser, d *ddl.TableDefinition) bool {
	stateOf(p).table = d
	stateOf(p).keyOptions = stateOf(p).keyOptions[:0]
	stateOf(p).itemOptions = keyOptions{}
	return readPartitionOf(p, d) || readQueryColumns(p, d)
}

// readQueryColumns reads CREATE TABLE t (a, b) AS ..., whose columns have only names.
func readQueryColumns(p *ddl.Parser, d *ddl.TableDefinition) bool {
	if !p.Is("(") || !p.Ahead(1).IsName() || !p.Ahead(2).IsAny(",", ")") {
		return false
	}
	as := ddl.IndexOf(p.Rest(), "AS")
	if as < 0 {
		return false
	}

	query := p.Rest()[as:]
	names := p.Names()
	p.Sub(query).TableQuery(d)
	p.SkipRest()
	if d.Like != nil {
		d.Like.Names = append(names, d.Like.Names[min(len(names), len(d.Like.Names)):]...)
	}
	for i := range min(len(names), len(d.Table.Columns)) {
		d.Table.Columns[i].Name = names[i]
	}
	return true
}

// readTableItem reads LIKE. Of the other items it only notes what the model does not keep.
func readTableItem(p *ddl.Parser, t *schema.Table) bool {
	state := stateOf(p)
	d := state.table
	state.endItem(t)
	if p.Accept("LIKE") {
		d.Likes = append(d.Likes, readLike(p, len(t.Columns)))
		return true
	}

	ahead := *p
	item := ahead.SkipItem()
	if !ddl.Contains(item, "CONSTRAINT", "INHERIT", "REFERENCES", "INCLUDE", "NULLS", "DEFERRED") {
		return false
	}
	state.itemOptions = keyOptionsIn(p.Sub(item))
	if included := includedColumns(p.Sub(item)); included != nil {
		if d.Included == nil {
			d.Included = map[int][]string{}
		}
		d.Included[len(t.Constraints)] = included
	}
	for i, check := range checksIn(p.Sub(item)) {
		if check.noInherit {
			d.NoInherit = append(d.NoInherit, countChecks(t)+i)
		}
	}
	if name, column := namedNotNull(p.Sub(item)); name != "" {
		if d.NotNullNames == nil {
			d.NotNullNames = map[string]string{}
		}
		d.NotNullNames[name] = column
	}
	// A foreign key may refer to the new table, while LIKE and INHERITS cannot.
	if refersToItself(p.Sub(item), t.Name) && slices.Contains(state.searched(), p.Table.Schema) {
		state.newName = p.Table
	}
	return false
}

func refersToItself(item *ddl.Parser, table string) bool {
	for ; !item.Done(); item.Skip() {
		if item.Accept("REFERENCES") {
			return slices.Equal(item.Path(), []string{table})
		}
	}
	return false
}

func readLike(p *ddl.Parser, after int) change.Like {
	like := change.Like{From: p.QualifiedName(), After: after}
	options := map[string][]*bool{
		"ALL":         {&like.Comments, &like.Checks, &like.Defaults, &like.Generated, &like.Identity, &like.Indexes},
		"COMMENTS":    {&like.Comments},
		"CONSTRAINTS": {&like.Checks},
		"DEFAULTS":    {&like.Defaults},
		"GENERATED":   {&like.Generated},
		"IDENTITY":    {&like.Identity},
		"INDEXES":     {&like.Indexes},
		"COMPRESSION": nil,
		"STATISTICS":  nil,
		"STORAGE":     nil,
	}

	for p.IsAny("INCLUDING", "EXCLUDING") {
		included := p.Next().Is("INCLUDING")
		properties, isKnown := options[p.Keyword()]
		if !isKnown {
			p.Expected("ALL, DEFAULTS, INDEXES or another option of LIKE")
		}
		p.Next()
		for _, property := range properties {
			*property = included
		}
	}
	return like
}

// namedNotNull finds CONSTRAINT name NOT NULL, in a column's definition or standing before a column's name.
func namedNotNull(item *ddl.Parser) (name, column string) {
	if item.Peek().IsName() && !item.Is("CONSTRAINT") {
		column = item.Name()
	}
	for ; !item.Done(); item.Skip() {
		if !item.Is("CONSTRAINT") || !item.Ahead(2).Is("NOT") || !item.Ahead(3).Is("NULL") {
			continue
		}
		item.Next()
		name = item.Name()
		item.Expect("NOT", "NULL")
		if column == "" {
			column = item.Name()
		}
		return name, column
	}
	return "", ""
}

// readAlterTable reads what follows ALTER TABLE, and puts the actions in the order in which the server runs them.
func readAlterTable(p *ddl.Parser) {
	state := stateOf(p)
	if ahead := *p; ahead.Accept("IF", "EXISTS") {
		ahead.Accept("ONLY")
		if state.isOnlyElsewhere(ahead.QualifiedName()) {
			return
		}
	}

	tokens := p.Rest()
	clear(state.actions)
	p.AlterTable()
	changes := p.Changes()
	if ddl.Contains(tokens, "CONSTRAINT", "INHERIT", "INCLUDE") {
		noteAdditions(p, tokens, changes)
	}
	tieKeysToColumns(changes, state.actions)
	sortByPass(changes, state.actions)

	for _, c := range changes {
		rename, renames := c.Op.(change.RenameTable)
		if renames && state.isSequence(c.Table) {
			to := schema.Name{Schema: cmp.Or(rename.To.Schema, c.Table.Schema), Name: cmp.Or(rename.To.Name, c.Table.Name)}
			moveObject(p, change.SequenceObject, c.Table, to)
		}
	}
}

// isSequence also knows those of serial columns.
func (s *scriptState) isSequence(name schema.Name) bool {
	return s.get(change.SequenceObject, name) != nil || s.get(relation, name) == nil && s.mayHaveMadeUp(name)
}

// noteAdditions gives the changes of an ALTER TABLE their NO INHERIT and INCLUDE, and the names of their NOT NULLs.
func noteAdditions(p *ddl.Parser, tokens []ddl.Token, changes []change.Change) {
	checks := checksIn(p.Sub(tokens))
	var keys addedKeys
	notNullNames := map[string]string{}
	for actions := p.Sub(tokens); !actions.Done(); actions.Skip() {
		if actions.Accept("ADD") {
			actions.Accept("COLUMN")
			actions.Accept("IF", "NOT", "EXISTS")
			item := actions.SkipItem()
			name, column := namedNotNull(p.Sub(item))
			notNullNames[column] = name
			keys.note(p.Sub(item))
		}
		if actions.Done() {
			break
		}
	}

	for i := range changes {
		switch op := changes[i].Op.(type) {
		case change.AddConstraint:
			op.NoInherit = checks.take(&op.Constraint)
			op.Included = keys.take(&op.Constraint)
			changes[i].Op = op
		case change.AddColumn:
			op.NotNullName = notNullNames[op.Column.Name]
			changes[i].Op = op
		case change.AlterColumn:
			op.NotNullName = notNullNames[op.Name]
			changes[i].Op = op
		}
	}
}

func readInherits(p *ddl.Parser, d *ddl.TableDefinition) bool {
	if !p.Accept("INHERITS") {
		return false
	}
	p.List(func() { d.Inherits = append(d.Inherits, p.QualifiedName()) })
	return true
}

// readCreateRule follows the rule with which an old pg_dump turns a table into a view. Other rules have no bearing.
func readCreateRule(p *ddl.Parser) {
	p.Next()
	if p.Accept("AS", "ON", "SELECT", "TO") {
		p.Table = p.QualifiedName()
		p.EmitOptional(change.DropTable{}, true)
		p.Emit(change.Declare{})
	}
}
