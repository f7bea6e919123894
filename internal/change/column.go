package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

func (e *Editor) columnAt(t *schema.Table, name string) (int, error) {
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return i, nil
		}
	}
	for i := 0; e.habits.CaseBlindColumns && i < len(t.Columns); i++ {
		if strings.EqualFold(t.Columns[i].Name, name) {
			return i, nil
		}
	}
	return -1, absent("column", name, catalog.ColumnNames(t))
}

func (e *Editor) hasColumn(t *schema.Table, name string) bool {
	for i := range t.Columns {
		if e.sameName(t.Columns[i].Name, name) {
			return true
		}
	}
	return false
}

// resolveColumns returns the names as the table spells them.
func (e *Editor) resolveColumns(t *schema.Table, names []string) ([]string, error) {
	names = slices.Clone(names)
	for i, name := range names {
		at, err := e.columnAt(t, name)
		if err != nil {
			return nil, err
		}
		names[i] = t.Columns[at].Name
	}
	return names, nil
}

func (e *Editor) settleColumn(t *schema.Table, c *schema.Column) {
	if e.habits.SettleColumn != nil {
		e.habits.SettleColumn(t, c)
	}
}

func storedOrder(t *schema.Table) []string {
	if len(t.StoredOrder) > 0 {
		return t.StoredOrder
	}
	return catalog.ColumnNames(t)
}

// invisibleLast puts invisible columns after the others, in stored order.
func invisibleLast(t *schema.Table) {
	var hidden []schema.Column
	visible := 0
	for i := range t.Columns {
		if t.Columns[i].Invisible {
			hidden = append(hidden, t.Columns[i])
			continue
		}
		if visible != i {
			t.Columns[visible] = t.Columns[i]
		}
		visible++
	}
	slices.SortStableFunc(hidden, func(a, b schema.Column) int {
		return slices.Index(t.StoredOrder, a.Name) - slices.Index(t.StoredOrder, b.Name)
	})
	copy(t.Columns[visible:], hidden)
}

func (e *Editor) place(t *schema.Table, c schema.Column, where Position, otherwise int) error {
	at := otherwise
	if where.First {
		at = 0
	} else if where.After != "" {
		before, err := e.columnAt(t, where.After)
		if err != nil {
			t.Columns = slices.Insert(t.Columns, otherwise, c)
			return fmt.Errorf("AFTER: %v", err) //nolint:errorlint // not to be excused by IF NOT EXISTS
		}
		at = before + 1
	}
	t.Columns = slices.Insert(t.Columns, at, c)
	return nil
}

func (op AddColumn) applyTo(e *Editor, t *schema.Table) error {
	c := op.Column
	if e.hasColumn(t, c.Name) {
		return present("column", c.Name)
	}
	e.settleColumn(t, &c)
	hidden := e.habits.InvisibleLosesPlace && slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return c.Invisible })
	if hidden || len(t.StoredOrder) > 0 {
		t.StoredOrder = append(storedOrder(t), c.Name)
	}
	err := e.place(t, c, op.Position, len(t.Columns))
	if hidden {
		invisibleLast(t)
	}
	return err
}

func (op DropColumn) applyTo(e *Editor, t *schema.Table) error {
	at, err := e.columnAt(t, op.Name)
	if err != nil {
		return err
	}
	name := t.Columns[at].Name
	isIt := func(other string) bool { return other == name }
	if op.Cascade {
		e.dropKeysTo(t, func(columns []string) bool { return slices.Contains(columns, name) })
	}
	if op.Unused {
		t.StoredOrder = storedOrder(t)
		if slot := slices.Index(t.StoredOrder, name); slot >= 0 {
			t.StoredOrder[slot] = fmt.Sprintf("SYS_C%05d$", slot+1)
			t.Unused = append(t.Unused, t.StoredOrder[slot])
		}
	} else {
		t.StoredOrder = slices.DeleteFunc(t.StoredOrder, isIt)
		_ = DropUnused{}.applyTo(e, t) // dropping any column also drops the unused ones
	}
	t.Columns = slices.Delete(t.Columns, at, at+1)
	if e.habits.ShrinksIndexes {
		shrinkKeys(t, name)
	}
	t.Constraints = slices.DeleteFunc(t.Constraints, func(k schema.Constraint) bool {
		return slices.Contains(k.Columns, name) || catalog.Mentions(k.Expression, name)
	})
	t.Indexes = slices.DeleteFunc(t.Indexes, func(x schema.Index) bool { return len(x.Parts) == 0 || catalog.Uses(x.Parts, name) })
	t.LogGroups = slices.DeleteFunc(t.LogGroups, func(g schema.LogGroup) bool { return slices.Contains(g.Columns, name) })
	return nil
}

