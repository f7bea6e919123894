package lake

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// ignoreDeleteOptions are the option's name, and its older ones.
var ignoreDeleteOptions = []string{
	"ignore-delete", "deduplicate.ignore-delete", "first-row.ignore-delete", "partial-update.ignore-delete",
}

// ApplyPaimonOptions puts what a table's options do to its rows into its layout. Paimon takes their values in any case.
func ApplyPaimonOptions(options map[string]string, hasKey bool, layout *schema.Layout) {
	layout.DeletesOldRows = options["partition.expiration-time"] != "" || options["record-level.expire-time"] != ""
	if !hasKey {
		return
	}

	mergeEngine := strings.ToLower(options["merge-engine"])
	isTrue := func(name string) bool { return strings.EqualFold(options[name], "true") }
	switch {
	// The default engine keeps the last row of each key. The others go by their own names.
	case mergeEngine != "" && mergeEngine != "deduplicate":
		layout.Rows = schema.RowModel(mergeEngine)
	case slices.ContainsFunc(ignoreDeleteOptions, isTrue):
		layout.Rows = "ignore-delete"
	default:
		layout.Rows = schema.Replaces
	}
	layout.NewestBy = options["sequence.field"]
	layout.OperationBy = options["rowkind.field"]
}

// paimonObstacles finds the options by which a column's value decides whether a change takes effect.
func paimonObstacles(w dialect.Write) []dialect.Obstacle {
	obstacles := dialect.ExpiringRows(w)
	layout := w.Table.Layout
	if layout != nil && layout.NewestBy != "" {
		obstacles = append(obstacles, dialect.Obstacle{
			Variant:  "sequence-field",
			Object:   "sequence.field",
			State:    layout.NewestBy,
			Message:  w.Table.Name + " keeps the row with the highest " + layout.NewestBy + ", so a change that lowers that is discarded.",
			Discards: true,
			SomeRows: true,
			Advice:   "remove sequence.field or, if " + layout.NewestBy + " never goes down, accept this in a baseline",
		})
	}
	if layout != nil && layout.OperationBy != "" {
		obstacles = append(obstacles, dialect.Obstacle{
			Variant:  "rowkind-field",
			Object:   "rowkind.field",
			State:    layout.OperationBy,
			Message:  w.Table.Name + " takes each row's operation from " + layout.OperationBy + ", and not from the change itself.",
			Discards: true,
			SomeRows: true,
			Advice:   "remove rowkind.field or, if the pipeline fills " + layout.OperationBy + ", accept this in a baseline",
		})
	}
	return obstacles
}
