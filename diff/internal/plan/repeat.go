package plan

import (
	"reflect"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// repeat gives the target the source's own statement, with the storage and the options that the model does not hold.
// It does so for one that only adds, where the two tables are alike. The fixes of the findings do the rest.
func (b *runbook) repeat(statement *proposal.Statement, events []*event) []finding.Step {
	r := b.rehearsal
	d := r.target.side.Dialect
	isWanted := r.pipeline.MirrorsStatements && d.Repeat != nil && d.Family == r.source.side.Dialect.Family
	if !isWanted || b.planner.script != nil || statement.Manual || len(events) == 0 {
		return nil
	}
	if slices.ContainsFunc(events, func(e *event) bool { return !r.canRepeat(e) }) {
		return nil
	}

	source := events[0].table().ID()
	target := events[0].pairs[0].Destination.Name
	if existing := events[0].pairs[0].Target; existing != nil {
		target = existing.ID()
	}
	step := finding.Step{On: pipeline.OnTarget, Kind: finding.Statement, Why: "the target gets what the source does"}
	step.Run = d.Repeat(statement.Statement, source, target)
	for _, c := range statement.Changes {
		c.Table = target
		step.Changes = append(step.Changes, c)
	}
	if step.Run == "" {
		return nil
	}
	step.AddHazards("any tablespace that it names has to be on the target too")
	return []finding.Step{b.runOnTarget(step)}
}

func (r *rehearsal) canRepeat(e *event) bool {
	if e.verdict.Handling != pipeline.Ignored || len(e.pairs) != 1 {
		return false
	}
	pair := e.pairs[0]
	delivery := &pair.Destination.Delivery
	isMapped := len(delivery.Columns) > 0 || delivery.Appends || pair.Table.Route.Omits != nil
	if isMapped || !strings.EqualFold(pair.Destination.Name.Name, e.table().Name) {
		return false
	}
	if create, creates := e.op().(change.CreateTable); creates {
		return pair.Target == nil && create.Like == nil && len(create.FilledFrom) == 0 && !hasForeignKey(e.after)
	}
	return pair.Target != nil && !r.merged[pair.Target.ID()] && addsAlike(e, pair.Target)
}

// addsAlike reports whether an event adds something that the target lacks, and can take as it stands.
func addsAlike(e *event, target *schema.Table) bool {
	switch op := e.op().(type) {
	case change.AddColumn:
		// A NOT NULL without a default needs an empty table.
		return match.FindColumn(target, op.Column.Name) == nil && (!op.Column.NotNull || op.Column.Default != "")
	case change.AddIndex:
		hasIt := slices.ContainsFunc(target.Indexes, func(index schema.Index) bool { return index.Name == op.Index.Name })
		lacksColumn := slices.ContainsFunc(catalog.PlainColumns(op.Index.Parts), func(name string) bool {
			return target.Column(name) == nil
		})
		return !op.Index.Unique && !hasIt && !lacksColumn
	case change.AddPartition, change.Repartition:
		return reflect.DeepEqual(e.before.Partitioning, target.Partitioning)
	}
	return false
}

// hasForeignKey reports whether a table refers to another, which the target need not have.
func hasForeignKey(t *schema.Table) bool {
	return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Kind == schema.ForeignKey })
}
