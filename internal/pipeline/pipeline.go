// Package pipeline describes, in neutral terms, how rows get from a source to a
// target. Each product's folder turns its files and settings into one Pipeline,
// and rules ask only about the traits here.
package pipeline

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Pipeline is one pipeline. Its zero value is the neutral one, which assumes the
// worst that ordinary pipelines do; every function may be nil.
type Pipeline struct {
	Kind string
	// Applier is what stops, as in "stops Replicat".
	Applier string
	Traits
	// Route says where a source table goes.
	Route func(t *schema.Table) Route
	// React overrides the target's answer to a faulty write. It is given that answer.
	React func(f dialect.Fault, d *Delivery, usual dialect.Reaction) dialect.Reaction
	// Convert judges a pair of types where the pipeline does not simply write values.
	Convert func(source, target Column) Conversion
	// Carry returns the values that survive the connector itself, if it narrows a column.
	Carry func(c Column) (hop Hop, narrows bool)
	// Logged adds the pipeline's own evidence to what the catalog says is logged.
	Logged func(t *schema.Table, fromCatalog dialect.Logged) dialect.Logged
	// Relog gives the pipeline's own commands for logging a table's columns; nil is all of them.
	Relog func(t *schema.Table, was dialect.Logged, columns []string) []Step
	// NameKey gives the setting that makes these columns a table's key.
	NameKey func(source, target schema.Name, columns []string) []Step
	// Ignores recognises the pipeline's own tables, such as checkpoint tables.
	Ignores func(t *schema.Table) bool

	// Err reports a failure that showed only while tables were routed.
	Err func() error

	// Handle says what it does by itself with a change on the source; nil is nothing.
	Handle func(e Event) Verdict
	// Procedure gives its own steps around a planned change.
	Procedure func(touched []Touched) Procedure
	// Online is the tool that makes a planned change, if any does.
	Online *OnlineTool

	// Server replaces the source's logging settings with those that were given to the pipeline.
	Server   *schema.Logging
	Problems []Problem
	Caveats  []schema.Caveat
}

// Traits are the ways in which pipelines behave differently.
type Traits struct {
	// Binding holds for the deliveries that state none.
	Binding Binding
	Keys    KeyPolicy
	Keyless Keyless
	Lookup  Lookup
	// Triggers says whether applied rows fire ordinary triggers, and Cascades
	// whether they are subject to foreign keys.
	Triggers, Cascades schema.State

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
	// SendsGenerated is set when it sends stored generated columns that the log would lack.
	SendsGenerated bool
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

// Column is a column with its set of values.
type Column struct {
	*schema.Column
	Domain value.Domain
}

// Conversion is what a pipeline does with a pair of types.
type Conversion struct {
	// Refused completes "COLUMN ..." when the pair stops the pipeline whatever the values.
	Refused string
	Code    string
	// Altered completes "COLUMN ..." when values that would fit still arrive changed.
	Altered, Example string
	// RawBytes is set when text is copied without conversion.
	RawBytes bool
	// Silently says what becomes of a value that does not fit, if it is no error.
	Silently string
	// Parses is set when the target takes every value, although it is of another family.
	Parses bool
	// Exact is set when only the source's own type is sure to work.
	Exact bool
}

// Hop is a connector that narrows a column on its way.
type Hop struct {
	Domain value.Domain
	// Setting is what narrows it, and Fix what cures that.
	Setting string
	Fix     []Step
}

// Route is the way of one source table.
type Route struct {
	// Excluded is set when the table is left out on purpose.
	Excluded bool
	// InsertsOnly is set when no update or delete is sent, so that no row has to be found.
	InsertsOnly bool
	// Stages are the processes that it has to pass, in order.
	Stages []Stage
	// Omits reports the columns that are left out on purpose.
	Omits func(column string) bool
	// Key is a configured key, and KeySetting the setting's name.
	Key        []string
	KeySetting string
	// Needs lists further columns that must be logged, such as those of a filter.
	Needs []string
	// Names lists further source columns that the configuration relies on.
	Names    []string
	Location schema.Location
	// Deliveries may be empty, for one delivery to the table of the same name.
	Deliveries []Delivery
	Problems   []Problem
}

// Role is what a stage does.
type Role uint8

// The roles.
const (
	Captures Role = iota
	Relays
	Applies
)

// Stage is a process, or all the processes of one role.
type Stage struct {
	Role   Role
	Name   string
	Passes bool
	// Expects is set when the stage names the table itself, not by a wildcard.
	Expects  bool
	Location schema.Location
	// Fix lets the table through.
	Fix []Step
}

// Delivery is a source table's way into one target table.
type Delivery struct {
	// Target's empty parts are found as they are without a pipeline.
	Target  schema.Name
	Binding Binding
	// Key is a configured key, in the target's names.
	Key     []string
	Columns []ColumnMap
	// OnlyListed is set when columns outside Columns are not matched by name.
	OnlyListed bool
	// Rename gives a further name under which to look for a source column.
	Rename func(source string) string
	// Discards and Collides name the settings that hide any error, or a duplicate key.
	Discards, Collides string
	// DiscardsCodes lists the numbers of single errors that are discarded.
	DiscardsCodes []int
	Location      schema.Location
}

// ColumnMap fills a target column: with the column Source, or with an expression over Uses.
type ColumnMap struct {
	Target, Source string
	Uses           []string
}

// ProblemKind is a kind of fault in a pipeline's own configuration or state.
type ProblemKind uint8

// The kinds of problem.
const (
	NamesNothing    ProblemKind = iota // it names a table or column that does not exist
	CannotEvaluate                     // an expression or transform is not understood
	HidesErrors                        // a setting turns stops into silence
	StaleDefinition                    // a definitions file differs from the source
	CannotCapture                      // the connector skips a table or column
	LeavesOut                          // some rows or operations are never sent
	BreaksIdentity                     // a setting conflicts with what identifies a row
	NeedsPartition                     // a partition has to exist on the target by name
	NeedsRestart                       // a process still has an old definition
	IsDown                             // a process has failed
	NeverApplied                       // records are on their way that nothing maps
)

// Problem is something that only the pipeline's own files show.
type Problem struct {
	Kind           ProblemKind
	Table          schema.Name
	Column, Object string
	Source, Target string
	// Variant tells the causes within one Kind apart. Reports fold the problems that share it.
	Variant string
	Message string
	// Doubtful lowers an error to a warning; Stops is set when it is not silent.
	Doubtful, Stops bool
	Location        schema.Location
	Fix             []Step
}

// Place is where a step is done.
type Place string

// The places.
const (
	OnSource   Place = "source"
	OnTarget   Place = "target"
	OnConsole  Place = "ggsci"
	ByOperator Place = "operator"
)

// Step is a command or an instruction. With Op set, it is that change, in SQL.
type Step struct {
	On                     Place
	Run, Why, Verify, Undo string
	Op                     change.Op
	// Kind is set for the steps that a runbook has to recognise, and Tables names the tables of such a step.
	Kind   StepKind
	Tables []string
	// Incomplete is set when Run has a placeholder, which a person has to fill in.
	Incomplete bool
}

// StepKind is what a step is for.
type StepKind uint8

// The kinds of step.
const (
	Ordinary   StepKind = iota
	StopWrites          // the applications stop writing to Tables
)

// Omitted reports whether a column is left out on purpose.
func (r *Route) Omitted(column string) bool {
	return r.Omits != nil && r.Omits(column)
}
