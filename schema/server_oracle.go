package schema

// OracleServer is the state of an Oracle database. Its texts are as the dictionary has them.
type OracleServer struct {
	Role     string `json:"role,omitempty"`
	OpenMode string `json:"open_mode,omitempty"`
	// Container is "" before release 12.
	Container string `json:"container,omitempty"`
	// IsRoot is set in CDB$ROOT and in an application root.
	IsRoot bool `json:"is_root,omitempty"`

	// GoldenGateReplication is the parameter enable_goldengate_replication, which old releases lack.
	GoldenGateReplication State  `json:"goldengate_replication,omitempty"`
	Compatible            string `json:"compatible,omitempty"`
	IsCluster             bool   `json:"is_cluster,omitempty"`
	// StreamsPoolUnsized is set when neither streams_pool_size nor automatic memory management gives that pool a size.
	StreamsPoolUnsized bool `json:"streams_pool_unsized,omitempty"`
	// StreamsPoolPercent is how much of it is in use.
	StreamsPoolPercent int `json:"streams_pool_percent,omitempty"`

	// ArchivedHours is how far back the archived logs that are still there reach. It is nil if none has been deleted yet.
	ArchivedHours *int `json:"archived_hours,omitempty"`
	// RedoBytesPerDay is the mean of the last seven days.
	RedoBytesPerDay int64 `json:"redo_bytes_per_day,omitempty"`
	// CapturesWithoutLog names the capture processes that need an archived log which has been deleted.
	CapturesWithoutLog []string `json:"captures_without_log,omitempty"`
	// AppliesWithErrors names the apply processes that have transactions in the error queue.
	AppliesWithErrors []string `json:"applies_with_errors,omitempty"`

	// Storage lists the tables that are compressed or encrypted, or have a domain or a reverse-key index.
	Storage []Object `json:"storage,omitempty"`
}
