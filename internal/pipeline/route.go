package pipeline

import (
	"github.com/driftcheck/driftcheck/schema"
)

// Route is the way of one source table.
type Route struct {
	// Excluded is set when the table is left out on purpose.
	Excluded bool
	// InsertsOnly is set when no update or delete is sent, so that no row has to be found.
	InsertsOnly bool
	// Stages are the processes that it has to pass, in order.
	Stages []Stage
	// Omits reports the columns that are left out on purpose. It may be nil; ask Omitted.
	Omits func(column string) bool
	// Key is a configured key, in the source's names.
	Key []string
	// KeySetting names the setting that gives Key.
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
}
