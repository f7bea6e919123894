package change

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/program/slab"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// Editor applies changes to a catalog. It leaves the catalog that it was given
// untouched, and copies a table when it first changes it.
type Editor struct {
	// Forgiving lets a script drop or comment on what does not exist, as the
	// clean-up at the top of a schema file does.
	Forgiving bool

	catalog schema.Catalog
	habits  Habits
	entries []*entry
	byName  map[string][]*entry // by the table's name in lower case
	owners  map[string][]*entry // by the name of an index or trigger
	others  map[string]bool     // views, and tables that could not be read
	schemas map[string]CreateSchema
	columns slab.Of[schema.Column]

	unindexed     []*entry // changed since owners was brought up to date
	lastPartition int
}

type entry struct {
	table          *schema.Table
	owned, dropped bool
	// A partition that is a table stays an entry of its own until Catalog folds it in.
	parent   *entry
	children []*entry
	bound    *schema.Partition
	heirs    []*entry          // the tables that inherit its columns
	notNulls map[string]string // a named NOT NULL constraint, to its column
}

// absentError and presentError are what IF EXISTS and IF NOT EXISTS excuse.
type (
	absentError  struct{ error }
	presentError struct{ error }
)

func absent(kind, name string, known []string) error {
	return absentError{fmt.Errorf("there is no %s %s%s", kind, name, suggest.Hint(name, known))}
}

func present(kind, name string) error {
	return presentError{fmt.Errorf("%s %s already exists", kind, name)}
}

// NewEditor starts from a catalog, which may be empty.
func NewEditor(catalog *schema.Catalog, habits Habits) *Editor {
	e := &Editor{catalog: *catalog, habits: habits, byName: map[string][]*entry{}, others: map[string]bool{}, schemas: map[string]CreateSchema{}}
	e.catalog.Types = slices.Clone(catalog.Types)
	e.catalog.Publications = slices.Clone(catalog.Publications)
	for i := range e.catalog.Publications {
		p := &e.catalog.Publications[i]
		p.Tables = slices.Clip(p.Tables)
	}
	for _, t := range catalog.Tables {
		e.unfold(e.add(t))
	}
	return e
}

func (e *Editor) add(t *schema.Table) *entry {
	en := &entry{table: t}
	e.entries = append(e.entries, en)
	e.willChange(en)
	key := strings.ToLower(t.Name)
	e.byName[key] = append(e.byName[key], en)
	return en
}

func (e *Editor) remove(en *entry) {
	en.dropped = true
	key := strings.ToLower(en.table.Name)
	e.byName[key] = slices.DeleteFunc(e.byName[key], func(other *entry) bool { return other == en })
}

func (e *Editor) unfold(en *entry) {
	if !e.habits.PartitionsAreTables || en.table.Partitioning == nil {
		return
	}
	for _, p := range en.table.Partitioning.Partitions {
		child := e.add(&schema.Table{Schema: cmp.Or(p.Schema, en.table.Schema), Name: p.Name, Columns: en.table.Columns,
			Partitioning: p.Sub, Unlogged: p.Unlogged, ReplicaIdentity: p.ReplicaIdentity})
		child.parent, child.bound = en, &p
		en.children = append(en.children, child)
		e.unfold(child)
	}
}

// Apply makes one change, or says why the engine would refuse it.
func (e *Editor) Apply(c Change) error {
	err := e.run(c)
	_, isAbsent := errors.AsType[absentError](err)
	_, isPresent := errors.AsType[presentError](err)
	if c.Optional && (isAbsent || isPresent) || isAbsent && e.Forgiving && tidiesUp(c.Op) {
		return nil
	}
	return err
}

