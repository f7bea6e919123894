package change

import (
	"cmp"
	"errors"
	"fmt"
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

func (e *Editor) dropWithPartitions(parent *entry) {
	e.drop(parent)
	for _, child := range parent.children {
		if child.parent == parent {
			e.dropWithPartitions(child)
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
	model := parent.table.Clone()
	table := e.writable(child)
	table.Columns = model.Columns
	table.Constraints = model.Constraints
	table.Indexes = model.Indexes

	child.parent = nil
	parent.children = withoutEntry(parent.children, child)
	return nil
}
