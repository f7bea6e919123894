package schema

// PostgresServer is the state of a PostgreSQL server, as one of its databases sees it.
// A field that is named like a setting holds that setting.
type PostgresServer struct {
	Database   string `json:"database"`
	InRecovery bool   `json:"in_recovery,omitempty"`
	// Sessions holds the settings that a new session gets: first for all logins, and then for those with settings of their own.
	Sessions []PostgresSession `json:"sessions"`

	HotStandbyFeedback           bool  `json:"hot_standby_feedback,omitempty"`
	MaxReplicationSlots          int   `json:"max_replication_slots"`
	MaxWALSenders                int   `json:"max_wal_senders"`
	MaxLogicalReplicationWorkers int   `json:"max_logical_replication_workers"`
	MaxWorkerProcesses           int   `json:"max_worker_processes"`
	MaxPreparedTransactions      int   `json:"max_prepared_transactions"`
	WALSenderTimeoutMillis       int64 `json:"wal_sender_timeout_millis"`
	MaxWALSizeBytes              int64 `json:"max_wal_size_bytes"`
	// MaxSlotWALKeepBytes is negative when a slot may keep any amount.
	MaxSlotWALKeepBytes int64 `json:"max_slot_wal_keep_bytes"`
	// MaxOrigins is max_active_replication_origins, or before release 18 max_replication_slots.
	MaxOrigins             int      `json:"max_origins"`
	SharedPreloadLibraries []string `json:"shared_preload_libraries,omitempty"`

	// These count what all databases of the server use.
	Senders              int `json:"senders"`
	ApplyWorkers         int `json:"apply_workers"`
	EnabledSubscriptions int `json:"enabled_subscriptions"`

	Slots []Slot `json:"slots,omitempty"`
	// Prepared lists the prepared transactions of all databases, oldest first.
	Prepared        []PreparedTransaction `json:"prepared,omitempty"`
	HasLargeObjects bool                  `json:"has_large_objects,omitempty"`
	Extensions      []string              `json:"extensions,omitempty"`
	// Diversions lists the tables with a DO INSTEAD "rule", or with a "foreign partition".
	Diversions []Object `json:"diversions,omitempty"`
}

// PostgresSession holds the settings that a session starts with.
type PostgresSession struct {
	// Login is "" for the logins that have no settings of their own.
	Login                  string `json:"login,omitempty"`
	ReadOnly               bool   `json:"read_only,omitempty"`
	StatementTimeoutMillis int64  `json:"statement_timeout_millis,omitempty"`
	// IdleTimeoutMillis is idle_in_transaction_session_timeout.
	IdleTimeoutMillis int64 `json:"idle_timeout_millis,omitempty"`
	// SkipsTriggers is session_replication_role = replica.
	SkipsTriggers bool `json:"skips_triggers,omitempty"`
}

// PreparedTransaction is one that waits for COMMIT PREPARED.
type PreparedTransaction struct {
	ID       string `json:"id"`
	Database string `json:"database"`
	Seconds  int64  `json:"seconds"`
}

// Slot is a replication slot.
type Slot struct {
	Name string `json:"name"`
	// Database and Plugin are "" for a physical slot.
	Database string `json:"database,omitempty"`
	Plugin   string `json:"plugin,omitempty"`
	Active   bool   `json:"active,omitempty"`
	// Login is the one that reads it now.
	Login string `json:"login,omitempty"`
	// WALStatus is reserved, extended, unreserved or lost.
	WALStatus string `json:"wal_status,omitempty"`
	// RetainedBytes is how much WAL is kept for it, and LagBytes how much its reader has yet to confirm. What is not known is nil.
	RetainedBytes *int64 `json:"retained_bytes,omitempty"`
	LagBytes      *int64 `json:"lag_bytes,omitempty"`
	LagSeconds    *int64 `json:"lag_seconds,omitempty"`
	// DecodedBytes counts all that was decoded, and SpilledBytes what of that had to be written to disk.
	DecodedBytes int64 `json:"decoded_bytes,omitempty"`
	SpilledBytes int64 `json:"spilled_bytes,omitempty"`
}

// Subscription is a PostgreSQL subscription. Its connection string, which may hold a password, is never read.
type Subscription struct {
	Name         string   `json:"name"`
	Owner        string   `json:"owner,omitempty"`
	Publications []string `json:"publications"`
	// Slot is "" for slot_name = NONE.
	Slot       string `json:"slot,omitempty"`
	Binary     bool   `json:"binary,omitempty"`
	TwoPhase   bool   `json:"two_phase,omitempty"`
	RunAsOwner bool   `json:"run_as_owner,omitempty"`
	// LocalOnly is origin = none.
	LocalOnly bool `json:"local_only,omitempty"`
	// State is nil unless a running server was read.
	State *SubscriptionState `json:"state,omitempty"`
}

// SubscriptionState is what a subscription was doing when it was read.
type SubscriptionState struct {
	Enabled bool `json:"enabled"`
	// Running is set when it has a worker that stays up.
	Running bool `json:"running"`
	// SilentSeconds is the time since the worker last took a message, or nil if it has had none.
	SilentSeconds *int64 `json:"silent_seconds,omitempty"`
	// ApplyErrors and SyncErrors are counted from release 15 on, since the statistics were last reset.
	ApplyErrors int64 `json:"apply_errors,omitempty"`
	SyncErrors  int64 `json:"sync_errors,omitempty"`
	// SkipLSN is the transaction that it has been told to pass over.
	SkipLSN string `json:"skip_lsn,omitempty"`
	// Ready lists the tables whose changes it applies, and Copying those whose first copy has not finished.
	Ready   []Name `json:"ready,omitempty"`
	Copying []Name `json:"copying,omitempty"`
}
