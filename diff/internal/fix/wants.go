package fix

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
)

// pairFix gathers what the rules want of one pair's columns and key.
type pairFix struct {
	writer *Writer
	pair   *match.Pair
	// wants has an item for each of the pair's columns.
	wants []columnWants
	// reorder is the finding whose fix moves columns. wrongOrder is set when that finding is about their order today.
	reorder    *finding.Finding
	wrongOrder bool
	keys       []keyWant
}

// columnWants holds the findings that ask for each change to a column, so that one statement can serve them all.
type columnWants struct {
	add       *finding.Finding
	allowNull *finding.Finding
	store     *finding.Finding
	collate   *finding.Finding
	retype    []*finding.Finding
	// refuseNull and copyDefault are wanted only at a cutover.
	refuseNull  *finding.Finding
	copyDefault *finding.Finding
	// joinKey is the finding whose fix makes the column part of a key.
	joinKey *finding.Finding
	// leavesKey is set when a fix replaces the key that the column is in.
	leavesKey bool
	// addedAs is the name under which a fix has added the column.
	addedAs string
}

// single returns the wants that one finding asks for.
func (c *columnWants) single() []**finding.Finding {
	return []**finding.Finding{&c.add, &c.allowNull, &c.store, &c.collate, &c.joinKey, &c.refuseNull, &c.copyDefault}
}

func (c *columnWants) isEmpty() bool {
	isWanted := func(f **finding.Finding) bool { return *f != nil }
	return len(c.retype) == 0 && !slices.ContainsFunc(c.single(), isWanted)
}

func (w *Writer) fixFor(p *match.Pair) *pairFix {
	if w.pending == nil {
		w.pending = &pairFix{writer: w, pair: p, wants: make([]columnWants, len(p.Columns))}
	}
	return w.pending
}

func (x *pairFix) wantsOf(column *match.ColumnPair) *columnWants {
	return &x.wants[column.Index]
}

func (w *Writer) wantsOf(column *match.ColumnPair) *columnWants {
	return w.fixFor(column.Pair).wantsOf(column)
}

// AddColumn gives the target a column that only the source has.
func (w *Writer) AddColumn(f *finding.Finding, column *match.ColumnPair) {
	w.wantsOf(column).add = f
}

// AllowNull lets the target's column be NULL.
func (w *Writer) AllowNull(f *finding.Finding, column *match.ColumnPair) {
	w.wantsOf(column).allowNull = f
}

// StoreValues makes the target's column take the source's values in place of those that it computes.
func (w *Writer) StoreValues(f *finding.Finding, column *match.ColumnPair) {
	w.wantsOf(column).store = f
}

// Collate gives the target's column a collation that tells the source's values apart.
func (w *Writer) Collate(f *finding.Finding, column *match.ColumnPair) {
	w.wantsOf(column).collate = f
}

// Retype gives the target's column a type that takes the source's values.
func (w *Writer) Retype(f *finding.Finding, column *match.ColumnPair) {
	wants := w.wantsOf(column)
	wants.retype = append(wants.retype, f)
}

// Reorder puts the target's columns in the source's order.
func (w *Writer) Reorder(f *finding.Finding, p *match.Pair) {
	x := w.fixFor(p)
	x.reorder = f
	x.wrongOrder = true
}

// FinishPair writes what was wanted of the columns and the key of the pair that the rules have just seen.
func (w *Writer) FinishPair() {
	x := w.pending
	if x == nil {
		return
	}
	w.pending = nil

	if w.options.Skip != nil {
		x.forget(w.options.Skip)
	}
	leavingKey := x.fixColumns()
	for _, want := range x.keys {
		x.fixKey(want)
	}
	for _, column := range leavingKey {
		x.redefine(column, finding.PhaseKeys, change.Position{})
	}
}

// forget keeps a plan's statements to what its own change needs.
func (x *pairFix) forget(skip func(*finding.Finding) bool) {
	if x.reorder != nil && skip(x.reorder) {
		x.reorder = nil
		x.wrongOrder = false
	}
	for i := range x.wants {
		wants := &x.wants[i]
		wants.retype = slices.DeleteFunc(wants.retype, skip)
		for _, f := range wants.single() {
			if *f != nil && skip(*f) {
				*f = nil
			}
		}
	}
}

func (x *pairFix) wantsColumnChange() bool {
	for i := range x.wants {
		if !x.wants[i].isEmpty() {
			return true
		}
	}
	return x.reorder != nil
}
