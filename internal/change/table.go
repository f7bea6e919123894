package change

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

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
		e.dropKeysTo(en.table, func([]string) bool { return true })
	}
	e.dropWithPartitions(en)
	e.editPublished(en.table.ID(), func(*schema.PublishedTable) bool { return false })
	return nil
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
		return op.renameOther(e, name)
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

// renameOther follows PostgreSQL's ALTER TABLE, which also renames an index, or the sequence of a serial column.
func (op RenameTable) renameOther(e *Editor, name schema.Name) error {
	if e.habits.PartitionsAreTables && op.To.Name != "" {
		rename := AlterKey{Key: Key{Name: name.Name}, To: op.To.Name}
		if en := e.owner(name.Schema, rename); en != nil {
			return rename.applyTo(e, e.own(en))
		}
		if strings.HasSuffix(name.Name, "_seq") {
			e.others[name.Name] = true
		}
	}
	e.others[op.To.Name] = e.others[name.Name]
	return e.noTable(name)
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
			old := cmp.Or(c.Charset, e.catalog.Charset)
			c.Charset, c.Collation = "", ""
			if e.settleColumn(t, c); e.habits.ConvertColumn != nil {
				e.habits.ConvertColumn(c, old)
			}
		}
	}
	if l := t.Layout; l != nil && op.SortBy != nil {
		if len(l.Key) > 0 && slices.Equal(l.Key, l.SortBy) {
			l.Key = slices.Clone(*op.SortBy)
		}
		l.SortBy = slices.Clone(*op.SortBy)
	}
	return op.setParents(e, t)
}

func (op SetTable) setParents(e *Editor, t *schema.Table) error {
	name := cmp.Or(op.Inherit, op.Disinherit)
	if name == nil {
		return nil
	}
	parent, heir := e.find(*name), e.find(t.ID())
	if parent == nil || heir == nil {
		return e.noTable(*name)
	}
	if op.Inherit != nil && heir.reaches(parent, map[*entry]bool{}) {
		return errors.New("a table cannot inherit from itself")
	}
	if parent.heirs = slices.DeleteFunc(parent.heirs, func(en *entry) bool { return en == heir }); op.Inherit != nil {
		parent.heirs = append(parent.heirs, heir)
	}
	return nil
}

// reaches reports whether other is this table or inherits from it.
func (en *entry) reaches(other *entry, seen map[*entry]bool) bool {
	seen[en] = true
	return en == other || slices.ContainsFunc(en.heirs, func(heir *entry) bool { return !seen[heir] && heir.reaches(other, seen) })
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
