package rule

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// ColumnOrder is the rule column-order.
var ColumnOrder = &Rule{
	ID:           "column-order",
	Summary:      "A shared column has another position on the target",
	Severity:     finding.Warning,
	SeverityText: "warning; error if the pipeline binds by position, info if by name",
	Problem: "A pipeline that binds by position puts each value into whatever column stands in its place. " +
		"Between like types nothing fails, and the data is wrong.",
	Cure:        "Put the target's columns in the source's order, with its own columns last; or make the pipeline bind by name.",
	Errors:      []string{"OGG-01161", "OGG-01163", "ORA-01722", "ORA-01840", "MySQL 1677", "MySQL 13146"},
	NeedsTarget: true,

	problems: []pipeline.ProblemKind{pipeline.MisplacesValues},
	pair:     checkColumnOrder,
}

func checkColumnOrder(pass *Pass, pair *match.Pair) {
	if isInStep(pair) {
		return
	}
	sent := sentColumns(pass, pair)
	slots := targetSlots(pair)
	shifts := findShifts(sent, slots)
	if len(shifts) == 0 {
		return
	}

	// Where key columns have to lead, the best order that the target can have is not the source's.
	best := pair.KeysFirst(sent)
	bestSlots := withoutOwnLeadingKeys(pair, slots)
	movesHelp := len(findShifts(best, bestSlots)) > 0
	keysInTheWay := !slices.Equal(best, sent) || len(bestSlots) < len(slots)

	f, harm := judgeShifts(pass, pair, shifts)
	if movesHelp {
		f.Variant = "moved"
		f.Message = "The columns are in another order on the target. " + harm + " " + describeMoves(pair, best)
	} else {
		f.Variant = "keys-first"
		f.Message = "The target has its key columns first, as its engine demands. " + harm
		if pair.Destination.Delivery.Binding != pipeline.ByPosition {
			f.Severity = finding.Info
			f.Effect = finding.None
		}
	}

	reported := pass.ReportPair(pair, f)
	if f.Severity == finding.Info {
		return
	}
	if movesHelp {
		pass.Fix.Reorder(reported, pair)
	}
	if keysInTheWay {
		pass.Fix.Advise(reported, "have the pipeline name the columns of "+pair.Target.Name+", whose key columns have to stay first")
	}
}

// isInStep reports whether each column has its partner in the same place, as in most tables.
func isInStep(pair *match.Pair) bool {
	for i := range pair.Columns {
		if pair.Columns[i].Source == nil || pair.Columns[i].Position != i {
			return false
		}
	}
	return true
}

// sentColumns returns the source columns that a row is sent with.
func sentColumns(pass *Pass, pair *match.Pair) []*match.ColumnPair {
	sent := make([]*match.ColumnPair, 0, len(pair.Source.Columns))
	for i := range pair.SourceColumns() {
		column := &pair.Columns[i]
		if column.Target != nil || !column.Omitted && pass.Match.IsSent(column.Source) {
			sent = append(sent, column)
		}
	}
	return sent
}

// targetSlots returns the positions of the target columns that take a sent row's values, one after the other.
func targetSlots(pair *match.Pair) []int {
	slots := make([]int, 0, len(pair.Target.Columns))
	for position := range pair.Target.Columns {
		name := pair.Target.Columns[position].Name
		if !pair.IsControlColumn(name) || pair.SourceOf(name) != nil {
			slots = append(slots, position)
		}
	}
	return slots
}

// withoutOwnLeadingKeys leaves out the key columns that only the target has, and that cannot leave its front.
func withoutOwnLeadingKeys(pair *match.Pair, slots []int) []int {
	keys := pair.LeadingKeys()
	return slices.DeleteFunc(slices.Clone(slots), func(position int) bool {
		return position < keys && pair.SourceOf(pair.Target.Columns[position].Name) == nil
	})
}

// shift is a value that would miss its column if values went by position.
type shift struct {
	column *match.ColumnPair
	// landsIn is nil when the row has more values than the target has columns.
	landsIn *schema.Column
}

// findShifts returns nothing if every column that both sides have gets its own value.
func findShifts(sent []*match.ColumnPair, slots []int) []shift {
	var shifts []shift
	for i, column := range sent {
		switch {
		case i >= len(slots) && column.Target != nil:
			shifts = append(shifts, shift{column: column})
		case i < len(slots) && slots[i] != column.Position:
			shifts = append(shifts, shift{column: column, landsIn: &column.Pair.Target.Columns[slots[i]]})
		}
	}
	if !slices.ContainsFunc(shifts, func(s shift) bool { return s.column.Target != nil }) {
		return nil
	}
	return shifts
}

// judgeShifts returns a finding without its message, and the sentences that say what the shifts do.
func judgeShifts(pass *Pass, pair *match.Pair, shifts []shift) (f finding.Finding, harm string) {
	var landings []string
	for _, s := range shifts {
		if s.landsIn == nil {
			landings = append(landings, s.column.Source.Name+" nowhere")
		} else {
			landings = append(landings, s.column.Source.Name+" in "+s.landsIn.Name)
		}
	}

	f = finding.Finding{
		Effect: finding.Silent,
		Source: list.Order(catalog.ColumnNames(pair.Source)),
		Target: list.Order(catalog.ColumnNames(pair.Target)),
	}
	delivery := &pair.Destination.Delivery
	switch delivery.Binding {
	case pipeline.ByName:
		f.Severity = finding.Info
		f.Effect = finding.None
		harm = "Values go by name, so they arrive."
	case pipeline.ByPosition:
		f.Severity = finding.Error
		harm = "Values go by position, so they land wrongly: " + list.Few(landings) + "."
		if delivery.HidesErrors == "" && slices.ContainsFunc(shifts, func(s shift) bool { return typesClash(pass, s) }) {
			f.Effect = finding.Stops
			harm += " The types clash, which " + pass.Match.Stops() + "."
		}
	default:
		f.Severity = finding.Warning
		harm = "By position, values would land wrongly: " + list.Few(landings) + "."
	}
	return f, harm
}

// typesClash reports whether a value cannot be put into the column that stands in its place.
func typesClash(pass *Pass, s shift) bool {
	switch {
	case s.landsIn == nil:
		return false
	case pass.Pipeline.Convert != nil, s.column.Pair.Destination.Delivery.Convert != nil:
		return s.column.Pair.Convert(s.column.Source, s.landsIn).Refused != ""
	}
	losses := pass.Match.Losses(pass.Source.Domain(s.column.Source), pass.Target.Domain(s.landsIn))
	return slices.ContainsFunc(losses, func(loss value.Loss) bool { return loss.Aspect == value.Kind })
}

// describeMoves names the fewest moves that put the target's columns in an order.
func describeMoves(pair *match.Pair, order []*match.ColumnPair) string {
	stays := match.Staying(order)
	lastShared := -1
	place := " first"
	var moves []string
	for _, column := range order {
		switch {
		case column.Target == nil:
			moves = append(moves, "add "+column.Source.Name+place)
		case !stays[column.Position]:
			moves = append(moves, "move "+column.Target.Name+place)
		}
		lastShared = max(lastShared, column.Position)
		place = " after " + column.Source.Name
	}

	keys := pair.LeadingKeys()
	for _, column := range pair.TargetOnlyColumns() {
		canMove := column.Position >= keys && !pair.IsControlColumn(column.Target.Name)
		if canMove && column.Position < lastShared {
			moves = append(moves, "move "+column.Target.Name+" last")
		}
	}
	return "Fewest moves: " + list.Few(moves) + "."
}
