package schema

// MySQLServer is the state of a MySQL or MariaDB server. A field that is named like a variable holds its global value.
type MySQLServer struct {
	ServerID int64 `json:"server_id"`
	// UUID is "" on MariaDB.
	UUID          string `json:"uuid,omitempty"`
	Port          int    `json:"port"`
	ReadOnly      bool   `json:"read_only,omitempty"`
	SuperReadOnly bool   `json:"super_read_only,omitempty"`
	SQLMode       string `json:"sql_mode"`
	// UTCOffsetSeconds is that of the server's time zone when it was read.
	UTCOffsetSeconds int `json:"utc_offset_seconds"`

	MaxAllowedPacket        int64 `json:"max_allowed_packet"`
	ReplicaMaxAllowedPacket int64 `json:"replica_max_allowed_packet"`
	WaitTimeout             int64 `json:"wait_timeout"`
	NetWriteTimeout         int64 `json:"net_write_timeout"`
	// StatementTimeoutMillis is max_execution_time, or MariaDB's max_statement_time.
	StatementTimeoutMillis int64 `json:"statement_timeout_millis,omitempty"`

	LogReplicaUpdates bool     `json:"log_replica_updates,omitempty"`
	BinlogDoDB        []string `json:"binlog_do_db,omitempty"`
	BinlogIgnoreDB    []string `json:"binlog_ignore_db,omitempty"`
	// CompressesLog is binlog_transaction_compression, or MariaDB's log_bin_compress.
	CompressesLog bool `json:"compresses_log,omitempty"`
	// RetentionSetting names the variable that says how long binary logs are kept. RetentionSeconds is 0 for ever.
	RetentionSetting string `json:"retention_setting"`
	RetentionSeconds int64  `json:"retention_seconds"`
	// Logs lists the binary logs, oldest first.
	Logs []BinaryLog `json:"logs,omitempty"`

	// GTIDMode is "" on MariaDB, which always has GTIDs.
	GTIDMode     string `json:"gtid_mode,omitempty"`
	GTIDExecuted string `json:"gtid_executed,omitempty"`
	GTIDPurged   string `json:"gtid_purged,omitempty"`
	// ReplicaIDs are the server ids of the replicas that are connected.
	ReplicaIDs []int64 `json:"replica_ids,omitempty"`

	// Idempotent is replica_exec_mode = IDEMPOTENT.
	Idempotent bool `json:"idempotent,omitempty"`
	// SkipErrors is replica_skip_errors, or "" if that is off.
	SkipErrors string    `json:"skip_errors,omitempty"`
	Channels   []Channel `json:"channels,omitempty"`

	// Compressed lists MariaDB's COMPRESSED columns.
	Compressed []Object `json:"compressed,omitempty"`
}

// BinaryLog is a file of the binary log.
type BinaryLog struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

// Channel is a replica's connection to one source.
type Channel struct {
	// Name is "" for the default channel.
	Name string `json:"name"`
	// SourceID and SourceUUID are empty until it has connected.
	SourceID   int64  `json:"source_id,omitempty"`
	SourceUUID string `json:"source_uuid,omitempty"`
	SourceHost string `json:"source_host"`
	SourcePort int    `json:"source_port"`
	// Login is its user on the source, and ApplyLogin its PRIVILEGE_CHECKS_USER.
	Login      string `json:"login"`
	ApplyLogin string `json:"apply_login,omitempty"`

	Receiver ReplicaThread `json:"receiver"`
	Applier  ReplicaThread `json:"applier"`
	// UsesGTIDs is set when it finds its place by GTID, and not by file and offset.
	UsesGTIDs     bool   `json:"uses_gtids,omitempty"`
	GTIDRetrieved string `json:"gtid_retrieved,omitempty"`
	// LagSeconds is nil while a thread is down. It includes DelaySeconds, by which it stays behind on purpose.
	LagSeconds   *int64 `json:"lag_seconds,omitempty"`
	DelaySeconds int64  `json:"delay_seconds,omitempty"`
	SkipCounter  int64  `json:"skip_counter,omitempty"`
	// StopsAtPosition is set when it was started with UNTIL.
	StopsAtPosition bool `json:"stops_at_position,omitempty"`

	DoDB            []string `json:"do_db,omitempty"`
	IgnoreDB        []string `json:"ignore_db,omitempty"`
	DoTable         []string `json:"do_table,omitempty"`
	IgnoreTable     []string `json:"ignore_table,omitempty"`
	WildDoTable     []string `json:"wild_do_table,omitempty"`
	WildIgnoreTable []string `json:"wild_ignore_table,omitempty"`
	IgnoreServerIDs []int64  `json:"ignore_server_ids,omitempty"`
	// RewriteDB has each database's name on the source, and then on the replica.
	RewriteDB [][2]string `json:"rewrite_db,omitempty"`
}

// ReplicaThread is the receiver or the applier of a channel.
type ReplicaThread struct {
	// State is Yes, No or Connecting.
	State string `json:"state"`
	// File and Offset are its place in the source's binary log.
	File   string `json:"file,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// Error is the text of its last error, without the values and statements that it quoted.
	ErrorNumber int    `json:"error_number,omitempty"`
	Error       string `json:"error,omitempty"`
}
