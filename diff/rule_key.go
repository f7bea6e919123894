package diff

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var keyUnmapped = &rule{
	Rule: Rule{ID: "key-unmapped", Default: "error",
		Summary: "The target's key, or pseudo key, has a column that is never sent",
		Problem: "The target finds rows by its own key. On a keyless table that can be every column, so even a harmless extra column becomes part of it.",
		Cure:    "Give the target the source's key, or name that key in the pipeline.",
		Errors:  []string{"OGG-00918"}},
	pair: func(p *pair) {
		columns, pseudo := p.lookupColumns()
		names, unsent := p.asSource(columns)
		// The columns that the engine fills, or a lookup that can use any index, do not get in the way.
		if unsent = slices.DeleteFunc(unsent, p.isControl); len(unsent) == 0 || p.flow.Lookup == pipeline.ByAnyIndex || p.route.InsertsOnly {
			return
		}
		p.keyReported = true
		effect, outcome := p.consequence(dialect.KeyUnmapped, nil)
		f := p.about(Finding{Severity: Error, Effect: effect, Source: p.sourceKeyFact(), Target: choose(pseudo, "all columns", p.targetKey.String()),
			Message: fmt.Sprintf("%s, and the source never sends %s. The first update or delete %s.",
				choose(pseudo, "The target has no key, so all its columns stand for one", "The target's key is "+p.targetKey.String()), someOf(unsent), outcome)})
		if len(p.key.columns) > 0 {
			p.addKey(f, false)
		} else if p.flow.NameKey != nil {
			p.follow(f, p.table, p.flow.NameKey(p.table.ID(), p.target().ID(), p.asTarget(names)))
		}
	},
}

// lookupColumns are the target columns by which a row is found.
func (p *pair) lookupColumns() (columns []string, pseudo bool) {
	if len(p.targetKey.columns) == 0 && p.flow.Keys.Pseudo && p.target().Layout == nil {
		columns = p.loggable(p.tgt, p.target())
		// What the source cannot log is no part of the key, whatever type it has on the target.
		return slices.DeleteFunc(columns, func(name string) bool {
			l := p.into(name)
			return l.source != nil && p.src.LargeIsUnlogged && p.src.domain(l.source).Large
		}), true
	}
	return p.targetKey.columns, false
}

func (p *pair) sourceKeyFact() string {
	return choose(len(p.key.columns) == 0, "no key", p.key.String())
}

var keyMismatch = &rule{
	Rule: Rule{ID: "key-mismatch", Default: "error; warning if the only harm is slow apply",
		Summary: "The target's row key is absent, or does not identify the same rows",
		Problem: "A narrower key takes two source rows for one. With a wider key, an update of the extra column leaves the old row behind. With none, each change is a scan, or in a warehouse one more row.",
		Cure:    "Give the target the source's key. A warehouse table has to be rebuilt for that.",
		Errors:  []string{"ORA-00001", "ORA-01403", "OGG-01296", "MySQL 1062", "MySQL 1032", "SQLSTATE 23505", "SQLSTATE 55000"}},
	pair: func(p *pair) {
		columns, _ := p.lookupColumns()
		names, unsent := p.asSource(columns)
		if p.flow.Lookup == pipeline.ByLoggedKey {
			p.alsoNeeded = append(p.alsoNeeded, names...)
		}
		switch layout := p.target().Layout; {
		case p.keyReported:
		case layout != nil:
			p.judgeLayoutKey(layout)
		case len(p.targetKey.columns) == 0 || len(unsent) > 0:
			p.judgeMissingKey()
		case p.targetKey.setting != "":
			p.judgeConfiguredKey(names)
		case len(names) < len(columns): // the pipeline computes a part of the key
			p.keyReported = true
		case !p.implied(p.targetKey.uniqueKey):
			p.reportNarrowKey(names)
		case !sameSet(names, p.key.columns):
			p.judgeOtherKey(names)
		}
	},
}