func shrinkKeys(t *schema.Table, name string) {
	for i := range t.Indexes {
		t.Indexes[i].Parts = slices.DeleteFunc(t.Indexes[i].Parts, func(p schema.IndexPart) bool { return p.Column == name })
	}
	if key := t.PrimaryKey(); key != nil && len(key.Columns) > 1 {
		if at := slices.Index(key.Columns, name); at >= 0 {
			key.Columns = slices.Delete(key.Columns, at, at+1)
			if at < len(key.Prefixes) {
				key.Prefixes = slices.Delete(key.Prefixes, at, at+1)
			}
		}
	}
}

func (DropUnused) applyTo(_ *Editor, t *schema.Table) error {
	t.StoredOrder = slices.DeleteFunc(t.StoredOrder, func(name string) bool { return slices.Contains(t.Unused, name) })
	t.Unused = nil
	return nil
}

func (op RenameColumn) applyTo(e *Editor, t *schema.Table) error {
	at, err := e.columnAt(t, op.From)
	if err != nil {
		return err
	}
	from := t.Columns[at].Name
	if !strings.EqualFold(from, op.To) && e.hasColumn(t, op.To) {
		return fmt.Errorf("column %s already exists", op.To)
	}
	t.Columns[at].Name = op.To
	names := func(list []string) {
		if i := slices.Index(list, from); i >= 0 {
			list[i] = op.To
		}
	}
	expression := func(text *string) {
		*text = catalog.WordOrLiteral.ReplaceAllStringFunc(*text, func(word string) string {
			if !catalog.IsName(word, from) {
				return word
			}
			return strings.Replace(word, strings.Trim(word, "\"`"), op.To, 1)
		})
	}
	parts := func(list []schema.IndexPart) {
		for i := range list {
			if expression(&list[i].Expression); list[i].Column == from {
				list[i].Column = op.To
			}
		}
	}
	names(t.StoredOrder)
	for i := range t.Columns {
		expression(&t.Columns[i].Generated)
	}
	for i := range t.Constraints {
		names(t.Constraints[i].Columns)
		expression(&t.Constraints[i].Expression)
	}
	for i := range t.Indexes {
		parts(t.Indexes[i].Parts)
		expression(&t.Indexes[i].Where)
	}
	for _, g := range t.LogGroups {
		names(g.Columns)
	}
	catalog.EachLevel(t.Partitioning, func(level *schema.Partitioning) { parts(level.Key) })
	if l := t.Layout; l != nil {
		for _, list := range [][]schema.IndexPart{l.Key, l.PartitionBy, l.SortBy, l.BucketBy} {
			parts(list)
		}
	}
	e.editReferences(t.ID(), func(ref *schema.Reference) { names(ref.Columns) })
	e.editPublished(t.ID(), func(p *schema.PublishedTable) bool {
		p.Columns = slices.Clone(p.Columns)
		names(p.Columns)
		expression(&p.Where)
		return true
	})
	return nil
}

// Applied returns the column as it is after the change.
func (op AlterColumn) Applied(c schema.Column) schema.Column {
	if op.Replace != nil {
		name := c.Name
		c = *op.Replace
		c.Name = name
	}
	if op.Type != nil {
		c.Type, c.Charset, c.Collation = op.Type.Type, op.Type.Charset, op.Type.Collation
	}
	set(&c.NotNull, op.NotNull)
	set(&c.Invisible, op.Invisible)
	set(&c.Default, op.Default)
	set(&c.Generated, op.Generated)
	set(&c.Comment, op.Comment)
	set(&c.Identity, op.Identity)
	c.Stored = c.Stored && c.Generated != ""
	c.DefaultOnNull = c.DefaultOnNull && op.Default == nil || op.OnNull
	return c
}

func (op AlterColumn) applyTo(e *Editor, t *schema.Table) error {
	at, err := e.columnAt(t, op.Name)
	if err != nil {
		return err
	}
	old := t.Columns[at]
	c := op.Applied(old)
	if op.Replace != nil || op.Type != nil {
		e.settleColumn(t, &c)
	}
	if key := t.PrimaryKey(); key != nil && !key.Disabled && slices.Contains(key.Columns, c.Name) {
		c.NotNull = true
	}
	if e.habits.InvisibleLosesPlace && old.Invisible != c.Invisible {
		t.StoredOrder = storedOrder(t)
		t.Columns = append(slices.Delete(t.Columns, at, at+1), c)
		invisibleLast(t)
		return nil
	}
	if op.Position == (Position{}) {
		t.Columns[at] = c
		return nil
	}
	t.Columns = slices.Delete(t.Columns, at, at+1)
	return e.place(t, c, op.Position, at)
}
