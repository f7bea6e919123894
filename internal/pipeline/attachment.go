package pipeline

import (
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// Attachment says how a pipeline uses its servers, which decides what they have to be fit for.
// Its zero value asks only what any reader of a log and any writer of rows would.
type Attachment struct {
	// CaptureUser and ApplyUser are its logins on the source and the target; "" if they are not known.
	CaptureUser string
	ApplyUser   string

	// IsNative is set when the target server itself fetches and applies the changes.
	IsNative bool
	// IsStreaming is set when it was seen to read from the source, which proves that it could start.
	IsStreaming bool
	// WillCopy names the table, or the partitions, whose rows it has yet to read. Without it, it may read every table.
	WillCopy func(t *schema.Table) []schema.Name
	// ActsAsTableOwner is set when it writes each table with the rights of that table's owner.
	ActsAsTableOwner bool
	// OrdersPerTable is set when the changes of two tables can be applied in another order than they were made in.
	OrdersPerTable bool
	// TimeZone is the one that it takes the source to be in, and TimeZoneSetting names the setting that says so.
	TimeZone        string
	TimeZoneSetting string

	// Slots names its replication slots, whether or not they have been made. Plugin is their output plug-in.
	Slots  []string
	Plugin string
	// Publication is the one that it makes if the source lacks it, for all tables or only for those that it captures.
	Publication  string
	PublishesAll bool

	// FirstReplicaID and LastReplicaID bound the server ids under which it reads a binary log. They are 0 if those are not known.
	FirstReplicaID int64
	LastReplicaID  int64

	// Miner says how it reads redo.
	Miner Miner
	// UsesReplicationServices is set when, on either side, it needs the services that a database keeps for its maker's own product.
	UsesReplicationServices bool
}

// Miner is a way to read redo.
type Miner uint8

// The ways.
const (
	UnknownMiner Miner = iota
	// LogMiner is queries from a session of the pipeline's own.
	LogMiner
	// CaptureProcess is a process inside the database, which needs its replication parameter and its streams pool.
	CaptureProcess
)

// Wishes is what the user has said of the pipeline, beside its files and settings.
type Wishes struct {
	// CaptureUser and ApplyUser win over those that the files or the servers name.
	CaptureUser string
	ApplyUser   string
	// Groups names the processes that feed this target, where the files have others too.
	Groups []string
	// Cutover is set when the target is about to take over, so the pipeline must have caught up.
	Cutover bool
	// MaxLag is how far a process may be behind.
	MaxLag time.Duration
}

// Process is a subscription, a slot or a replica's channel, as it was found. What is not known is nil.
type Process struct {
	Name    string
	Kind    string
	Running bool
	// LagSeconds and LagBytes say how far it is behind, and RetainedBytes how much log the source keeps for it.
	LagSeconds    *int64
	LagBytes      *int64
	RetainedBytes *int64
}
