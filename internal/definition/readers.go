package definition

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Views tells which of a catalog's views stand in the way of a change.
type Views struct {
	queries map[*schema.Definition]*Query
	// readersOf and partsOf go by a table's or a view's bare name.
	readersOf map[string][]*schema.Definition
	partsOf   map[string][]*schema.Definition
	// naming has the rules, policies and triggers by each name in their text.
	naming map[string][]*schema.Definition
}

// ViewsIn reads the query of each view among some definitions.
func ViewsIn(syntax *ddl.Syntax, definitions []schema.Definition) *Views {
	views := &Views{
		queries:   map[*schema.Definition]*Query{},
		readersOf: map[string][]*schema.Definition{},
		partsOf:   map[string][]*schema.Definition{},
		naming:    map[string][]*schema.Definition{},
	}
	for i := range definitions {
		d := &definitions[i]
		if IsOnTable(d.Kind) && d.SQL != "" {
			views.partsOf[d.Table] = append(views.partsOf[d.Table], d)
		}
		if d.Kind == Rule || d.Kind == Policy || d.Kind == Trigger {
			for name := range Names(syntax, d.SQL) {
				views.naming[name] = append(views.naming[name], d)
			}
		}
		if !IsView(d.Kind) {
			continue
		}
		views.queries[d] = Reads(syntax, d)
		for _, table := range slices.Compact(slices.Sorted(slices.Values(views.queries[d].Tables()))) {
			views.readersOf[table] = append(views.readersOf[table], d)
		}
	}
	return views
}

// Reading lists the views that read a table or a view or, if one is given, a column of it.
func (v *Views) Reading(table schema.Name, column string) []*schema.Definition {
	return slices.DeleteFunc(slices.Clone(v.readersOf[table.Name]), func(view *schema.Definition) bool {
		return !v.queries[view].Has(table, column)
	})
}

// Using lists the rules, policies and triggers whose own text has a column. It goes by names, so it may find too much.
func (v *Views) Using(table schema.Name, column string) []*schema.Definition {
	return slices.DeleteFunc(slices.Clone(v.naming[column]), func(d *schema.Definition) bool {
		return d.Table != table.Name && (d.Kind == Trigger || !slices.Contains(v.naming[table.Name], d))
	})
}

// WithReaders adds to some views all that are built on them. Each comes before those that it reads, as they have to be dropped.
func (v *Views) WithReaders(views []*schema.Definition) []*schema.Definition {
	var ordered []*schema.Definition
	seen := map[*schema.Definition]bool{}
	var visit func(view *schema.Definition)
	visit = func(view *schema.Definition) {
		if seen[view] {
			return
		}
		seen[view] = true
		if IsView(view.Kind) {
			for _, reader := range v.Reading(schema.Name{Schema: view.Schema, Name: view.Name}, "") {
				visit(reader)
			}
		}
		ordered = append(ordered, view)
	}
	for _, view := range views {
		visit(view)
	}

	goesWithView := func(d *schema.Definition) bool {
		return d.Table != "" && slices.ContainsFunc(ordered, func(view *schema.Definition) bool { return view.Name == d.Table })
	}
	return slices.DeleteFunc(slices.Clone(ordered), goesWithView)
}

// PartsOf lists the indexes, triggers and rules that go with a view when it is dropped.
func (v *Views) PartsOf(view *schema.Definition) []*schema.Definition {
	if !IsView(view.Kind) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(v.partsOf[view.Name]), func(part *schema.Definition) bool {
		return part.Schema != view.Schema
	})
}
