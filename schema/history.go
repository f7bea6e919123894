package schema

import "time"

// History is how one database's schema has changed.
type History struct {
	Name string
	// Revisions are in order of time. The first has every table.
	Revisions []Revision
	// Latest is the schema after the last revision, which was last seen at its ReadAt.
	Latest *Catalog
}

// Revision is a moment at which the schema was found changed.
type Revision struct {
	At time.Time
	// Since is the last time at which it is known to have been as before. It equals At if the moment is exact.
	Since time.Time
	// Position is the SCN, LSN or binlog position at At, if known.
	Position string
	// Statements is the DDL that ran, if known.
	Statements []string
	Changes    []TableChange
}

// TableChange is a table before and after a revision. Before is nil for a new table, and After for a dropped one.
type TableChange struct {
	Before, After *Table
	Truncated     bool
}

// Checkpoint is a row of a Replicat's checkpoint table.
type Checkpoint struct {
	Group string
	// Sequence is the number of a trail file, and RBA an offset into it in bytes.
	Sequence int64
	RBA      int64
}
