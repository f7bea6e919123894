package plan

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// The questions that a plan asks of what was done to a draft.

// didAny reports whether a change of this type was made to a table, whose name may be in another case.
func didAny[Op change.Op](d *draft, table schema.Name) bool {
	return did(d, table, func(Op) bool { return true })
}

// did is didAny for the changes that pass a test.
func did[Op change.Op](d *draft, table schema.Name, matches func(Op) bool) bool {
	for _, e := range d.edits.on(table) {
		op, isOfType := e.change.Op.(Op)
		if isOfType && e.table() != nil && strings.EqualFold(e.table().Name, table.Name) && matches(op) {
			return true
		}
	}
	return false
}

// wrote reports whether a statement with this verb names all of the names.
func (d *draft) wrote(verb string, names ...string) bool {
	return d.rowWrites.has(verb, names...)
}

var copyingVerbs = []string{"INSERT", "REPLACE", "MERGE", "COPY", "LOAD", "WITH"}

// copiedRows reports whether a statement copies rows into or out of a table.
func (d *draft) copiedRows(table string) bool {
	return d.copied.has(table) || slices.ContainsFunc(copyingVerbs, func(verb string) bool { return d.wrote(verb, table) })
}

func (d *draft) noteCopy(c change.Change) {
	create, _ := c.Op.(change.CreateTable)
	for _, source := range create.FilledFrom {
		d.copied.add(source.Name)
		d.copied.add(c.Table.Name)
	}
}

// origin is where a table's rows come from.
type origin struct {
	// name is what the table was called before the change, or when it was created or emptied.
	name schema.Name
	// keepsRows is false if it was created or emptied on the way.
	keepsRows bool
	// cause is the edit that did that, or else its first rename.
	cause edit
}

func (d *draft) originOf(table schema.Name) origin {
	o := origin{name: table, keepsRows: true}
	for e := range d.edits.backwards(&o.name) {
		switch {
		case !e.endedAs(o.name):
		case e.before == nil, e.emptiesTable():
			return origin{name: o.name, cause: e}
		case e.before.ID() != o.name:
			o.name = e.before.ID()
			o.cause = e
		}
	}
	return o
}
