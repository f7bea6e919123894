package catalog

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// SameKey reports whether two constraints of a table and its partition are one. A check is known by its name.
func SameKey(a, b schema.Constraint) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == schema.Check:
		return a.Name == b.Name
	case a.Kind == schema.ForeignKey && a.References.Table.Name != b.References.Table.Name:
		return false
	}
	return slices.Equal(a.Columns, b.Columns) && a.Expression == b.Expression && a.NullsEqual == b.NullsEqual
}

// SameIndex reports whether two indexes are alike but for their names and states.
func SameIndex(a, b schema.Index) bool {
	refuseAlike := a.Unique == b.Unique && a.NullsEqual == b.NullsEqual
	return refuseAlike && a.Method == b.Method && a.Where == b.Where && slices.Equal(a.Parts, b.Parts)
}

// RulesBeyond returns the rules of a partition that none of the tables above it has, or nil. Those come nearest first.
func RulesBeyond(partition *schema.Table, above ...*schema.Table) *schema.PartitionRules {
	anyAbove := func(has func(*schema.Table) bool) bool { return slices.ContainsFunc(above, has) }
	var own schema.PartitionRules
	for i := range partition.Columns {
		column := &partition.Columns[i]
		isRequired := func(t *schema.Table) bool { return t.Column(column.Name) != nil && t.Column(column.Name).NotNull }
		if column.NotNull && !anyAbove(isRequired) {
			own.NotNull = append(own.NotNull, column.Name)
		}
	}
	slices.Sort(own.NotNull)

	for _, key := range partition.Constraints {
		isSame := func(other schema.Constraint) bool { return SameKey(key, other) }
		if !anyAbove(func(t *schema.Table) bool { return slices.ContainsFunc(t.Constraints, isSame) }) {
			own.Constraints = append(own.Constraints, key)
		}
	}
	for _, index := range partition.Indexes {
		isSame := func(other schema.Index) bool { return SameIndex(index, other) }
		if index.Unique && !anyAbove(func(t *schema.Table) bool { return slices.ContainsFunc(t.Indexes, isSame) }) {
			own.Indexes = append(own.Indexes, index)
		}
	}
	for _, trigger := range partition.Triggers {
		if inherited := NearestTrigger(trigger.Name, above); inherited == nil || inherited.Fires != trigger.Fires {
			own.Triggers = append(own.Triggers, trigger)
		}
	}

	if len(own.NotNull)+len(own.Constraints)+len(own.Indexes)+len(own.Triggers) == 0 {
		return nil
	}
	return &own
}

// NearestTrigger returns the trigger of a name on the first of some tables that has one, or nil.
func NearestTrigger(name string, tables []*schema.Table) *schema.Trigger {
	for _, table := range tables {
		if at := slices.IndexFunc(table.Triggers, func(trigger schema.Trigger) bool { return trigger.Name == name }); at >= 0 {
			return &table.Triggers[at]
		}
	}
	return nil
}

// LeafKey returns the primary key that every partition with rows has of its own, on the same columns, or nil.
// It identifies a row only within its partition.
func LeafKey(table *schema.Table) *schema.Constraint {
	var shared *schema.Constraint
	for level := range Levels(table.Partitioning) {
		for i := range level.Partitions {
			partition := &level.Partitions[i]
			if partition.Sub != nil {
				continue
			}
			if partition.Own == nil {
				return nil
			}
			key := (&schema.Table{Constraints: partition.Own.Constraints}).PrimaryKey()
			if key == nil || key.Deferrable || shared != nil && !slices.Equal(key.Columns, shared.Columns) {
				return nil
			}
			shared = key
		}
	}
	return shared
}
