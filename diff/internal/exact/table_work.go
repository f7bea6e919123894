package exact

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// tableWork is what the script does inside a table that both sides have.
type tableWork struct {
	old, wanted dialect.TableCopy
	// own is the difference in the table's own attributes, or nil.
	own        *difference
	columns    map[string]*difference
	partitions optionalCause
	// newTypes and liftedDefaults are by column: those whose type is made anew, and those whose default needs what is.
	newTypes       map[string]cause
	liftedDefaults map[string]cause
	// losesKey is set if one of its keys is lifted, and rebuild if it is made anew.
	losesKey optionalCause
	rebuild  optionalCause
	// actions wait to be joined into one statement, where the engine needs that.
	actions []action
}

// optionalCause is a cause that may have none yet.
type optionalCause struct {
	cause
	isSet bool
}

func (c *optionalCause) absorbAll(other cause) {
	c.destroys = c.destroys || !c.isSet
	c.isSet = true
	c.absorb(other)
}

func (s *script) workOn(name schema.Name) *tableWork {
	if s.tables[name] == nil {
		old := s.target.tables[name]
		s.tables[name] = &tableWork{
			old:            s.target.copyOf(old),
			wanted:         s.source.copyOf(cmp.Or(s.source.tables[name], old)),
			columns:        map[string]*difference{},
			newTypes:       map[string]cause{},
			liftedDefaults: map[string]cause{},
		}
	}
	return s.tables[name]
}

func (t *tableWork) add(d *difference) {
	switch it := d.item(); it.kind {
	case columnKind:
		t.columns[it.name] = d
	case partitionKind:
		t.partitions.absorbAll(because(d.finding))
	default:
		t.own = d
		if d.has(partitioningAttribute, definition.PartitionBy, definition.SubpartitionBy) {
			t.partitions.absorbAll(because(d.finding))
		}
	}
}

func (t *tableWork) retypeFor(column string, why cause) { t.newTypes[column] = why }

func (t *tableWork) liftDefault(column string, why cause) { t.liftedDefaults[column] = why }

// causeOf gathers why a column changes. It reports false if it does not.
func (s *script) causeOf(t *tableWork, name string) (why cause, changes bool) {
	var all optionalCause
	if d := t.columns[name]; d != nil {
		own := because(d.finding)
		own.destroys = d.source == nil || d.target != nil && s.narrows(d.target.column, d.source.column)
		all.absorbAll(own)
	}
	if other, isRetyped := t.newTypes[name]; isRetyped {
		all.absorbAll(other)
		all.destroys = true
	}
	return all.cause, all.isSet
}

// narrows reports whether a column's new type can change a value that is stored.
func (s *script) narrows(old, wanted *schema.Column) bool {
	if old.Generated != "" || old.Type == wanted.Type && (old.Charset == wanted.Charset || wanted.Charset == "") {
		return false
	}
	engine := s.target.engine
	losses := value.Fit(engine.Domain(s.target.catalog, old), engine.Domain(s.source.catalog, wanted))
	return slices.ContainsFunc(losses, func(loss value.Loss) bool { return loss.Grade != value.Edge || loss.Aspect != value.Length })
}

func (t *tableWork) changeOf(name string) dialect.ColumnChange {
	_, isOfNewType := t.newTypes[name]
	return dialect.ColumnChange{
		Old:         t.old.Column(name),
		Wanted:      t.wanted.Column(name),
		OldTable:    t.old,
		WantedTable: t.wanted,
		IsOfNewType: isOfNewType,
	}
}

// decideTable lifts what is in the way of a table's changes, and finds out whether it has to be made anew.
func (s *script) decideTable(t *tableWork) {
	if s.source.tables[t.old.ID()] == nil {
		return
	}
	w := s.writer(t.old.Table)
	for _, name := range catalog.ColumnNames(t.old.Table) {
		why, changes := s.causeOf(t, name)
		if !changes {
			continue
		}
		c := t.changeOf(name)
		if c.Wanted != nil && s.exact.ChangeColumn(w, c) == nil {
			t.rebuild.absorbAll(why.destroying())
		} else if c.Wanted == nil || c.IsOfNewType || t.isRetyped(name) {
			for _, user := range s.users.ofColumn(t.old.Table, name) {
				s.lift(user, why)
			}
		}
	}

	if t.partitions.isSet && s.exact.ChangePartitions(w, t.old, t.wanted) == nil {
		t.rebuild.absorbAll(t.partitions.destroying())
	}
	if !s.target.engine.PlacesColumns {
		s.decideOrder(t)
	}
	s.decideRebuild(t)
	s.create(s.source.tableItem(t.wanted.Table), cause{})
}

func (t *tableWork) isRetyped(name string) bool {
	d := t.columns[name]
	return d != nil && d.has(typeAttribute, charsetAttribute, collationAttribute)
}

// decideOrder is for an engine that adds each column at the end.
func (s *script) decideOrder(t *tableWork) {
	if t.own != nil && t.own.has(orderAttribute) {
		t.rebuild.absorbAll(because(t.own.finding).destroying())
	}
	isFollowed := false
	for _, column := range slices.Backward(t.wanted.Columns) {
		isOld := t.old.Column(column.Name) != nil
		if d := t.columns[column.Name]; d != nil && !isOld && isFollowed {
			t.rebuild.absorbAll(because(d.finding).destroying())
		}
		isFollowed = isFollowed || isOld
	}
}

func (s *script) decideRebuild(t *tableWork) {
	if !t.rebuild.isSet {
		return
	}
	if why := s.obstacleToRebuild(t); why != "" {
		s.advise(t.rebuild.cause, "make "+t.old.Name+" anew by hand, since its columns' order or its definition "+
			"cannot be changed in place"+why)
		t.rebuild = optionalCause{}
		return
	}

	name := t.old.ID()
	s.users.index()
	for _, user := range slices.Concat(s.users.onTable[name], s.users.of(s.target.tableItem(t.old.Table))) {
		s.lift(user, t.rebuild.cause)
	}
}

// obstacleToRebuild gives the end of a sentence, or "" if the script can make a table anew.
func (s *script) obstacleToRebuild(t *tableWork) string {
	if s.exact.Rebuild == nil {
		return " on this engine"
	}
	isListed := func(published schema.PublishedTable) bool { return published.Table.Name == t.old.Name }
	isPublished := slices.ContainsFunc(s.target.catalog.Publications, func(p schema.Publication) bool {
		return p.AllTables || len(p.Schemas) > 0 || slices.ContainsFunc(p.Tables, isListed)
	})
	s.users.index()
	hasHeir := slices.ContainsFunc(s.users.byName[t.old.Name], func(user *item) bool { return user.kind == definition.Table })
	switch {
	case isPublished, len(s.target.catalog.Subscriptions) > 0:
		return ", and it may be replicated"
	case hasHeir:
		return ", and other tables inherit from it"
	case !s.target.definitions.Whole || !s.source.definitions.Whole:
		return ", and not all that depends on it was read"
	}
	return ""
}
