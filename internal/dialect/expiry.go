package dialect

import "github.com/driftcheck/driftcheck/schema"

// ExpiringRows finds a rule that deletes old rows from a warehouse table, unless its source has one too.
func ExpiringRows(w Write) []Obstacle {
	deletes := func(table *schema.Table) bool {
		return table != nil && table.Layout != nil && table.Layout.DeletesOldRows
	}
	if !deletes(w.Table) || deletes(w.Origin) {
		return nil
	}
	return []Obstacle{{
		Variant:  "ttl",
		State:    "TTL",
		Message:  w.Table.Name + " has a TTL on the target, which deletes old rows that the source keeps.",
		Discards: true,
		SomeRows: true,
		Advice:   "remove the TTL of " + w.Table.Name + " or, if the target is meant to keep only recent rows, accept this in a baseline",
	}}
}
