// Package change is the vocabulary of schema changes. Reading DDL applies
// changes to an empty catalog, a plan applies them to a real one, and a fix is a
// list of changes that a dialect renders.
package change

import "github.com/driftcheck/driftcheck/schema"

// Change is one operation. Table is zero for those that concern no table, or
// that find theirs through the name of an index or trigger.
type Change struct {
	Table schema.Name
	Op    Op
	// Optional is IF EXISTS or IF NOT EXISTS: a change that cannot apply is no error.
	Optional bool
	// Only keeps the change from the tables that inherit from this one.
	Only bool
}

// Op is what a Change does: a tableOp or a catalogOp.
type Op interface{ op() }

type tableOp interface {
	applyTo(e *Editor, t *schema.Table) error
}

type catalogOp interface {
	apply(e *Editor, name schema.Name) error
}

// Statement is a statement of a script, with the changes that it makes.
type Statement struct {
	// Text is kept only on request, since scripts can hold secrets.
	Text     string
	Location schema.Location
	Changes  []Change
	// Dynamic marks DDL inside a block of code, which may or may not run.
	Dynamic bool
	// Err is why the statement was not understood; Table is what it was about.
	Err   error
	Table schema.Name
	// IfExists is set when an ALTER TABLE says that its table may be missing.
	IfExists bool
	// Actions is the text that follows the table's name in an ALTER TABLE. It is kept with Text.
	Actions string
}

// Habits are what an engine does unasked when it runs DDL.
type Habits struct {
	// DefaultSchema takes the tables that name none, once any table names one.
	DefaultSchema    string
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
	// SettleColumn fills in what a column inherits from its table.
	SettleColumn func(t *schema.Table, c *schema.Column)
	// ConvertColumn adjusts the type of a column whose character set has been converted.
	ConvertColumn func(c *schema.Column, oldCharset string)
	// SettleTable brings a finished table into the form that a live read gives.
	SettleTable func(t *schema.Table)
}

// Position is where a column goes. The zero value is last, or where it is now.
type Position struct {
	First bool
	After string
}

