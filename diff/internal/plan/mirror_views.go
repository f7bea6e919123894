package plan

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/fix"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// aroundViews drops the target's views before the steps of a removal that they would refuse. Those that the source has
// at the end of the change come back as it has them, with their own owners and grants.
func (b *runbook) aroundViews(writer *fix.Writer, target *schema.Table, op change.Op, removal []finding.Step) []finding.Step {
	d := b.rehearsal.target
	index := d.viewIndex()
	views := index.WithReaders(d.viewsInWayOf(target, op))
	if len(views) == 0 {
		return removal
	}

	var drops, creates []finding.Step
	for _, view := range views {
		name := schema.Name{Schema: view.Schema, Name: view.Name}
		drops = append(drops, writer.DropView(view, index.PartsOf(view)))
		if final := b.planner.alone.source.view(name); final != nil {
			wanted := *view
			wanted.SQL = final.SQL
			wanted.Inexact = final.Inexact
			creates = slices.Insert(creates, 0, writer.CreateView(&wanted, b.planner.alone.source.viewIndex().PartsOf(final)))
		} else if !slices.ContainsFunc(b.planner.today.Comparison.Source.Definitions(), isCalled(view.Name)) {
			advice := doBeforehand("rewrite or drop the target's own view " + view.Name + ", which reads what the change removes")
			b.preconditions = append(b.preconditions, advice)
			drops = drops[:len(drops)-1]
		}
	}
	steps := slices.Concat(drops, removal, creates)
	for i := range steps {
		steps[i].Transaction = steps[0].Order
		steps[i].Destructive = removal[0].Destructive
	}
	return steps
}

func isCalled(name string) func(schema.Definition) bool {
	return func(d schema.Definition) bool { return d.Name == name }
}
