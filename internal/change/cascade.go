package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// dropKeysTo removes the foreign keys to the picked columns of a table, as CASCADE does.
func (e *Editor) dropKeysTo(parent *schema.Table, picks func(columns []string) bool) {
	var implied []string
	if key := parent.PrimaryKey(); key != nil {
		implied = key.Columns
	}
	target := e.find(parent.ID())
	refers := func(k schema.Constraint) bool {
		ref := k.References
		if ref == nil || ref.Table.Name != parent.Name || e.find(ref.Table) != target {
			return false
		}
		if len(ref.Columns) == 0 {
			return picks(implied)
		}
		return picks(ref.Columns)
	}
	for _, en := range e.entries {
		if !en.dropped && slices.ContainsFunc(en.table.Constraints, refers) {
			t := e.own(en)
			t.Constraints = slices.DeleteFunc(t.Constraints, refers)
		}
	}
}

// dropDependents removes the foreign keys that rest on the key which op drops.
func (op DropKey) dropDependents(e *Editor, t *schema.Table) {
	var key []string
	if at := e.constraintAt(t, op.Key); at >= 0 && (t.Constraints[at].Kind == schema.PrimaryKey || t.Constraints[at].Kind == schema.Unique) {
		key = t.Constraints[at].Columns
	} else if at := e.indexAt(t, op.Name); at >= 0 && t.Indexes[at].Unique {
		key = catalog.PlainColumns(t.Indexes[at].Parts)
	}
	if key = slices.Sorted(slices.Values(key)); len(key) > 0 {
		e.dropKeysTo(t, func(columns []string) bool { return slices.Equal(key, slices.Sorted(slices.Values(columns))) })
	}
}

// dropColumnsOf removes the columns of a type, and those of the domains over it.
func (e *Editor) dropColumnsOf(name schema.Name) {
	home := cmp.Or(name.Schema, e.habits.DefaultSchema)
	// A column's type that names no schema is the default schema's, if that has one so called.
	hidden := home != e.habits.DefaultSchema && e.typeAt(schema.Name{Name: name.Name}) >= 0
	isIt := func(declared string) bool {
		declared = strings.ReplaceAll(strings.TrimSuffix(declared, "[]"), `"`, "")
		return declared == home+"."+name.Name || declared == name.Name && !hidden
	}
	for _, en := range e.entries {
		for i := len(en.table.Columns) - 1; i >= 0 && !en.dropped; i-- {
			if c := en.table.Columns[i]; isIt(c.Type) {
				_ = DropColumn{Name: c.Name, Cascade: true}.applyTo(e, e.own(en)) // the column is there
			}
		}
	}
	for {
		at := slices.IndexFunc(e.catalog.Types, func(t schema.UserType) bool { return isIt(t.Base) })
		if at < 0 {
			return
		}
		domain := e.catalog.Types[at]
		e.catalog.Types = slices.Delete(e.catalog.Types, at, at+1)
		e.dropColumnsOf(schema.Name{Schema: domain.Schema, Name: domain.Name})
	}
}
