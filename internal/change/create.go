package change

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

func (op CreateTable) apply(e *Editor, name schema.Name) error {
	if old := e.exact(name); old != nil {
		if !op.Replace {
			return present("table", name.String())
		}
		e.remove(old)
	}
	t := new(*op.Table)
	t.Schema, t.Name = name.Schema, name.Name
	t.Constraints, t.Indexes, t.LogGroups = nil, nil, nil
	t.Columns = nil
	parents, err := op.borrow(e, t)
	if err != nil {
		return err
	}
	if defaults := e.schemas[name.Schema]; t.Charset == "" && t.Collation == "" {
		t.Charset, t.Collation = defaults.Charset, defaults.Collation
	}
	if op.Like != nil && len(parents) == 0 {
		// The table's own columns may stand before the copied ones, unless they restate them.
		before := slices.DeleteFunc(slices.Clone(op.Table.Columns[:min(op.Like.After, len(op.Table.Columns))]), func(c schema.Column) bool { return t.Column(c.Name) != nil })
		t.Columns = append(before, t.Columns...)
	}
	if err := e.defineColumns(t, op.Table.Columns); err != nil {
		return err
	}
	if op.Table.Partitioning != nil {
		t.Partitioning = (&schema.Table{Partitioning: op.Table.Partitioning}).Clone().Partitioning
	}
	en := e.add(t)
	en.owned = true
	if err := e.furnish(t, op.Table); err != nil {
		e.remove(en)
		return fmt.Errorf("%s: %v", name, err) //nolint:errorlint // not to be excused by IF NOT EXISTS
	}
	for _, parent := range parents {
		parent.heirs = append(parent.heirs, en)
	}
	delete(e.others, name.Name)
	return nil
}

// borrow copies what LIKE, AS SELECT and INHERITS take from other tables.
func (op CreateTable) borrow(e *Editor, t *schema.Table) (parents []*entry, err error) {
	for _, name := range op.Inherits {
		parent := e.find(name)
		if parent == nil {
			return nil, fmt.Errorf("it inherits from %s, which is not defined before it", name)
		}
		parents = append(parents, parent)
		for _, c := range parent.table.Columns {
			if c.Identity, c.Comment = "", ""; t.Column(c.Name) == nil {
				t.Columns = append(t.Columns, c)
			}
		}
		for _, k := range parent.table.Constraints {
			named := func(other schema.Constraint) bool { return other.Name == k.Name }
			if k.Kind == schema.Check && !slices.ContainsFunc(t.Constraints, named) && !slices.ContainsFunc(op.Table.Constraints, named) {
				t.Constraints = append(t.Constraints, k)
			}
		}
	}
	if op.Like == nil {
		return parents, nil
	}
	source := e.find(op.Like.From)
	if source == nil {
		return nil, fmt.Errorf("it copies %s, which is not defined before it", op.Like.From)
	}
	model := source.table.Clone()
	for _, name := range op.Like.Columns {
		at, err := e.columnAt(model, name)
		if err != nil {
			return nil, err
		}
		t.Columns = append(t.Columns, model.Columns[at])
	}
	if len(op.Like.Columns) == 0 {
		t.Columns = append(t.Columns, model.Columns...)
	}
	for i := range t.Columns {
		if c := &t.Columns[i]; !op.Like.Defaults {
			c.Default, c.Generated, c.Identity, c.Stored = "", "", "", false
		}
	}
	if op.Like.Keys {
		t.Indexes, t.Charset, t.Collation = model.Indexes, model.Charset, model.Collation
		t.Constraints = slices.DeleteFunc(model.Constraints, func(k schema.Constraint) bool { return k.Kind == schema.ForeignKey })
		if !e.habits.PartitionsAreTables {
			t.Partitioning = model.Partitioning
		}
		borrowLayout(t, model)
	}
	return parents, nil
}

// borrowLayout gives a copy its model's layout. One that names its own engine takes only the keys that it does not state.
func borrowLayout(t, model *schema.Table) {
	if model.Layout == nil {
		return
	}
	if t.Comment == "" {
		t.Comment = model.Comment
	}
	switch {
	case t.Storage == "" || t.Layout == nil:
		t.Storage, t.Layout = model.Storage, model.Layout
	case t.Layout.Local.Name == "":
		if t.Layout = new(*t.Layout); t.Layout.SortBy == nil {
			t.Layout.SortBy = model.Layout.SortBy
		}
		if t.Layout.PartitionBy == nil {
			t.Layout.PartitionBy = model.Layout.PartitionBy
		}
	}
}

const wideTable = 50

func (e *Editor) defineColumns(t *schema.Table, columns []schema.Column) error {
	inherited := len(t.Columns)
	t.Columns = append(e.columns.Make(inherited+len(columns)), t.Columns...)
	// A search is quicker than a map, unless the table is wide.
	var places map[string]int
	if cap(t.Columns) > wideTable {
		places = make(map[string]int, cap(t.Columns))
		for i := range t.Columns {
			places[t.Columns[i].Name] = i + 1
		}
	}
	for i := range columns {
		name := columns[i].Name
		at := places[name] - 1
		for j := 0; places == nil && j < len(t.Columns); j++ {
			if t.Columns[j].Name == name {
				at = j
			}
		}
		switch {
		case at < 0:
			if at, t.Columns = len(t.Columns), append(t.Columns, columns[i]); places != nil {
				places[name] = at + 1
			}
		case at < inherited:
			required := t.Columns[at].NotNull
			t.Columns[at] = columns[i]
			t.Columns[at].NotNull = t.Columns[at].NotNull || required
		default:
			return fmt.Errorf("column %s is defined twice", name)
		}
		e.settleColumn(t, &t.Columns[at])
	}
	if e.habits.InvisibleLosesPlace && slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return c.Invisible }) {
		t.StoredOrder = storedOrder(t)
		invisibleLast(t)
	}
	return nil
}

// furnish adds a definition's keys one by one, so that each is checked and named.
func (e *Editor) furnish(t, definition *schema.Table) error {
	var ops []tableOp
	for _, x := range definition.Indexes {
		ops = append(ops, AddIndex{x})
	}
	// Foreign keys come last, since they look for an index among the other keys.
	for _, foreign := range []bool{false, true} {
		for _, k := range definition.Constraints {
			if (k.Kind == schema.ForeignKey) == foreign {
				ops = append(ops, AddConstraint{Constraint: k})
			}
		}
	}
	for _, g := range definition.LogGroups {
		ops = append(ops, AddLogGroup{g})
	}
	for _, op := range ops {
		if err := op.applyTo(e, t); err != nil {
			return err
		}
	}
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Type == "" {
			if c.Type = e.referencedType(t, c.Name); c.Type == "" {
				return fmt.Errorf("column %s has no type", c.Name)
			}
		}
	}
	return e.resolvePartitionKey(t, t.Partitioning)
}

// referencedType is the type that Oracle gives a foreign key's column which states none.
func (e *Editor) referencedType(t *schema.Table, column string) string {
	for _, k := range t.Constraints {
		at := slices.Index(k.Columns, column)
		if k.References == nil || at < 0 {
			continue
		}
		ref := *k.References
		e.resolveParent(t, &ref)
		if parent := e.find(ref.Table); parent != nil && at < len(ref.Columns) && parent.table.Column(ref.Columns[at]) != nil {
			return parent.table.Column(ref.Columns[at]).Type
		}
	}
	return ""
}
