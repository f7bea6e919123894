package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// tableDesign is a source table as the target should have it.
type tableDesign struct {
	table *schema.Table
	// notes say what it does not hold.
	notes []string
	// prerequisites create the types of its columns.
	prerequisites []finding.Step
}

// NewTable returns the pair's source table as the target should have it, under a name.
func (w *Writer) NewTable(p *match.Pair, name schema.Name) *schema.Table {
	return w.designTable(p, name).table
}

func (w *Writer) designTable(p *match.Pair, name schema.Name) tableDesign {
	design := tableDesign{table: &schema.Table{Schema: name.Schema, Name: name.Name}}
	positions := w.designColumns(&design, p)
	keepEngine(design.table, p.Target)
	draft := p.Table.PairWith(design.table, positions)
	w.designKey(draft)
	design.notes = append(design.notes, w.copyPartitions(draft))
	design.notes = append(design.notes, w.target.Dialect.Design(w.target.Writer(design.table))...)
	return design
}

// keepEngine gives a warehouse table that replaces another, which may be nil, that one's engine and the columns that it goes by.
func keepEngine(fresh, old *schema.Table) {
	if old == nil || old.Layout == nil || len(old.Layout.Control) == 0 {
		return
	}
	fresh.Storage = old.Storage
	fresh.Layout = &schema.Layout{Rows: schema.Appends, Control: old.Layout.Control}
	for _, name := range old.Layout.Control {
		if column := old.Column(name); column != nil && fresh.Column(name) == nil {
			fresh.Columns = append(fresh.Columns, *column)
		}
	}
}

// designColumns returns the position that each source column gets, or -1.
func (w *Writer) designColumns(design *tableDesign, p *match.Pair) []int {
	positions := slices.Repeat([]int{-1}, len(p.Source.Columns))
	for i := range p.Source.Columns {
		source := &p.Source.Columns[i]
		if p.Table.Route.Omitted(source.Name) {
			continue
		}
		if !w.match.IsSent(source) && !w.match.SameFamily() {
			design.notes = append(design.notes, source.Name+" is left out, because the source computes it and does not log it")
			continue
		}

		designed := w.designColumn(p.Source, source, slices.Contains(p.Table.Key.Columns, source.Name))
		for _, columnMap := range p.Destination.Delivery.Columns {
			if strings.EqualFold(columnMap.Source, source.Name) {
				designed.column.Name = w.match.TargetName(columnMap.Target)
			}
		}
		positions[i] = len(design.table.Columns)
		design.table.Columns = append(design.table.Columns, designed.column)
		design.notes = append(design.notes, designed.note)
		design.prerequisites = append(design.prerequisites, designed.prerequisites...)
	}
	return positions
}

// designKey gives a new table the source's key.
func (w *Writer) designKey(draft *match.Pair) {
	key := draft.Table.Key
	columns := draft.TargetNames(key.Columns)
	// A configured key is only said to be unique, so a table that refuses duplicates does not get it.
	mayRefuseRows := key.IsConfigured() && !w.target.Dialect.KeysMergeRows
	if len(columns) == 0 || mayRefuseRows || key.Key.PerPartition {
		return
	}

	parts := make([]schema.IndexPart, len(columns))
	for i, name := range columns {
		draft.Target.Column(name).NotNull = true
		parts[i].Column = name
		if w.match.SameFamily() {
			parts[i].Prefix = key.Key.Parts[i].Prefix
		}
	}
	draft.Target.Constraints = []schema.Constraint{catalog.KeyOn("", schema.PrimaryKey, parts)}
}

// CreateTable gives the target the table that it lacks, and says how to load it.
func (w *Writer) CreateTable(f *finding.Finding, p *match.Pair) {
	name := p.Destination.Name
	name.Name = w.match.TargetName(name.Name)
	f.AddFix(w.createSchema(name.Schema)...)

	create := w.share(sharedKey{what: createTable, object: name}, func() []finding.Step {
		design := w.designTable(p, name)
		f.AddFix(design.prerequisites...)
		return w.writeCreate(design)
	})
	f.AddFix(create...)
	f.AddFix(w.Load(p.Source.ID(), name))
}

func (w *Writer) writeCreate(design tableDesign) []finding.Step {
	t := design.table
	nameFault := w.nameFault(t.Name)
	for i := range t.Columns {
		nameFault = cmp.Or(nameFault, w.nameFault(t.Columns[i].Name))
	}

	steps := w.Render(w.target, nil, finding.PhaseTables, change.CreateTable{Table: t})
	if !w.options.InRunbook {
		steps[0].AddHazards("the new table is empty")
	}
	steps[0].AddHazards(nameFault)
	steps[0].AddHazards(design.notes...)
	if nameFault != "" || len(t.Columns) == 0 {
		leaveToPerson(steps)
	}
	return steps
}

// Rebuild gives the route for a table that cannot be changed in place: a new table beside it,
// filled from the source, then a swap.
func (w *Writer) Rebuild(f *finding.Finding, p *match.Pair, why string) {
	f.AddFix(w.instruction(finding.PhaseTables, "rebuild "+p.Target.Name+"; "+why))
	f.AddFix(w.share(sharedKey{what: rebuildTable, object: p.Target.ID()}, func() []finding.Step { return w.writeRebuild(p) })...)
}

func (w *Writer) writeRebuild(p *match.Pair) []finding.Step {
	old := p.Target
	design := w.designTable(p, schema.Name{Schema: old.Schema, Name: w.newName(old.Name, "new")})
	fresh := design.table
	for _, column := range p.TargetOnlyColumns() {
		if fresh.Column(column.Target.Name) == nil {
			fresh.Columns = append(fresh.Columns, *column.Target)
		}
	}

	create := w.Render(w.target, nil, finding.PhaseTables, change.CreateTable{Table: fresh})
	create[0].Hazards = nil
	create[0].AddHazards(design.notes...)
	create[0].AddHazards("indexes, grants and settings are not copied")
	load := w.Load(p.Source.ID(), fresh.ID())
	load.Phase = finding.PhaseTables
	retire := w.Render(w.target, old, finding.PhaseTables, change.RenameTable{To: schema.Name{Name: w.newName(old.Name, "old")}})
	replace := w.Render(w.target, fresh, finding.PhaseTables, change.RenameTable{To: schema.Name{Name: old.Name}})

	steps := slices.Concat(create, []finding.Step{load}, retire, replace)
	leaveToPerson(steps)
	return steps
}

func leaveToPerson(steps []finding.Step) {
	for i := range steps {
		steps[i].Manual = true
	}
}
