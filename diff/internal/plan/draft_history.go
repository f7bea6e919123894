package plan

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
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
	for _, e := range d.edits {
		op, isOfType := e.change.Op.(Op)
		if isOfType && e.table() != nil && strings.EqualFold(e.table().Name, table.Name) && matches(op) {
			return true
		}
	}
	return false
}

// wrote reports whether a statement with this verb names all of the names.
func (d *draft) wrote(verb string, names ...string) bool {
	for _, statement := range d.rowWrites {
		isLeftOut := func(name string) bool { return !catalog.Mentions(statement.Text, name) }
		if statement.Verb == verb && !slices.ContainsFunc(names, isLeftOut) {
			return true
		}
	}
	return false
}

var copyingVerbs = []string{"INSERT", "REPLACE", "MERGE", "COPY", "LOAD", "WITH"}

// copiedRows reports whether a statement copies rows into or out of a table.
func (d *draft) copiedRows(table string) bool {
	if slices.ContainsFunc(copyingVerbs, func(verb string) bool { return d.wrote(verb, table) }) {
		return true
	}
	isIt := func(name schema.Name) bool { return strings.EqualFold(name.Name, table) }
	for _, e := range d.edits {
		create, _ := e.change.Op.(change.CreateTable)
		if len(create.FilledFrom) > 0 && (isIt(e.change.Table) || slices.ContainsFunc(create.FilledFrom, isIt)) {
			return true
		}
	}
	return false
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
	for _, e := range slices.Backward(d.edits) {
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
