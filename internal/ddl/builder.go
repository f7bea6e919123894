package ddl

import (
	"cmp"
	"io/fs"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Builder turns scripts into a catalog. What it cannot understand becomes a gap.
type Builder struct {
	Script
	editor  *change.Editor
	gaps    []schema.Gap
	caveats []schema.Caveat
}

// NewBuilder starts from a catalog, which is usually empty.
func NewBuilder(syntax *Syntax, files fs.FS, start *schema.Catalog) *Builder {
	b := &Builder{editor: change.NewEditor(start, syntax.Habits), gaps: start.Gaps, caveats: start.Caveats}
	b.editor.Forgiving = true
	b.Script = Script{Syntax: syntax, Files: files, Each: b.Apply, transient: true, Missing: func(name string, where schema.Location) {
		b.caveats = append(b.caveats, schema.Caveat{What: "the script " + name, Why: where.String() + " runs it, and it was not found"})
	}}
	return b
}

// Apply takes in one statement.
func (b *Builder) Apply(s change.Statement) error {
	table, err := s.Table, s.Err
	for _, c := range s.Changes {
		if failure := b.editor.Apply(c); failure != nil && err == nil {
			table, err = c.Table, failure
		}
	}
	if err != nil {
		if known := b.editor.Subject(change.Change{Table: table}); known != nil {
			table = known.ID()
		}
		b.gaps = append(b.gaps, schema.Gap{Kind: schema.Unreadable, Table: table, Reason: err.Error(), Location: s.Location})
		// One cause, one finding: later statements on the same table are let be.
		return b.editor.Apply(change.Change{Table: table, Op: change.Declare{}})
	}
	return nil
}

// Catalog returns what has been read so far.
func (b *Builder) Catalog() *schema.Catalog {
	catalog := b.editor.Catalog()
	catalog.Gaps, catalog.Caveats = b.gaps, b.caveats
	for i := range catalog.Gaps {
		if gap := &catalog.Gaps[i]; gap.Table.Name == "" {
			gap.Table.Schema = ""
		} else if len(catalog.Tables) > 0 {
			gap.Table.Schema = cmp.Or(gap.Table.Schema, catalog.Tables[0].Schema)
		}
	}
	return catalog
}
