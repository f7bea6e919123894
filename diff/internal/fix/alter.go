package fix

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// alteration is the one statement that changes a column, as it is put together.
type alteration struct {
	writer *Writer
	pair   *match.Pair
	column *match.ColumnPair
	wants  *columnWants
	phase  finding.Phase
	// old is the target's column as the earlier fixes leave it.
	old *schema.Column

	op change.AlterColumn
	// served are the findings that op fixes.
	served []*finding.Finding
	// remainingLoss is what a new type still loses.
	remainingLoss string
	// narrowed is a type that a pipeline demands and that can lose stored values.
	narrowed *change.Type
	// asText is a type that would hold the source's values, at the price of the column's stricter one.
	asText *change.Type
}

// startAlteration returns nil if there is nothing to alter. A zero place leaves the column where it is.
func (x *pairFix) startAlteration(column *match.ColumnPair, phase finding.Phase, place change.Position) *alteration {
	wants := x.wantsOf(column)
	moves := place != change.Position{}
	if !moves && wants.isEmpty() {
		return nil
	}
	old := x.writer.current(x.pair.Target).Column(column.Target.Name)
	if old == nil {
		return nil
	}

	a := &alteration{
		writer: x.writer,
		pair:   x.pair,
		column: column,
		wants:  wants,
		phase:  phase,
		old:    old,
		op:     change.AlterColumn{Name: old.Name, Position: place},
	}
	if moves {
		a.served = append(a.served, x.reorder)
	}
	return a
}

// move puts a column in a place, and leaves its definition as it is.
func (x *pairFix) move(column *match.ColumnPair, place change.Position) {
	if a := x.startAlteration(column, finding.PhaseColumns, place); a != nil {
		a.write()
	}
}

// redefine does all that is wanted of a column, and moves it if it is given a place.
func (x *pairFix) redefine(column *match.ColumnPair, phase finding.Phase, place change.Position) {
	a := x.startAlteration(column, phase, place)
	if a == nil {
		return
	}
	a.retype()
	a.allowNull()
	a.storeValues()
	a.takeOver()
	a.write()
	a.writeNarrowing()
	a.offerText()
}

// try takes one more change into the statement. One that the engine refuses does not hold up the others.
func (a *alteration) try(findings []*finding.Finding, extended change.AlterColumn) {
	w := a.writer
	if why := w.refusal(w.target, a.pair.Target, extended); why != "" {
		a.workAround(findings, extended.Applied(*a.old), why)
		return
	}
	a.op = extended
	for _, f := range findings {
		if !slices.Contains(a.served, f) {
			a.served = append(a.served, f)
		}
	}
}

// workAround gives the way round a change that the engine refuses.
func (a *alteration) workAround(findings []*finding.Finding, wanted schema.Column, why string) {
	w := a.writer
	target := a.pair.Target
	if a.pair.IsWarehouse() || catalog.InPartitionKey(target, wanted.Name) {
		for _, f := range findings {
			w.Rebuild(f, a.pair, wanted.Name+" cannot be changed in place: "+why)
		}
		return
	}

	definition := w.target.Dialect.Column(w.target.Writer(target), wanted)
	advice := fmt.Sprintf("%s.%s cannot be changed in place, because %s. With replication stopped, remove what is in the way, "+
		"or add a new column (%s), copy the values, drop the old one and rename the new; that moves it to the end",
		target.Name, wanted.Name, why, definition)
	attach(findings, w.shareStep(finding.Tell(finding.PhaseColumns, advice))...)
}

func (a *alteration) storeValues() {
	if a.wants.store == nil {
		return
	}
	op := a.op
	op.Generated = new("")
	if a.old.Identity != "" {
		op.Identity = new(schema.IdentityByDefault)
	}
	a.try([]*finding.Finding{a.wants.store}, op)
}

