package diff

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// design is the source table as the target should have it.
func (p *pair) design(f *Finding, name schema.Name) (t *schema.Table, notes []string) {
	t = &schema.Table{Schema: name.Schema, Name: name.Name}
	draft := &pair{capture: p.capture, arrival: &arrival{table: t}, links: make([]link, len(p.table.Columns))}
	var key []string
	for i := range p.table.Columns {
		source := &p.table.Columns[i]
		draft.links[i] = link{pair: draft, source: source, position: -1}
		if p.route.Omits != nil && p.route.Omits(source.Name) {
			continue
		}
		if !p.isSent(source) && p.src.Kin != p.tgt.Kin {
			notes = append(notes, source.Name+" is left out, because the source computes it and does not log it")
			continue
		}
		c, note := p.newColumn(f, source, slices.Contains(p.key.columns, source.Name))
		for _, m := range p.arrival.Columns {
			if hasFold([]string{m.Source}, source.Name) {
				c.Name = p.targetName(m.Target)
			}
		}
		draft.links[i].position, t.Columns, notes = len(t.Columns), append(t.Columns, c), append(notes, note)
	}
	for i := range draft.links {
		if l := &draft.links[i]; l.position >= 0 {
			l.target = &t.Columns[l.position]
		}
	}
	// A configured key is only said to be unique, so a table that refuses duplicates gets no such key.
	if key = draft.asTarget(p.key.columns); len(key) > 0 && (p.key.setting == "" || p.tgt.Log == nil) {
		for _, column := range key {
			t.Column(column).NotNull = true
		}
		parts := slices.Clone(p.key.parts)
		for i := range parts {
			parts[i] = schema.IndexPart{Column: key[i], Prefix: choose(p.src.Kin == p.tgt.Kin, parts[i].Prefix, 0)}
		}
		t.Constraints = []schema.Constraint{catalog.KeyOn("", schema.PrimaryKey, parts)}
	}
	notes = append(notes, draft.copyPartitions())
	return t, append(notes, p.tgt.Design(p.tgt.On(p.tgt.catalog, t))...)
}

func (p *pair) createTable(f *Finding) {
	name := p.arrival.wanted
	name.Name = p.targetName(name.Name)
	f.Fix = append(f.Fix, p.createSchema(name.Schema)...)
	steps := p.share("table "+name.String(), func() []Step {
		t, notes := p.design(f, name)
		fault := p.tooLong(t.Name)
		for i := range t.Columns {
			fault = cmp.Or(fault, p.tooLong(t.Columns[i].Name))
		}
		steps := p.render(p.tgt, nil, onTables, change.CreateTable{Table: t})
		steps[0].Hazard = joinNotes(slices.Concat([]string{steps[0].Hazard, choose(p.predates == nil, "the new table is empty", ""), fault}, notes)...)
		for i := range steps {
			steps[i].Manual = steps[i].Manual || fault != "" || len(t.Columns) == 0
		}
		return steps
	})
	f.Fix = append(append(f.Fix, steps...), p.loading(name, nil, ""))
}

// rebuild gives the route for a table that cannot be changed in place: a new
// table beside it, filled from the source, then a swap.
func (p *pair) rebuild(f *Finding, why string) {
	target := p.target()
	f.Fix = append(f.Fix, p.instruction(onTables, "rebuild "+target.Name+"; "+why))
	f.Fix = append(f.Fix, p.share("rebuild "+target.ID().String(), func() []Step {
		fresh, notes := p.design(&Finding{}, schema.Name{Schema: target.Schema, Name: p.newName(target.Name, "new")})
		for _, l := range p.links[len(p.table.Columns):] {
			if fresh.Column(l.target.Name) == nil {
				fresh.Columns = append(fresh.Columns, *l.target)
			}
		}
		steps := p.render(p.tgt, nil, onTables, change.CreateTable{Table: fresh})
		steps[0].Hazard = joinNotes(append(notes, "indexes, grants and settings are not copied")...)
		load := p.loading(fresh.ID(), nil, "")
		load.phase = onTables
		steps = slices.Concat(steps, []Step{load},
			p.render(p.tgt, target, onTables, change.RenameTable{To: schema.Name{Name: p.newName(target.Name, "old")}}),
			p.render(p.tgt, fresh, onTables, change.RenameTable{To: schema.Name{Name: target.Name}}))
		for i := range steps {
			steps[i].Manual = true
		}
		return steps
	})...)
}

// A rename comes last, so that all other statements can use the old name.
func (p *pair) renameTable(f *Finding) {
	p.fix(f, p.tgt, p.target(), onTableNames, change.RenameTable{To: schema.Name{Name: p.table.Name}})
}

func (p *pair) renameColumn(l *link, f *Finding) {
	p.fix(f, p.tgt, p.target(), onNames, change.RenameColumn{From: l.target.Name, To: l.source.Name})
}
