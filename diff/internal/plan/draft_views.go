package plan

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"
)

// draftViews follows a draft's views and extensions, on an engine whose views stand in the way of changes.
type draftViews struct {
	// keeper is nil on any other engine.
	keeper *definition.Keeper
	// index is nil until it is needed, and whenever the views may have changed.
	index *definition.Views
	// before has the definitions as the last statement that bore on them found them.
	before []schema.Definition
}

func (d *draft) startViews() {
	if exact := d.side.Dialect.Exact; exact != nil && exact.DropsDependents {
		d.views.keeper = definition.NewKeeper(&exact.Language, false, d.side.Definitions())
		d.views.keeper.FindTable = d.table
	}
}

// followViews takes in a statement that has run.
func (d *draft) followViews(text string, changes []change.Change) {
	mayBear := func(word string) bool { return catalog.Mentions(text, word) }
	if d.views.keeper == nil || !slices.ContainsFunc([]string{"view", "extension", "rename", "schema", "cascade", "grant"}, mayBear) {
		return
	}
	d.views.before = d.side.Definitions()
	d.views.keeper.Read("", text, changes...)
	d.views.index = nil
	d.side.Catalog.Definitions = d.definitions()
}

// definitions are those of the catalog, as the statements so far leave them.
func (d *draft) definitions() *schema.Definitions {
	known := d.side.Catalog.Definitions
	if d.views.keeper == nil || known == nil {
		return known
	}
	return &schema.Definitions{Origin: known.Origin, Release: known.Release, List: d.views.keeper.List()}
}

func (d *draft) viewIndex() *definition.Views {
	if d.views.index == nil {
		d.views.index = d.side.Views()
	}
	return d.views.index
}

// view returns one by its name, or nil.
func (d *draft) view(name schema.Name) *schema.Definition {
	usual := d.side.DefaultSchema()
	definitions := d.side.Definitions()
	for i := range definitions {
		view := &definitions[i]
		if definition.IsView(view.Kind) && view.Name == name.Name && cmp.Or(view.Schema, usual) == cmp.Or(name.Schema, usual) {
			return view
		}
	}
	return nil
}

// viewsInWayOf lists the views that keep the engine from making a change to a table.
func (d *draft) viewsInWayOf(t *schema.Table, op change.Op) []*schema.Definition {
	if t == nil || len(d.side.Definitions()) == 0 {
		return nil
	}
	switch op := op.(type) {
	case change.AlterColumn:
		if op.Type != nil {
			return d.viewIndex().Reading(t.ID(), op.Name)
		}
	case change.DropColumn:
		return d.viewIndex().Reading(t.ID(), op.Name)
	case change.DropTable:
		return d.viewIndex().Reading(t.ID(), "")
	}
	return nil
}

// blockingView names a view over which the engine refuses a user's edit, or gives "".
func (d *draft) blockingView(e edit, statement string) string {
	views := d.viewsInWayOf(e.before, e.change.Op)
	if len(views) == 0 || e.namesPartition() {
		return ""
	}
	_, alters := e.change.Op.(change.AlterColumn)
	if !alters && ddl.Contains(ddl.Tokenize(d.side.Dialect.Syntax, statement), "CASCADE") {
		return ""
	}
	return views[0].Name
}
