package plan

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// draft is a side that changes are tried on.
type draft struct {
	// side is as the edits so far leave it.
	side      *match.Side
	editor    *change.Editor
	edits     *byTable[edit]
	rowWrites rowWrites
	// copied holds the tables that CREATE TABLE AS makes or reads.
	copied tableSet
	views  draftViews
}

func newDraft(side *match.Side) *draft {
	d := &draft{
		side:   side.Draft(side.Catalog),
		editor: change.NewEditor(side.Catalog, side.Dialect.Syntax.Behavior),
		edits:  newByTable[edit](keysOf(side)),
		copied: tableSet{},
	}
	d.startViews()
	return d
}

// snapshot returns the catalog as it is now, which later edits do not alter.
func (d *draft) snapshot() *schema.Catalog {
	cat := d.editor.Catalog()
	cat.Definitions = d.side.Catalog.Definitions
	d.side = d.side.Draft(cat)
	return cat
}

// catchUp brings the side up to date after a change, by only the tables that it touched if it can.
func (d *draft) catchUp(op change.Op) {
	if _, setsLogging := op.(change.SetLogging); setsLogging || mayChangePublication(op) {
		d.snapshot() // these change what the catalog holds beside its tables and types
		return
	}
	if progress, isWhole := d.editor.Progress(); isWhole {
		d.side.Follow(progress)
	} else {
		d.snapshot()
	}
}

// table returns a table as it is now, or nil.
func (d *draft) table(name schema.Name) *schema.Table {
	return d.editor.Subject(change.Change{Table: name})
}

func (d *draft) runAll(statements []*proposal.Statement) error {
	for _, statement := range statements {
		if _, err := d.run(statement, nil); err != nil {
			return err
		}
	}
	return nil
}

// run applies a user's statement. It calls each, which may be nil, after every change of it.
func (d *draft) run(statement *proposal.Statement, each func(edit)) ([]edit, error) {
	if statement.ChangesRows() {
		d.rowWrites.add(statement, d.side.Dialect.Syntax)
	}
	var edits []edit
	for _, c := range d.changesOf(statement) {
		e := edit{change: c, byUser: true, location: statement.Location, before: d.editor.Subject(c)}
		e.blockingView = d.blockingView(e, statement.Text)
		e, err := d.apply(e)
		if err != nil {
			return nil, fmt.Errorf("%s: on the %s, %w", statement.Location, d.side.Place, err)
		}
		edits = append(edits, e)
		if each != nil {
			each(e)
		}
	}
	d.followViews(statement.Text, statement.Changes)
	return edits, nil
}

// runStep applies a statement that driftcheck wrote. It returns no edits if the model cannot follow it.
func (d *draft) runStep(step finding.Step) []edit {
	var edits []edit
	for _, c := range step.Changes {
		e, err := d.apply(edit{change: c})
		if err != nil {
			return nil
		}
		edits = append(edits, e)
	}
	d.followViews(step.Run, step.Changes)
	return edits
}

// changesOf spells out a dropped schema and a replaced table, so that each table that goes is judged.
func (d *draft) changesOf(statement *proposal.Statement) []change.Change {
	var changes []change.Change
	for _, c := range statement.Changes {
		for _, dropped := range d.tablesDroppedBy(c) {
			changes = append(changes, change.Change{Table: dropped, Op: change.DropTable{}})
		}
		changes = append(changes, c)
	}
	// A statement that changes only storage must still name a table that exists.
	if len(changes) == 0 && statement.Verb == "ALTER" && statement.Table.Name != "" {
		return []change.Change{{Table: statement.Table, Op: change.SetTable{}, Optional: statement.IfExists}}
	}
	return changes
}

func (d *draft) tablesDroppedBy(c change.Change) []schema.Name {
	var dropped []schema.Name
	switch op := c.Op.(type) {
	case change.DropSchema:
		for _, t := range d.side.Catalog.Tables {
			if t.Schema == op.Name {
				dropped = append(dropped, t.ID())
			}
		}
	case change.CreateTable:
		if op.Replace && op.Like == nil && d.table(c.Table) != nil {
			dropped = append(dropped, c.Table)
		}
	}
	return dropped
}

// apply makes an edit's change, and returns the edit with its table before and after.
func (d *draft) apply(e edit) (edit, error) {
	var err error
	e.change, err = d.qualify(e.change)
	if err != nil {
		return e, err
	}
	e.before = d.editor.Subject(e.change)
	if err := d.editor.Apply(e.change); err != nil {
		return e, err
	}

	d.catchUp(e.change.Op)
	if name := e.nameAfter(); name.Name != "" {
		e.after = d.table(name)
	}
	d.edits.add(e, e)
	d.noteCopy(e.change)
	return e, nil
}

// nameAfter is what the edit's table is called once it is made.
func (e edit) nameAfter() schema.Name {
	if e.before == nil {
		return e.change.Table
	}
	if rename, renames := e.change.Op.(change.RenameTable); renames && !e.namesPartition() {
		return schema.Name{Schema: cmp.Or(rename.To.Schema, e.before.Schema), Name: cmp.Or(rename.To.Name, e.before.Name)}
	}
	return e.before.ID()
}

// qualify gives a table's new name the schema that the catalog would show.
func (d *draft) qualify(c change.Change) (change.Change, error) {
	var err error
	switch op := c.Op.(type) {
	case change.CreateTable:
		c.Table, err = d.placeInSchema(c.Table)
	case change.RenameTable:
		if op.To.Schema != "" {
			op.To, err = d.placeInSchema(op.To)
			c.Op = op
		}
	}
	return c, err
}

// placeInSchema puts a new table into the schema that its neighbours are in.
func (d *draft) placeInSchema(name schema.Name) (schema.Name, error) {
	schemas := d.side.Schemas()
	usual := d.side.DefaultSchema()
	switch {
	case match.NamesNoSchema(schemas):
		if usual == "" || name.Schema == usual {
			name.Schema = ""
		}
	case name.Schema != "", len(schemas) == 0:
	case len(schemas) == 1:
		name.Schema = schemas[0]
	case usual == "":
		return name, fmt.Errorf("%s could be in any of %s; name its schema", name.Name, list.Few(schemas))
	default:
		name.Schema = usual
	}
	return name, nil
}
