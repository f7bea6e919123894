package mysql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// design brings a new table within InnoDB's limits on keys, rows and partitions.
func design(w dialect.Writer) (notes []string) {
	keys := catalog.UniqueKeys(w.Table)
	for _, key := range keys {
		if keyFault(w.Catalog, w.Table, key) != "" {
			notes = append(notes, shortenKey(w, key)...)
		}
	}

	shortenRow(w, keys)

	if !canPartition(w) {
		w.Table.Partitioning = nil
		notes = append(notes, "it is not partitioned, because MySQL cannot divide it as the source does")
	}
	return notes
}

// shortenKey shares the longest possible key among its long columns.
func shortenKey(w dialect.Writer, key []schema.IndexPart) (notes []string) {
	evenShare := keyLimit / int64(len(key))
	bytesLeft := int64(keyLimit)
	var long []*schema.Column
	for _, part := range key {
		column := w.Table.Column(part.Column)
		if column == nil {
			continue
		}
		if domain(w.Catalog, column).Large || width(w.Catalog, column) > evenShare {
			long = append(long, column)
		} else {
			bytesLeft -= width(w.Catalog, column)
		}
	}

	for _, column := range long {
		share := bytesLeft / int64(len(long))
		if domain(w.Catalog, column).Family == value.Binary {
			column.Type = sized("varbinary", share)
		} else {
			column.Type = sized("varchar", share/maxBytesPerUTF8MB4)
			column.Charset = "utf8mb4"
			column.Collation = exactCollation(w.Catalog)
		}
		notes = append(notes, column.Name+" is in a key, so it is "+column.Type+" and refuses longer values")
	}
	return notes
}

// shortenRow turns the longest columns outside the keys into LOBs until the row fits.
func shortenRow(w dialect.Writer, keys [][]schema.IndexPart) {
	var movable []*schema.Column
	for i := range w.Table.Columns {
		column := &w.Table.Columns[i]
		usesColumn := func(key []schema.IndexPart) bool { return catalog.Uses(key, column.Name) }
		if strings.HasPrefix(column.Type, "var") && !slices.ContainsFunc(keys, usesColumn) {
			movable = append(movable, column)
		}
	}
	slices.SortStableFunc(movable, func(a, b *schema.Column) int { return cmp.Compare(width(w.Catalog, b), width(w.Catalog, a)) })

	excess := rowWidth(w.Catalog, w.Table) - rowLimit
	for _, column := range movable {
		if excess <= 0 {
			return
		}
		excess -= width(w.Catalog, column) - lobPointerWidth
		column.Default = ""
		if isText(column.Type) {
			column.Type = "text"
		} else {
			column.Type = "blob"
		}
	}
}

func canPartition(w dialect.Writer) bool {
	partitioning := w.Table.Partitioning
	if partitioning == nil {
		return true
	}

	hasWrongType := func(part schema.IndexPart) bool {
		column := w.Table.Column(part.Column)
		return column != nil && !canPartitionBy(domain(w.Catalog, column))
	}
	if partitioning.Method != schema.ByHash && slices.ContainsFunc(partitioning.Key, hasWrongType) {
		return false
	}

	needsDefault := slices.ContainsFunc(partitioning.Partitions, func(p schema.Partition) bool { return p.Default })
	takesDefault := w.Engine == schema.MariaDB && partitioning.Method == schema.ByList
	if needsDefault && !takesDefault {
		return false
	}
	return catalog.KeysHoldPartitionColumns(w.Table)
}
