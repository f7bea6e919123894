package exact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// This file writes the statements, in an order in which they can run.

// releaseSequences keeps a sequence that stays from going with a column or a table.
func (s *script) releaseSequences() {
	w := s.writer(nil)
	for _, it := range s.targetItems {
		twin := s.twins[it]
		if it.kind != definition.Sequence || twin == nil || it.definition.Table == "" {
			continue
		}
		if why, moves := s.causeToOwn(twin); moves {
			s.run(why, []dialect.Statement{w.OwnSequence(it.definition, "", "")})
		}
	}
}

// dropReplacedSequences drops a column's sequence before the column gets an identity, which takes its name and its place.
func (s *script) dropReplacedSequences() {
	for _, drop := range s.dropList {
		d := drop.item.definition
		if drop.item.kind != definition.Sequence || d.Table == "" {
			continue
		}
		t := s.tables[schema.Name{Schema: drop.item.schema, Name: d.Table}]
		if t == nil || t.wanted.Column(d.Column) == nil || t.wanted.Column(d.Column).Identity == "" {
			continue
		}
		why, _ := s.causeOf(t, d.Column)
		why.findings = slices.Concat(why.findings, drop.findings)
		w := s.writer(t.old.Table)
		s.run(why, append(w.Render(change.AlterColumn{Name: d.Column, Default: new("")}), w.Drop(d)))
		drop.isWritten = true
	}
}

// causeToOwn says why a sequence of the source is tied to its column anew. It reports false if it is not.
func (s *script) causeToOwn(sequence *item) (why cause, moves bool) {
	var all optionalCause
	if d := s.changes[sequence]; d != nil && d.has(ownedByAttribute) {
		all.absorbAll(because(d.finding))
	}
	twin := s.twins[sequence]
	if create := s.creates[sequence]; create != nil && twin == nil {
		all.absorbAll(create.cause)
	}
	if twin != nil {
		t := s.tables[schema.Name{Schema: twin.schema, Name: twin.definition.Table}]
		if t != nil && t.rebuild.isSet {
			all.absorbAll(t.rebuild.cause)
		}
	}
	return all.cause, all.isSet
}

// writeDrop drops an item after those of its users that are dropped too.
func (s *script) writeDrop(drop *work) {
	if drop.isWritten {
		return
	}
	drop.isWritten = true
	it := drop.item
	for _, user := range s.users.of(it) {
		if other := s.drops[user]; other != nil {
			s.writeDrop(other)
		} else if user.column != nil {
			s.dropLiftedDefault(user)
		}
	}

	w := s.writer(it.owner)
	switch {
	case it.isKey():
		s.dropKey(drop)
	case it.kind == definition.Table:
		s.run(drop.cause, w.Render(change.DropTable{}))
	case it.userType != nil:
		s.run(drop.cause, []dialect.Statement{w.DropType(it.userType)})
	default:
		s.run(drop.cause, []dialect.Statement{w.Drop(it.definition)}, w.Define(it.definition, "")...)
	}
}

func (s *script) dropKey(drop *work) {
	it := drop.item
	op := change.DropKey{Key: change.Key{Name: it.name}, Index: it.index != nil}
	if k := it.constraint; k != nil {
		op.Kind = k.Kind
		op.Columns = k.Columns
	}
	w := s.writer(it.onTable())
	if it.name == "" && !catalog.IsUniqueKey(it.constraint) {
		s.advise(drop.cause, "drop the "+s.subjectOf(it)+" with "+s.summaryOf(it)+" by hand; the file does not have its name")
		return
	}
	undo := s.exact.AddKey(w, it.asKeyCopy())
	if t := s.joiningWork(it); t != nil {
		t.actions = append(t.actions, action{statements: w.Render(op), undo: undo, cause: s.causeForKey(t, it, drop.cause)})
		return
	}
	s.run(drop.cause, w.Render(op), undo...)
}

func (s *script) dropLiftedDefault(column *item) {
	t := s.tables[column.owner.ID()]
	if t == nil || column.column.Default == "" {
		return
	}
	if why, isLifted := t.liftedDefaults[column.name]; isLifted {
		s.run(why, s.writer(column.owner).Render(change.AlterColumn{Name: column.name, Default: new("")}))
	}
}

