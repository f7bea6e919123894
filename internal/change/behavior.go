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
	// TemporarySchema holds the temporary tables, where they have a schema of their own.
	TemporarySchema string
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
	// NotNullIsCheck is set where the dictionary shows a NOT NULL as a check constraint.
	NotNullIsCheck bool
	// KeyLendsNotNull is set where a primary key makes its columns NOT NULL only while it is enabled.
	KeyLendsNotNull bool
	// RestatesKeys is set where exports state a key with its table, and again among the constraints.
	RestatesKeys bool
	// NamesNotNull is set where a NOT NULL is a constraint that can be dropped by its name.
	NamesNotNull bool
	// MergesRestatedColumns is set where a column that restates an inherited one keeps its default.
	MergesRestatedColumns bool
	// IgnoresPrimaryKeyName is set where a primary key gets the engine's name, whatever the DDL calls it.
	IgnoresPrimaryKeyName bool
	// KeepsKeysToDroppedTable is set where foreign keys outlive their parent, and apply to the next table of its name.
	KeepsKeysToDroppedTable bool
	// RenamesAnyRelation is set where ALTER TABLE also renames an index or a sequence.
	RenamesAnyRelation bool
	// MayIgnoreTableCase is set where a server can be set up to match table names in any case, which no script shows.
	MayIgnoreTableCase bool

	// QuoteName writes a name as it stands in a type or an expression.
	QuoteName func(name string) string
	// NewAmender makes what carries out the changes of one editor.
	NewAmender func() Amender
	// NameKey names a constraint, or with an empty kind an index, as the engine would.
	NameKey func(t *schema.Table, kind schema.ConstraintKind, columns []string) string
	// ExpressionWords is set where such a name has to be free in the whole schema.
	// It gives what the expression of an index or an exclusion lends to it.
	ExpressionWords func(kind schema.ConstraintKind, expression string) []string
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