func (p *pair) keyFinding(severity Severity, effect Effect, message string, args ...any) *Finding {
	p.keyReported = true
	return p.about(Finding{Severity: severity, Effect: effect, Source: p.sourceKeyFact(), Message: fmt.Sprintf(message, args...),
		Target: choose(len(p.targetKey.parts) == 0, "no key", p.targetKey.String())})
}

func (p *pair) judgeMissingKey() {
	if p.route.InsertsOnly || p.flow.Lookup == pipeline.ByIdentity && p.logged.All && p.judgeWholeRowMatch() {
		return
	}
	if len(p.key.columns) == 0 {
		return // keyless-table says it all
	}
	odd := p.columnsThat(func(d *value.Domain) bool { return d.NoEquality })
	switch byIdentity := p.flow.Lookup == pipeline.ByIdentity; {
	case byIdentity && !p.logged.All && len(p.logged.Columns) == 0: // logging-missing comes first
	case byIdentity && !p.logged.All:
		p.addKey(p.keyFinding(Error, Stops, "The target has no primary key or replica identity. The first update or delete %s.", p.stops("")), false)
	case byIdentity && len(odd) > 0:
		p.addKey(p.keyFinding(Error, Stops, "The target has no key, and %s cannot be compared. The first update or delete %s.", someOf(odd), p.stops("")), false)
	default:
		p.addKey(p.keyFinding(Warning, Slow, "The target has no key, while the source's is %s. %s", p.key, choose(catalog.Indexed(p.target(), p.asTarget(p.key.columns)),
			"An index finds the rows, but nothing keeps a replayed insert from adding one twice.", "Each update and delete scans the table.")), false)
	}
}

// judgeWholeRowMatch finds the target's own reasons why a match on all its columns fails.
func (p *pair) judgeWholeRowMatch() (reported bool) {
	var odd, own []string
	for i := range p.links {
		switch l := &p.links[i]; {
		case l.target == nil || l.target.Generated != "":
		case l.source == nil && p.tgt.fillsItself(l.target):
			own = append(own, l.target.Name)
		case l.source != nil && p.tgt.domain(l.target).NoEquality && !p.src.domain(l.source).NoEquality:
			odd = append(odd, l.target.Name)
		}
	}
	var f *Finding
	switch {
	case len(odd) > 0:
		f = p.keyFinding(Error, Stops, "The target has no key, and its %s cannot be compared. The first update or delete %s.", someOf(odd), p.stops(""))
	case len(own) > 0:
		f = p.keyFinding(Error, Silent, "The target has no key, so rows are matched on all its columns, and it fills %s by itself. Updates and deletes find no row and are skipped, with no error.", someOf(own))
	default:
		return false
	}
	if len(p.key.columns) > 0 {
		p.addKey(f, false)
	} else {
		p.advise(f, "give "+p.table.Name+" a key on both sides")
	}
	return true
}

func (p *pair) judgeConfiguredKey(names []string) {
	if p.key.setting == "" && !p.implied(p.targetKey.uniqueKey) {
		p.keyFinding(Error, Silent, "%s makes %s the target's key, which does not identify the source's rows. An update can change the wrong row.",
			p.targetKey.setting, p.targetKey).probe = p.duplicates(names, false)
	} else if !catalog.Indexed(p.target(), p.targetKey.columns[:1]) {
		f := p.keyFinding(Warning, Slow, "%s makes %s the target's key, and no index starts with it. Each update and delete scans the table.", p.targetKey.setting, p.targetKey)
		p.fix(f, p.tgt, p.target(), onKeys, change.AddIndex{Index: schema.Index{Name: p.newName(p.target().Name, "key"), Parts: p.targetKey.parts}})
	}
}

func (p *pair) reportNarrowKey(names []string) {
	effect, outcome := p.consequence(dialect.Duplicate, nil)
	f := p.keyFinding(Error, effect, "The target's key is %s, which can repeat on the source%s. The second such row %s.",
		p.targetKey, dialect.When(len(p.key.columns) > 0, ", whose key is "+p.key.String()), outcome)
	f.probe = p.duplicates(names, false)
	p.addKey(f, true)
}

