package lake

import "github.com/driftcheck/driftcheck/internal/dialect"

// design keeps a new table's key and drops its partitions, since neither format has partitions with bounds.
func design(w dialect.Writer) (notes []string) {
	dialect.KeyToLayout(w.Table)
	w.Table.Partitioning = nil
	return nil
}
