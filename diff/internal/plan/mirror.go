package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// mirror repeats a rename or a removal on the target, where that hits nothing else.
func (b *runbook) mirror(e *event) []finding.Step {
	r := b.rehearsal
	var steps []finding.Step
	for _, pair := range e.pairs {
		if pair.Target == nil || r.merged[pair.Target.ID()] {
			continue
		}
		target := r.target.table(pair.Target.ID())
		op, why := r.counterpart(pair, e)
		if target == nil || op == nil || r.targetRefuses(target, op) != "" {
			continue
		}
		writer := r.stepWriter()
		rendered := writer.Render(r.target.side, target, finding.PhaseColumns, op)
		if r.leavesSchema(e) && e.after.Schema != "" {
			create := change.CreateSchema{Name: e.after.Schema}
			rendered = slices.Concat(writer.Render(r.target.side, nil, finding.PhaseServer, create), rendered)
		}
		steps = append(steps, b.runAllOnTarget(b.aroundViews(writer, target, op, rendered), why)...)
	}
	return steps
}

// runAllOnTarget takes as done some steps that one writer has numbered, and gives a reason to those that have none.
func (b *runbook) runAllOnTarget(steps []finding.Step, why string) []finding.Step {
	b.writers++
	for i, step := range steps {
		step.Why = cmp.Or(step.Why, why)
		steps[i] = b.runOnTarget(step)
	}
	return steps
}

// counterpart returns the change that does to the target what an event does to the source, or nil.
func (r *rehearsal) counterpart(pair *match.Pair, e *event) (op change.Op, why string) {
	const rowsWouldStay = "the pipeline does not carry it, and the target would keep the rows"
	switch e.kind {
	case pipeline.RenameColumn:
		// A mapping goes on naming the target's column as it is.
		if column := pair.BySource(e.oldColumn.Name); column.Target != nil && !column.Mapped {
			rename := change.RenameColumn{From: column.Target.Name, To: r.now().TargetName(e.newColumn.Name)}
			return rename, "a rename keeps the values that a new column would lack"
		}
	case pipeline.DropColumn:
		if column := pair.BySource(e.oldColumn.Name); column.Target != nil {
			return change.DropColumn{Name: column.Target.Name, Unused: r.leavesUnused(e)}, "the source no longer sends it"
		}
	case pipeline.RenameTable:
		if r.leavesSchema(e) {
			to := schema.Name{Schema: cmp.Or(e.after.Schema, r.source.side.DefaultSchema()), Name: e.after.Name}
			return change.RenameTable{To: to}, "the pipeline looks for the table in the same schema"
		}
		if strings.EqualFold(pair.Target.Name, e.before.Name) && e.before.Name != e.after.Name {
			rename := change.RenameTable{To: schema.Name{Name: r.now().TargetName(e.after.Name)}}
			return rename, "a rename keeps the rows that a new table would lack"
		}
	case pipeline.DropTable:
		return change.DropTable{}, rowsWouldStay
	case pipeline.Truncate, pipeline.DropPartition:
		if e.edit.emptiesTable() {
			return change.Truncate{}, rowsWouldStay
		}
		return partitionCounterpart(pair.Target, e), rowsWouldStay
	}
	return nil, ""
}

// leavesUnused reports whether an event only marks its column as unused, and the target can do the same.
func (r *rehearsal) leavesUnused(e *event) bool {
	drop, _ := e.op().(change.DropColumn)
	return drop.Unused && r.source.side.Dialect.Family == r.target.side.Dialect.Family
}

// noteRemoval records an event that the target repeats behind the source.
func (s *stage) noteRemoval(e *event) {
	s.removals.add(e, e.edit)
	if e.kind != pipeline.DropPartition {
		return
	}
	for _, pair := range e.pairs {
		if pair.Target == nil {
			continue
		}
		if detach, detaches := partitionCounterpart(pair.Target, e).(change.Detach); detaches {
			s.detached.add(detach.Child.Name)
		}
	}
}

// mirrorEnds reports whether a finding goes away once the target has repeated the stage's removals.
func (s *stage) mirrorEnds(f *finding.Finding) bool {
	switch f.Rule {
	case rule.ColumnOrder.ID:
		dropsColumn := func(e *event) bool { return e.kind == pipeline.DropColumn && e.leaves(f.Table) }
		return slices.ContainsFunc(s.removals.on(f.TableName()), dropsColumn)
	case rule.TableMissing.ID:
		return s.detached.has(f.Table)
	}
	return false
}

// partitionCounterpart does to the target's partitions what an event does to the source's, if it has them all.
func partitionCounterpart(target *schema.Table, e *event) change.Op {
	twins := twinPartitions(target, e)
	detach, detaches := e.op().(change.Detach)
	switch {
	case len(twins) == 0:
		return nil
	case detaches && strings.EqualFold(twins[0], detach.Child.Name):
		return change.Detach{Child: schema.Name{Schema: target.Schema, Name: twins[0]}}
	case e.edit.dropsPartition():
		return change.DropPartition{Name: twins[0]}
	}
	return change.Truncate{Partitions: twins}
}

// twinPartitions names the target's partitions that have the bounds of those an event removes, or none if it lacks one.
func twinPartitions(target *schema.Table, e *event) []string {
	source := e.before.Partitioning
	if source == nil || target.Partitioning == nil {
		return nil
	}

	removed := e.edit.removedPartitions()
	var twins []string
	for i, partition := range source.Partitions {
		if !list.HasFold(removed, partition.Name) {
			continue
		}
		bounds := boundsOf(source, i)
		for j, twin := range target.Partitioning.Partitions {
			if bounds != "" && boundsOf(target.Partitioning, j) == bounds {
				twins = append(twins, twin.Name)
			}
		}
	}
	if len(twins) != len(removed) {
		return nil
	}
	return twins
}

// boundsOf writes the key and bounds of a range or list partition so that they compare, or returns "".
func boundsOf(level *schema.Partitioning, i int) string {
	p := level.Partitions[i]
	if len(p.To) == 0 && len(p.Values) == 0 {
		return ""
	}
	// A range with no start of its own starts where the last one ended.
	if len(p.To) > 0 && len(p.From) == 0 {
		p.From = []string{"MINVALUE"}
		if i > 0 {
			p.From = level.Partitions[i-1].To
		}
	}
	return strings.ToLower(fmt.Sprint(level.Key, p.From, p.To, p.Values))
}
