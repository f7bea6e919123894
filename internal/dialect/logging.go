package dialect

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Log describes an engine's change log.
type Log struct {
	// Server lists the settings that keep changes out of the log, and those that are unknown.
	Server func(cat *schema.Catalog) ([]Setting, []UnknownSetting)
	// Table says what the log holds of one table's old rows.
	Table func(cat *schema.Catalog, t *schema.Table) Logged
	// Ensure returns the changes that get these columns logged; for nil, all columns.
	// It is nil where a table has no logging of its own.
	Ensure func(t *schema.Table, columns []string) []change.Op
	// SchemaCommand is the console command that restores the logging of a whole schema, or "".
	// It is nil where a schema has no logging of its own.
	SchemaCommand func(level schema.SchemaLogging) string
}

// Setting is a server setting that is wrong for capture.
type Setting struct {
	// Name and Is, the present value, are hashed into fingerprints. Their text must never change.
	Name, Is string
	// Should is the value that capture needs.
	Should    string
	Shortfall Shortfall
	// Consequence is a sentence.
	Consequence string
	// Fix is nil where no statement will do. Advice then says what to do.
	Fix    change.Op
	Advice string
}

// Shortfall is what a server setting keeps out of the log.
type Shortfall uint8

// The shortfalls.
const (
	NoChanges     Shortfall = iota // nothing can be captured
	NoRows                         // statements are logged in place of rows
	PartialRows                    // unchanged columns are left out
	PartialValues                  // only the changed part of a value is logged
)

// UnknownSetting is a part of the server's logging that was not read.
type UnknownSetting struct {
	schema.Caveat
	// OfTables is set when it is the tables' own logging, which a pipeline's files may show.
	OfTables bool
}

// Logged is what the log holds of a table's rows before an UPDATE or DELETE.
type Logged struct {
	// Known is false when nothing can be said.
	Known bool
	// State describes the table's setting in the engine's words.
	// It is hashed into fingerprints, so its text must never change.
	State string

	// All is set when every column that can be logged is. Otherwise Columns are.
	All     bool
	Columns []string
	// FixedList is set when Columns come from a list that does not follow DDL.
	FixedList bool
	// Doubtful is set when more may be logged than is known.
	Doubtful bool
	// RefusesWrites is set when, with nothing logged, the source refuses to update a captured table.
	RefusesWrites bool

	// OmitsLarge is set when an UPDATE leaves large unchanged values out of the new row too.
	OmitsLarge bool
	// LargeFrom says from what size a value is left out.
	LargeFrom string

	// Bypass is a sentence on how writes escape the log altogether, or "".
	Bypass string
	// BypassDoubtful is set when a setting that would prevent it is unknown.
	BypassDoubtful bool
	// BypassFix ends it.
	BypassFix change.Op
}
