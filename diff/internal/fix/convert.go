package fix

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Convert gives a target column the type of a source's by the user's own expression, with all the steps that this takes.
func (w *Writer) Convert(target *schema.Table, source *schema.Column, using string) []finding.Step {
	old := target.Column(source.Name)
	var design columnDesign
	newType := w.designType(&design, source, false)
	op := change.AlterColumn{Name: old.Name, Type: &newType, Recomputes: true, Using: using}
	if old.Default != "" {
		op.Default = &source.Default
	}
	if w.refusal(w.target, target, op) != "" {
		return nil
	}

	changed := op.Applied(*old)
	steps := w.carryOut(w.target, target, finding.PhaseColumns, op)
	holder := &finding.Finding{Fix: slices.Concat(w.createExtensions(&changed), design.prerequisites, steps)}
	w.retypes = append(w.retypes, retype{
		column:     tableColumn{table: target, name: old.Name},
		findings:   []*finding.Finding{holder},
		steps:      steps,
		upsetsKeys: !w.canJoin(old, &changed),
	})
	w.Finish()

	var ordered []finding.Step
	for _, scripted := range finding.Script([][]finding.Step{holder.Fix}) {
		ordered = append(ordered, scripted.Step)
	}
	return ordered
}
