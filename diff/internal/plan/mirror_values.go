package plan

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// convertAlike converts the target's stored values by the expression that converts the source's, where the two columns are alike.
func (b *runbook) convertAlike(e *event) []finding.Step {
	r := b.rehearsal
	using := e.op().(change.AlterColumn).Using
	// The default that goes with the new type is set by a later part of the change.
	wanted := *e.newColumn
	if end := b.planner.alone.source.table(e.after.ID()); end != nil && end.Column(wanted.Name) != nil {
		wanted.Default = end.Column(wanted.Name).Default
	}

	var steps []finding.Step
	for _, pair := range e.pairs {
		if pair.Target == nil || !r.now().SameFamily() || r.merged[pair.Target.ID()] {
			continue
		}
		target := r.target.table(pair.Target.ID())
		differs := func(c schema.Column) bool {
			twin := target.Column(c.Name)
			isUsed := c.Name == wanted.Name || catalog.Mentions(using, c.Name)
			return isUsed && (twin == nil || twin.Type != c.Type)
		}
		if target != nil && !slices.ContainsFunc(e.before.Columns, differs) {
			converted := r.stepWriter().Convert(target, &wanted, using)
			steps = append(steps, b.runAllOnTarget(converted, "the stored values have to be converted as the source's are")...)
		}
	}
	return steps
}

// renameLabel repeats the renaming of an enum's label, if the target has the type and the label.
func (b *runbook) renameLabel(rename change.AlterType) []finding.Step {
	r := b.rehearsal
	hasLabel := func(t schema.UserType) bool {
		return t.Name == rename.Name.Name && slices.Contains(t.Labels, rename.OldLabel)
	}
	if !slices.ContainsFunc(r.target.side.Catalog.Types, hasLabel) {
		return nil
	}
	steps := r.stepWriter().Render(r.target.side, nil, finding.PhaseTypes, rename)
	return b.runAllOnTarget(steps, "the target's rows have to read as the source's do")
}
