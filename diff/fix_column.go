package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// columnWants gathers what the rules want of one column, so that one statement can do it all.
type columnWants struct {
	add, relax, store, collate *Finding
	retype                     []*Finding
}

func (w columnWants) findings() []*Finding {
	return slices.DeleteFunc(append([]*Finding{w.add, w.relax, w.store, w.collate}, w.retype...), func(f *Finding) bool { return f == nil })
}

func attach(findings []*Finding, steps ...Step) {
	for _, f := range findings {
		f.Fix = append(f.Fix, steps...)
	}
}

// fixColumns writes one statement for each column that needs any, in the order
// that the columns should end up in.
func (p *pair) fixColumns() {
	if p.reorder == nil && !slices.ContainsFunc(p.links, func(l link) bool {
		w := &l.wants
		return w.add != nil || w.relax != nil || w.store != nil || w.collate != nil || len(w.retype) > 0
	}) {
		return
	}
	var order []*link
	var positions []int
	for i := range p.links {
		if l := &p.links[i]; l.target != nil || l.wants.add != nil {
			if order = append(order, l); l.target != nil {
				positions = append(positions, l.position)
			}
		}
	}
	stays, movable := inOrder(positions), p.tgt.Reorder == nil
	var names []string
	place := change.Position{First: true}
	for _, l := range order {
		name := ""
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
		steps[0].Hazard = joinNotes(steps[0].Hazard, dialect.When(c.Generated == "", "needs a backfill"), note)
		return steps
	})
	l.addedAs = c.Name
	if f.Fix = append(f.Fix, steps...); p.reorder != nil && op.Position != (change.Position{}) {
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

func (p *pair) alterColumn(l *link, place change.Position) {
	target, wants := p.target(), l.wants
	findings := wants.findings()
	if place != (change.Position{}) {
		findings = append(findings, p.reorder)
	}
	old := p.current(target).Column(l.target.Name)
	if len(findings) == 0 || old == nil {
		return
	}
	op := change.AlterColumn{Name: old.Name, Position: place}
	// Each want is tried by itself, so that one which the engine refuses does not hold up the others.
	try := func(wanting []*Finding, edit func(*change.AlterColumn)) {
		more := op
		edit(&more)
		if why := cmp.Or(p.keepsKeyNotNull(more), p.refusal(p.tgt, target, more)); why == "" {
			op = more
		} else {
			findings = slices.DeleteFunc(findings, func(f *Finding) bool { return slices.Contains(wanting, f) })
			p.replaceColumn(wanting, more.Applied(*old), why)
		}
	}
	if len(wants.retype) > 0 || wants.collate != nil {
		wanting := columnWants{collate: wants.collate, retype: wants.retype}.findings()
		if t, found := p.retypeTo(l, old); found {
			try(wanting, func(op *change.AlterColumn) { op.Type = &t })
		} else {
			findings = slices.DeleteFunc(findings, func(f *Finding) bool { return slices.Contains(wanting, f) })
		}
	}
	if wants.relax != nil && old.NotNull || wants.relax != nil && p.tgt.userType(old) != nil {
		try([]*Finding{wants.relax}, func(op *change.AlterColumn) { op.NotNull = new(false) })
	}
	if wants.store != nil {
		try([]*Finding{wants.store}, func(op *change.AlterColumn) {
			if op.Generated = new(""); old.Identity != "" {
				op.Identity = new(schema.IdentityByDefault)
			}
		})
	}
	key := "alter " + target.ID().String() + "." + old.Name
	if op.Applied(*old) == *old && place == (change.Position{}) {
		attach(findings, p.fixes.shared[key]...) // another table that is merged into this one has seen to it
		return
	}
	steps := p.carryOut(p.tgt, target, onColumns, op)
	if p.share(key, func() []Step { return steps }); op.Type != nil && p.tgt.KeysPinTypes {
		p.fixes.retypes = append(p.fixes.retypes, retype{target, old.Name, findings, steps})
	}
	attach(findings, steps...)
}

// keepsKeyNotNull says why a column of the target's primary key cannot take NULL.
func (p *pair) keepsKeyNotNull(op change.AlterColumn) string {
	return dialect.When(op.NotNull != nil && slices.Contains(primaryColumns(p.current(p.target())), op.Name), "it is in the primary key")
}

// retypeTo works out a column's new type. When there is none, its findings say what to do.
func (p *pair) retypeTo(l *link, old *schema.Column) (t change.Type, found bool) {
	isKey := slices.ContainsFunc(uniqueKeys(p.target()), func(k uniqueKey) bool { return change.Uses(k.parts, old.Name) })
	from, to := p.src.domain(l.source), p.tgt.domain(old)
	t, found = typeOf(old), true
	switch user := p.tgt.userType(old); {
	case len(l.wants.retype) == 0:
	case l.verdict().conversion.Exact:
		if t = slices.Concat(p.ownType(l.source), []change.Type{t})[0]; p.worst(to, p.tgt.domainOf(t)) > int(value.Edge) {
			// The pipeline wants the source's very type, and that is narrower than what the rows have now.
			for _, step := range p.render(p.tgt, p.target(), onColumns, change.AlterColumn{Name: old.Name, Type: &t}) {
				step.Destructive, step.Hazard = true, joinNotes("narrows the column", step.Hazard)
				attach(l.wants.retype, step)
			}
			return t, false
		}
	case user != nil && innermost(from).Family == value.Enum && innermost(to).Family == value.Enum && len(from.Elements) == len(to.Elements):
		for _, label := range value.MissingLabels(*innermost(from), *innermost(to)) {
			op := change.AlterType{Name: schema.Name{Schema: user.Schema, Name: user.Name}, Label: label}
			attach(l.wants.retype, p.share("label "+op.Name.String()+"."+label, func() []Step { return p.render(p.tgt, nil, onTypes, op) })...)
		}
		return t, false
	case p.worst(from, to) <= int(value.Edge) && l.wants.retype[0].Example == "''":
		p.relaxForEmpty(l)
		return t, l.wants.collate != nil
	case p.worst(from, to) <= int(value.Edge):
	default:
		if t, found = p.widerType(l.source, old, isKey); !found {
			nearest, _ := p.newType(l.source, isKey)
			advice := fmt.Sprintf("no type of the target holds both its own %s and the source's %s; move %s.%s to a new %s column by hand, or accept the loss",
				old.Type, l.source.Type, p.target().Name, old.Name, nearest.Type)
			if len(l.verdict().ofCharset) > 0 && p.tgt.CharsetIsDatabaseWide {
				advice = "the character set belongs to the whole target database; re-create the database in Unicode"
			}
			attach(l.wants.retype, p.share(advice, func() []Step { return []Step{p.instruction(onColumns, advice)} })...)
			return t, false
		}
	}
	if l.wants.collate != nil || isKey && t.Charset != old.Charset {
		exact := slices.Concat(p.tgt.Candidates(p.tgt.catalog, *p.tgt.domainOf(t), true), []change.Type{t})[0]
		t.Charset, t.Collation = exact.Charset, exact.Collation
		if _, _, grade, collides := value.Collision(p.src.collation(l.source), p.tgt.collation(&schema.Column{Type: t.Type, Collation: t.Collation})); collides && grade != value.Edge {
			t.Type = exact.Type // the type itself ignores case
		}
	}
	return t, true
}

// relaxForEmpty lets a column be NULL where that is what an empty string becomes.
func (p *pair) relaxForEmpty(l *link) {
	op := change.AlterColumn{Name: l.target.Name, NotNull: new(false)}
	if why := cmp.Or(p.keepsKeyNotNull(op), p.refusal(p.tgt, p.target(), op)); why != "" {
		p.advise(l.wants.retype[0], "keep empty strings out of "+l.source.Name+" on the source; the target's column cannot take NULL, because "+why)
	} else if l.wants.relax == nil {
		p.fix(l.wants.retype[0], p.tgt, p.target(), onColumns, op)
	}
}

// replaceColumn gives the way round a change that the engine refuses.
func (p *pair) replaceColumn(findings []*Finding, wanted schema.Column, why string) {
	for _, f := range findings {
		if p.target().Layout != nil || dialect.InPartitionKey(p.target(), wanted.Name) {
			p.rebuild(f, wanted.Name+" cannot be changed in place: "+why)
			continue
		}
		advice := fmt.Sprintf("%s.%s cannot be changed in place, because %s. With replication stopped, remove what is in the way, or add a new column (%s), copy the values, "+
			"drop the old one and rename the new; that moves it to the end", p.target().Name, wanted.Name, why, p.tgt.Column(p.tgt.On(p.tgt.catalog, p.target()), wanted))
		f.Fix = append(f.Fix, p.share(advice, func() []Step { return []Step{p.instruction(onColumns, advice)} })...)
	}
}

// reorderColumns sees to the order where a column cannot be given a place.
func (p *pair) reorderColumns(order []*link, names []string) {
	target := p.target()
	have := change.ColumnNames(p.current(target))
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

// retype is a column whose type a fix changes.
type retype struct {
	table    *schema.Table
	column   string
	findings []*Finding
	steps    []Step
}

// finish lifts the foreign keys that stand in the way of the changes of type.
// A key can be put back only if both its ends end up alike; otherwise a person has to decide.
func (x *fixer) finish(r *run) {
	if len(x.retypes) == 0 {
		return
	}
	changed := map[[2]string][]retype{}
	for _, change := range x.retypes {
		key := [2]string{change.table.Name, change.column}
		changed[key] = append(changed[key], change)
	}
	for _, child := range r.tgt.catalog.Tables {
		for _, k := range child.Constraints {
			if k.Kind == schema.ForeignKey && len(k.References.Columns) == len(k.Columns) {
				r.liftForeignKey(child, k, changed)
			}
		}
	}
}

func (r *run) liftForeignKey(child *schema.Table, k schema.Constraint, changed map[[2]string][]retype) {
	parents := r.tgt.byName[strings.ToLower(k.References.Table.Name)]
	at := slices.IndexFunc(parents, func(t *schema.Table) bool { return t.Schema == k.References.Table.Schema })
	var involved []retype
	alike := at >= 0
	for i, name := range k.Columns {
		involved = slices.Concat(involved, changed[[2]string{child.Name, name}], changed[[2]string{k.References.Table.Name, k.References.Columns[i]}])
		if alike {
			a, b := r.current(child).Column(name), r.current(parents[at]).Column(k.References.Columns[i])
			alike = a != nil && b != nil && (a.Type == b.Type || r.tgt.domain(a).Family == value.Text) && a.Charset == b.Charset && a.Collation == b.Collation
		}
	}
	if len(involved) == 0 {
		return
	}
	steps := slices.Concat(r.render(r.tgt, child, onUnlinking, change.DropKey{Key: change.Key{Name: k.Name, Kind: schema.ForeignKey}}),
		r.render(r.tgt, child, onRelinking, change.AddConstraint{Constraint: k}))
	for i := range steps {
		steps[i].Why, steps[i].Manual = "a column's type cannot change under a foreign key", !alike
	}
	for _, c := range involved {
		for _, f := range c.findings {
			for i := range f.Fix {
				if step := &f.Fix[i]; !alike && slices.ContainsFunc(c.steps, func(s Step) bool { return s.serial == step.serial }) {
					step.Manual, step.Why = true, "the other end of foreign key "+k.Name+" has to get the same type"
				}
			}
		}
		attach(c.findings, steps...)
	}
}
