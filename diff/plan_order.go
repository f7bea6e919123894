package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// splitTargetScript holds back the statements that would refuse rows of the old shape, and those that depend on them.
func (pl *planner) splitTargetScript(statements []*proposal.Statement) error {
	s, err := newSide(pl.target, pipeline.OnTarget)
	if err != nil {
		return err
	}
	trial := newDraft(s)
	var held []*event
	for _, statement := range statements {
		edits, err := trial.run(statement, nil)
		if err != nil {
			return err
		}
		var events []*event
		for _, ed := range edits {
			events = append(events, split(ed, statement)...)
		}
		waits := statement.ChangesRows() || slices.ContainsFunc(events, func(e *event) bool {
			return trial.tightens(e) || slices.ContainsFunc(held, func(earlier *event) bool { return overlap(earlier, e) })
		})
		for _, e := range events {
			if e.table() != nil && choose(waits, trial.loosens(e), pl.refusesOldRows(e)) {
				former, _, _ := trial.origin(cmp.Or(e.after, e.before).ID())
				for _, feeder := range pl.feedersOf(former) {
					pl.unorderable = append(pl.unorderable, feeder.Name)
				}
			}
		}
		if waits {
			pl.late, held = append(pl.late, statement), append(held, events...)
		} else {
			pl.early = append(pl.early, statement)
		}
	}
	return nil
}

func (d *draft) tightens(e *event) bool {
	if e.table() == nil || did[change.CreateTable](d, e.table().ID(), nil) {
		return false
	}
	switch e.kind {
	case pipeline.DropColumn, pipeline.DropTable, pipeline.Truncate, pipeline.DropPartition:
		return true
	case pipeline.Retype:
		return !value.Holds(*d.domain(e.old), *d.domain(e.fresh))
	case pipeline.Nullability:
		return e.fresh.NotNull
	case pipeline.Default:
		return e.fresh.NotNull && e.fresh.Default == ""
	case pipeline.Key, pipeline.Index:
		return len(e.after.Constraints) > len(e.before.Constraints) || len(uniqueKeys(e.after)) > len(uniqueKeys(e.before))
	}
	return false
}

// loosens reports whether rows of the new shape may need the event.
func (d *draft) loosens(e *event) bool {
	switch e.kind {
	case pipeline.AddColumn, pipeline.CreateTable, pipeline.AddPartition, pipeline.RenameColumn, pipeline.RenameTable:
		return true
	case pipeline.Retype:
		return !value.Holds(*d.domain(e.fresh), *d.domain(e.old))
	case pipeline.Nullability:
		return !e.fresh.NotNull
	}
	return e.kind == pipeline.Key && len(uniqueKeys(e.after)) < len(uniqueKeys(e.before))
}

// refusesOldRows reports whether an event that has to come first is one that rows of the old shape do not survive.
func (pl *planner) refusesOldRows(e *event) bool {
	if e.kind == pipeline.AddColumn {
		c := e.fresh
		return c.NotNull && c.Default+c.Generated == "" && c.Identity == "" && e.after.Layout == nil && !pl.before.flow.FillsRequired
	}
	return e.kind == pipeline.RenameColumn || e.kind == pipeline.RenameTable
}

// names lists what an event calls its table, and its column, before and after.
func (e *event) names() (tables, columns []string) {
	for _, t := range []*schema.Table{e.before, e.after} {
		if t != nil {
			tables = append(tables, t.Name)
		}
	}
	for _, c := range []*schema.Column{e.old, e.fresh} {
		if c != nil {
			columns = append(columns, c.Name)
		}
	}
	return tables, columns
}

// overlap reports whether two events are about the same column, or one is about the other's whole table.
func overlap(a, b *event) bool {
	shared := func(x, y []string) bool {
		return slices.ContainsFunc(x, func(name string) bool { return hasFold(y, name) })
	}
	tablesA, columnsA := a.names()
	tablesB, columnsB := b.names()
	return shared(tablesA, tablesB) && (len(columnsA) == 0 || len(columnsB) == 0 || shared(columnsA, columnsB))
}

