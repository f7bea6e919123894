package change

import "github.com/driftcheck/driftcheck/schema"

// Amender carries out each change for an engine that does more, or less, than a change says.
// One serves a single editor, so it can remember what the model does not keep.
type Amender interface {
	Apply(bench Workbench, change Change) error
}

// runAmended is run, with what the engine does unasked before and after a change.
func (e *Editor) runAmended(change Change) error {
	if e.engine.NewAmender == nil {
		return e.run(change)
	}
	if e.amender == nil {
		e.amender = e.engine.NewAmender()
	}
	return e.amender.Apply(Workbench{e}, change)
}

// Workbench is an editor as its Amender uses it.
type Workbench struct{ editor *Editor }

// Run makes a change just as it is stated.
func (w Workbench) Run(change Change) error { return w.editor.run(change) }

// Find returns the table that a change is about.
func (w Workbench) Find(change Change) (held Held, found bool) {
	subject := w.editor.findSubject(change)
	return Held{editor: w.editor, entry: subject}, subject != nil
}

// Defaults returns the character set and collation that a schema's new tables get, if the schema is known to exist.
func (e *Editor) Defaults(schemaName string) (defaults CreateSchema, exists bool) {
	defaults, exists = e.schemaDefaults[schemaName]
	return defaults, exists
}

// Defaults is [Editor.Defaults].
func (w Workbench) Defaults(schemaName string) (CreateSchema, bool) {
	return w.editor.Defaults(schemaName)
}

// SetDefaults notes that a schema exists, with the character set and collation that its later tables get.
func (w Workbench) SetDefaults(defaults CreateSchema) {
	w.editor.schemaDefaults[defaults.Name] = defaults
}

// Held stands for one table through all its changes and renames. It can be the key of a map.
type Held struct {
	editor *Editor
	entry  *entry
}

// Table returns the table for reading.
func (h Held) Table() *schema.Table { return h.entry.table }

// Writable returns the table for changing. Its name must stay.
func (h Held) Writable() *schema.Table { return h.editor.writable(h.entry) }

// IsReferredTo reports whether any foreign key has the table as its parent.
func (h Held) IsReferredTo() bool {
	found := false
	h.editor.editReferences(h.entry.table.ID(), func(*schema.Reference) { found = true })
	return found
}

// Action ties a change to the others of its ALTER TABLE, in an engine that carries them out as one.
type Action struct {
	Among *Alteration
	// Conditional is the action's own IF EXISTS or IF NOT EXISTS, and not the table's.
	Conditional bool
	// OldName is what the column or index that it changes was called before the statement.
	OldName string
}

// Alteration is the changes of one ALTER TABLE, in the order in which they are applied.
type Alteration struct{ Changes []Change }

// Wording is what DDL says of a key and the model does not keep, though the names and number of the indexes depend on it.
type Wording struct {
	// NamesIndex is set when a foreign key's name was written for its index, and not after CONSTRAINT.
	NamesIndex bool
	// Descending are the columns that an index sorts backwards.
	Descending []string
}

// WrittenKey stands for the next of a definition's indexes, or else for the next of its constraints.
type WrittenKey struct {
	IsIndex bool
	Wording Wording
}