type (
	// CreateTable makes a table. Like and Inherits name tables to take columns from.
	CreateTable struct {
		Table    *schema.Table
		Like     *Copy
		Inherits []schema.Name
		Replace  bool
		// FilledFrom names the tables whose rows an AS SELECT copies into it.
		FilledFrom []schema.Name
	}
	// Copy is LIKE, or AS SELECT of plain columns.
	Copy struct {
		From           schema.Name
		Columns        []string
		Keys, Defaults bool
		// After is how many of the table's own columns stand before the copied ones.
		After int
	}
	// Declare announces a view or another thing that DDL may treat as a table.
	Declare struct{}
	// DropTable drops a table with its rows.
	DropTable struct{}
	// RenameTable renames a table, or moves it to another schema.
	RenameTable struct{ To schema.Name }
	// Truncate empties a table, or some of its partitions.
	Truncate struct{ Partitions []string }
	// SetTable changes the properties of a table that are not nil.
	SetTable struct {
		Comment, Storage, Charset, Collation *string
		Unlogged                             *bool
		ReplicaIdentity                      *schema.ReplicaIdentity
		// Convert applies Charset and Collation to the columns too.
		Convert bool
		// Inherit and Disinherit name a parent whose later changes do, or no longer, reach the table.
		Inherit, Disinherit *schema.Name
		SortBy              *[]schema.IndexPart
	}

	// AddColumn adds a column.
	AddColumn struct {
		Column   schema.Column
		Position Position
	}
	// DropColumn drops a column. An unused one keeps its place in the row.
	DropColumn struct {
		Name   string
		Unused bool
		// Cascade also drops the foreign keys that refer to it.
		Cascade bool
	}
	// DropUnused frees the places of unused columns.
	DropUnused struct{}
	// RenameColumn renames a column.
	RenameColumn struct{ From, To string }
	// AlterColumn changes the properties of a column that are not nil.
	AlterColumn struct {
		Name string
		// Replace is a whole new definition, as in MySQL's MODIFY.
		Replace                     *schema.Column
		Type                        *Type
		NotNull, Invisible          *bool
		Default, Generated, Comment *string
		// OnNull makes the new Default stand in for a NULL too.
		OnNull   bool
		Identity *schema.Identity
		// Recomputes is set when the stored rows get their new values from an expression that is more than a cast.
		Recomputes bool
		Position   Position
	}
	// Type is a column type with the character set and collation that go with it.
	Type struct{ Type, Charset, Collation string }

	// AddConstraint adds a constraint, perhaps on an index that exists.
	AddConstraint struct {
		Constraint schema.Constraint
		UsingIndex string
	}
	// Key picks a constraint or index by its name, or else by kind and columns.
	Key struct {
		Name    string
		Kind    schema.ConstraintKind
		Columns []string
	}
	// DropKey drops a constraint, or with Index set an index.
	DropKey struct {
		Key
		Index bool
		// Cascade also drops the foreign keys that refer to it.
		Cascade bool
	}
	// AlterKey renames a constraint or index, or changes its state.
	AlterKey struct {
		Key
		To                                       string
		Disabled, NotValidated, Deferrable, Rely *bool
	}
	// AddIndex adds an index.
	AddIndex struct{ Index schema.Index }
	// AddTrigger adds or replaces a trigger.
	AddTrigger struct{ Trigger schema.Trigger }
	// AlterTrigger drops a trigger or sets when it fires. No name means all.
	AlterTrigger struct {
		Name  string
		Drop  bool
		Fires schema.Firing
		// To renames it, and leaves Fires as it is.
		To string
	}

	// SetPartitioning partitions a table anew; nil removes its partitioning.
	SetPartitioning struct{ Partitioning *schema.Partitioning }
	// SetInterval changes how the engine adds partitions by itself.
	SetInterval struct {
		Interval  string
		Automatic bool
	}
	// AddPartition adds a partition, or with a Parent a subpartition.
	AddPartition struct {
		Partition schema.Partition
		Parent    string
	}
	// DropPartition drops a partition or subpartition with its rows.
	DropPartition struct{ Name string }
	// ExchangePartition swaps a partition's rows with those of a table.
	ExchangePartition struct {
		Name string
		With schema.Name
	}
	// Repartition splits, merges or renames. A new partition without a bound
	// takes what the others leave of the old ones.
	Repartition struct {
		Old []string
		New []schema.Partition
	}
	// AlterValues adds values to a list partition, or drops them.
	AlterValues struct {
		Name   string
		Values [][]string
		Drop   bool
	}
	// ResizeHash adds or removes hash partitions.
	ResizeHash struct{ By int }
	// Attach makes the table Child a partition; with Create it makes the child too.
	Attach struct {
		Child     schema.Name
		Partition schema.Partition
		Create    bool
	}
	// Detach makes a partition a table of its own.
	Detach struct{ Child schema.Name }

	// AddLogGroup adds supplemental logging to a table.
	AddLogGroup struct{ Group schema.LogGroup }
	// DropLogGroup drops a log group, by its name or else by its kind.
	DropLogGroup struct{ Group schema.LogGroup }
	// SetLogging changes the server's logging settings that are not zero.
	SetLogging struct{ Logging schema.Logging }

	// CreateSchema makes a schema, or sets the defaults of one.
	CreateSchema struct{ Name, Charset, Collation string }
	// DropSchema drops a schema with its tables.
	DropSchema struct{ Name string }
	// CreateType makes an enum or a domain.
	CreateType struct{ Type schema.UserType }
	// AlterType drops or renames a type, or adds or renames a label.
	AlterType struct {
		Name            schema.Name
		Drop, Cascade   bool
		To              string
		Label, OldLabel string
		Before, After   string
		// The rest are a domain's.
		NotNull   *bool
		Default   *string
		AddCheck  *schema.Constraint
		DropCheck string
	}
	// Publish creates, alters or drops a publication.
	Publish struct {
		Action      PublishAction
		Publication schema.Publication
	}
)

// PublishAction is what Publish does with its tables, schemas or options.
type PublishAction uint8

// The actions on a publication.
const (
	CreatePublication PublishAction = iota
	DropPublication
	AddToPublication
	DropFromPublication
	SetPublicationTables
	SetPublicationOptions
)

func (CreateTable) op()       {}
func (Declare) op()           {}
func (DropTable) op()         {}
func (RenameTable) op()       {}
func (Truncate) op()          {}
func (SetTable) op()          {}
func (AddColumn) op()         {}
func (DropColumn) op()        {}
func (DropUnused) op()        {}
func (RenameColumn) op()      {}
func (AlterColumn) op()       {}
func (AddConstraint) op()     {}
func (DropKey) op()           {}
func (AlterKey) op()          {}
func (AddIndex) op()          {}
func (AddTrigger) op()        {}
func (AlterTrigger) op()      {}
func (SetPartitioning) op()   {}
func (SetInterval) op()       {}
func (AddPartition) op()      {}
func (DropPartition) op()     {}
func (ExchangePartition) op() {}
func (Repartition) op()       {}
func (AlterValues) op()       {}
func (ResizeHash) op()        {}
func (Attach) op()            {}
func (Detach) op()            {}
func (AddLogGroup) op()       {}
func (DropLogGroup) op()      {}
func (SetLogging) op()        {}
func (CreateSchema) op()      {}
func (DropSchema) op()        {}
func (CreateType) op()        {}
func (AlterType) op()         {}
func (Publish) op()           {}
