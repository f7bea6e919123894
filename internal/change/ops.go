package change

import "github.com/driftcheck/driftcheck/schema"

// Operations on whole tables.
type (
	// CreateTable makes a table.
	CreateTable struct {
		// Table is the definition. The editor leaves it as it is, and takes the name from the Change.
		Table *schema.Table
		// Like and Inherits name tables to take columns from.
		Like     *Copy
		Inherits []schema.Name
		// Replace is OR REPLACE.
		Replace bool
		// FilledFrom names the tables whose rows an AS SELECT copies into it.
		FilledFrom []schema.Name
		// Likes are the LIKE clauses that say which properties they include.
		Likes []Like
		// NoInherit says which of its checks, counted from 0, its heirs do not get.
		NoInherit []int
		// NotNullNames gives the column of each NOT NULL that has a name.
		NotNullNames map[string]string
		// NullDefaults names the columns that say DEFAULT NULL, and so take no default from a parent.
		NullDefaults []string
		// Included gives the columns that a key only carries along, by its place among the table's constraints.
		Included map[int][]string
		// Keys has an item for each index and constraint, in the order in which they are written, where that matters.
		Keys []WrittenKey
	}

	// Copy is LIKE, or AS SELECT of plain columns.
	Copy struct {
		From schema.Name
		// Columns are those to copy; none means all.
		Columns []string
		// Keys also copies indexes, constraints other than foreign keys, and how rows are stored.
		Keys bool
		// Defaults also copies defaults, identities and the expressions of generated columns.
		Defaults bool
		// After is how many of the table's own columns stand before the copied ones.
		After int
		// Names are what the first of the copied columns are called in the new table.
		Names []string
		// OnlyTypes leaves out NOT NULL and comments.
		OnlyTypes bool
		// Model stands for From where that is a temporary table, which the editor does not hold.
		Model *schema.Table
	}

	// Like copies a table's columns, with NOT NULL and the properties that are set.
	Like struct {
		From schema.Name
		// After is how many of the table's own columns stand before the copied ones.
		After int

		Defaults, Generated, Identity, Checks, Indexes, Comments bool
	}

	// Declare announces a view or another thing that DDL may treat as a table.
	Declare struct {
		// Temporary is the definition of a temporary table, on its way to the session that follows it.
		Temporary *CreateTable
		// HasRows is set for a materialized view whose changes are logged.
		HasRows bool
	}

	// DropTable drops a table with its rows.
	DropTable struct {
		// OnlyTemporary is DROP TEMPORARY, which the session takes and no editor sees.
		OnlyTemporary bool
	}

	// RenameTable renames a table, or moves it to another schema. An empty part of To stays as it is.
	RenameTable struct{ To schema.Name }

	// Truncate empties a table, or some of its partitions.
	Truncate struct{ Partitions []string }

	// SetTable changes the properties of a table that are not nil.
	SetTable struct {
		Comment, Storage, Charset, Collation *string
		Unlogged                             *bool
		ReplicaIdentity                      *schema.ReplicaIdentity
		ReadOnly, RowMovement                *bool
		RowSecurity, ForceRowSecurity        *bool
		// Convert applies Charset and Collation to the columns too.
		Convert bool
		// DefaultsOf names the schema whose character set and collation it takes.
		DefaultsOf *string
		// Inherit and Disinherit name a parent whose later changes do, or no longer, reach the table.
		Inherit, Disinherit *schema.Name
		SortBy              *[]schema.IndexPart
	}
)

func (CreateTable) op() {}
func (Declare) op()     {}
func (DropTable) op()   {}
func (RenameTable) op() {}
func (Truncate) op()    {}
func (SetTable) op()    {}

// Operations on columns.
type (
	// Position is where a column goes. The zero value is last, or where it is now.
	Position struct {
		First bool
		After string
	}

	// AddColumn adds a column.
	AddColumn struct {
		Column schema.Column
		// NotNullName is the name of its NOT NULL, if that has one.
		NotNullName string
		Position    Position
	}

	// DropColumn drops a column, with the keys and indexes that need it.
	DropColumn struct {
		Name string
		// Unused is Oracle's SET UNUSED, after which the column keeps its place in the row.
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
		// Collation is a new one for a column whose type stays.
		Collation *string
		// OnNull makes the new Default stand in for a NULL too.
		OnNull   bool
		Identity *schema.Identity
		// Recomputes is set when the stored rows get their new values from an expression that is more than a cast.
		Recomputes bool
		// Using is that expression.
		Using string
		// OldNulls is set when the NOT NULL that it sets is NOT VALID.
		OldNulls bool
		// NotNullName is the name of the NOT NULL that it sets, if that has one.
		NotNullName string
		Position    Position
	}

	// Type is a column type with the character set and collation that go with it.
	Type struct{ Type, Charset, Collation string }
)

func (AddColumn) op()    {}
func (DropColumn) op()   {}
func (DropUnused) op()   {}
func (RenameColumn) op() {}
func (AlterColumn) op()  {}