// writeCreate makes or changes an item, after what it needs.
func (s *script) writeCreate(create *work) {
	if create.isWritten || create.item.kind == definition.Sequence && len(create.findings) == 0 {
		return
	}
	create.isWritten = true
	it := create.item
	s.writeNeeds(create)

	w := s.writer(it.owner)
	switch d := s.changes[it]; {
	case it.kind == definition.Table:
		s.writeTable(create)
	case it.isKey():
		s.addKey(create)
	case d != nil:
		s.writeChange(d, create.cause)
	case it.userType != nil:
		s.writeType(create)
	default:
		s.run(create.cause, s.define(w, it))
	}
}

// writeNeeds writes what an item names, if that is still to be made.
func (s *script) writeNeeds(create *work) {
	it := create.item
	needs := func(names map[string]bool, why cause) {
		for _, name := range slices.Sorted(maps.Keys(names)) {
			for _, provider := range s.providers[name] {
				if provider.item.kind == definition.Sequence && !provider.isWritten && len(provider.findings) == 0 {
					provider.cause = why
				}
				if !definition.IsOnTable(provider.item.kind) {
					s.writeCreate(provider)
				}
			}
		}
	}

	names := s.source.namesIn(it)
	if it.table != "" {
		names[cmp.Or(it.owner, &schema.Table{Name: it.table}).Name] = true
	}
	needs(names, create.cause)
	if it.kind != definition.Table {
		return
	}
	for i := range it.owner.Columns {
		column := &item{column: &it.owner.Columns[i], key: key{table: it.name}}
		why := create.cause
		if t := s.tables[it.id()]; t != nil {
			why, _ = s.causeOf(t, column.column.Name)
		}
		needs(s.source.namesIn(column), why)
	}
}

// define makes a definition, with the rights that the target had on it if it was lifted.
func (s *script) define(w dialect.Writer, it *item) []dialect.Statement {
	statements := slices.Concat(w.Define(it.definition, ""), w.Comments(it.definition))
	if fires := it.firing(); fires != "" {
		statements = append(statements, w.SetFiring(it.name, fires)...)
	}
	if twin := s.twins[it]; twin != nil && !definition.IsOnTable(it.kind) {
		statements = append(statements, w.Restore(twin.definition)...)
	}
	for i := range statements {
		statements[i].Manual = statements[i].Manual || slices.ContainsFunc(statements[:i], isManual)
	}
	return statements
}

func isManual(statement dialect.Statement) bool { return statement.Manual }

func (s *script) writeChange(d *difference, why cause) {
	it := d.source
	w := s.writer(it.owner)
	switch {
	case it.userType != nil:
		s.run(why, s.exact.ChangeType(w, d.target.userType, it.userType))
	case slices.Equal(d.attributes, []string{ownedByAttribute}):
	case it.kind == definition.Sequence:
		s.run(why, []dialect.Statement{w.ChangeSequence(it.definition)}, w.ChangeSequence(d.target.definition))
	case slices.Equal(d.attributes, []string{firesAttribute}):
		s.run(why, w.SetFiring(it.name, it.firing()))
	default:
		statements := s.exact.Replace(w, d.target.definition, it.definition, d.attributes)
		if slices.ContainsFunc(statements, isManual) {
			for i := range statements {
				statements[i].Manual = true
			}
		}
		s.run(why, statements, w.Define(d.target.definition, "")...)
	}
}

func retiredName(t *schema.UserType) string { return t.Name + "_retired" }

func (s *script) writeType(create *work) {
	it := create.item
	w := s.writer(nil)
	var statements []dialect.Statement
	if twin := s.twins[it]; twin != nil {
		statements = append(statements, w.RenameType(twin.userType, retiredName(twin.userType)))
	}
	s.run(create.cause, slices.Concat(statements, s.exact.CreateType(w, it.userType), w.Comments(it.definition)))
}

func (s *script) addKey(create *work) {
	it := create.item
	w := s.writer(it.onTable())
	if s.isInJoinedStatement(it) {
		return
	}
	statements := slices.Concat(s.exact.AddKey(w, it.asKeyCopy()), w.Comments(it.definition))
	s.run(s.causeForKey(s.tables[it.owner.ID()], it, create.cause), statements)
}

