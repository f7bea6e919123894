package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// staleDefinition finds the processes that run on with a table's old columns.
func (r *rehearsal) staleDefinition(e *event) *finding.Finding {
	stale := e.verdict.StaleOnSource
	for _, pair := range e.pairs {
		if pair.Target != nil && len(r.target.edits.on(pair.Target.ID())) > 0 {
			stale = slices.Concat(e.verdict.StaleOnSource, e.verdict.StaleOnTarget)
		}
	}
	if len(stale) == 0 || e.before == nil || didAny[change.CreateTable](r.source, e.before.ID()) {
		return nil
	}
	f := &finding.Finding{Rule: rule.RestartPending.ID, Severity: finding.Error, Effect: finding.Stops, Variant: "planned"}
	harm := "the first row that does not fit it stops the pipeline"
	if e.kind == pipeline.AddColumn {
		f.Effect = finding.Silent
		harm = e.newColumn.Name + " arrives empty"
	}
	f.Message = fmt.Sprintf("The old definition of %s stays in %s until a restart, and meanwhile %s.",
		e.before.Name, strings.Join(stale, " and "), harm)
	return f
}

// withoutEchoes drops the findings of staleDefinition on the tables that fail already.
func withoutEchoes(harm, others []*finding.Finding) []*finding.Finding {
	failing := tableSet{}
	for _, f := range slices.Concat(harm, others) {
		if f.Severity == finding.Error && f.Rule != rule.RestartPending.ID {
			failing.add(f.Table)
		}
	}
	return slices.DeleteFunc(harm, func(f *finding.Finding) bool { return f.Rule == rule.RestartPending.ID && failing.has(f.Table) })
}

// replayHarm finds a statement that does something else when the target runs it.
func (r *rehearsal) replayHarm(pair *match.Pair, e *event) *finding.Finding {
	if pair.Target == nil || !e.isReplayed() {
		return nil
	}
	if e.kind == pipeline.DropPartition {
		return widerPartition(pair.Target, e)
	}
	if !e.verdict.Reevaluates || e.kind != pipeline.AddColumn || didAny[change.CreateTable](r.source, e.after.ID()) {
		return nil
	}
	column := e.newColumn
	_, isConstant := valueInOldRows(r.source.side, column)
	if isConstant || column.Default == "" || strings.EqualFold(column.Default, "NULL") {
		return nil
	}
	message := fmt.Sprintf("The target runs the statement again, and works out %s anew. "+
		"The rows that exist get other values in %s there.",
		column.Default, column.Name)
	cure := r.writer().Backfill(e.before, column.Name, pair.Target, column.Name)
	// Without a key that both sides agree on, no row can be found to backfill.
	if e.before.PrimaryKey() == nil {
		cure = r.writer().Reload("empty "+pair.Target.Name+" on the target", e.after.ID(), pair.Target.ID())
	}
	return ignored("volatile-default", message, cure)
}

// widerPartition finds a partition that is removed by its name, and has other bounds on the target.
func widerPartition(target *schema.Table, e *event) *finding.Finding {
	if e.before.Partitioning == nil || target.Partitioning == nil {
		return nil
	}
	for _, name := range e.edit.removedPartitions() {
		hasName := func(p schema.Partition) bool { return strings.EqualFold(p.Name, name) }
		onSource := slices.IndexFunc(e.before.Partitioning.Partitions, hasName)
		onTarget := slices.IndexFunc(target.Partitioning.Partitions, hasName)
		if onSource < 0 || onTarget < 0 || boundsOf(e.before.Partitioning, onSource) == boundsOf(target.Partitioning, onTarget) {
			continue
		}
		return ignored("other-rows-removed",
			"The target's "+name+" has other bounds, so the same statement removes other rows there than on the source.",
			doBeforehand("give "+name+" the source's bounds on the target, or keep the statement from being carried; then plan again"))
	}
	return nil
}
