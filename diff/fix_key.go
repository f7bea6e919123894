package diff

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// addKey gives the target the source's key, with replace in place of the one that it has.
// It waits for the columns, some of which may only be about to be added.
func (p *pair) addKey(f *Finding, replace bool) {
	// Under a collation that ignores case, the new key would refuse rows that the source tells apart.
	for i := 0; i < len(p.key.columns) && p.target().Layout == nil; i++ {
		p.from(p.key.columns[i]).wants.key = f
	}
	for _, name := range p.targetKey.columns {
		if l := p.into(name); l != nil && replace && l.wants.key == nil {
			l.wants.leavesKey = true
		}
	}
	p.afterColumns = append(p.afterColumns, func() {
		target := p.target()
		var columns []string
		for _, name := range p.key.columns {
			if l := p.from(name); l.target != nil {
				columns = append(columns, l.target.Name)
			}
		}
		old := p.targetKey
		drop := change.DropKey{Key: change.Key{Name: old.name, Kind: choose(old.isPrimary(), schema.PrimaryKey, schema.Unique), Columns: old.columns}, Index: old.constraint == nil}
		kind := choose(target.PrimaryKey() == nil || replace && old.isPrimary(), schema.PrimaryKey, schema.Unique)
		add := change.AddConstraint{Constraint: schema.Constraint{Kind: kind, Columns: columns}}
		switch why := p.keyObstacle(add, replace); {
		case target.Layout != nil:
			p.rebuild(f, "the key and model of a table cannot change")
		case len(p.key.columns) == 0:
			p.suggest(f, p.tgt, target, "unless the source gets this key too", drop)
		case len(columns) < len(p.key.columns):
			p.advise(f, "once the new columns are filled, make "+p.key.String()+" the key of the target's "+target.Name)
		case why != "":
			p.advise(f, "make "+inParens(columns)+" the key of the target's "+target.Name+" by hand: "+why)
		case replace:
			f.Fix = append(f.Fix, p.render(p.tgt, target, onKeys, dialect.ReplaceKey{DropKey: drop, With: add.Constraint})...)
			p.assume(p.tgt, target, drop)
			p.assume(p.tgt, target, add)
		default:
			p.fix(f, p.tgt, target, onKeys, add)
		}
		if kind == schema.PrimaryKey && len(columns) > 0 && sameSet(primaryColumns(p.current(target)), columns) {
			p.warnOfEmptyKeys(f, columns)
		}
		if p.flow.NameKey != nil && !replace && len(columns) == len(p.key.columns) && len(columns) > 0 {
			p.follow(f, p.table, p.flow.NameKey(p.table.ID(), target.ID(), columns))
		}
	})
}

// warnOfEmptyKeys speaks up where an empty string arrives as NULL, which a primary key refuses.
func (p *pair) warnOfEmptyKeys(f *Finding, columns []string) {
	for _, name := range columns {
		l := p.into(name)
		if slices.ContainsFunc(p.fit(p.src.domain(l.source), p.tgt.domain(l.target)), func(loss value.Loss) bool { return loss.Aspect == value.Empty }) {
			p.advise(f, "keep empty strings out of "+l.source.Name+" on the source; on the target they are NULL, which the key refuses")
		}
	}
}

// keyObstacle says what keeps a script from changing the target's key, or "".
func (p *pair) keyObstacle(add change.AddConstraint, replace bool) string {
	target := p.current(p.target())
	for _, name := range add.Constraint.Columns {
		if p.tgt.LargeIsUnlogged && p.tgt.domain(target.Column(name)).Large {
			return name + " is a LOB"
		}
	}
	if why := p.refusal(p.tgt, p.target(), add); why != "" || !replace {
		return why
	}
	for _, name := range p.targetKey.columns {
		if target.Column(name).Identity != "" && p.tgt.KeysPinTypes {
			return name + " numbers its rows, and has to stay in a key"
		}
	}
	if p.referenced == nil {
		p.referenced = map[string]bool{}
		for _, t := range p.tgt.catalog.Tables {
			for _, k := range t.Constraints {
				if k.References != nil {
					p.referenced[k.References.Table.Name] = true
					p.referenced[t.Name] = p.referenced[t.Name] || p.tgt.KeysPinTypes
				}
			}
		}
	}
	return choose(p.referenced[target.Name], "foreign keys depend on the present one", "")
}
