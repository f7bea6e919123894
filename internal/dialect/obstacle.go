package dialect

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Write is a pipeline's writing into one target table.
type Write struct {
	Catalog *schema.Catalog
	Table   *schema.Table
	// Origin is the source table if it is of the same family of engines, or else nil.
	Origin *schema.Table
	// IsNative is set when the server's own replication writes.
	IsNative bool
	// Login is the pipeline's, and Owner the table's; "" where that is not known. With ActsAsOwner, it writes as the owner.
	Login, Owner string
	ActsAsOwner  bool
	// InsertsOnly is set when no update or delete is sent.
	InsertsOnly bool
}

// Obstacle is a state of a table that makes it refuse or discard rows that fit its columns.
type Obstacle struct {
	// Variant, Object and State are hashed into fingerprints, or fold findings. Their text must never change.
	Variant string
	Object  string
	State   string
	Message string

	// Discards is set when no error is raised, and SomeRows when not every write is hit.
	Discards bool
	SomeRows bool
	// IsNote is set when nothing suggests that the pipeline is hit at all.
	IsNote bool

	// Fix ends the state, and is nil where no statement will do. Advice says why, or else what to do.
	Fix    change.Op
	Advice string
}
