package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// This file repeats a table's changes on those of its partitions that are tables.
// A catalog shows their columns and keys once they are detached or copied.

// partitions returns those that are attached now.
func (en *entry) partitions() []*entry {
	return slices.DeleteFunc(slices.Clone(en.children), func(child *entry) bool { return child.dropped || child.parent != en })
}

// passToPartition repeats an operation that has been applied to its parent.
func (e *Editor) passToPartition(partition *entry, op Op) {
	parent := partition.parent
	// It may lack a key that was added to its parent alone.
	pass := func(op Op) { _ = e.applyToFamily(partition, Change{Op: op}) }

	switch op := op.(type) {
	case AddColumn:
		op.Column.Identity = ""
		pass(op)
	case DropColumn, RenameColumn:
		pass(op)
	case AlterColumn:
		if op.Comment == nil && op.Identity == nil {
			pass(op)
		}
	case AddIndex:
		delete(partition.lineage.withheld, op.Index.Name) // an older one may have had the name
		e.adoptIndex(partition, parent.table.Indexes[len(parent.table.Indexes)-1])
	case AddConstraint:
		delete(partition.lineage.withheld, op.Constraint.Name)
		e.adoptConstraint(partition, lastConstraint(parent.table))
	case AlterTrigger:
		// It has a trigger of its parent only if that fires otherwise on it.
		if op.Name == "" || catalog.NearestTrigger(op.Name, []*schema.Table{partition.table}) != nil || len(partition.children) > 0 {
			pass(op)
		}
	case DropKey:
		if own, found := partition.lineage.adopted[op.Name]; found {
			op.Name = own
			pass(op)
		}
	case AlterKey:
		own, found := partition.lineage.adopted[op.Name]
		if op.To != "" {
			moveKey(partition.lineage.adopted, op.Name, op.To)
			moveKey(partition.lineage.withheld, op.Name, op.To)
		}
		// Of all keys, only a check has to keep its parent's name.
		if found && (op.To == "" || parent.passesOn(member{check: op.To})) {
			op.Name = own
			pass(op)
		}
	}
}

// withhold notes a key or an index that ONLY has kept from a partition.
func (en *entry) withhold(op Op) {
	switch op := op.(type) {
	case AddIndex:
		put(&en.lineage.withheld, op.Index.Name, true)
	case AddConstraint:
		put(&en.lineage.withheld, op.Constraint.Name, true)
	}
}

// adoptKeys gives a partition the keys and indexes of its parent that it does not have yet.
func (e *Editor) adoptKeys(partition *entry) {
	parent := partition.parent
	if parent == nil {
		return
	}
	e.adoptKeys(parent) // a catalog does not list them
	for _, index := range parent.table.Indexes {
		e.adoptIndex(partition, index)
	}
	for _, constraint := range parent.table.Constraints {
		e.adoptConstraint(partition, constraint)
	}
}

// hasAdopted reports whether a partition has a key or an index that stands for this one of its parent.
func (e *Editor) hasAdopted(partition *entry, parents string) bool {
	own, found := partition.lineage.adopted[parents]
	return found && (hasConstraint(partition.table, own) || e.indexAt(partition.table, own) >= 0)
}

// isAdopted reports whether a partition's key or index stands for one of its parent.
func (en *entry) isAdopted(name string) bool {
	for _, own := range en.lineage.adopted {
		if own == name {
			return true
		}
	}
	return false
}

// adoptIndex takes an equal index of the partition for its parent's, or else makes one.
func (e *Editor) adoptIndex(partition *entry, index schema.Index) {
	parents := index.Name
	if e.hasAdopted(partition, parents) {
		return
	}
	detail := partition.parent.lineage.keys[parents]
	for _, own := range partition.table.Indexes {
		if catalog.SameIndex(own, index) && partition.mayStandFor(own.Name, detail) {
			put(&partition.lineage.adopted, parents, own.Name)
			return
		}
	}
	if partition.lineage.withheld[parents] {
		return
	}

	index.Name = ""
	e.nameIndex(partition.table, &index, detail)
	e.addAdopted(partition, AddIndex{Index: index, Included: detail.included}, parents, index.Name)
}

func (e *Editor) adoptConstraint(partition *entry, constraint schema.Constraint) {
	parents := constraint.Name
	if e.hasAdopted(partition, parents) {
		return
	}
	detail := partition.parent.lineage.keys[parents]
	for _, own := range partition.table.Constraints {
		if sameConstraint(own, constraint) && partition.mayStandFor(own.Name, detail) {
			put(&partition.lineage.adopted, parents, own.Name)
			return
		}
	}
	if partition.lineage.withheld[parents] {
		return
	}

	if hasIndex(&constraint) || hasConstraint(partition.table, parents) {
		constraint.Name = ""
		e.nameConstraint(partition.table, &constraint, detail)
	}
	e.addAdopted(partition, AddConstraint{Constraint: constraint, Included: detail.included}, parents, constraint.Name)
}

func (en *entry) mayStandFor(own string, parents keyDetail) bool {
	return !en.isAdopted(own) && slices.Equal(en.lineage.keys[own].included, parents.included)
}

func (e *Editor) addAdopted(partition *entry, add Op, parents, own string) {
	if detail := partition.parent.lineage.keys[parents]; detail.words != nil {
		put(&partition.lineage.keys, own, detail)
	}
	if e.applyToFamily(partition, Change{Op: add}) == nil {
		put(&partition.lineage.adopted, parents, own)
	}
}

// restatesAdopted reports whether an operation adds what a partition has from its parent. Exports list such keys.
func (en *entry) restatesAdopted(op Op) bool {
	switch op := op.(type) {
	case AddIndex:
		return en.isAdopted(op.Index.Name)
	case AddConstraint:
		primary := en.table.PrimaryKey()
		isPrimaryAgain := op.Constraint.Kind == schema.PrimaryKey && primary != nil && en.isAdopted(primary.Name)
		return isPrimaryAgain || en.isAdopted(op.Constraint.Name)
	}
	return false
}

func sameConstraint(a, b schema.Constraint) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == schema.Check:
		return a.Name == b.Name
	case a.Kind == schema.ForeignKey && !sameReference(a, b):
		return false
	}
	return slices.Equal(a.Columns, b.Columns) && a.Expression == b.Expression && a.NullsEqual == b.NullsEqual
}

func sameReference(a, b schema.Constraint) bool {
	sameActions := a.References.OnDelete == b.References.OnDelete && a.References.OnUpdate == b.References.OnUpdate
	return sameActions && a.Deferrable == b.Deferrable && mayBeSameTable(a.References.Table, b.References.Table)
}
