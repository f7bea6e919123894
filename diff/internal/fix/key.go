package fix

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// FixedModel is why a warehouse table has to be rebuilt for another key.
const FixedModel = "the key and model of a table cannot change"

// keyWant asks for the source's key on the target.
type keyWant struct {
	finding *finding.Finding
	// replaces is set when the target's present key has to go.
	replaces bool
}

// AddKey gives the target the source's key, beside any that it has.
func (w *Writer) AddKey(f *finding.Finding, p *match.Pair) {
	w.fixFor(p).wantKey(keyWant{finding: f})
}

// ReplaceKey gives the target the source's key in place of the one that it has.
func (w *Writer) ReplaceKey(f *finding.Finding, p *match.Pair) {
	x := w.fixFor(p)
	x.wantKey(keyWant{finding: f, replaces: true})
	for _, name := range p.TargetKey.Columns {
		if column := p.ByTarget(name); column != nil && x.wantsOf(column).joinKey == nil {
			x.wantsOf(column).leavesKey = true
		}
	}
}

// IndexKey gives the target an index on a key that only a setting names.
func (w *Writer) IndexKey(f *finding.Finding, p *match.Pair) {
	index := schema.Index{Name: w.newName(p.Target.Name, "key"), Parts: p.TargetKey.Key.Parts}
	w.Change(f, w.target, p.Target, finding.PhaseKeys, change.AddIndex{Index: index})
}

func (x *pairFix) wantKey(want keyWant) {
	x.keys = append(x.keys, want)
	if x.pair.IsWarehouse() {
		return
	}
	// Under a collation that ignores case, the new key would refuse rows that the source tells apart.
	for _, name := range x.pair.Table.Key.Columns {
		x.wantsOf(x.pair.BySource(name)).joinKey = want.finding
	}
}

func (x *pairFix) fixKey(want keyWant) {
	w := x.writer
	p := x.pair
	f := want.finding
	sourceKey := p.Table.Key

	key := schema.Constraint{Kind: schema.Unique, Columns: x.presentKeyColumns()}
	if p.Target.PrimaryKey() == nil || want.replaces && p.TargetKey.Key.IsPrimary() {
		key.Kind = schema.PrimaryKey
	}
	hasAllColumns := len(key.Columns) == len(sourceKey.Columns)

	switch {
	case p.IsWarehouse():
		w.Rebuild(f, p, FixedModel)
	case !sourceKey.Exists():
		w.Suggest(f, w.target, p.Target, "unless the source gets this key too", x.dropOldKey())
	case !hasAllColumns:
		w.Advise(f, "once the new columns are filled, make "+sourceKey.String()+" the key of the target's "+p.Target.Name)
	default:
		x.writeKey(want, key)
	}

	if len(key.Columns) == 0 {
		return
	}
	if key.Kind == schema.PrimaryKey && list.SameSet(match.PrimaryKeyColumns(w.current(p.Target)), key.Columns) {
		x.warnOfEmptyKeys(f, key.Columns)
	}
	// It is another way to the same end, and each step of a runbook gets run.
	if hasAllColumns && !want.replaces && !w.options.InRunbook {
		w.Follow(f, p.Source, w.match.Pipeline.NameKey(p.Source.ID(), p.Target.ID(), key.Columns))
	}
}

// presentKeyColumns gives the source's key in the target's names, without the columns that are yet to be added.
func (x *pairFix) presentKeyColumns() []string {
	var names []string
	for _, name := range x.pair.Table.Key.Columns {
		if target := x.pair.BySource(name).Target; target != nil {
			names = append(names, target.Name)
		}
	}
	return names
}

func (x *pairFix) dropOldKey() change.DropKey {
	drop := x.pair.TargetKey.Key.Drop()
	drop.Columns = x.pair.TargetKey.Columns
	return drop
}

// oldKeyAgain is the change that brings back what dropOldKey drops.
func (x *pairFix) oldKeyAgain() change.Op {
	old := x.pair.TargetKey.Key
	drop := old.Drop()
	if drop.Index {
		return change.AddIndex{Index: schema.Index{Name: drop.Name, Unique: true, Parts: old.Parts}}
	}
	return change.AddConstraint{Constraint: catalog.KeyOn(drop.Name, cmp.Or(drop.Kind, schema.Unique), old.Parts)}
}

func (x *pairFix) writeKey(want keyWant, key schema.Constraint) {
	w := x.writer
	target := x.pair.Target
	add := change.AddConstraint{Constraint: key}
	why := x.obstacleToAdding(add)
	if why == "" && want.replaces {
		why = x.obstacleToDropping()
	}

	switch {
	case why != "":
		w.Advise(want.finding, "make "+list.InParens(key.Columns)+" the key of the target's "+target.Name+" by hand: "+why)
	case want.replaces:
		drop := x.dropOldKey()
		steps := w.Render(w.target, target, finding.PhaseKeys, dialect.ReplaceKey{DropKey: drop, With: key})
		if len(steps) > 1 {
			steps[0].Undo = w.undoBy(target, x.oldKeyAgain())
		}
		want.finding.AddFix(steps...)
		w.assume(w.target, target, drop)
		w.assume(w.target, target, add)
	default:
		w.Change(want.finding, w.target, target, finding.PhaseKeys, add)
	}
}

// obstacleToAdding says what keeps a script from adding a key, or "".
func (x *pairFix) obstacleToAdding(add change.AddConstraint) string {
	w := x.writer
	target := w.current(x.pair.Target)
	for _, name := range add.Constraint.Columns {
		if w.target.Dialect.KeysRefuseLarge && w.target.Domain(target.Column(name)).Large {
			return name + " is a LOB"
		}
	}
	return w.refusal(w.target, x.pair.Target, add)
}

// obstacleToDropping says what keeps a script from dropping the target's key, or "".
func (x *pairFix) obstacleToDropping() string {
	w := x.writer
	target := w.current(x.pair.Target)
	for _, name := range x.pair.TargetKey.Columns {
		if w.target.Dialect.IdentityNeedsKey && target.Column(name).Identity != "" {
			return name + " numbers its rows, and has to stay in a key"
		}
	}
	if w.isKeyPinned(target.Name) {
		return "foreign keys depend on the present one"
	}
	return ""
}

func (w *Writer) isKeyPinned(table string) bool {
	if w.pinnedKeys != nil {
		return w.pinnedKeys[table]
	}
	w.pinnedKeys = map[string]bool{}
	for _, child := range w.target.Catalog.Tables {
		for _, k := range child.Constraints {
			if k.References == nil {
				continue
			}
			w.pinnedKeys[k.References.Table.Name] = true
			if w.target.Dialect.ForeignKeysNeedIndex {
				w.pinnedKeys[child.Name] = true
			}
		}
	}
	return w.pinnedKeys[table]
}

// warnOfEmptyKeys speaks up where an empty string arrives as NULL, which a primary key refuses.
func (x *pairFix) warnOfEmptyKeys(f *finding.Finding, columns []string) {
	w := x.writer
	for _, name := range columns {
		column := x.pair.ByTarget(name)
		losses := w.match.Losses(w.source.Domain(column.Source), w.target.Domain(column.Target))
		if slices.ContainsFunc(losses, func(loss value.Loss) bool { return loss.Aspect == value.Empty }) {
			w.Advise(f, "keep empty strings out of "+column.Source.Name+" on the source; on the target they are NULL, which the key refuses")
		}
	}
}
