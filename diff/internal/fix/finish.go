package fix

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/schema"
)

type tableColumn struct {
	// table is nil if it was not read.
	table *schema.Table
	name  string
}

// retype is a column's new type, which a foreign key or a view may not allow.
type retype struct {
	column   tableColumn
	findings []*finding.Finding
	steps    []finding.Step
	// undo gives the column its old definition.
	undo string
	// upsetsKeys is set if a foreign key on the column has to be dropped for it.
	upsetsKeys bool
	// isChoice is set if the script only shows it.
	isChoice bool
}

// Finish drops the foreign keys and the views that stand in the way of the changes of type, and makes them again afterwards.
// Where one could not be put back, a person has to decide.
func (w *Writer) Finish() {
	if len(w.retypes) == 0 {
		return
	}
	held := map[tableColumn]bool{}
	for _, r := range w.retypes {
		if r.isChoice {
			held[r.column] = true
		}
	}

	views := w.findViews()
	keys := w.blockingKeys()
	w.holdBackUnderViews(views, held)
	w.holdBackUnderKeys(keys, held)
	w.liftViews(views, held)
	w.liftForeignKeys(keys, held)
}

// surround gives some changes of type the steps that take a thing out of their way and put it back.
func (w *Writer) surround(retypes []retype, held map[tableColumn]bool, steps []finding.Step) {
	if !slices.ContainsFunc(retypes, func(r retype) bool { return !held[r.column] }) {
		leaveToPerson(steps)
	}
	joinInTransaction(w.target, steps)
	for _, r := range retypes {
		attach(r.findings, steps...)
	}
}

// holdBack turns the column's statements into ones for a person to run.
func (r retype) holdBack(why string) {
	r.edit(func(step *finding.Step) {
		step.Manual = true
		step.Why = why
	})
}

// edit changes each copy that the findings have of the column's statements.
func (r retype) edit(change func(step *finding.Step)) {
	for _, f := range r.findings {
		for i := range f.Fix {
			if slices.ContainsFunc(r.steps, func(own finding.Step) bool { return own.Order == f.Fix[i].Order }) {
				change(&f.Fix[i])
			}
		}
	}
}
