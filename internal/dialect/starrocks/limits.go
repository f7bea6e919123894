package starrocks

import (
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// refuses follows the source of older releases; a newer one may allow more.
func refuses(w dialect.Writer, op change.Op) string {
	switch op := op.(type) {
	case change.AddColumn:
		if op.Column.NotNull && op.Column.Default == "" {
			return "a new NOT NULL column needs a default"
		}
	case change.AddPartition:
		return refusesPartition(w.Table, op.Partition)
	}

	old, altered := dialect.AffectedColumn(w.Table, op)
	_, drops := op.(change.DropColumn)
	switch {
	case old == nil:
		return ""
	case drops:
		return refusesDrop(w.Table, old.Name)
	case altered.Name != old.Name:
		return refusesRename(w.Table)
	}
	return refusesModify(w, old, &altered)
}

func refusesPartition(table *schema.Table, partition schema.Partition) string {
	isDynamic := table.Partitioning != nil && table.Partitioning.Interval != ""
	switch {
	case isDynamic:
		return "its partitions are dynamic, so move dynamic_partition.start back, " +
			"and add the partition while dynamic_partition.enable is false"
	case partition.Default:
		return "add a partition for each value that the source holds, since not every release has a default partition"
	}
	return ""
}

func refusesDrop(table *schema.Table, column string) string {
	role := dialect.LayoutRole(table, column)
	if role == dialect.NoRole || role == dialect.InSortKey {
		return ""
	}
	return "it is in the table's " + string(role)
}

func refusesRename(table *schema.Table) string {
	if table.Layout != nil && table.Layout.HeavySchemaChange {
		return "a column is renamed only with light_schema_change"
	}
	return ""
}

func refusesModify(w dialect.Writer, old, altered *schema.Column) string {
	computed := catalog.GeneratedFrom(w.Table, old.Name)
	role := dialect.LayoutRole(w.Table, old.Name)
	retyped := altered.Type != old.Type

	switch {
	case old.Identity != "" || old.Generated != "":
		return "the engine fills it, so the change is expected to fail"
	case computed != "":
		return computed + " is computed from it, so the change is expected to fail"
	case altered.NotNull && !old.NotNull:
		return "NULL cannot become NOT NULL"
	case altered.Default != old.Default:
		return "a default cannot change"
	case !retyped && altered.NotNull == old.NotNull:
		return ""
	case role != dialect.NoRole && (w.Table.Storage == primaryModel || placesRows(w.Table, old.Name)):
		return "it is in the table's " + string(role) + ", so the change is expected to fail"
	case isKeyColumn(w.Table, old.Name) && !canBeInKey(*altered):
		return "a key column cannot be " + altered.Type
	case retyped && !convertsOn(w, old.Type, altered.Type):
		return "the change from " + old.Type + " to " + altered.Type + " is expected to fail"
	}
	return ""
}

// placesRows reports whether a column decides the bucket or the partition of a row. The table has a layout.
func placesRows(table *schema.Table, column string) bool {
	return catalog.Uses(table.Layout.BucketBy, column) ||
		catalog.Uses(table.Layout.PartitionBy, column) ||
		catalog.InPartitionKey(table, column)
}

// convertsOn reports whether MODIFY COLUMN can change one type into another. Doris differs in a few pairs.
func convertsOn(w dialect.Writer, oldType, newType string) bool {
	from := domainOf(w.Catalog, oldType)
	to := domainOf(w.Catalog, newType)
	switch {
	case w.Engine != schema.Doris:
	case oldType == "string" && to.Family != value.Text:
		return to.Family == value.JSON
	case from.Family == value.JSON:
		return to.Family == value.Text
	case isInteger(oldType) && to.Family == value.Float:
		return true
	}
	return converts(w.Catalog, oldType, newType)
}

// converts has the pairs that the two engines share.
func converts(cat *schema.Catalog, oldType, newType string) bool {
	from := domainOf(cat, oldType)
	to := domainOf(cat, newType)
	fromNumber := from.Family == value.Number || from.Family == value.Float

	switch {
	case from.Family == value.Timestamp:
		return to.Family == value.Timestamp
	case to.Family == value.Text:
		return (fromNumber || from.Family == value.Text) && value.Holds(from, to)
	case isInteger(oldType): // never to a decimal, not even one with no fraction
		return isInteger(newType) && value.Holds(from, to) || to.Mantissa == value.DoubleMantissa
	case fromNumber:
		return to.Family == from.Family && !isInteger(newType) && value.Holds(from, to)
	case from.Family == value.Text:
		return isInteger(newType) || to.Family == value.Float || to.Family == value.JSON || newType == "date"
	}
	return false
}
