package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// mirror repeats a rename or a removal on the target, where that hits nothing else.
func (b *runbook) mirror(e *event) (steps []Step) {
	for _, p := range e.pairs {
		if p.target() == nil || b.merged[p.target().ID()] {
			continue
		}
		t := b.rehearsal.target.editor.Subject(change.Change{Table: p.target().ID()})
		op, why := b.counterpart(p, e)
		if t == nil || op == nil || b.refusal(b.tgt, t, op) != "" {
			continue
		}
		for _, step := range b.render(b.tgt, t, onColumns, op) {
			step.Why = why
			steps = append(steps, b.onTarget(step))
		}
	}
	return steps
}

// settledBy reports whether a finding goes away once the target has repeated one of the removals.
func settledBy(removals []*event, f *Finding) bool {
	return slices.ContainsFunc(removals, func(e *event) bool {
		if f.Rule == columnOrder.ID {
			return e.kind == pipeline.DropColumn && e.after.Name == f.Table
		}
		return f.Rule == tableMissing.ID && e.kind == pipeline.DropPartition && slices.ContainsFunc(e.pairs, func(p *pair) bool {
			if p.target() == nil {
				return false
			}
			op, _ := samePartitions(p.target(), e).(change.Detach)
			return strings.EqualFold(op.Child.Name, f.Table)
		})
	})
}

func (b *runbook) counterpart(p *pair, e *event) (op change.Op, why string) {
	const stale = "the pipeline does not carry it, and the target would keep the rows"
	switch {
	case e.old != nil && p.from(e.old.Name).target == nil:
	case e.kind == pipeline.RenameColumn && !p.from(e.old.Name).mapped:
		return change.RenameColumn{From: p.from(e.old.Name).target.Name, To: b.targetName(e.fresh.Name)}, "a rename keeps the values that a new column would lack"
	case e.kind == pipeline.RenameTable && strings.EqualFold(p.target().Name, e.before.Name) && e.before.Name != e.after.Name:
		return change.RenameTable{To: schema.Name{Name: b.targetName(e.after.Name)}}, "a rename keeps the rows that a new table would lack"
	case e.kind == pipeline.DropColumn:
		return change.DropColumn{Name: p.from(e.old.Name).target.Name}, "the source no longer sends it"
	case e.kind == pipeline.DropTable:
		return change.DropTable{}, stale
	case e.kind == pipeline.Truncate && !e.onPartition():
		return change.Truncate{}, stale
	case e.kind == pipeline.Truncate || e.kind == pipeline.DropPartition:
		return samePartitions(p.target(), e), stale
	}
	return nil, ""
}

// samePartitions does to the target's partitions what an event does to the source's, if it has them all.
func samePartitions(target *schema.Table, e *event) change.Op {
	twins := twinPartitions(target, e)
	_, detaches := e.Op.(change.Detach)
	switch {
	case len(twins) == 0:
		return nil
	case detaches && len(twins) == 1 && strings.EqualFold(twins[0], partitionsRemoved(e.edit)[0]):
		return change.Detach{Child: schema.Name{Schema: target.Schema, Name: twins[0]}}
	case e.dropsPartition():
		return change.DropPartition{Name: twins[0]}
	}
	return change.Truncate{Partitions: twins}
}

// partitionsRemoved names the partitions whose rows a change takes out of their table.
func partitionsRemoved(e edit) []string {
	switch op := e.Op.(type) {
	case change.Truncate:
		return choose(e.onPartition(), []string{e.Table.Name}, op.Partitions)
	case change.DropPartition:
		return []string{op.Name}
	case change.Detach:
		return []string{op.Child.Name}
	case change.DropTable:
		return choose(e.onPartition(), []string{e.Table.Name}, nil)
	}
	return nil
}

// twinPartitions names the target's partitions that have the bounds of those an event removes, or none if it lacks one.
func twinPartitions(target *schema.Table, e *event) (twins []string) {
	names := partitionsRemoved(e.edit)
	for i := 0; e.before.Partitioning != nil && target.Partitioning != nil && i < len(e.before.Partitioning.Partitions); i++ {
		if !hasFold(names, e.before.Partitioning.Partitions[i].Name) {
			continue
		}
		for j, twin := range target.Partitioning.Partitions {
			if rowsOf(target.Partitioning, j) == rowsOf(e.before.Partitioning, i) && rowsOf(target.Partitioning, j) != "" {
				twins = append(twins, twin.Name)
			}
		}
	}
	return choose(len(twins) == len(names), twins, nil)
}

// rowsOf words the rows of a range or list partition, or returns "".
func rowsOf(level *schema.Partitioning, i int) string {
	p := level.Partitions[i]
	if len(p.From) == 0 && len(p.To) > 0 {
		p.From = choose(i == 0, []string{"MINVALUE"}, level.Partitions[max(i-1, 0)].To)
	}
	if len(p.To)+len(p.Values) == 0 {
		return ""
	}
	return strings.ToLower(fmt.Sprint(level.Key, p.From, p.To, p.Values))
}
