package schema

// RowModel is what a warehouse or lake table does with a second row of one key.
type RowModel string

// The models that can and cannot mirror a source. Others, such as "aggregate"
// or "first-row", keep the engine's own word.
const (
	// Appends keeps both rows.
	Appends RowModel = "append"
	// Replaces keeps the later row.
	Replaces RowModel = "replace"
)

// Layout is how a warehouse or lake table identifies and places its rows.
type Layout struct {
	Rows RowModel    `json:"rows"`
	Key  []IndexPart `json:"key,omitempty"`
	// PartitionBy is set where partitions come into being as rows arrive.
	PartitionBy []IndexPart `json:"partition_by,omitempty"`
	// KeyPerPartition is set when rows of one key in two partitions both stay.
	KeyPerPartition bool        `json:"key_per_partition,omitempty"`
	SortBy          []IndexPart `json:"sort_by,omitempty"`
	BucketBy        []IndexPart `json:"bucket_by,omitempty"`
	// Control names the version and sign columns, which the sink fills.
	Control []string `json:"control,omitempty"`
	// ExpiresBy names the columns that decide when a row is deleted for its age.
	ExpiresBy []string `json:"expires_by,omitempty"`
	// DeletesOldRows is set when a TTL or the like removes rows, and does not merely move them.
	DeletesOldRows bool `json:"deletes_old_rows,omitempty" reading:"2"`
	// NewestBy names the columns whose highest value decides which of a key's rows stays, as Paimon's sequence.field does.
	NewestBy string `json:"newest_by,omitempty" reading:"2"`
	// OperationBy names the column that says whether a row is an insert or a delete, as Paimon's rowkind.field does.
	OperationBy string `json:"operation_by,omitempty" reading:"2"`
	// Local is the table that holds a Distributed table's rows.
	Local Name `json:"local,omitzero"`
	// Cluster is the cluster that DDL has to run on.
	Cluster string `json:"cluster,omitempty"`
	// FormatVersion is Iceberg's.
	FormatVersion int `json:"format_version,omitempty"`
	// HeavySchemaChange is Doris's light_schema_change = false.
	HeavySchemaChange bool `json:"heavy_schema_change,omitempty"`
}
