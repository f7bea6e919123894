package exact

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// This file decides what the script does about each difference, and what it has to lift for that.

func (s *script) decide(d *difference) {
	it := d.item()
	if d.finding == nil {
		if d.source != nil {
			s.create(it, cause{}) // a column's sequence, which gets the cause of what needs it
		}
		return
	}
	why := because(d.finding)

	switch {
	case it.kind == columnKind, it.kind == partitionKind, it.kind == definition.Table && d.source != nil && d.target != nil:
		s.workOn(it.owner.ID()).add(d)
	case d.target == nil:
		s.createWithParts(it, why)
	case d.source == nil:
		why.destroys = holdsData(it)
		s.drop(it, why)
	case s.changesInPlace(d):
		s.changes[d.source] = d
		s.create(d.source, why)
	case it.userType != nil:
		s.replaceType(d)
	default:
		s.lift(d.target, why)
	}
}

// holdsData reports whether dropping an item loses rows or numbers, or has to wait for a statement that does.
func holdsData(it *item) bool {
	kinds := []schema.DefinitionKind{definition.Table, definition.Sequence, definition.Type, definition.Extension, definition.Schema}
	return slices.Contains(kinds, it.kind)
}

func (s *script) changesInPlace(d *difference) bool {
	w := s.writer(nil)
	switch it := d.source; {
	case it.isKey():
		return false
	case it.userType != nil:
		return s.exact.ChangeType(w, d.target.userType, it.userType) != nil
	case it.kind == definition.Sequence, slices.Equal(d.attributes, []string{firesAttribute}):
		return true
	}
	return s.exact.Replace(w, d.target.definition, d.source.definition, d.attributes) != nil
}

// note adds a cause to an item's work, and reports whether that says anything new.
func note(works map[*item]*work, inOrder *[]*work, it *item, why cause) bool {
	known := works[it]
	if known == nil {
		works[it] = &work{item: it, cause: cause{findings: slices.Clone(why.findings), destroys: why.destroys}}
		*inOrder = append(*inOrder, works[it])
		return true
	}
	return known.absorb(why)
}

func (c *cause) absorb(other cause) (isNew bool) {
	isNew = c.destroys && !other.destroys
	c.destroys = c.destroys && other.destroys
	for _, f := range other.findings {
		if !slices.Contains(c.findings, f) {
			c.findings = append(c.findings, f)
			isNew = true
		}
	}
	return isNew
}

func (s *script) create(it *item, why cause) {
	if s.creates[it] == nil {
		defer func() { s.providers[it.name] = append(s.providers[it.name], s.creates[it]) }()
	}
	note(s.creates, &s.createList, it, why)
}

func (s *script) createWithParts(it *item, why cause) {
	s.create(it, why)
	if it.kind != definition.Table {
		return
	}
	for _, part := range s.users.partsOnSource[it.id()] {
		s.create(part, why)
	}
}

// drop takes an item of the target, and lifts what needs it.
func (s *script) drop(it *item, why cause) {
	if !note(s.drops, &s.dropList, it, why) || s.dropsLate(it) {
		return
	}
	for _, user := range s.users.of(it) {
		s.lift(user, why)
	}
}

// lift drops an item of the target, and makes the source's copy of it if there is one.
func (s *script) lift(it *item, why cause) {
	twin := s.users.twinOf(it)
	if it.column != nil {
		s.workOn(it.owner.ID()).liftDefault(it.name, why)
		return
	}
	if twin != nil {
		delete(s.changes, twin)
		s.create(twin, why)
	}
	s.drop(it, why)
	if it.isKey() {
		s.workOn(it.owner.ID()).losesKey.absorbAll(why)
	}
}

// dropsLate reports whether an item is dropped for good, and nothing has to wait for that.
func (s *script) dropsLate(it *item) bool {
	isPrerequisite := holdsData(it) && it.kind != definition.Table || definition.IsRoutine(it.kind)
	return isPrerequisite && s.twins[it] == nil
}

// replaceType puts a new type in the place of the target's, and takes its columns there by way of text.
func (s *script) replaceType(d *difference) {
	why := because(d.finding).destroying()
	users := s.users.of(d.target)
	if slices.ContainsFunc(users, func(user *item) bool { return user.userType != nil }) {
		s.advise(why, "make the "+d.target.title()+" anew by hand, with the types that are built on it")
		return
	}

	s.retired = append(s.retired, &work{item: d.target, cause: why})
	s.create(d.source, why)
	for _, user := range users {
		if user.column != nil {
			s.workOn(user.owner.ID()).retypeFor(user.name, why)
		} else {
			s.lift(user, why)
		}
	}
}