// judgeOtherKey looks at a target key that is unique, but is not the source's.
func (p *pair) judgeOtherKey(names []string) {
	further := without(names, p.key.columns)
	alternate := slices.ContainsFunc(uniqueKeys(p.table), func(k uniqueKey) bool { return sameSet(catalog.PlainColumns(k.parts), names) })
	covered := p.logged.Known && (p.logged.All || len(without(names, p.logged.Columns)) == 0)
	switch {
	case p.flow.Lookup == pipeline.ByIdentity && !covered && len(p.logged.Columns) > 0:
		p.addKey(p.keyFinding(Error, Stops, "The target's key is %s, and the source does not log %s. The first update or delete %s.", p.targetKey, someOf(further), p.stops("")), true)
	case p.flow.Lookup == pipeline.ByAnyIndex, p.flow.Lookup != pipeline.Upsert && covered:
		p.keyFinding(Info, None, "The target's key is %s, and the source logs all of it.", p.targetKey)
	case p.flow.Lookup != pipeline.Upsert || alternate:
		p.addKey(p.keyFinding(Warning, Stops, "The target's key is %s. It identifies the same rows, but finds them only if the source logs %s with every change.",
			p.targetKey, someOf(further)), false)
	default:
		p.addKey(p.keyFinding(Error, Silent, "The target's key is %s, and the source's is %s. An update of %s leaves the old row on the target.",
			p.targetKey, p.key, someOf(further)), true)
	}
}

// judgeLayoutKey looks at a warehouse table, where a wrong key never raises an error.
func (p *pair) judgeLayoutKey(layout *schema.Layout) {
	p.targetKey.parts = layout.Key
	names, _ := p.asSource(usedColumns(p.target(), layout.Key))
	var f *Finding
	switch {
	case layout.Rows == schema.Appends && len(p.key.columns) > 0:
		p.targetKey.parts = nil
		f = p.keyFinding(Error, Silent, "The target only appends. Each update adds a second row for the key %s, and deletes are lost.", p.key)
	case layout.Rows == schema.Appends, p.table.Layout != nil && p.table.Layout.Rows == layout.Rows && sameSet(usedColumns(p.table, p.table.Layout.Key), names):
		return
	case layout.Rows != schema.Replaces:
		f = p.keyFinding(Error, Silent, "The target merges rows by the model %q, so a later row does not simply replace an earlier one.", layout.Rows)
	case len(layout.Key) == 0:
		f = p.keyFinding(Error, Silent, "The target replaces rows by an empty key, so all rows collapse into one.")
	case slices.ContainsFunc(layout.Key, func(part schema.IndexPart) bool { l := p.into(part.Column); return l != nil && l.filled }):
		return
	case !p.implied(uniqueKey{parts: layout.Key}):
		f = p.keyFinding(Error, Silent, "The target replaces rows by %s, which can repeat on the source. Such rows overwrite each other.", p.targetKey)
		f.probe = p.duplicates(names, false)
	case !slices.ContainsFunc(append(uniqueKeys(p.table), p.key.uniqueKey), func(k uniqueKey) bool { return sameSet(catalog.PlainColumns(k.parts), names) }):
		f = p.keyFinding(Error, Silent, "The target replaces rows by %s, and the source's key is %s. An update of %s leaves the old row on the target.",
			p.targetKey, p.key, someOf(without(names, p.key.columns)))
	default:
		moving := without(usedColumns(p.target(), layout.PartitionBy), usedColumns(p.target(), layout.Key))
		if !layout.KeyPerPartition || len(moving) == 0 {
			return
		}
		f = p.keyFinding(Warning, Silent, "The target's key is unique only within a partition. An update of %s that moves a row to another leaves the old row behind.", someOf(moving))
		f.Target += " per partition"
	}
	p.rebuild(f, "the key and model of a table cannot change")
}

// usedColumns lists the columns that a key names, or mentions in its expressions.
func usedColumns(t *schema.Table, parts []schema.IndexPart) (used []string) {
	for i := range t.Columns {
		if name := t.Columns[i].Name; catalog.Uses(parts, name) {
			used = append(used, name)
		}
	}
	return used
}
