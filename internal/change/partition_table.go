package change

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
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
	columns := columnsOfPartition(parent.table)
	for _, partition := range parent.table.Partitioning.Partitions {
		child := e.add(&schema.Table{
			Schema:          cmp.Or(partition.Schema, parent.root().table.Schema),
			Name:            partition.Name,
			Columns:         columns,
			Partitioning:    partition.Sub,
			Unlogged:        partition.Unlogged,
			ReplicaIdentity: partition.ReplicaIdentity,
		})
		addOwnRules(child.table, partition.Own)
		parent.attach(child, &partition)
		e.unfold(child)
	}
}

// addOwnRules takes a table that shares its columns with others, and rules that may be nil.
func addOwnRules(table *schema.Table, own *schema.PartitionRules) {
	if own == nil {
		return
	}
	table.Constraints = own.Constraints
	table.Indexes = own.Indexes
	table.Triggers = own.Triggers
	table.Columns = slices.Clone(table.Columns)
	for i := range table.Columns {
		column := &table.Columns[i]
		column.NotNull = column.NotNull || slices.Contains(own.NotNull, column.Name)
	}
}

// withAncestors returns the entry's table and those above it, nearest first.
func (en *entry) withAncestors() []*schema.Table {
	var tables []*schema.Table
	for ; en != nil; en = en.parent {
		tables = append(tables, en.table)
	}
	return tables
}

// ownRules returns a copy of those that a partition has beyond the tables above it, or nil.
func (e *Editor) ownRules(partition *entry, above []*schema.Table) *schema.PartitionRules {
	if catalog.RulesBeyond(partition.table, above...) == nil {
		return nil
	}
	table := partition.table.Clone()
	e.normalize(table)
	return catalog.RulesBeyond(table, above...)
}

// fold is the reverse of unfold: it returns a table that lists its entry's children as partitions.
func (e *Editor) fold(parent *entry) *schema.Table {
	if !e.hasPartitionTables(parent.table) {
		return parent.table
	}

	partitions := slices.Grow([]schema.Partition(nil), len(parent.children))
	above := parent.withAncestors()
	for _, child := range parent.children {
		if child.dropped || child.parent != parent {
			continue
		}
		table := e.fold(child)
		partition := *child.bound
		partition.Name = table.Name
		partition.Sub = table.Partitioning
		partition.Unlogged = table.Unlogged
		partition.ReplicaIdentity = schema.ReplicaIdentity{Kind: table.ReplicaIdentity.Kind} // a catalog lacks its indexes
		partition.Own = e.ownRules(child, above)
		partition.Schema = ""
		if !e.engine.sameSchema(table.Schema, parent.root().table.Schema) {
			partition.Schema = e.engine.schemaOrDefault(table.Schema)
		}
		partitions = append(partitions, partition)
	}

	folded := *parent.table
	folded.Partitioning = new(*parent.table.Partitioning)
	folded.Partitioning.Partitions = partitions
	return &folded
}

// root is the table that a partition belongs to. A catalog gives a partition's schema only if it is not the root's.
func (en *entry) root() *entry {
	for en.parent != nil {
		en = en.parent
	}
	return en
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
	// A foreign key depends on each partition of the table that it refers to.
	for above := parent.parent; above != nil; above = above.parent {
		if above.dropped {
			break
		}
		e.dropForeignKeysTo(above.table, func([]string) bool { return true })
	}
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

// model returns a copy of a table, for another to be made from.
func (e *Editor) model(source *entry) *schema.Table {
	e.adoptKeys(source)
	return source.table.Clone()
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
			Columns:      columnsOfPartition(parent.table),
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
	parent.attach(child, new(op.Partition))
	if op.isPlainCreate() {
		e.withoutKeys = append(e.withoutKeys, child)
		return nil
	}
	e.adoptKeys(child)
	if op.Create {
		e.validateChecks(child)
	}
	return op.applyOwn(e, child)
}

// isPlainCreate reports whether it makes a partition that has only what its parent gives it.
func (op Attach) isPlainCreate() bool {
	return op.Create && len(op.Own) == 0 && op.Partition.Sub == nil
}

// keyNewPartitions gives the new partitions their keys, unless the next change only makes another.
// Naming those keys costs more than all else about a partition, and only a later change can ask for them.
func (e *Editor) keyNewPartitions(next Op) {
	if attach, isAttach := next.(Attach); isAttach && attach.isPlainCreate() {
		return
	}
	for _, partition := range e.withoutKeys {
		e.adoptKeys(partition)
		e.validateChecks(partition)
	}
	e.withoutKeys = nil
}

// validateChecks is for a new partition, which has no rows that could fail its parent's checks.
func (e *Editor) validateChecks(partition *entry) {
	for i, constraint := range partition.table.Constraints {
		if constraint.Kind == schema.Check && constraint.NotValidated {
			e.writable(partition).Constraints[i].NotValidated = false
		}
	}
}

func (op Attach) applyOwn(e *Editor, child *entry) error {
	for _, own := range op.Own {
		if err := e.applyToFamily(child, Change{Op: own}); err != nil {
			return fmt.Errorf("%s: %w", op.Child, inexcusable(err))
		}
	}
	return nil
}

func columnsOfPartition(parent *schema.Table) []schema.Column {
	columns := slices.Clone(parent.Columns)
	for i := range columns {
		columns[i].Identity = ""
		columns[i].Comment = ""
	}
	return columns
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

	e.adoptKeys(child)
	e.writable(child)
	child.lineage.adopted = nil
	child.lineage.withheld = nil
	child.parent = nil
	parent.children = withoutEntry(parent.children, child)
	return nil
}
