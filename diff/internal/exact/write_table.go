package exact

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// action is a part of a table's change.
type action struct {
	statements, undo []dialect.Statement
	cause
}

// joiningWork returns the work whose one statement takes a key in, or nil if the key gets its own.
func (s *script) joiningWork(key *item) *tableWork {
	if !s.exact.JoinsActions || key.isForeignKey() || s.source.tables[key.owner.ID()] == nil {
		return nil
	}
	if s.target.tables[key.owner.ID()] == nil {
		return nil
	}
	return s.workOn(key.owner.ID())
}

func (s *script) isInJoinedStatement(key *item) bool {
	return s.exact.JoinsActions && !key.isForeignKey()
}

// causeForKey holds a key back with a column of it whose change is held back. The work may be nil.
func (s *script) causeForKey(t *tableWork, key *item, why cause) cause {
	wanted := key
	if key.owner == s.target.tables[key.owner.ID()] {
		wanted = s.twins[key]
	}
	if t == nil || wanted == nil {
		return why
	}
	columns := s.source.namesIn(wanted)
	if wanted.constraint != nil {
		for _, name := range wanted.constraint.Columns {
			columns[name] = true
		}
	} else {
		for _, part := range wanted.index.Parts {
			columns[part.Column] = true
		}
	}
	for name := range columns {
		own, changes := s.causeOf(t, name)
		if changes && own.destroys && (s.exact.JoinsActions || s.twins[key] == nil) {
			return why.destroying()
		}
	}
	return why
}

// joinedKeys lists the keys that are made in a table's own statement.
func (s *script) joinedKeys(table schema.Name) []*work {
	var keys []*work
	for _, create := range s.createList {
		if it := create.item; it.isKey() && it.owner.ID() == table && s.isInJoinedStatement(it) {
			keys = append(keys, create)
		}
	}
	return keys
}

func (s *script) writeTable(create *work) {
	it := create.item
	t := s.tables[it.id()]
	if t == nil {
		wanted := s.source.copyOf(it.owner)
		for _, part := range s.users.partsOnSource[it.id()] {
			if part.isKey() && s.isInJoinedStatement(part) {
				wanted.Keys = append(wanted.Keys, part.asKeyCopy())
			}
		}
		s.run(create.cause, s.exact.CreateTable(s.writer(nil), wanted))
		return
	}

	w := s.writer(t.old.Table)
	s.changeColumns(t)
	if t.own != nil {
		s.addAction(t, because(t.own.finding), s.exact.ChangeTable(w, t.old, t.wanted), s.exact.ChangeTable(w, t.wanted, t.old))
	}
	for _, key := range s.joinedKeys(it.id()) {
		s.addAction(t, s.causeForKey(t, key.item, key.cause), s.exact.AddKey(w, key.item.asKeyCopy()), nil)
	}
	s.writeActions(t)

	if t.partitions.isSet {
		s.run(t.partitions.cause, s.exact.ChangePartitions(w, t.old, t.wanted))
	}
	if t.rebuild.isSet {
		old := s.target.detailsOf(tableKey(it.id()))
		s.run(t.rebuild.cause, slices.Concat(s.exact.Rebuild(w, t.old, t.wanted), w.Restore(old)))
	}
}

func (s *script) addAction(t *tableWork, why cause, statements, undo []dialect.Statement) {
	t.actions = append(t.actions, action{statements: statements, undo: undo, cause: why})
}

// changeColumns drops the computed columns first, which would be in the way of the others.
func (s *script) changeColumns(t *tableWork) {
	w := s.writer(t.old.Table)
	dropColumns := func(areComputed bool) {
		for _, column := range t.old.Columns {
			why, changes := s.causeOf(t, column.Name)
			if changes && t.wanted.Column(column.Name) == nil && (column.Generated != "") == areComputed {
				s.addAction(t, why, w.Render(change.DropColumn{Name: column.Name}), nil)
			}
		}
	}

	dropColumns(true)
	if !s.target.engine.PlacesColumns {
		s.eachWanted(t, func(c dialect.ColumnChange) bool { return c.Old != nil })
		s.eachWanted(t, func(c dialect.ColumnChange) bool { return c.Old == nil })
	} else {
		s.eachWanted(t, func(dialect.ColumnChange) bool { return true })
	}
	dropColumns(false)
}

// eachWanted adds or changes those of the source's columns that a test picks, in their order.
func (s *script) eachWanted(t *tableWork, picks func(dialect.ColumnChange) bool) {
	place := change.Position{First: true}
	for _, column := range t.wanted.Columns {
		c := t.changeOf(column.Name)
		c.Place = place
		place = change.Position{After: column.Name}
		if picks(c) {
			s.changeColumn(t, c)
		}
	}
}

func (s *script) changeColumn(t *tableWork, c dialect.ColumnChange) {
	w := s.writer(t.old.Table)
	name := c.Wanted.Name
	why, changes := s.causeOf(t, name)
	moves := s.target.engine.PlacesColumns && t.own != nil && t.own.has(orderAttribute)

	if c.Old == nil {
		if changes {
			s.addAction(t, why, s.exact.AddColumn(w, c), w.Render(change.DropColumn{Name: name}))
		}
		return
	}
	back := dialect.ColumnChange{Old: c.Wanted, Wanted: c.Old, OldTable: t.wanted, WantedTable: t.old}
	statements := s.exact.ChangeColumn(w, c)
	isHeldBack := why.destroys || slices.ContainsFunc(statements, func(each dialect.Statement) bool { return each.Destructive })
	if moves && (!changes || isHeldBack) {
		inPlace := dialect.ColumnChange{Old: c.Old, Wanted: c.Old, WantedTable: t.old, Place: c.Place}
		s.addAction(t, because(t.own.finding), s.exact.ChangeColumn(w, inPlace), nil)
	}
	if changes {
		s.addAction(t, why, statements, s.exact.ChangeColumn(w, back))
	}
	if lifted, isLifted := t.liftedDefaults[name]; isLifted && c.Wanted.Default != "" {
		bare := &schema.Table{Schema: t.old.Schema, Name: t.old.Name, Columns: []schema.Column{{Name: name}}}
		s.addAction(t, lifted, s.writer(bare).Render(change.AlterColumn{Name: name, Default: &c.Wanted.Default}), nil)
	}
}

// writeActions joins them, where the engine needs that, into one statement that destroys nothing and one that does.
func (s *script) writeActions(t *tableWork) {
	if !s.exact.JoinsActions {
		for _, a := range t.actions {
			s.run(a.cause, a.statements, a.undo...)
		}
		return
	}

	w := s.writer(t.old.Table)
	for _, destroys := range []bool{false, true} {
		var joined optionalCause
		var parts []dialect.Statement
		var alone []action
		for _, a := range t.actions {
			for _, statement := range a.statements {
				switch {
				case (a.destroys || statement.Destructive) != destroys:
				case statement.Action == "":
					alone = append(alone, action{statements: []dialect.Statement{statement}, cause: a.cause})
				default:
					joined.absorbAll(a.cause)
					parts = append(parts, statement)
				}
			}
		}
		if len(parts) > 0 {
			joined.destroys = destroys
			s.run(joined.cause, []dialect.Statement{w.Joined(parts)})
		}
		for _, a := range alone {
			s.run(a.cause, a.statements)
		}
	}
}
