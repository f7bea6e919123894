package pipeline

import (
	"github.com/driftcheck/driftcheck/schema"
)

// Route is the way of one source table.
type Route struct {
	// Excluded is set when the table is left out on purpose.
	Excluded bool
	// IsCopy is set for an excluded table that the pipeline itself writes, where both sides are one database.
	IsCopy bool
	// InsertsOnly is set when no update or delete is sent, so that no row has to be found.
	InsertsOnly bool
	// Stages are the processes that it has to pass, in order.
	Stages []Stage
	// Omits reports the columns that are left out on purpose. It may be nil; ask Omitted.
	Omits func(column string) bool
	// Narrows returns the values that survive the connector itself, if it narrows a column. It may be nil.
	Narrows func(c Column) (narrowing Narrowing, narrows bool)
	// Key is a configured key, in the source's names.
	Key []string
	// KeySetting names the setting that gives Key.
	KeySetting string
	// Needs lists further columns that must be logged, such as those of a filter.
	Needs []string
	// Names lists further source columns that the configuration relies on.
	Names []string
	// Filters each let only some of its rows through.
	Filters  []RowFilter
	Location schema.Location
	// Deliveries may be empty, for one delivery to the table of the same name.
	Deliveries []Delivery
	Problems   []Problem
}

// RowFilter lets only some rows through.
type RowFilter struct {
	// Condition is in the product's own language, or "" if it cannot be told.
	Condition string
	// IsSQL is set when the source's server evaluates it.
	IsSQL bool
}

// Omitted reports whether a column is left out on purpose.
func (r *Route) Omitted(column string) bool {
	return r.Omits != nil && r.Omits(column)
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
	Role Role
	// Name is the process or the setting. Fingerprints hash it, so its text is frozen.
	Name string
	// Passes is set when the stage lets the table through.
	Passes bool
	// MissesNewTables is set when it does not, all the same, for a table that is made while it runs.
	MissesNewTables bool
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
	// Filters hold beside the route's.
	Filters []RowFilter
	// OnlyListed is set when columns outside Columns are not matched by name.
	OnlyListed bool
	// Rename gives a further name under which to look for a source column.
	Rename func(source string) string
	// Spelling is set when the sink finds a column under one spelling only.
	Spelling *Spelling
	// Convert judges each pair of types in place of the pipeline's Convert, and is asked about equal ones too.
	Convert func(source, target Column) Conversion
	// Inspect returns what the sink itself has against the table that it reaches. It may be nil.
	Inspect func(target *schema.Table) []Problem

	// Conflict says which of the target's keys an upsert goes by.
	Conflict Conflict
	// FurtherKey lists the target columns that the pipeline adds to the source's key.
	FurtherKey []string

	// Appends is set when every change is inserted as a row of its own, so that none has to be found.
	Appends bool
	// RefusesExtra is set when the sink fails on a table with more columns than it has values.
	RefusesExtra bool
	// CreatesTable is set when the sink makes a table that it misses.
	CreatesTable bool
	// AddsColumn reports whether the sink adds a source column that it misses. It may be nil.
	AddsColumn func(source *schema.Column) bool

	// HidesErrors names the setting that hides any error.
	HidesErrors string
	// HidesDuplicates names the setting that hides a duplicate key.
	HidesDuplicates string
	// HiddenCodes lists the numbers of single errors that are discarded.
	HiddenCodes []int
	Location    schema.Location
}

// ColumnMap fills one target column.
type ColumnMap struct {
	Target string
	// Source is the column that is copied, or "" for an expression.
	Source string
	// Uses lists the columns of the expression.
	Uses []string
	// Optional is set when a target without the column comes to no harm.
	Optional bool
}

// Spelling is how a sink writes the names that it looks for.
type Spelling struct {
	// Column gives the name under which it looks for a source column.
	Column func(name string) string
	// Fix is what to do besides renaming the target's column. It may be empty.
	Fix []Step
}

// Conflict is how an upsert finds the row that it replaces.
type Conflict uint8

// The ways. With the zero value, any row with the same values in the source's key is found.
const (
	OnValues  Conflict = iota
	OnSameKey          // by a unique key on just those columns, and it fails without one
	OnAnyKey           // by whichever unique key it runs into, and it adds a row if there is none
)
