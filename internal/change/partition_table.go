package change

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

func (e *Editor) hasPartitionTables(table *schema.Table) bool {
	return e.engine.PartitionsAreTables && table.Partitioning != nil
}

// unfold gives each partition of a table an entry, at every level.
func (e *Editor) unfold(parent *entry) {
	if !e.hasPartitionTables(parent.table) {
		return
	}
	for _, partition := range parent.table.Partitioning.Partitions {
		child := e.add(&schema.Table{
			Schema:          cmp.Or(partition.Schema, parent.table.Schema),
			Name:            partition.Name,
			Columns:         parent.table.Columns,
			Partitioning:    partition.Sub,
			Unlogged:        partition.Unlogged,
			ReplicaIdentity: partition.ReplicaIdentity,
		})
		parent.attach(child, &partition)
		e.unfold(child)
	}
}

// fold is the reverse of unfold: it returns a table that lists its entry's children as partitions.
func (e *Editor) fold(parent *entry) *schema.Table {
	if !e.hasPartitionTables(parent.table) {
		return parent.table
	}

	partitions := slices.Grow([]schema.Partition(nil), len(parent.children))
	for _, child := range parent.children {
		if child.dropped || child.parent != parent {
			continue
		}
		table := e.fold(child)
		partition := *child.bound
		partition.Name = table.Name
		partition.Sub = table.Partitioning
		partition.Unlogged = table.Unlogged
		partition.ReplicaIdentity = table.ReplicaIdentity
		partition.Schema = ""
		if !e.engine.sameSchema(table.Schema, parent.table.Schema) {
			partition.Schema = e.engine.schemaOrDefault(table.Schema)
		}
		partitions = append(partitions, partition)
	}

	folded := *parent.table
	folded.Partitioning = new(*parent.table.Partitioning)
	folded.Partitioning.Partitions = partitions
	return &folded
}

func (en *entry) attach(child *entry, bound *schema.Partition) {
	child.parent = en
	child.bound = bound
	en.children = append(en.children, child)
}

// dropWithPartitions drops a table with its partitions, its heirs and its sequences.
// An engine refuses to drop a table that has heirs, unless they are to go too.
func (e *Editor) dropWithPartitions(parent *entry) {
	e.drop(parent)
	e.dropSequences(parent)
	for _, child := range parent.children {
		if child.parent == parent && !child.dropped {
			_ = DropTable{}.apply(e, child.table.ID()) // it is there
		}
	}
	for _, heir := range parent.heirs {
		if !heir.dropped {
			_ = DropTable{}.apply(e, heir.table.ID())
		}
	}
}

func (en *entry) root() *entry {
	for en.parent != nil {
		en = en.parent
	}
	return en
}

// catchUpWithRoot gives a writable partition the columns of its root, whose changes are not repeated on it.
func catchUpWithRoot(partition *entry) {
	if partition.parent != nil {
		partition.table.Columns = slices.Clone(partition.root().table.Columns)
	}
}

// model returns a copy of the table, for another to be made from. A partition has what the tables above it have.
func (en *entry) model() *schema.Table {
	if en.parent == nil {
		return en.table.Clone()
	}
	model := en.parent.model()
	own := en.table.Clone()
	for _, constraint := range own.Constraints {
		isSame := func(other schema.Constraint) bool { return sameConstraint(constraint, other) }
		model.Constraints = append(slices.DeleteFunc(model.Constraints, isSame), constraint)
	}
	for _, index := range own.Indexes {
		isSame := func(other schema.Index) bool { return sameIndex(index, other) }
		model.Indexes = append(slices.DeleteFunc(model.Indexes, isSame), index)
	}
	return model
}

func sameConstraint(a, b schema.Constraint) bool {
	if a.Kind == schema.Check {
		return a.Name == b.Name
	}
	return a.Kind == b.Kind && slices.Equal(a.Columns, b.Columns) && a.Expression == b.Expression
}

func sameIndex(a, b schema.Index) bool {
	return a.Unique == b.Unique && a.Method == b.Method && a.Where == b.Where && slices.Equal(a.Parts, b.Parts)
}

// keyDetails has the details of the keys and indexes in the table's model.
func (en *entry) keyDetails() map[string]keyDetail {
	details := map[string]keyDetail{}
	for ; en != nil; en = en.parent {
		maps.Copy(details, en.lineage.keys)
	}
	return details
}

// nameKeysAfter renames the keys and indexes that a partition has from above, as the engine did when it made them.
func (e *Editor) nameKeysAfter(model *schema.Table, partition *entry) {
	own := partition.table
	details := partition.keyDetails()
	for i := range model.Constraints {
		if key := &model.Constraints[i]; hasIndex(key) && !hasConstraint(own, key.Name) {
			detail := details[key.Name]
			key.Name = ""
			e.nameConstraint(model, key, detail)
			put(&partition.lineage.keys, key.Name, detail)
		}
	}
	for i := range model.Indexes {
		if index := &model.Indexes[i]; e.indexAt(own, index.Name) < 0 {
			detail := details[index.Name]
			index.Name = ""
			e.nameIndex(model, index, detail)
			put(&partition.lineage.keys, index.Name, detail)
		}
	}
}

func (op Attach) apply(e *Editor, name schema.Name) error {
	parent := e.find(name)
	if parent == nil {
		return e.missingTable(name)
	}
	if parent.table.Partitioning == nil {
		return errNotPartitioned
	}

	child := e.find(op.Child)
	// A foreign table is only declared, and its rows belong to the parent all the same.
	isOnlyDeclared := child == nil && e.declared[op.Child.Name]
	switch {
	case op.Create && e.findClash(op.Child) != nil:
		return present("table", op.Child.String())
	case op.Create || isOnlyDeclared:
		child = e.add(&schema.Table{
			Schema:       op.Child.Schema,
			Name:         op.Child.Name,
			Columns:      parent.table.Columns,
			Partitioning: op.Partition.Sub,
			Unlogged:     op.Partition.Unlogged,
		})
	case child == nil:
		return e.missingTable(op.Child)
	case child.parent != nil:
		return fmt.Errorf("%s is a partition already", op.Child)
	}

	for above := parent; above != nil; above = above.parent {
		if above == child {
			return errors.New("a table cannot be a partition of itself")
		}
	}
	parent.attach(child, &op.Partition)
	return nil
}

func (op Detach) apply(e *Editor, name schema.Name) error {
	parent := e.find(name)
	if parent == nil {
		return e.missingTable(name)
	}
	child := e.find(op.Child)
	if child == nil || child.parent != parent {
		return absent("partition", op.Child.String(), nil)
	}

	// Changes to the parent are not repeated on its partitions, so the child catches up now.
	model := child.model()
	table := e.writable(child)
	model.Name = table.Name
	model.Schema = table.Schema
	e.nameKeysAfter(model, child)
	for i := range model.Columns {
		model.Columns[i].Identity = ""
	}
	table.Columns = model.Columns
	table.Constraints = model.Constraints
	table.Indexes = model.Indexes

	child.parent = nil
	parent.children = withoutEntry(parent.children, child)
	return nil
}
