package diff

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// alteration is the one statement that changes a column, as it is put together.
type alteration struct {
	*link
	old *schema.Column
	op  change.AlterColumn
	// fixed are the findings that op serves.
	fixed []*Finding
	// caveat is what a new type still loses.
	caveat string
	// narrowed is a type that a pipeline demands and that can lose stored values.
	narrowed *change.Type
	phase    phase
}

func (p *pair) alterColumn(l *link, place change.Position) {
	if !l.wants.leavesKey {
		p.alter(l, onColumns, place, true)
		return
	}
	// While the old key holds a column, it can be neither NULL nor a LOB.
	p.alter(l, onColumns, place, false)
	p.afterColumns = append(p.afterColumns, func() { p.alter(l, onKeys, change.Position{}, true) })
}

// alter moves a column if it is given a place, and with redefine set serves its wants.
func (p *pair) alter(l *link, at phase, place change.Position, redefine bool) {
	if place == (change.Position{}) && !l.wants.any() {
		return
	}
	old := p.current(p.target()).Column(l.target.Name)
	if old == nil {
		return
	}
	a := &alteration{link: l, old: old, phase: at, op: change.AlterColumn{Name: old.Name, Position: place}}
	if place != (change.Position{}) {
		a.fixed = append(a.fixed, p.reorder)
	}
	if redefine {
		a.retype()
		a.relax()
		a.store()
	}
	if len(a.fixed) > 0 {
		a.carryOut()
	}
	if a.narrowed == nil {
		return
	}
	// It is a statement of its own, and the last, so that the others run without it and it does not undo them.
	for _, step := range p.render(p.tgt, p.target(), at, change.AlterColumn{Name: l.target.Name, Type: a.narrowed}) {
		step.Destructive, step.Hazard = true, joinNotes("narrows the column", step.Hazard)
		attach(l.wants.retype, step)
	}
}

// store makes the column take the source's values in place of its own.
func (a *alteration) store() {
	if f := a.wants.store; f != nil {
		a.try([]*Finding{f}, func(op *change.AlterColumn) {
			if op.Generated = new(""); a.old.Identity != "" {
				op.Identity = new(schema.IdentityByDefault)
			}
		})
	}
}

// try adds one want by itself, so that one which the engine refuses does not hold up the others.
func (a *alteration) try(findings []*Finding, edit func(*change.AlterColumn)) {
	p, more := a.pair, a.op
	edit(&more)
	if why := p.refusal(p.tgt, p.target(), more); why != "" {
		p.replaceColumn(findings, more.Applied(*a.old), why)
		return
	}
	a.op = more
	for _, f := range findings {
		if !slices.Contains(a.fixed, f) {
			a.fixed = append(a.fixed, f)
		}
	}
}

func (a *alteration) carryOut() {
	p, target := a.pair, a.pair.target()
	key, changed := "alter "+target.ID().String()+"."+a.old.Name, a.op.Applied(*a.old)
	if changed == *a.old && a.op.Position == (change.Position{}) {
		attach(a.fixed, p.fixes.shared[key]...) // another table that is merged into this one has seen to it
		return
	}
	mayBreakKeys := a.op.Type != nil && (p.tgt.KeysPinTypes || !p.tgt.joinable(a.old, &changed))
	steps := p.carryOut(p.tgt, target, a.phase, a.op)
	if a.op.Type != nil && len(steps) > 0 {
		steps[0].Hazard = joinNotes(steps[0].Hazard, a.caveat)
	}
	if p.share(key, func() []Step { return steps }); mayBreakKeys {
		p.fixes.retypes = append(p.fixes.retypes, retype{tableColumn{target, changed.Name}, a.fixed, steps})
	}
	attach(a.fixed, steps...)
}

// relax lets the column be NULL, also where that is what an empty string becomes.
func (a *alteration) relax() {
	p, findings := a.pair, slices.DeleteFunc([]*Finding{a.wants.relax}, func(f *Finding) bool { return f == nil })
	if len(a.wants.retype) > 0 && slices.ContainsFunc(a.verdict().ofType, func(l value.Loss) bool { return l.Aspect == value.Empty && l.Grade != value.Edge }) {
		findings = append(findings, a.wants.retype[0])
	}
	if !slices.Contains(primaryColumns(p.current(p.target())), a.op.Name) && (a.wants.key == nil || a.wants.relax != nil) {
		if len(findings) > 0 {
			a.try(findings, func(op *change.AlterColumn) { op.NotNull = new(false) })
		}
		return
	}
	for _, f := range findings {
		p.advise(f, a.op.Name+" cannot take NULL as a part of the target's primary key; change that key"+
			dialect.When(a.source != nil, ", or keep such values out of the source"))
	}
}

