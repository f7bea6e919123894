package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// draft is a side that changes are tried on. Its catalog follows them.
type draft struct {
	*side
	editor *change.Editor
	// history has every change so far, and rowChanges the statements that wrote rows.
	history    []edit
	rowChanges []*proposal.Statement
}

// edit is a change with its table before and after. Either may be nil.
type edit struct {
	change.Change
	before, after *schema.Table
	// text is the statement, if a user wrote it, and at its place.
	text string
	at   schema.Location
}

func (e edit) table() *schema.Table { return cmp.Or(e.before, e.after) }

// onPartition reports whether the statement named a partition in its table's place.
func (e edit) onPartition() bool {
	return e.before != nil && e.Table.Name != "" && !strings.EqualFold(e.Table.Name, e.before.Name)
}

func newDraft(s *side) *draft {
	return &draft{side: s, editor: change.NewEditor(s.catalog, s.Syntax.Habits)}
}

// home puts a new table into the schema that its neighbours are in.
func (d *draft) home(name schema.Name) (schema.Name, error) {
	schemas, usual := d.schemas(), d.Syntax.Habits.DefaultSchema
	switch unnamed := slices.Equal(schemas, []string{""}); {
	case unnamed && (usual == "" || name.Schema == usual):
		name.Schema = ""
	case unnamed || name.Schema != "" || len(schemas) == 0:
	case len(schemas) == 1 && !slices.Contains(schemas, usual):
		name.Schema = schemas[0]
	case usual == "":
		return name, fmt.Errorf("%s could be in any of %s; name its schema", name.Name, someOf(schemas))
	default:
		name.Schema = usual
	}
	return name, nil
}

func (d *draft) apply(c change.Change, s change.Statement) (e edit, err error) {
	switch op := c.Op.(type) {
	case change.CreateTable:
		c.Table, err = d.home(c.Table)
	case change.RenameTable:
		if op.To.Schema != "" {
			op.To, err = d.home(op.To)
			c.Op = op
		}
	}
	e = edit{Change: c, before: d.editor.Subject(c), text: s.Text, at: s.Location}
	if err = cmp.Or(err, d.editor.Apply(c)); err != nil {
		return e, err
	}
	d.adopt(d.editor.Catalog())
	name := c.Table
	if rename, renames := c.Op.(change.RenameTable); renames && e.before != nil && !e.onPartition() {
		name = schema.Name{Schema: cmp.Or(rename.To.Schema, e.before.Schema), Name: cmp.Or(rename.To.Name, e.before.Name)}
	} else if e.before != nil {
		name = e.before.ID()
	}
	if name.Name != "" {
		e.after = d.editor.Subject(change.Change{Table: name})
	}
	d.history = append(d.history, e)
	return e, nil
}

// changesOf spells out a dropped schema and a replaced table, so that each table that goes is judged.
func (d *draft) changesOf(s *proposal.Statement) (changes []change.Change) {
	for _, c := range s.Changes {
		if dropped, isDrop := c.Op.(change.DropSchema); isDrop {
			for _, t := range d.catalog.Tables {
				if t.Schema == dropped.Name {
					changes = append(changes, change.Change{Table: t.ID(), Op: change.DropTable{}})
				}
			}
		}
		if create, _ := c.Op.(change.CreateTable); create.Replace && create.Like == nil && d.editor.Subject(change.Change{Table: c.Table}) != nil {
			changes = append(changes, change.Change{Table: c.Table, Op: change.DropTable{}})
		}
		changes = append(changes, c)
	}
	// A statement that changes only storage must still name a table that exists.
	if len(changes) == 0 && s.Verb == "ALTER" && s.Table.Name != "" {
		changes = []change.Change{{Table: s.Table, Op: change.SetTable{}, Optional: strings.Contains(strings.ToUpper(s.Text), "IF EXISTS")}}
	}
	return changes
}

// run applies a statement, and calls then after each of its changes.
func (d *draft) run(s *proposal.Statement, then func(edit)) (edits []edit, err error) {
	if s.ChangesRows() {
		d.rowChanges = append(d.rowChanges, s)
	}
	for _, c := range d.changesOf(s) {
		e, err := d.apply(c, s.Statement)
		if err != nil {
			return nil, fmt.Errorf("%s: on the %s, %w", s.Location, d.place, err)
		}
		if edits = append(edits, e); then != nil {
			then(e)
		}
	}
	return edits, nil
}

// runOwn applies SQL that driftcheck wrote. What the model cannot follow leaves the draft as it is.
func (d *draft) runOwn(sql string) (edits []edit) {
	script := ddl.Script{Syntax: d.Syntax, Each: func(s change.Statement) error {
		done, err := d.run(&proposal.Statement{Statement: s}, nil)
		edits = append(edits, done...)
		return err
	}}
	_ = script.Read("", strings.NewReader(sql))
	return edits
}

// did reports whether a change of this kind was made to a table.
func did[Op change.Op](d *draft, table schema.Name, matches func(Op) bool) bool {
	return slices.ContainsFunc(d.history, func(e edit) bool {
		op, isKind := e.Op.(Op)
		return isKind && e.table() != nil && strings.EqualFold(e.table().Name, table.Name) && (matches == nil || matches(op))
	})
}

// wrote reports whether a statement with this verb names all of the names.
func (d *draft) wrote(verb string, names ...string) bool {
	return slices.ContainsFunc(d.rowChanges, func(s *proposal.Statement) bool {
		return s.Verb == verb && !slices.ContainsFunc(names, func(name string) bool { return !catalog.Mentions(s.Text, name) })
	})
}

// filled reports whether a statement copies rows into or out of a table.
func (d *draft) filled(table string) bool {
	return slices.ContainsFunc([]string{"INSERT", "REPLACE", "MERGE", "COPY", "LOAD", "WITH"}, func(verb string) bool { return d.wrote(verb, table) }) ||
		slices.ContainsFunc(d.history, func(e edit) bool {
			return e.before == nil && catalog.Mentions(e.text, "SELECT") && catalog.Mentions(e.text, table)
		})
}

// origin follows a table back to the one whose rows it holds. It has none if it was created or emptied on the way.
func (d *draft) origin(name schema.Name) (former schema.Name, keepsRows bool, last edit) {
	for _, e := range slices.Backward(d.history) {
		if e.after == nil || e.after.ID() != name {
			continue
		}
		if e.before == nil || emptiesTable(e) {
			return name, false, e
		}
		if e.before.ID() != name {
			name, last = e.before.ID(), e
		}
	}
	return name, true, last
}
