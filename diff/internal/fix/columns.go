package fix

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// fixColumns writes one statement for each column that needs any, in the order that the columns should end up in.
// It returns the columns that can be redefined only once the old key is gone.
func (x *pairFix) fixColumns() (leavingKey []*match.ColumnPair) {
	if !x.wantsColumnChange() {
		return nil
	}
	order := x.finalOrder()
	canPlace := x.writer.target.Dialect.PlacesColumns
	orderMatters := x.pair.Destination.Delivery.Binding != pipeline.ByName
	// A new column can push a target-only one into the place of a shared one.
	if x.reorder == nil && canPlace && orderMatters && x.writer.options.KeepOrder {
		x.reorder = x.firstAddition(order)
	}

	names, leavingKey := x.writeColumns(order)
	if !canPlace && orderMatters {
		x.reorderAfterwards(order, names)
	}
	return leavingKey
}

// finalOrder lists the columns that the target will have, in the order that they should be in.
func (x *pairFix) finalOrder() []*match.ColumnPair {
	var order []*match.ColumnPair
	for i := range x.pair.Columns {
		if column := &x.pair.Columns[i]; column.Target != nil || x.wantsOf(column).add != nil {
			order = append(order, column)
		}
	}
	return x.pair.KeysFirst(order)
}

func (x *pairFix) firstAddition(order []*match.ColumnPair) *finding.Finding {
	for _, column := range order {
		if f := x.wantsOf(column).add; f != nil {
			return f
		}
	}
	return nil
}

// writeColumns adds, alters and moves the columns. It returns their names, and those that wait for the old key to go.
func (x *pairFix) writeColumns(order []*match.ColumnPair) (names []string, leavingKey []*match.ColumnPair) {
	moves := x.reorder != nil && x.writer.target.Dialect.PlacesColumns
	stays := match.Staying(order)
	place := change.Position{First: true}
	for _, column := range order {
		if column.Target == nil {
			if name := x.addColumn(column, place); name != "" {
				names = append(names, name)
				place = change.Position{After: name}
			}
			continue
		}

		name := column.Target.Name
		var moveTo change.Position
		if moves && !stays[column.Position] && !x.pair.IsControlColumn(name) {
			moveTo = place
		}
		if x.wantsOf(column).leavesKey {
			// While the old key holds a column, it can be neither NULL nor a LOB.
			x.move(column, moveTo)
			leavingKey = append(leavingKey, column)
		} else {
			x.redefine(column, finding.PhaseColumns, moveTo)
		}
		names = append(names, name)
		place = change.Position{After: name}
	}
	return names, leavingKey
}

// addColumn returns the new column's name, or "" if it cannot be added.
func (x *pairFix) addColumn(column *match.ColumnPair, place change.Position) string {
	w := x.writer
	target := x.pair.Target
	wants := x.wantsOf(column)
	f := wants.add
	design := w.designColumn(x.pair.Source, column.Source, slices.Contains(x.pair.Table.Key.Columns, column.Source.Name))
	f.AddFix(design.prerequisites...)

	added := design.column
	key := sharedKey{what: addColumn, object: target.ID(), part: added.Name}
	if w.current(target).Column(added.Name) != nil {
		// Another table that is merged into this one has added it.
		f.AddFix(w.shared[key]...)
		return added.Name
	}

	// The rows that are there have no value for it yet.
	added.NotNull = added.NotNull && added.Default != ""
	op := change.AddColumn{Column: added}
	isPlaced := w.target.Dialect.PlacesColumns && !x.isLast(place)
	if isPlaced {
		op.Position = place
	}
	if why := cmp.Or(w.nameFault(added.Name), w.refusal(w.target, target, op)); why != "" {
		w.Rebuild(f, x.pair, why)
		return ""
	}

	needsValues := added.Generated == ""
	steps := w.share(key, func() []finding.Step {
		steps := w.carryOut(w.target, target, finding.PhaseColumns, op)
		if needsValues && !w.options.InRunbook {
			steps[0].AddHazards("needs a backfill")
		}
		steps[0].AddHazards(design.note)
		return steps
	})
	wants.addedAs = added.Name
	f.AddFix(steps...)
	if x.wrongOrder && isPlaced {
		x.reorder.AddFix(steps...)
	}
	if needsValues {
		f.AddFix(w.Backfill(x.pair.Source, column.Source.Name, target, added.Name))
	}
	return added.Name
}

// isLast reports whether a place is where a new column goes anyway.
func (x *pairFix) isLast(place change.Position) bool {
	columns := x.writer.current(x.pair.Target).Columns
	return len(columns) > 0 && columns[len(columns)-1].Name == place.After
}

// reorderAfterwards sees to the order where a column cannot be given a place.
func (x *pairFix) reorderAfterwards(order []*match.ColumnPair, names []string) {
	w := x.writer
	target := x.pair.Target
	have := slices.DeleteFunc(catalog.ColumnNames(w.current(target)), x.pair.IsControlColumn)
	wanted := slices.DeleteFunc(slices.Clone(names), x.pair.IsControlColumn)
	if slices.Equal(have, wanted) {
		return
	}

	f := x.reorder
	if f == nil {
		// The order is right today, and adding a column at the end upsets it.
		first := slices.IndexFunc(order, func(column *match.ColumnPair) bool { return x.wantsOf(column).addedAs != "" })
		if first < 0 || !w.options.KeepOrder {
			return
		}
		wants := x.wantsOf(order[first])
		f = wants.add
		f.AddFix(w.instruction(finding.PhaseColumns,
			"note that "+wants.addedAs+" lands behind the target's own columns, which puts it in another position than on the source"))
	}

	if ops := w.target.Dialect.Reorder(w.target.Writer(w.current(target)), names); len(ops) > 0 {
		w.Change(f, w.target, target, finding.PhaseColumns, ops...)
	} else {
		w.Rebuild(f, x.pair, "if the pipeline binds by position: columns cannot be moved")
	}
}
