package change

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/program/slab"
	"github.com/driftcheck/driftcheck/schema"
)

// Editor applies changes to a catalog. It leaves the catalog that it was given untouched.
type Editor struct {
	// Forgiving lets a script drop or comment on what does not exist, as the
	// clean-up at the top of a schema file does.
	Forgiving bool

	engine Behavior
	// catalog holds all but the tables, which are in entries.
	catalog schema.Catalog
	// entries are in order of creation, and include the dropped ones.
	entries []*entry
	// byName finds the entries that are not dropped, by the table's name in lower case.
	byName  map[string][]*entry
	owners  ownerIndex
	objects objectIndex
	// declared names the views, and the tables that could not be read. A change to one is skipped.
	declared map[string]bool
	// schemaDefaults holds the character set and collation of each schema that states one.
	schemaDefaults map[string]CreateSchema

	// columns is where new tables' columns are allocated.
	columns slab.Of[schema.Column]
	// lastPartition is where findPartition last found a name.
	lastPartition int
}

// NewEditor starts from a catalog, which may be empty.
func NewEditor(start *schema.Catalog, behavior Behavior) *Editor {
	e := &Editor{
		engine:         behavior,
		catalog:        *start,
		byName:         map[string][]*entry{},
		declared:       map[string]bool{},
		schemaDefaults: map[string]CreateSchema{},
	}

	// These two lists are edited in place. The lists inside them are replaced, or appended to.
	e.catalog.Types = slices.Clone(start.Types)
	e.catalog.Publications = slices.Clone(start.Publications)
	for i := range e.catalog.Publications {
		publication := &e.catalog.Publications[i]
		publication.Tables = slices.Clip(publication.Tables)
	}

	for _, table := range start.Tables {
		e.unfold(e.add(table))
	}
	return e
}

// Apply makes one change, or says why the engine would refuse it.
func (e *Editor) Apply(change Change) error {
	err := e.run(change)
	if err != nil && !e.excuses(change, err) {
		return err
	}
	return nil
}

func (e *Editor) run(change Change) error {
	if op, ok := change.Op.(catalogOp); ok {
		return op.apply(e, change.Table)
	}

	subject := e.findSubject(change)
	if subject == nil && change.Table.Name == "" {
		return absent("index or trigger", ownedName(change.Op), nil)
	}
	if subject == nil {
		return e.missingTable(change.Table)
	}

	if err := e.applyToFamily(subject, change); err != nil {
		return fmt.Errorf("%s: %w", subject.table.ID(), err)
	}
	return nil
}

// findSubject finds the table that a change is about, or nil.
func (e *Editor) findSubject(change Change) *entry {
	if change.Table.Name == "" {
		return e.findOwner(change.Table.Schema, change.Op)
	}
	return e.find(change.Table)
}

// Subject returns the table that a change is about as it is now, or nil. For a
// partition that is a table, it returns the root. A later change may alter the
// result, unless Catalog is called first.
func (e *Editor) Subject(change Change) *schema.Table {
	subject := e.findSubject(change)
	if subject == nil {
		return nil
	}
	for subject.parent != nil {
		subject = subject.parent
	}
	return e.fold(subject)
}
