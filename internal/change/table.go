package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	return e.resolvePartitionKey(t, t.Partitioning)
}

func (Declare) apply(e *Editor, name schema.Name) error {
	e.others[name.Name] = true
	return nil
}

func (DropTable) apply(e *Editor, name schema.Name) error {
	en := e.find(name)
	// A clean-up must not take a table that only resembles the one it names.
	if en == nil || e.Forgiving && en.table.Name != name.Name {
		return e.noTable(name)
	}
	if !e.habits.IndexesForeignKeys { // MySQL keeps them, for the table that takes its place
		e.dropKeysTo(en)
	}
	e.dropWithPartitions(en)
	e.editPublished(en.table.ID(), func(*schema.PublishedTable) bool { return false })
	return nil
}

// dropKeysTo removes the foreign keys to a table, as CASCADE does.
func (e *Editor) dropKeysTo(parent *entry) {
	for _, en := range e.entries {
		refers := func(k schema.Constraint) bool {
			return k.References != nil && k.References.Table.Name == parent.table.Name && e.find(k.References.Table) == parent
		}
		if !en.dropped && slices.ContainsFunc(en.table.Constraints, refers) {
			t := e.own(en)
			t.Constraints = slices.DeleteFunc(t.Constraints, refers)
		}
	}
}

func (e *Editor) dropWithPartitions(en *entry) {
	e.remove(en)
	for _, child := range en.children {
		if child.parent == en {
			e.dropWithPartitions(child)
		}
	}
}

func (op RenameTable) apply(e *Editor, name schema.Name) error {
	en := e.find(name)
	if en == nil {
		e.others[op.To.Name] = e.others[name.Name]
		return e.noTable(name)
	}
	from := en.table.ID()
	to := schema.Name{Schema: cmp.Or(op.To.Schema, from.Schema), Name: cmp.Or(op.To.Name, from.Name)}
	if e.exact(to) != nil {
		return fmt.Errorf("table %s already exists", to)
	}
	e.remove(en)
	t := e.own(en)
	t.Schema, t.Name, en.dropped = to.Schema, to.Name, false
	e.byName[strings.ToLower(to.Name)] = append(e.byName[strings.ToLower(to.Name)], en)
	e.editReferences(from, func(ref *schema.Reference) { ref.Table = to })
	e.editPublished(from, func(p *schema.PublishedTable) bool { p.Table = to; return true })
	return nil
}

func (e *Editor) editReferences(parent schema.Name, edit func(*schema.Reference)) {
	for _, en := range e.entries {
		for i, k := range en.table.Constraints {
			if ref := k.References; ref != nil && ref.Table.Name == parent.Name && sameSchema(ref.Table.Schema, parent.Schema) {
				edit(e.own(en).Constraints[i].References)
			}
		}
	}
}

func (op Truncate) applyTo(e *Editor, t *schema.Table) error {
	for _, name := range op.Partitions {
		if _, _, err := e.findPartition(t, name); err != nil {
			return err
		}
	}
	return nil
}

func (op SetTable) applyTo(e *Editor, t *schema.Table) error {
	if op.Charset != nil || op.Collation != nil {
		t.Charset, t.Collation = "", ""
	}
	set(&t.Comment, op.Comment)
	set(&t.Storage, op.Storage)
	set(&t.Charset, op.Charset)
	set(&t.Collation, op.Collation)
	set(&t.Unlogged, op.Unlogged)
	set(&t.ReplicaIdentity, op.ReplicaIdentity)
	for i := range t.Columns {
		if c := &t.Columns[i]; op.Convert {
			c.Charset, c.Collation = "", ""
			e.settleColumn(t, c)
		}
	}
	return nil
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (op AddTrigger) applyTo(_ *Editor, t *schema.Table) error {
	t.Triggers = slices.DeleteFunc(t.Triggers, func(g schema.Trigger) bool { return g.Name == op.Trigger.Name })
	t.Triggers = append(t.Triggers, op.Trigger)
	return nil
}

func (op AlterTrigger) applyTo(_ *Editor, t *schema.Table) error {
	found := op.Name == ""
	for i := len(t.Triggers) - 1; i >= 0; i-- {
		if op.To != "" && t.Triggers[i].Name == op.Name {
			found, t.Triggers[i].Name = true, op.To
		} else if op.Name == "" || t.Triggers[i].Name == op.Name {
			found, t.Triggers[i].Fires = true, op.Fires
			if op.Drop {
				t.Triggers = slices.Delete(t.Triggers, i, i+1)
			}
		}
	}
	if !found {
		return absent("trigger", op.Name, nil)
	}
	return nil
}

func (op AddLogGroup) applyTo(e *Editor, t *schema.Table) (err error) {
	e.catalog.Logging.GroupsRead = true
	g := op.Group
	if g.Columns, err = e.resolveColumns(t, g.Columns); err != nil {
		return err
	}
	if g.Kind == schema.LogColumns || !slices.ContainsFunc(t.LogGroups, func(old schema.LogGroup) bool { return old.Kind == g.Kind }) {
		t.LogGroups = append(t.LogGroups, g)
	}
	return nil
}

func (op DropLogGroup) applyTo(_ *Editor, t *schema.Table) error {
	at := slices.IndexFunc(t.LogGroups, func(g schema.LogGroup) bool {
		return g.Kind == op.Group.Kind && (g.Kind != schema.LogColumns || g.Name == op.Group.Name)
	})
	if at < 0 {
		return absent("log group", cmp.Or(op.Group.Name, string(op.Group.Kind)), nil)
	}
	t.LogGroups = slices.Delete(t.LogGroups, at, at+1)
	return nil
}