func tidiesUp(op Op) bool {
	switch op := op.(type) {
	case DropTable, DropKey, Truncate, AlterTrigger, AlterType, DropLogGroup:
		return true
	case SetTable:
		return op == SetTable{Comment: op.Comment}
	case AlterColumn:
		return op == AlterColumn{Name: op.Name, Comment: op.Comment}
	case AlterKey:
		return op.To != ""
	case Publish:
		return op.Action == DropPublication
	}
	return false
}

func (e *Editor) run(c Change) error {
	if op, ok := c.Op.(catalogOp); ok {
		return op.apply(e, c.Table)
	}
	en := e.subject(c)
	if en == nil {
		if name := ownedName(c.Op); c.Table.Name == "" {
			return absent("index or trigger", name, nil)
		}
		return e.noTable(c.Table)
	}
	if err := c.Op.(tableOp).applyTo(e, e.own(en)); err != nil {
		return fmt.Errorf("%s: %w", en.table.ID(), err)
	}
	if inherited(c.Op) && !c.Only {
		for _, heir := range en.heirs {
			if !heir.dropped { // another table may have its name by now
				_ = e.run(Change{Table: heir.table.ID(), Op: c.Op}) // an heir may have the column already
			}
		}
	}
	return nil
}

// inherited reports whether a change to a table also reaches those that inherit from it.
func inherited(op Op) bool {
	switch op := op.(type) {
	case AddColumn, DropColumn, RenameColumn:
		return true
	case AlterColumn:
		return op.Comment == nil && op.Identity == nil
	case AddConstraint:
		return op.Constraint.Kind == schema.Check
	}
	return false
}

// subject finds the table that a change is about.
func (e *Editor) subject(c Change) *entry {
	if c.Table.Name != "" {
		return e.find(c.Table)
	}
	return e.owner(c.Table.Schema, c.Op)
}

// Subject returns the table that a change is about as it is now, or nil. For a
// partition that is a table, it returns the root.
func (e *Editor) Subject(c Change) *schema.Table {
	en := e.subject(c)
	if en == nil {
		return nil
	}
	for en.parent != nil {
		en = en.parent
	}
	return e.fold(en)
}

func sameSchema(a, b string) bool { return a == "" || b == "" || a == b }

// find resolves a name: exactly, else where one of the two names no schema.
func (e *Editor) find(name schema.Name) *entry {
	var loose []*entry
	for _, en := range e.byName[strings.ToLower(name.Name)] {
		t := en.table
		if t.ID() == name {
			return en
		}
		if (t.Name == name.Name || e.catalog.CaseBlindTables || e.habits.CaseBlindColumns && e.Forgiving) && sameSchema(t.Schema, name.Schema) {
			loose = append(loose, en)
		}
	}
	if len(loose) > 1 {
		loose = slices.DeleteFunc(loose, func(en *entry) bool { return en.table.Schema != e.habits.DefaultSchema })
	}
	if len(loose) == 1 {
		return loose[0]
	}
	return nil
}

// exact finds the table that a new one of this name would clash with.
func (e *Editor) exact(name schema.Name) *entry {
	for _, en := range e.byName[strings.ToLower(name.Name)] {
		if t := en.table; t.Name == name.Name && cmp.Or(t.Schema, e.habits.DefaultSchema) == cmp.Or(name.Schema, e.habits.DefaultSchema) {
			return en
		}
	}
	return nil
}

func (e *Editor) noTable(name schema.Name) error {
	if e.others[name.Name] {
		return nil
	}
	if len(e.byName[strings.ToLower(name.Name)]) > 1 && name.Schema == "" {
		return fmt.Errorf("table %s is in several schemas; name its schema", name)
	}
	var known []string
	if !e.Forgiving {
		for _, en := range e.entries {
			known = append(known, en.table.Name)
		}
	}
	return absentError{fmt.Errorf("there is no table %s%s", name, suggest.Hint(name.Name, known))}
}

func (e *Editor) own(en *entry) *schema.Table {
	if e.willChange(en); !en.owned {
		en.table, en.owned = en.table.Clone(), true
	}
	return en.table
}
