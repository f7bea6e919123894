package clickhouse

import "github.com/driftcheck/driftcheck/internal/dialect"

// design sorts a new table by its key. It takes no partitions, since rows of one key are merged only within a partition.
func design(w dialect.Writer) (notes []string) {
	dialect.KeyToLayout(w.Table)
	w.Table.Partitioning = nil
	return nil
}
