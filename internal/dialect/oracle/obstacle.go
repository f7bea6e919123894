package oracle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// obstacles finds the states in which a table refuses writes.
func obstacles(w dialect.Write) []dialect.Obstacle {
	table := w.Table
	var found []dialect.Obstacle
	if table.ReadOnly {
		found = append(found, dialect.Obstacle{
			Variant: "read-only",
			State:   "READ ONLY",
			Message: table.Name + " is READ ONLY on the target, so every write fails with ORA-12081.",
			Fix:     change.SetTable{ReadOnly: new(false)},
			Advice:  "unless the table is meant to stay as it is; then leave it out of the pipeline",
		})
	}
	for _, k := range table.Constraints {
		if k.LocksTable {
			found = append(found, lockingConstraint(table, k))
		}
		if k.IndexUnusable && !k.Disabled {
			found = append(found, unusableIndex(table, k.Name, "rebuild the index under that key of "+table.Name))
		}
	}
	for _, index := range table.Indexes {
		if !index.Unique || !index.Unusable && !index.PartlyUnusable {
			continue
		}
		obstacle := unusableIndex(table, index.Name, "rebuild the unusable partitions of "+index.Name)
		obstacle.SomeRows = !index.Unusable
		if index.Unusable && index.Name != "" {
			obstacle.Fix = change.AlterKey{Key: change.Key{Name: index.Name}, Index: true, Disabled: new(false)}
			obstacle.Advice = "it fails if the table holds duplicates by now"
		}
		found = append(found, obstacle)
	}
	if refusesMovingRows(w) {
		found = append(found, dialect.Obstacle{
			Variant: "row-movement",
			State:   "DISABLE ROW MOVEMENT",
			Message: table.Name + " has row movement off on the target, " +
				"so an update that belongs in another partition fails with ORA-14402.",
			SomeRows: true,
			Fix:      change.SetTable{RowMovement: new(true)},
			Advice:   "unless the partition key is never updated",
		})
	}
	return found
}

func lockingConstraint(table *schema.Table, k schema.Constraint) dialect.Obstacle {
	name := cmp.Or(k.Name, "A "+string(k.Kind)+" constraint")
	obstacle := dialect.Obstacle{
		Variant: "disable-validate",
		Object:  k.Name,
		State:   "DISABLE VALIDATE",
		Message: fmt.Sprintf("%s is DISABLE VALIDATE on the target, so every write to %s fails with ORA-25128.", name, table.Name),
		Advice:  "enable that constraint of " + table.Name + ", or set it to DISABLE NOVALIDATE",
	}
	if k.Name != "" {
		obstacle.Fix = change.AlterKey{Key: change.Key{Name: k.Name}, Disabled: new(true)}
		obstacle.Advice = "this makes it DISABLE NOVALIDATE; enabling it will do too"
	}
	return obstacle
}

func unusableIndex(table *schema.Table, name, advice string) dialect.Obstacle {
	return dialect.Obstacle{
		Variant: "unusable-key",
		Object:  name,
		State:   "UNUSABLE",
		Message: fmt.Sprintf("The index of the unique key %s is unusable on the target, so an insert fails with ORA-01502.",
			cmp.Or(name, "of "+table.Name)),
		Advice: advice,
	}
}

// refusesMovingRows passes over a partition key within the primary key, which is seldom updated,
// and a source that refuses the same updates itself.
func refusesMovingRows(w dialect.Write) bool {
	table := w.Table
	isKnown := w.Catalog.Reading == 0
	if table.Partitioning == nil || table.RowMovement || w.InsertsOnly || !isKnown {
		return false
	}
	for _, name := range catalog.ColumnNames(table) {
		isInPrimaryKey := table.PrimaryKey() != nil && slices.Contains(table.PrimaryKey().Columns, name)
		sourceRefuses := w.Origin != nil && !w.Origin.RowMovement && catalog.InPartitionKey(w.Origin, name)
		if catalog.InPartitionKey(table, name) && !isInPrimaryKey && !sourceRefuses {
			return true
		}
	}
	return false
}
