package pipeline

import (
	"github.com/driftcheck/driftcheck/schema"
)

// Traits are the ways in which pipelines behave differently.
type Traits struct {
	// Binding holds for the deliveries that state none.
	Binding Binding
	Keys    KeyPolicy
	Keyless Keyless
	Lookup  Lookup
	// Triggers says whether applied rows fire ordinary triggers.
	Triggers schema.State
	// Cascades says whether applied rows are subject to foreign keys.
	Cascades schema.State

	// ExpectsCascades is set when it copes with a target that cascades just as the source has.
	ExpectsCascades bool
	// MirrorsStatements is set when a target of the source's own kind is meant to get the very same DDL.
	MirrorsStatements bool
	// ExactNames is set when a name that differs in case is not found.
	ExactNames bool
	// FullRows is set when every column of a changed row must be in the log.
	FullRows bool
	// WritesPlaceholders is set when a large value that the log omits is sent as a marker.
	WritesPlaceholders bool
	// IgnoresColumnNames is set when a column that is only named otherwise gets the values of its position.
	IgnoresColumnNames bool
	// ReplaysStatements is set when a log of statements will do in place of one of rows.
	ReplaysStatements bool
	// TakesPartialRows is set when a row image without the unchanged columns will do.
	TakesPartialRows bool
	// UnloggedCascades says what becomes of the rows that a foreign key changes without logging them.
	UnloggedCascades UnloggedCascades
	// MayDropUnknownColumns is set when a value that has no column may be dropped in place of a stop.
	MayDropUnknownColumns bool
	// MaySuppressTriggers is set when nothing tells whether applied rows fire triggers and cascades.
	MaySuppressTriggers bool
	// TakesAnyLoggedKey is set when any unique key that the log holds will do to identify a row.
	TakesAnyLoggedKey bool
	// AsText is set when the target parses the text that the source printed.
	AsText bool
	// FillsRequired is set when a NOT NULL column that gets no value takes its type's zero.
	FillsRequired bool
	// OverridesIdentity is set when it can write into a GENERATED ALWAYS identity column.
	OverridesIdentity bool
	// SendsGenerated is set when it writes generated columns like any other, even stored ones that the log would lack.
	SendsGenerated bool
	// ChecksGeneratedTypes is set when it minds even the type of a column that the target computes.
	ChecksGeneratedTypes bool
}

// UnloggedCascades is what a pipeline does about the rows that a cascade changes and the log lacks.
type UnloggedCascades uint8

// The fates of such rows.
const (
	CascadesLost     UnloggedCascades = iota // they are never sent
	CascadesOnTarget                         // the pipeline relies on the target's own foreign keys
	CascadesUnjudged                         // nothing is known of the pipeline
)

// Binding is how a value finds its column.
type Binding uint8

// The bindings.
const (
	BindingUnknown Binding = iota
	ByName
	ByPosition
)

// KeyPolicy is how each side picks its row key.
type KeyPolicy struct {
	// Strict skips keys with invisible, computed or very long columns.
	Strict bool
	// Validated skips keys that are not validated.
	Validated bool
	// VisibleIndexes skips a key whose index is invisible.
	VisibleIndexes bool
	// PartlyNullable falls back on a key that has some NOT NULL column, and Nullable on any.
	PartlyNullable, Nullable bool
	// PrimaryOnly ignores unique keys.
	PrimaryOnly bool
	// FromLog takes the key that the log identifies rows by.
	FromLog bool
	// Pseudo makes all of a keyless table's columns its key.
	Pseudo bool
}

// Keyless is what happens to a table without a key.
type Keyless uint8

// The fates of a keyless table.
const (
	MatchesLogged Keyless = iota // rows are matched on the columns that can be logged
	MatchesWhole                 // rows are matched on all columns, LOBs too
	MatchesEqual                 // as MatchesWhole, but only types with equality will do
	Unmatched                    // updates and deletes cannot find their row
	Refused
)

// Lookup is how the target finds the row that an update is for.
type Lookup uint8

// The lookups.
const (
	Upsert      Lookup = iota // by the target's key, with the new values
	ByLoggedKey               // by the target's key, with old values that can be logged for it
	ByIdentity                // by the target's key, which must lie within what the source logs
	ByAnyIndex                // by any usable index, or else a scan
)
