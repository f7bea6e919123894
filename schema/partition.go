package schema

// PartitionMethod is how rows are assigned to partitions.
type PartitionMethod string

// The methods that can refuse a row. Others keep the engine's word in lower case.
const (
	ByRange PartitionMethod = "range"
	ByList  PartitionMethod = "list"
	ByHash  PartitionMethod = "hash"
)

// Partitioning divides a table, or one partition of it.
type Partitioning struct {
	Method PartitionMethod `json:"method"`
	Key    []IndexPart     `json:"key,omitempty"`
	// Interval is the step by which the engine adds range partitions itself.
	Interval string `json:"interval,omitempty"`
	// Automatic is set when the engine adds a partition for any new value.
	Automatic bool `json:"automatic,omitempty"`
	// Count is the number of hash partitions, where they are not listed.
	Count      int         `json:"count,omitempty"`
	Partitions []Partition `json:"partitions,omitempty"`
	// Template divides the partitions that have no Sub of their own.
	Template *Partitioning `json:"template,omitempty"`
}

// Partition is one partition. A bound is a list of SQL literals, one for each
// part of the key: 100, 'DE', '2026-01-01', NULL, MINVALUE or MAXVALUE.
type Partition struct {
	Name string `json:"name,omitempty"`
	// Schema is set where a partition is a table in another schema than its root.
	Schema string `json:"schema,omitempty"`
	// From is inclusive. When empty, the range starts where the last one ended.
	From []string `json:"from,omitempty"`
	// To is exclusive.
	To        []string      `json:"to,omitempty"`
	Values    [][]string    `json:"values,omitempty"`
	Default   bool          `json:"default,omitempty"`
	Modulus   int           `json:"modulus,omitempty"`
	Remainder int           `json:"remainder,omitempty"`
	Sub       *Partitioning `json:"sub,omitempty"`

	// Unlogged and ReplicaIdentity are a partition's own; it inherits neither.
	Unlogged        bool            `json:"unlogged,omitempty"`
	ReplicaIdentity ReplicaIdentity `json:"replica_identity,omitzero"`
	// Own is nil unless a PostgreSQL partition has rules that its parent lacks.
	Own *PartitionRules `json:"own,omitempty" reading:"2"`
}

// PartitionRules is what a partition asks of its rows, or does with them, beyond what its parent does.
type PartitionRules struct {
	NotNull     []string     `json:"not_null,omitempty"`
	Constraints []Constraint `json:"constraints,omitempty"`
	// Indexes has only the unique ones.
	Indexes []Index `json:"indexes,omitempty"`
	// Triggers also has those of its parent that fire otherwise on it.
	Triggers []Trigger `json:"triggers,omitempty"`
}
