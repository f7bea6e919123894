package plan

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// unseenHarm finds rows that differ after an event although the definitions agree.
func (r *rehearsal) unseenHarm(pair *match.Pair, e *event) *finding.Finding {
	if pair.Target == nil || e.isReplayed() {
		return nil
	}
	name := pair.Target.ID()
	target := r.target.table(name)
	wasReplaced := didAny[change.DropTable](r.target, name) && !e.edit.namesPartition()
	if target == nil || wasReplaced {
		return nil
	}

	switch {
	case e.kind == pipeline.DropTable:
		return ignored("rows-kept", e.before.Name+" is gone from the source, and the target keeps all its rows.",
			doAfterwards("remove the rows of "+e.before.Name+" from the target's "+name.Name))
	case e.kind == pipeline.Truncate, e.kind == pipeline.DropPartition:
		return r.removalHarm(pair, e)
	case e.columnName() != "":
		return r.columnHarm(e, target)
	}
	return nil
}

// removalHarm judges rows that leave a table, or come into it, without being logged.
func (r *rehearsal) removalHarm(pair *match.Pair, e *event) *finding.Finding {
	source := e.before.Name
	target := pair.Target.ID()
	if e.isCarried() && r.merged[target] {
		return ignored("other-rows-removed", "The pipeline empties "+target.Name+", which also holds the rows of other tables.",
			doBeforehand("delete the rows of "+source+" in place of truncating it"))
	}
	if other := e.edit.rowsComeFrom(); other != "" {
		return r.exchangeHarm(pair, e, other)
	}
	if r.targetRemovedRows(pair.Target, e) {
		return nil
	}

	cure := doAfterwards("delete the same rows from the target's " + target.Name)
	cure.Verify = r.writer().SameRows(pair.Source.ID(), target)
	return ignored("rows-kept", "The source removes rows of "+source+" without logging them, and the target keeps them. "+
		"A key that is used again then collides or overwrites.", cure)
}

// exchangeHarm judges a partition that is exchanged with, or made of, another table.
func (r *rehearsal) exchangeHarm(pair *match.Pair, e *event, other string) *finding.Finding {
	target := pair.Target.ID()
	for _, onTarget := range r.target.edits.on(target) {
		if onTarget.startedFrom(target) && strings.EqualFold(onTarget.rowsComeFrom(), other) {
			return nil
		}
	}
	cure := r.writer().Reload("empty that partition on the target", pair.Source.ID(), target)
	cure.AddHazards("the rows of " + other + " move too, so a copy of it on the target needs the same")
	return ignored("rows-exchanged",
		"Rows come into or leave "+e.before.Name+" with a partition, and none of them is logged. The target does not change.", cure)
}

// targetRemovedRows reports whether the target lost the rows that an event takes from the source.
func (r *rehearsal) targetRemovedRows(target *schema.Table, e *event) bool {
	var removed []string
	for _, onTarget := range r.target.edits.on(target.ID()) {
		if !onTarget.startedFrom(target.ID()) {
			continue
		}
		if onTarget.emptiesTable() {
			return true
		}
		removed = append(removed, onTarget.removedPartitions()...)
	}
	if r.target.wrote("DELETE", target.Name) {
		return true
	}
	if len(removed) == 0 || e.edit.emptiesTable() {
		return false
	}
	// With no twins there is nothing to hold against it: partitions with other bounds may hold the same rows between them.
	isKept := func(twin string) bool { return !list.HasFold(removed, twin) }
	return !slices.ContainsFunc(twinPartitions(target, e), isKept)
}
