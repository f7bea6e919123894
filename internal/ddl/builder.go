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
	b := &Builder{
		editor:  change.NewEditor(start, syntax.Behavior),
		gaps:    start.Gaps,
		caveats: start.Caveats,
	}
	b.editor.Forgiving = true
	b.Script = Script{
		Syntax:    syntax,
		Files:     files,
		Each:      b.Apply,
		Missing:   b.noteMissing,
		transient: true,
	}
	return b
}

func (b *Builder) noteMissing(name string, where schema.Location) {
	b.caveats = append(b.caveats, schema.Caveat{
		What: "the script " + name,
		Why:  where.String() + " runs it, and it was not found",
	})
}

// Apply takes in one statement. Only its first failure becomes a gap.
func (b *Builder) Apply(s change.Statement) error {
	table := s.Table
	failure := s.Err
	for _, c := range s.Changes {
		err := b.editor.Apply(c)
		if err != nil && failure == nil {
			table = c.Table
			failure = err
		}
	}
	if failure != nil {
		return b.addGap(table, failure.Error(), s.Location)
	}
	return nil
}

func (b *Builder) addGap(table schema.Name, reason string, where schema.Location) error {
	if known := b.editor.Subject(change.Change{Table: table}); known != nil {
		table = known.ID()
	}
	b.gaps = append(b.gaps, schema.Gap{Kind: schema.Unreadable, Table: table, Reason: reason, Location: where})

	// One cause, one finding: later statements on the same table are let be.
	return b.editor.Apply(change.Change{Table: table, Op: change.Declare{}})
}

// Catalog returns what has been read so far.
func (b *Builder) Catalog() *schema.Catalog {
	read := b.editor.Catalog()
	read.Gaps = b.gaps
	read.Caveats = b.caveats

	// The editor has by now given a schema to the tables that named none, and their gaps follow.
	for i := range read.Gaps {
		table := &read.Gaps[i].Table
		if table.Name == "" {
			table.Schema = ""
		} else if len(read.Tables) > 0 {
			table.Schema = cmp.Or(table.Schema, read.Tables[0].Schema)
		}
	}
	return read
}
