package fix

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// viewsInWay holds the target's views that would refuse a change of type. Rules, policies and triggers count as views here.
type viewsInWay struct {
	all *definition.Views
	// of has those of each retyped column, in the order in which they can be dropped.
	of map[tableColumn][]*schema.Definition
}

func (w *Writer) findViews() viewsInWay {
	views := viewsInWay{all: w.target.Views(), of: map[tableColumn][]*schema.Definition{}}
	for _, r := range w.retypes {
		table := r.column.table.ID()
		users := slices.Concat(views.all.Using(table, r.column.name), views.all.Reading(table, r.column.name))
		views.of[r.column] = views.all.WithReaders(users)
	}
	return views
}

// holdBackUnderViews leaves to a person the changes of type under a view that a script could not make again.
func (w *Writer) holdBackUnderViews(views viewsInWay, held map[tableColumn]bool) {
	for _, r := range w.retypes {
		for _, view := range views.of[r.column] {
			if !held[r.column] && w.remake(view, views.all.PartsOf(view)).Manual {
				held[r.column] = true
				r.holdBack("the " + string(view.Kind) + " " + view.Name + " has to be dropped, and cannot be made again from what was read")
			}
		}
	}
}

// liftViews drops the views before the changes of type and makes them again afterwards, in one transaction.
func (w *Writer) liftViews(views viewsInWay, held map[tableColumn]bool) {
	retypesUnder := map[*schema.Definition][]retype{}
	var blocking []*schema.Definition
	for _, r := range w.retypes {
		for _, view := range views.of[r.column] {
			retypesUnder[view] = append(retypesUnder[view], r)
			blocking = append(blocking, view)
		}
	}
	ordered := views.all.WithReaders(blocking)

	drops := map[*schema.Definition]finding.Step{}
	for _, view := range ordered {
		drops[view] = w.DropView(view, views.all.PartsOf(view))
	}
	for _, view := range slices.Backward(ordered) {
		w.surround(retypesUnder[view], held, []finding.Step{drops[view], w.CreateView(view, views.all.PartsOf(view))})
	}
}

// DropView drops one of the target's views. The parts are those that go with it.
func (w *Writer) DropView(view *schema.Definition, parts []*schema.Definition) finding.Step {
	step := w.statement(w.target, finding.PhaseDropViews, w.target.Writer(nil).Drop(view))
	step.Why = "a column cannot change under a " + string(view.Kind)
	if w.options.InRunbook {
		step.Undo = w.remake(view, parts).SQL + ";"
	}
	return step
}

// CreateView makes a view on the target, with its parts, owner and grants.
func (w *Writer) CreateView(view *schema.Definition, parts []*schema.Definition) finding.Step {
	step := w.statement(w.target, finding.PhaseCreateViews, w.remake(view, parts))
	if view.Owner == "" && definition.IsView(view.Kind) {
		step.AddHazards("it gets only the owner and the grants that the DDL states")
	}
	if w.options.InRunbook {
		step.Undo = w.target.Writer(nil).Drop(view).SQL + ";"
	}
	return step
}

// remake joins the statements that make a view, which are of no use one by one.
func (w *Writer) remake(view *schema.Definition, parts []*schema.Definition) dialect.Statement {
	statements := w.target.Writer(nil).Remake(view, parts)
	for _, t := range w.target.TablesIn(schema.Name{Schema: view.Schema, Name: view.Table}) {
		for _, trigger := range t.Triggers {
			if view.Kind == definition.Trigger && trigger.Name == view.Name && trigger.Fires != "" {
				statements = append(statements, w.target.Writer(t).SetFiring(trigger.Name, trigger.Fires)...)
			}
		}
	}

	joined := statements[0]
	for _, next := range statements[1:] {
		joined.SQL = w.target.Dialect.Terminated(joined.SQL) + "\n" + next.SQL
		joined.Manual = joined.Manual || next.Manual
	}
	return joined
}