// allowNull lets the column be NULL, also where that is what an empty string becomes.
func (a *alteration) allowNull() {
	var findings []*finding.Finding
	if a.wants.allowNull != nil {
		findings = append(findings, a.wants.allowNull)
	}
	refusesEmpty := func(loss value.Loss) bool { return loss.Aspect == value.Empty && loss.Grade != value.Edge }
	if len(a.wants.retype) > 0 && slices.ContainsFunc(a.column.Types.TypeLosses, refusesEmpty) {
		findings = append(findings, a.wants.retype[0])
	}
	if len(findings) == 0 {
		return
	}

	isInPrimaryKey := slices.Contains(match.PrimaryKeyColumns(a.writer.current(a.pair.Target)), a.op.Name)
	joinsKey := a.wants.joinKey != nil && a.wants.allowNull == nil
	if !isInPrimaryKey && !joinsKey {
		op := a.op
		op.NotNull = new(false)
		a.try(findings, op)
		return
	}

	advice := a.op.Name + " cannot take NULL as a part of the target's primary key; change that key"
	if a.column.Source != nil {
		advice += ", or keep such values out of the source"
	}
	for _, f := range findings {
		a.writer.Advise(f, advice)
	}
}

func (a *alteration) write() {
	if len(a.served) == 0 {
		return
	}
	w := a.writer
	target := a.pair.Target
	key := sharedKey{what: alterColumn, object: target.ID(), part: a.old.Name}
	changed := a.op.Applied(*a.old)
	if changed == *a.old && a.op.Position == (change.Position{}) {
		// Another table that is merged into this one has seen to it.
		attach(a.served, w.shared[key]...)
		return
	}

	retypes := a.op.Type != nil
	steps := w.carryOut(w.target, target, a.phase, a.op)
	if retypes && len(steps) > 0 {
		steps[0].AddHazards(a.remainingLoss)
		attach(a.served, w.createExtensions(&changed)...)
		w.retypes = append(w.retypes, a.retypeTo(&changed, a.served, steps))
	}
	if _, isShared := w.shared[key]; !isShared {
		w.shared[key] = steps
	}
	attach(a.served, steps...)
}

func (a *alteration) retypeTo(changed *schema.Column, findings []*finding.Finding, steps []finding.Step) retype {
	w := a.writer
	r := retype{
		column:     tableColumn{table: a.pair.Target, name: changed.Name},
		findings:   findings,
		steps:      steps,
		upsetsKeys: w.target.Dialect.KeysPinTypes || !w.canJoin(a.old, changed),
	}
	if r.upsetsKeys && !a.pair.IsWarehouse() {
		r.undo = w.undoBy(a.pair.Target, change.AlterColumn{Name: changed.Name, Replace: a.old})
	}
	return r
}

// offerText shows the statement that gives up the column's stricter type. The source's values may well all fit that.
func (a *alteration) offerText() {
	if a.asText == nil {
		return
	}
	w := a.writer
	op := change.AlterColumn{Name: a.old.Name, Type: a.asText}
	changed := op.Applied(*a.old)
	if why := w.refusal(w.target, a.pair.Target, op); why != "" {
		a.workAround(a.wants.retype, changed, why)
		return
	}

	steps := w.Render(w.target, a.pair.Target, a.phase, op)
	for i := range steps {
		steps[i].Manual = true
		steps[i].Why = "this gives up " + a.old.Type + " for text, which is a choice. " +
			"If all the source's values are of that type, keep it, and accept the finding in a baseline"
	}
	attach(a.wants.retype, steps...)
	choice := a.retypeTo(&changed, a.wants.retype, steps)
	choice.isChoice = true
	w.retypes = append(w.retypes, choice)
}

// writeNarrowing is a statement of its own, and the last, so that the others run without it and it does not undo them.
func (a *alteration) writeNarrowing() {
	if a.narrowed == nil {
		return
	}
	w := a.writer
	narrow := change.AlterColumn{Name: a.column.Target.Name, Type: a.narrowed}
	for _, step := range w.Render(w.target, a.pair.Target, a.phase, narrow) {
		step.Destructive = true
		step.Hazards = slices.Concat([]string{"narrows the column"}, step.Hazards)
		attach(a.wants.retype, step)
	}
}