// finishTables writes what has to wait for the tables' indexes and columns.
func (s *script) finishTables() {
	for _, it := range s.sourceItems {
		if it.kind != definition.Sequence || it.definition.Table == "" {
			continue
		}
		if why, moves := s.causeToOwn(it); moves {
			s.run(why, []dialect.Statement{s.writer(nil).OwnSequence(it.definition, it.definition.Table, it.definition.Column)})
		}
	}
	if s.exact.FinishTable == nil {
		return
	}
	for _, create := range s.createList {
		if create.item.kind == definition.Table && s.tables[create.item.id()] == nil {
			s.run(create.cause, s.exact.FinishTable(s.writer(create.item.owner), s.source.copyOf(create.item.owner)))
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(s.tables), compareNames) {
		t := s.tables[name]
		why := t.losesKey
		if t.own != nil {
			why.absorbAll(because(t.own.finding))
		}
		if s.source.tables[name] != nil {
			s.run(why.cause, s.exact.FinishTable(s.writer(t.old.Table), t.wanted))
		}
	}
}

func (s *script) writeLateDrops() {
	late := slices.DeleteFunc(byRank(s.dropList, -1), func(drop *work) bool { return drop.isWritten })
	// What a table or a column that is held back still needs is held back with it.
	for _, drop := range late {
		needsIt := func(user *item) bool {
			return user.owner != nil && s.twins[user] == nil && (s.drops[user] == nil || s.drops[user].destroys)
		}
		drop.destroys = drop.destroys || slices.ContainsFunc(s.users.of(drop.item), needsIt)
	}
	isRoutine := func(drop *work) bool { return definition.IsRoutine(drop.item.kind) }
	for _, drop := range late {
		if isRoutine(drop) {
			s.writeDrop(drop)
		}
	}
	for _, old := range s.retired {
		retired := schema.UserType{Schema: old.item.schema, Name: retiredName(old.item.userType)}
		s.run(old.cause, []dialect.Statement{s.writer(nil).DropType(&retired)})
	}
	for _, drop := range late {
		s.writeDrop(drop)
	}
}

// writeNotes sets the comments. Owners and grants are left to a person, since two copies often have other roles.
func (s *script) writeNotes() {
	for _, d := range s.differences {
		if !d.isNote {
			continue
		}
		it := d.source
		w := s.writer(d.target.owner)
		why := because(d.finding)
		for _, name := range d.attributes {
			text := find(it.notes, name).Text
			switch column, isOfColumn := strings.CutPrefix(name, commentNote+" on "); {
			case isOfColumn:
				s.run(why, []dialect.Statement{w.Comment(it.definition, column, text)})
			case name == commentNote:
				s.run(why, s.comment(d, text))
			case name == ownerNote:
				s.run(why, byHand(w.SetOwner(it.definition, it.definition.Owner)))
			default:
				s.run(why, byHand(w.ChangePrivileges(it.definition, privilegesOf(d.target.definition), privilegesOf(it.definition))))
			}
		}
	}
}

func (s *script) comment(d *difference, text string) []dialect.Statement {
	it := d.source
	w := s.writer(d.target.owner)
	switch {
	case it.kind == definition.Table:
		return w.Render(change.SetTable{Comment: &text})
	case it.column == nil:
		return []dialect.Statement{w.Comment(it.definition, "", text)}
	case !s.exact.JoinsActions:
		return w.Render(change.AlterColumn{Name: it.name, Comment: &text})
	case s.tables[it.owner.ID()] != nil && s.tables[it.owner.ID()].columns[it.name] != nil:
		return nil // the statement that restates the column has it
	}
	source := s.source.copyOf(it.owner)
	return s.exact.ChangeColumn(w, dialect.ColumnChange{Old: d.target.column, Wanted: it.column, WantedTable: source})
}

func byHand(statements []dialect.Statement) []dialect.Statement {
	for i := range statements {
		statements[i].Manual = true
		statements[i].Hazard = "only if the target should have the source's roles"
	}
	return statements
}
