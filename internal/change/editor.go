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
	// amender is nil before the first change, and for an engine that has none.
	amender Amender
	// catalog holds all but the tables, which are in entries.
	catalog schema.Catalog
	// entries are in order of creation, and include the dropped ones.
	entries []*entry
	// byName finds the entries that are not dropped, by the table's name in lower case.
	byName map[string][]*entry
	// bySchema finds them by schema too. It has only the names that are in many schemas.
	bySchema map[schema.Name][]*entry
	// listed counts them, and unqualified those that name no schema.
	listed      int
	unqualified int

	journal journal
	// handedOut is how much of the journal the last result took in.
	handedOut int
	// owners finds tables by their indexes, constraints and triggers, and referrers by the tables that they refer to.
	owners    nameIndex
	referrers nameIndex
	objects   objectIndex
	// withoutKeys lists the new partitions that have yet to be given their parents' keys.
	withoutKeys []*entry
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
		bySchema:       map[schema.Name][]*entry{},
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
		added := e.add(table)
		added.handedOut = table
		e.unfold(added)
	}
	e.journal.endChange()
	e.handedOut = len(e.journal.entries)
	return e
}

// Apply makes one change, or says why the engine would refuse it.
func (e *Editor) Apply(change Change) error {
	e.keyNewPartitions(change.Op)
	e.notePartitionEnds(change)
	err := e.runAmended(change)
	e.journal.endChange()
	if err != nil && !e.excuses(change, err) {
		return err
	}
	return nil
}

// notePartitionEnds notes the two tables that a change makes or unmakes a partition of, without writing to either.
func (e *Editor) notePartitionEnds(change Change) {
	var child schema.Name
	switch op := change.Op.(type) {
	case Attach:
		child = op.Child
	case Detach:
		child = op.Child
	default:
		return
	}
	for _, name := range []schema.Name{change.Table, child} {
		if found := e.find(name); found != nil {
			e.journal.note(found)
		}
	}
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
		e.keyNewPartitions(change.Op)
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
	return e.fold(subject.root())
}
