package change

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// Behavior is what an engine does unasked when it runs DDL. Any of the functions may be nil.
type Behavior struct {
	// DefaultSchema takes the tables that name none, once any table names one.
	DefaultSchema string
	// CaseBlindColumns is set where the names of columns, keys and indexes match in any letter case.
	CaseBlindColumns bool
	// PartitionsAreTables is set where a partition has a table's name and DDL.
	PartitionsAreTables bool
	// UniqueIsIndex is set where a unique key is nothing but its index.
	UniqueIsIndex bool
	// IndexesForeignKeys is set where a foreign key gets an index if it has none.
	IndexesForeignKeys bool
	// ShrinksIndexes is set where dropping a column leaves the rest of its indexes.
	ShrinksIndexes bool
	// AdoptsIndexes is set where a key takes over an index on the same columns.
	AdoptsIndexes bool
	// InvisibleLosesPlace is set where an invisible column leaves the logical order.
	InvisibleLosesPlace bool

	// NameKey names a constraint, or with an empty kind an index, as the engine would.
	NameKey func(t *schema.Table, kind schema.ConstraintKind, columns []string) string
	// InheritDefaults fills in what a column inherits from its table.
	InheritDefaults func(t *schema.Table, c *schema.Column)
	// ConvertColumn adjusts the type of a column whose character set has been converted.
	ConvertColumn func(c *schema.Column, oldCharset string)
	// NormalizeTable brings a finished table into the form that a live read gives.
	NormalizeTable func(t *schema.Table)
}

// schemaOrDefault is the schema that a name means.
func (h *Behavior) schemaOrDefault(schemaName string) string {
	return cmp.Or(schemaName, h.DefaultSchema)
}

// sameSchema reports whether two names mean one schema.
func (h *Behavior) sameSchema(a, b string) bool {
	return h.schemaOrDefault(a) == h.schemaOrDefault(b)
}

// sameName compares the names of columns, keys, indexes or triggers.
func (h *Behavior) sameName(a, b string) bool {
	return a == b || h.CaseBlindColumns && strings.EqualFold(a, b)
}

func (h *Behavior) inheritDefaults(table *schema.Table, column *schema.Column) {
	if h.InheritDefaults != nil {
		h.InheritDefaults(table, column)
	}
}

// The behavior below have no field, since in every engine that is read they come with another.
// Give one a field when an engine parts them.

// notNullIsCheck holds in Oracle, whose dictionary shows a NOT NULL as a check constraint.
func (h *Behavior) notNullIsCheck() bool { return h.AdoptsIndexes }

// ignoresPrimaryKeyName holds in MySQL, where every primary key is called PRIMARY.
func (h *Behavior) ignoresPrimaryKeyName() bool { return h.UniqueIsIndex }

// keepsKeysToDroppedTable holds in MySQL, where they apply to the next table of that name.
func (h *Behavior) keepsKeysToDroppedTable() bool { return h.IndexesForeignKeys }

// renamesAnyRelation holds in PostgreSQL, where ALTER TABLE also renames an index or a sequence.
func (h *Behavior) renamesAnyRelation() bool { return h.PartitionsAreTables }

// mayIgnoreTableCase holds in MySQL, where a script does not show its server's lower_case_table_names.
func (h *Behavior) mayIgnoreTableCase() bool { return h.CaseBlindColumns }
