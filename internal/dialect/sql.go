package dialect

import (
	"fmt"
	"math/big"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// SQL is how an engine's statements are written.
type SQL struct {
	// Client is the program that runs a script.
	Client string
	// Preamble opens a script, and makes the client stop at the first error.
	Preamble []string
	// ForClient, if set, writes a statement so that the client sends it unchanged.
	ForClient func(statement string) string
	// Terminate, if set, ends a statement that a semicolon does not, such as one with code in it. It gives "" for any other.
	Terminate func(statement string) string
	// Begin and Commit enclose statements that take effect together. They are "" where DDL commits by itself.
	Begin, Commit string
	// Tested is set when this project runs the statements on the real engine.
	Tested bool
	// NameLimit is the length in bytes of the longest name. It is nil where there is no limit.
	NameLimit func(cat *schema.Catalog) int

	// Quote writes a name.
	Quote func(name string) string
	// Literal writes a string.
	Literal func(text string) string
	// Column writes a column's definition.
	Column func(w Writer, c schema.Column) string
	// RenderSpecial writes the changes that differ from standard SQL. It returns nil to take
	// the standard form, and an empty list where the engine needs no statement.
	RenderSpecial func(w Writer, op change.Op) []Statement
	// Refuses says why the engine will not make a change, or "".
	Refuses func(w Writer, op change.Op) string
	// Forbids is Refuses for a user's own change, and only where no rows or other statements could alter that. It may be nil.
	Forbids func(w Writer, op change.Op) string
	// Rejects says why the engine does not take a user's statement that driftcheck can read, or "". It may be nil.
	Rejects func(statement change.Statement) string
	// Repeat writes a user's statement for a table of another name, or gives "" if it cannot. It may be nil.
	Repeat func(statement change.Statement, from, to schema.Name) string
	// Design edits a new table to fit the engine's limits, and says what that cost.
	Design func(w Writer) (notes []string)
	// Reorder returns the changes that put columns into this order, or nil if
	// only a rebuild can. It is asked only where PlacesColumns is not set.
	Reorder func(w Writer, order []string) []change.Op
	// AdvanceSequence moves a sequence past the values that are in use. It returns nil if it cannot tell how.
	// It is nil itself for an engine whose counters follow the rows that are written.
	AdvanceSequence func(w Writer, lag SequenceLag) []Statement
	// Surrogate is the ALTER TABLE action that adds a key which the engine fills.
	Surrogate string
	// Load tells a person how to read a consistent copy from this engine.
	Load string
}

// Statement is one statement of a script.
type Statement struct {
	// SQL has no terminator.
	SQL string
	// Hazard says what the statement locks, rewrites or leaves to be done.
	Hazard string
	// Manual statements are shown as comments, because a person has to decide or act.
	Manual bool
	// Destructive statements remove data.
	Destructive bool
	// Head is set where a script has to join the statements that start alike. SQL is then Head + Action.
	Head string
	// Action is what follows the table's name in an ALTER TABLE.
	Action string
	// Alone is set for a statement whose effect its own transaction cannot use.
	Alone bool
	// Changes is what the statement does to the model: the same as reading SQL
	// back would give. An empty list means that it does nothing which the model holds.
	Changes []change.Change
}

// SequenceLag is a sequence that may give values which are in use already.
type SequenceLag struct {
	// Name is zero if only the column is known. Column, of the writer's table, is nil for a sequence that fills none.
	Name     schema.Name
	Column   *schema.Column
	Descends bool
	// SourceNext is the next value of the source's sequence, or nil.
	SourceNext *big.Int
}

// Hazards that several engines share.
const (
	BriefLock = "takes a brief exclusive lock"
	Destroys  = "destroys data"
	Scans     = "scans the table, and fails if its rows do not comply"
)

// One is a list of one statement. It leaves Changes for Render to fill in.
func One(hazard, format string, args ...any) []Statement {
	return []Statement{{SQL: fmt.Sprintf(format, args...), Hazard: hazard}}
}

// ReplaceKey drops a key and adds another in its place. It is an operation only
// for Render, whose statements list the two changes that it consists of.
type ReplaceKey struct {
	change.DropKey
	With schema.Constraint
}
