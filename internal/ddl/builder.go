package ddl

import (
	"cmp"
	"io/fs"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Builder turns scripts into a catalog. What it cannot understand becomes a gap.
type Builder struct {
	Script
	editor *change.Editor
	// startGaps are those of the catalog that it started from.
	startGaps []schema.Gap
	gaps      gapList
	caveats   []schema.Caveat
}

// NewBuilder starts from a catalog, which is usually empty.
func NewBuilder(syntax *Syntax, files fs.FS, start *schema.Catalog) *Builder {
	b := &Builder{
		editor:    change.NewEditor(start, syntax.Behavior),
		startGaps: start.Gaps,
		gaps:      gapList{defaultSchema: syntax.Behavior.DefaultSchema},
		caveats:   start.Caveats,
	}
	b.editor.Forgiving = true
	b.Script = Script{
		Syntax:    syntax,
		Engine:    start.Engine,
		Version:   start.Version,
		Files:     files,
		Each:      b.Apply,
		Missing:   b.noteMissing,
		Note:      b.addCaveat,
		transient: true,
	}
	b.Session.Editor = b.editor
	b.Session.Exists = b.editor.Has
	b.Session.code.editor = b.editor
	return b
}

func (b *Builder) noteMissing(name string, where schema.Location) {
	reason := "it runs " + name + ", which was not found and may hold any DDL; " +
		"put the file there, or give its path from this script's folder"
	b.gaps.add(schema.Gap{Kind: schema.Unreadable, Reason: reason, Location: where}, false)
}

func (b *Builder) addCaveat(caveat schema.Caveat) {
	b.caveats = append(b.caveats, caveat)
}

// Apply takes in one statement. Only its first failure becomes a gap.
func (b *Builder) Apply(s change.Statement) error {
	table := s.Table
	failure := s.Err
	// A block of code may be about any table.
	spread := s.Dynamic
	for _, c := range s.Changes {
		gap := b.gapOf(c.Table)
		err := b.editor.Apply(c)
		if err == nil {
			b.moveGaps(c, gap, s.Dynamic)
		} else if failure == nil {
			table = c.Table
			failure = err
			spread = spread || concernsOtherTable(c.Op)
		}
	}
	if failure == nil {
		return nil
	}

	if known := b.editor.Subject(change.Change{Table: table}); known != nil {
		table = known.ID()
	}
	b.gaps.add(schema.Gap{Kind: schema.Unreadable, Table: table, Reason: failure.Error(), Location: s.Location}, spread)
	return b.editor.Apply(change.Change{Table: table, Op: change.Declare{}})
}

func concernsOtherTable(op change.Op) bool {
	switch op.(type) {
	case change.RenameTable, change.Attach, change.Detach:
		return true
	}
	return false
}

// gapOf finds the gap of the table that a name stands for now, or nil.
func (b *Builder) gapOf(table schema.Name) *trackedGap {
	if len(b.gaps.byTable) == 0 || table.Name == "" {
		return nil
	}
	if gap := b.gaps.of(table); gap != nil || table.Schema != "" {
		return gap
	}

	// For a partition the editor gives the root, whose gap is not the partition's.
	known := b.editor.Subject(change.Change{Table: table})
	if known == nil || !strings.EqualFold(known.Name, table.Name) {
		return nil
	}
	return b.gaps.of(known.ID())
}

// moveGaps follows a change that was applied. The gap is that of its table, or nil.
func (b *Builder) moveGaps(c change.Change, gap *trackedGap, mayNotRun bool) {
	switch op := c.Op.(type) {
	case change.DropTable:
		if gap != nil && !mayNotRun {
			b.gaps.drop(gap)
		}
	case change.DropSchema:
		if !mayNotRun {
			b.gaps.dropSchema(op.Name)
		}
	case change.Temporary:
		b.moveGaps(op.Change, b.gapOf(op.Change.Table), mayNotRun)
	case change.RenameSchema:
		b.gaps.renameSchema(op.Name, op.To)
	case change.RenameTable:
		if gap != nil {
			b.gaps.rename(gap, op.To)
		}
	case change.CreateTable:
		if gap != nil && op.Replace {
			b.gaps.drop(gap)
		}
		for _, model := range op.Models() {
			b.spreadGap(model)
		}
		if isPlainCopy := op.Like != nil; !isPlainCopy {
			for _, read := range op.FilledFrom {
				b.spreadGap(read)
			}
		}
	case change.Attach:
		b.spreadGap(op.Child)
	case change.Detach:
		b.spreadGap(c.Table)
	}
}

// spreadGap notes that another table has taken its shape from this one.
func (b *Builder) spreadGap(table schema.Name) {
	if gap := b.gapOf(table); gap != nil {
		gap.spread = true
	}
}

// Catalog returns what has been read so far.
func (b *Builder) Catalog() *schema.Catalog {
	if temporary := b.Syntax.Behavior.TemporarySchema; temporary != "" {
		b.editor.DropTemporary()
		b.gaps.dropSchema(temporary)
	}
	read := b.editor.Catalog()
	read.Gaps = b.gaps.after(b.startGaps)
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
