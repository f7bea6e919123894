package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// columnWants gathers what the rules want of one column, so that one statement can do it all.
type columnWants struct {
	add, relax, store, collate *Finding
	// leavesKey is set when a fix replaces the key that the column is in.
	leavesKey bool
	// key is the finding whose fix makes the column part of a key.
	key    *Finding
	retype []*Finding
}

func (w *columnWants) any() bool {
	return w.add != nil || w.relax != nil || w.store != nil || w.collate != nil || w.key != nil || len(w.retype) > 0
}

func attach(findings []*Finding, steps ...Step) {
	for _, f := range findings {
		f.Fix = append(f.Fix, steps...)
	}
}

// fixColumns writes one statement for each column that needs any, in the order
// that the columns should end up in.
func (p *pair) fixColumns() {
	if p.predates != nil {
		p.forgetOldWants()
	}
	if p.reorder == nil && !slices.ContainsFunc(p.links, func(l link) bool { return l.wants.any() }) {
		return
	}
	var order []*link
	var positions []int
	for i := range p.links {
		if l := &p.links[i]; l.target != nil || l.wants.add != nil {
			order = append(order, l)
		}
	}
	order = p.keysFirst(order)
	for _, l := range order {
		if l.target != nil {
			positions = append(positions, l.position)
		}
	}
	stays, movable := inOrder(positions), p.tgt.Reorder == nil
	// A new column can push a target-only one into the place of a shared one.
	if at := slices.IndexFunc(order, func(l *link) bool { return l.wants.add != nil }); at >= 0 && movable && p.reorder == nil &&
		p.arrival.Binding != pipeline.ByName && slices.Contains(p.active, columnOrder) {
		p.reorder = order[at].wants.add
	}
	var names []string
	place := change.Position{First: true}
	for _, l := range order {
		var name string
		if l.target == nil {
			name = p.addColumn(l, place)
		} else {
			name = l.target.Name
			p.alterColumn(l, choose(p.reorder != nil && movable && !stays[l.position] && !p.isControl(name), place, change.Position{}))
		}
		if name != "" {
			names, place = append(names, name), change.Position{After: name}
		}
	}
	if !movable && p.arrival.Binding != pipeline.ByName {
		p.reorderColumns(order, names)
	}
}

// forgetOldWants keeps a plan's statements to what its own change needs.
func (p *pair) forgetOldWants() {
	findings := []**Finding{&p.reorder}
	for i := range p.links {
		w := &p.links[i].wants
		findings, w.retype = append(findings, &w.add, &w.relax, &w.store, &w.collate, &w.key), slices.DeleteFunc(w.retype, p.predates)
	}
	for _, f := range findings {
		if *f != nil && p.predates(*f) {
			*f = nil
		}
	}
}

// addColumn returns the new column's name, or "" if it cannot be added.
func (p *pair) addColumn(l *link, place change.Position) string {
	f, target := l.wants.add, p.target()
	c, note := p.newColumn(f, l.source, slices.Contains(p.key.columns, l.source.Name))
	if p.current(target).Column(c.Name) != nil { // another table that is merged into this one has added it
		f.Fix = append(f.Fix, p.fixes.shared["add "+target.ID().String()+"."+c.Name]...)
		return c.Name
	}
	// The rows that are there have no value for it yet.
	c.NotNull = c.NotNull && c.Default != ""
	op := change.AddColumn{Column: c, Position: place}
	if columns := p.current(target).Columns; len(columns) > 0 && columns[len(columns)-1].Name == place.After || p.tgt.Reorder != nil {
		op.Position = change.Position{}
	}
	if why := cmp.Or(p.tooLong(c.Name), p.refusal(p.tgt, target, op)); why != "" {
		p.rebuild(f, why)
		return ""
	}
	steps := p.share("add "+target.ID().String()+"."+c.Name, func() []Step {
		steps := p.carryOut(p.tgt, target, onColumns, op)
		steps[0].Hazard = joinNotes(steps[0].Hazard, dialect.When(c.Generated == "" && p.predates == nil, "needs a backfill"), note)
		return steps
	})
	l.addedAs = c.Name
	if f.Fix = append(f.Fix, steps...); p.reorder != nil && p.reorder.Rule == columnOrder.ID && op.Position != (change.Position{}) {
		p.reorder.Fix = append(p.reorder.Fix, steps...)
	}
	if c.Generated == "" {
		f.Fix = append(f.Fix, p.loading(target.ID(), l, c.Name))
	}
	return c.Name
}

func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

func (r *run) tooLong(name string) string {
	if r.tgt.NameLimit == nil || len(name) <= r.tgt.NameLimit(r.tgt.catalog) {
		return ""
	}
	return fmt.Sprintf("the name %s is longer than the target's limit of %d bytes; choose another and map it", name, r.tgt.NameLimit(r.tgt.catalog))
}

// reorderColumns sees to the order where a column cannot be given a place.
func (p *pair) reorderColumns(order []*link, names []string) {
	target := p.target()
	have := catalog.ColumnNames(p.current(target))
	if slices.Equal(slices.DeleteFunc(have, p.isControl), slices.DeleteFunc(slices.Clone(names), p.isControl)) {
		return
	}
	f := p.reorder
	if f == nil { // the order is right today, and adding a column at the end upsets it
		at := slices.IndexFunc(order, func(l *link) bool { return l.addedAs != "" })
		if at < 0 || !slices.Contains(p.active, columnOrder) {
			return
		}
		f = order[at].wants.add
		f.Fix = append(f.Fix, p.instruction(onColumns, "note that "+order[at].addedAs+" lands behind the target's own columns, which puts it in another position than on the source"))
	}
	if ops := p.tgt.Reorder(p.tgt.On(p.tgt.catalog, p.current(target)), names); len(ops) > 0 {
		p.fix(f, p.tgt, target, onColumns, ops...)
	} else {
		p.rebuild(f, "if the pipeline binds by position: columns cannot be moved")
	}
}