// stages cuts the source's script where the target has to follow before it goes on:
// at a statement that removes what the stage changed, or changes what it removed.
func (pl *planner) stages() (stages [][]*proposal.Statement) {
	byStatement := map[*proposal.Statement][]*event{}
	for _, e := range pl.alone.events {
		byStatement[e.statement] = append(byStatement[e.statement], e)
	}
	var open []*event
	stages = make([][]*proposal.Statement, 1)
	for _, s := range pl.statements {
		if !pl.scripted && slices.ContainsFunc(byStatement[s], func(e *event) bool {
			return slices.ContainsFunc(open, func(earlier *event) bool {
				return (e.removes() || earlier.removes()) && (!e.carried() || !earlier.carried()) && overlap(earlier, e)
			})
		}) {
			stages, open = append(stages, nil), nil
		}
		stages[len(stages)-1], open = append(stages[len(stages)-1], s), append(open, byStatement[s]...)
	}
	return stages
}

// reusesName reports whether a dropped column's name comes back within its statement.
func (e *event) reusesName() bool {
	return e.kind == pipeline.DropColumn && slices.ContainsFunc(e.statement.Changes, func(c change.Change) bool {
		added, _ := c.Op.(change.AddColumn)
		renamed, _ := c.Op.(change.RenameColumn)
		return strings.EqualFold(cmp.Or(added.Column.Name, renamed.To), e.old.Name)
	})
}

// touched follows each replicated table through the change. It also names those on which
// no order of statements is safe while rows are written.
func (pl *planner) touched(after *run) (tables []pipeline.Touched, paused []string) {
	h, paused := pl.alone, slices.Clone(pl.unorderable)
	for _, e := range h.events {
		if e.table() == nil || !h.inScope(e.table().ID()) {
			continue
		}
		at := slices.IndexFunc(tables, func(t pipeline.Touched) bool {
			return e.before != nil && t.After != nil && t.After.ID() == e.before.ID()
		})
		if at < 0 {
			at, tables = len(tables), append(tables, pipeline.Touched{Before: e.before, Carried: true})
		}
		t := &tables[at]
		t.After, t.Reshaped, t.Carried = e.after, t.Reshaped || t.Before != nil && e.kind.Reshapes(), t.Carried && (e.carried() || e.isMinor())
		atOnce := e.kind == pipeline.RenameColumn || e.kind == pipeline.RenameTable || e.kind == pipeline.Truncate || e.reusesName() ||
			e.kind.Reshapes() && h.flow.Binding == pipeline.ByPosition ||
			e.kind == pipeline.DropPartition && !e.dropsPartition() || e.kind == pipeline.Retype && (e.recomputes() || h.flow.Convert != nil && h.demandsEqualTypes(e))
		// What a carried change upsets on the target can be mended only afterwards.
		upsets := e.carried() && e.kind.Reshapes() && slices.ContainsFunc(after.found, func(f *Finding) bool {
			return f.Severity == Error && f.Rule != changeIgnored.ID && f.Table == e.after.Name && (f.Column == e.column() || f.Rule == columnOrder.ID)
		})
		if (atOnce && !e.carried() || upsets) && len(e.pairs) > 0 && t.Before != nil {
			paused = append(paused, t.Before.Name)
		}
	}
	tables = slices.DeleteFunc(tables, func(t pipeline.Touched) bool { return t.Before == nil && t.After == nil })
	for i := range tables {
		t := &tables[i]
		if t.Before == nil || t.After == nil {
			continue
		}
		old, fresh := pl.before.naturalKey(pl.before.src, t.Before).columns, slices.Clone(after.naturalKey(after.src, t.After).columns)
		for j := range fresh {
			_, fresh[j] = h.formerName(t.After.ID(), fresh[j])
		}
		if t.Rekeyed = !sameSet(old, fresh); t.Rekeyed && !t.Carried {
			paused = append(paused, t.Before.Name)
		}
		t.Rekeyed = t.Rekeyed || len(fresh) == 0 && t.Reshaped && h.flow.Keys.Pseudo
	}
	slices.Sort(paused)
	return tables, slices.Compact(paused)
}

func (e *event) dropsPartition() bool {
	switch e.Op.(type) {
	case change.DropPartition, change.DropTable, change.Detach:
		return true
	}
	return false
}

// demandsEqualTypes reports whether the pipeline refuses rows while only one side has a column's new type.
func (h *rehearsal) demandsEqualTypes(e *event) bool {
	return h.flow.Convert(pipeline.Column{Column: e.old, Domain: *h.src.domain(e.old)}, pipeline.Column{Column: e.fresh, Domain: *h.src.domain(e.fresh)}).Refused != ""
}
