package change

import (
	"github.com/driftcheck/driftcheck/schema"
)

// Replacement is a table as it was last handed out, and as it is now. Old is nil for a new table, and New for a dropped one.
type Replacement struct {
	Old, New *schema.Table
}

// Progress is what the changes since the last call of Catalog or Progress have done.
type Progress struct {
	Tables []Replacement
	// Types are the editor's own, and stay valid only until the next change. One that was dropped has no name.
	Types []schema.UserType
}

// Progress is Catalog for a caller that follows many changes to a large catalog: it costs only as much as they have touched.
// It reports false if the caller has to call Catalog, because tables that name no schema may have to be given one.
func (e *Editor) Progress() (Progress, bool) {
	if e.unqualified > 0 && e.unqualified < e.listed {
		return Progress{}, false
	}

	progress := Progress{Types: e.catalog.Types}
	done := map[*entry]bool{}
	for _, changed := range e.journal.since(&e.handedOut) {
		// A partition is a part of its root. One that was a table of its own until now has gone.
		for ; changed != nil; changed = changed.parent {
			if done[changed] {
				break
			}
			done[changed] = true
			old := changed.handedOut
			if current := e.handOut(changed); current != old {
				progress.Tables = append(progress.Tables, Replacement{Old: old, New: current})
			}
		}
	}
	e.journal.endChange()
	return progress, true
}