// retype gives the column a type that holds the source's values, and a collation that keeps keys distinct.
func (a *alteration) retype() {
	p := a.pair
	isKey := a.wants.key != nil || slices.ContainsFunc(uniqueKeys(p.current(p.target())), func(k uniqueKey) bool { return catalog.Uses(k.parts, a.old.Name) })
	t, findings := typeOf(a.old), []*Finding(nil)
	if len(a.wants.retype) > 0 {
		if wider, found := a.holdingType(isKey); found {
			t, findings = wider, slices.Clone(a.wants.retype)
		}
	}
	if a.wants.collate != nil {
		findings = append(findings, a.wants.collate)
	} else if a.wants.key != nil && p.collides(a.source, t) {
		findings = append(findings, a.wants.key)
	}
	if len(findings) == 0 {
		return
	}
	if isKey && a.source != nil && (p.collides(a.source, t) || t.Charset != a.old.Charset && t.Collation == "") {
		t = p.exactType(a.source, t)
	}
	a.try(findings, func(op *change.AlterColumn) { op.Type = &t })
}

// holdingType works out the column's new type. Where it needs none, or there
// is none, it gives the findings what else there is to do.
func (a *alteration) holdingType(isKey bool) (t change.Type, found bool) {
	p := a.pair
	from, to := p.src.domain(a.source), p.tgt.domain(a.old)
	switch user := p.tgt.userType(a.old); {
	case a.verdict().conversion.Exact:
		return a.sourcesType()
	case user != nil && innermost(from).Family == value.Enum && innermost(to).Family == value.Enum && len(from.Elements) == len(to.Elements):
		for _, label := range value.MissingLabels(*innermost(from), *innermost(to)) {
			op := change.AlterType{Name: schema.Name{Schema: user.Schema, Name: user.Name}, Label: label}
			attach(a.wants.retype, p.share("label "+op.Name.String()+"."+label, func() []Step { return p.render(p.tgt, nil, onTypes, op) })...)
		}
		return t, false
	case p.worst(from, to) <= int(value.Edge):
		return typeOf(a.old), !slices.ContainsFunc(a.verdict().ofType, func(l value.Loss) bool { return l.Aspect == value.Empty })
	}
	if t, found = p.widerType(a.source, a.old, isKey); !found {
		a.adviseOnType(isKey)
	} else if left := p.fit(from, p.tgt.domainOf(t)); len(left) > 0 && left[0].Grade != value.Edge {
		a.caveat = "afterwards it still " + left[0].Detail
	}
	return t, found
}

// sourcesType serves a pipeline that wants the source's very type, even if that is narrower.
func (a *alteration) sourcesType() (t change.Type, safe bool) {
	p := a.pair
	if t = append(p.ownType(a.source), typeOf(a.old))[0]; p.worst(p.tgt.domain(a.old), p.tgt.domainOf(t)) <= int(value.Edge) {
		return t, true
	}
	a.narrowed = &t
	return t, false
}

func (a *alteration) adviseOnType(isKey bool) {
	p := a.pair
	nearest, _ := p.newType(a.source, isKey)
	advice := fmt.Sprintf("no type of the target holds both its own %s and the source's %s; move %s.%s to a new %s column by hand, or accept the loss",
		a.old.Type, a.source.Type, p.target().Name, a.old.Name, nearest.Type)
	if len(a.verdict().ofCharset) > 0 && p.tgt.CharsetIsDatabaseWide {
		advice = "the character set belongs to the whole target database; re-create the database in Unicode"
	}
	attach(a.wants.retype, p.share(advice, func() []Step { return []Step{p.instruction(onColumns, advice)} })...)
}

// replaceColumn gives the way round a change that the engine refuses.
func (p *pair) replaceColumn(findings []*Finding, wanted schema.Column, why string) {
	for _, f := range findings {
		if p.target().Layout != nil || catalog.InPartitionKey(p.target(), wanted.Name) {
			p.rebuild(f, wanted.Name+" cannot be changed in place: "+why)
			continue
		}
		advice := fmt.Sprintf("%s.%s cannot be changed in place, because %s. With replication stopped, remove what is in the way, or add a new column (%s), copy the values, "+
			"drop the old one and rename the new; that moves it to the end", p.target().Name, wanted.Name, why, p.tgt.Column(p.tgt.On(p.tgt.catalog, p.target()), wanted))
		f.Fix = append(f.Fix, p.share(advice, func() []Step { return []Step{p.instruction(onColumns, advice)} })...)
	}
}