// Operations on constraints, indexes and triggers.
type (
	// AddConstraint adds a constraint, perhaps on an index that exists.
	AddConstraint struct {
		Constraint schema.Constraint
		UsingIndex string
		Wording    Wording
		// WithColumn names the column whose ADD COLUMN IF NOT EXISTS states it. It is skipped if that was.
		WithColumn string
		// NoInherit keeps a check from the tables that inherit from this one.
		NoInherit bool
		// Included are the columns that a key only carries along.
		Included []string
	}

	// Key picks a constraint or index by its name, or else by kind and columns.
	Key struct {
		Name    string
		Kind    schema.ConstraintKind
		Columns []string
	}

	// DropKey drops a constraint or an index.
	DropKey struct {
		Key
		// Index picks the index where a constraint has the same name.
		Index bool
		// Cascade also drops the foreign keys that refer to it.
		Cascade bool
	}

	// AlterKey renames a constraint or index, or changes those of its states that are not nil.
	AlterKey struct {
		Key
		To                                       string
		Disabled, NotValidated, Deferrable, Rely *bool
		// Validates is set when it says VALIDATE, which makes a disabled constraint lock its table.
		Validates bool
		// Index is set when the name is an index's, which a key may share. Disabled then says whether that is unusable.
		Index bool
		// Cascade also disables the foreign keys that refer to it.
		Cascade bool
	}

	// AddIndex adds an index.
	AddIndex struct {
		Index schema.Index
		// Included are the columns that it only carries along.
		Included []string
		Wording  Wording
	}

	// AddTrigger adds or replaces a trigger.
	AddTrigger struct {
		Trigger schema.Trigger
		// Function is what it runs, where that is an object of its own.
		Function schema.Name
		// Columns are those that its UPDATE OF and WHEN name, where it is dropped with them.
		Columns []string
	}

	// AlterTrigger drops a trigger or sets when it fires. No name means all.
	AlterTrigger struct {
		Name  string
		Drop  bool
		Fires schema.Firing
		// To renames it, and leaves Fires as it is.
		To string
	}
)

func (AddConstraint) op() {}
func (DropKey) op()       {}
func (AlterKey) op()      {}
func (AddIndex) op()      {}
func (AddTrigger) op()    {}
func (AlterTrigger) op()  {}

// Operations on partitions.
type (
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
		// Own gives a new partition its own defaults and constraints.
		Own []Op
	}

	// Detach makes a partition a table of its own.
	Detach struct{ Child schema.Name }
)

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

// Operations on what the server logs and publishes.
type (
	// AddLogGroup adds supplemental logging to a table.
	AddLogGroup struct{ Group schema.LogGroup }

	// DropLogGroup drops a log group: a list of columns by its name, and any other by its kind.
	DropLogGroup struct{ Group schema.LogGroup }

	// SetLogging changes the server's logging settings that are not zero.
	SetLogging struct{ Logging schema.Logging }

	// Publish creates, alters or drops a publication.
	Publish struct {
		Action      PublishAction
		Publication schema.Publication
		// Only names those of its tables whose heirs are left out.
		Only []schema.Name
		// KeepsOmits, KeepsViaRoot and KeepsGenerated are the options that SetPublicationOptions leaves as they are.
		KeepsOmits, KeepsViaRoot, KeepsGenerated bool
		// To is the name that RenamePublication gives.
		To string
	}
)

func (AddLogGroup) op()  {}
func (DropLogGroup) op() {}
func (SetLogging) op()   {}
func (Publish) op()      {}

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
	RenamePublication
)

// Operations on schemas and types.
type (
	// CreateSchema makes a schema, or sets the defaults of one. No name means the database.
	CreateSchema struct {
		Name, Charset, Collation string
		// MayBeCurrent is set for ALTER DATABASE in a script that has not said which database it runs in.
		MayBeCurrent bool
	}

	// DropSchema drops a schema with its tables and types.
	DropSchema struct {
		Name string
		// Objects are those in it that the model does not keep, and that other schemas' tables may depend on.
		Objects []Object
	}

	// CreateType makes an enum or a domain.
	CreateType struct{ Type schema.UserType }

	// AlterType makes one change to an enum or a domain.
	AlterType struct {
		Name schema.Name
		Drop bool
		// Cascade also drops the columns of the type, and the domains over it.
		Cascade bool
		// To renames the type, and ToSchema moves it.
		To, ToSchema string

		// Label is an enum's new label. It takes the place of OldLabel, or goes Before or After another, or last.
		Label, OldLabel string
		Before, After   string

		// The rest are a domain's.
		NotNull   *bool
		Default   *string
		AddCheck  *schema.Constraint
		DropCheck string
		// OldCheck is a check that is renamed to NewCheck.
		OldCheck, NewCheck string
	}
)

func (CreateSchema) op() {}
func (DropSchema) op()   {}
func (CreateType) op()   {}
func (AlterType) op()    {}

// setIfGiven applies an optional field of an operation.
func setIfGiven[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
