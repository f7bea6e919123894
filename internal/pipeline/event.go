package pipeline

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// ChangeKind is a kind of schema change, as pipelines tell them apart. Its value completes "it does not carry ...".
type ChangeKind string

// The kinds. Fingerprints hash these values, so they are frozen.
const (
	CreateTable   ChangeKind = "a new table"
	DropTable     ChangeKind = "a dropped table"
	RenameTable   ChangeKind = "a renamed table"
	Truncate      ChangeKind = "a truncate"
	AddColumn     ChangeKind = "a new column"
	DropColumn    ChangeKind = "a dropped column"
	RenameColumn  ChangeKind = "a renamed column"
	Retype        ChangeKind = "a change of type"
	Nullability   ChangeKind = "a change of nullability"
	Default       ChangeKind = "a change of default"
	Reorder       ChangeKind = "a change of column order"
	Key           ChangeKind = "a change of key"
	Index         ChangeKind = "an index or constraint"
	Comment       ChangeKind = "a comment"
	AddPartition  ChangeKind = "a change of partitions"
	DropPartition ChangeKind = "a partition's rows being dropped or exchanged"
	Other         ChangeKind = "such a change"
)

// Reshapes reports whether the kind changes how a row is laid out in the log.
func (k ChangeKind) Reshapes() bool {
	switch k {
	case AddColumn, DropColumn, RenameColumn, Retype, Reorder:
		return true
	default:
		return false
	}
}

// Event is one change on the source.
type Event struct {
	Kind ChangeKind
	Op   change.Op
	// Table is as it was before the change, or the new one.
	Table *schema.Table
	// Target is the table that it goes into, or nil.
	Target *schema.Table
	// Old and New are the column before and after the change, where it is about one. Either may be nil.
	Old, New *schema.Column
	// Statement is the text of the statement that the change is part of.
	Statement string
	// Shadow is set when a tool makes the change on a copy of this name, then renames that into place.
	Shadow string
	// Merged is set when other tables go into Target too.
	Merged bool
	// Unlogged is set when the statement is kept out of the log.
	Unlogged bool
}

// Handling is what a pipeline does by itself with a change.
type Handling string

// The handlings.
const (
	Carried Handling = "carried"
	Ignored Handling = "ignored"
	Breaks  Handling = "breaks"
)

// Verdict is a pipeline's answer to an Event.
type Verdict struct {
	Handling Handling
	// Why is a sentence without its full stop.
	Why string

	// Verbatim is set when the target runs the very statement.
	Verbatim bool
	// Last is set when a new column is added at the end, wherever the source put it.
	Last bool
	// Nullable is set when a new column takes NULL, whatever the source said.
	Nullable bool
	// KeepsOld is set when a dropped column stays, nullable, and a renamed one is added beside it.
	KeepsOld bool
	// FitsRows is set when the running pipeline goes on to fit each row to the table that it has made, by name.
	FitsRows bool
	// Skips is set when a change that the target refuses is passed over, and does not stop the pipeline.
	Skips bool
	// NoBackfill is set when existing rows do not get a new column's default.
	NoBackfill bool

	// Unpublishes is set when the change takes its table out of the pipeline, with no error. Cure then says how to avoid that.
	Unpublishes bool
	// Reevaluates is set when a target that runs the statement works a default out anew, at its own time.
	Reevaluates bool
	// StaleOnSource and StaleOnTarget name the processes that keep a side's old definition until they restart.
	StaleOnSource, StaleOnTarget []string
	// Withholds is set when the running pipeline never sends the new column, even to a target that has it.
	Withholds bool

	// Doubt says why the pipeline may fail on it all the same.
	Doubt string
	// Cure is what to do beforehand, so that it neither breaks nor withholds.
	Cure string
	// Drain says why unread log would be misdecoded.
	Drain string
	// DrainDoubtful lowers that to a warning.
	DrainDoubtful bool
}

// Ignore is the verdict of a pipeline that does not carry a change.
func Ignore(why string) Verdict { return Verdict{Handling: Ignored, Why: why} }
