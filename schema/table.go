package schema

import "time"

// Table is a table with all that belongs to it. A PostgreSQL partition is not
// a Table: it stands in its root's Partitioning.
type Table struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
	// Columns are in logical order, the order of SELECT *.
	Columns []Column `json:"columns"`
	// Unused names the columns that are gone but still take a place in the row.
	Unused []string `json:"unused,omitempty"`
	// StoredOrder names the columns, unused ones too, as rows store them. It is
	// empty when that is the order of Columns.
	StoredOrder  []string      `json:"stored_order,omitempty"`
	Constraints  []Constraint  `json:"constraints,omitempty"`
	Indexes      []Index       `json:"indexes,omitempty"`
	Partitioning *Partitioning `json:"partitioning,omitempty"`
	Triggers     []Trigger     `json:"triggers,omitempty"`
	// Layout is set for warehouse and lake tables, which have no constraints.
	Layout *Layout `json:"layout,omitempty"`

	// Charset and Collation are the defaults for new columns, in MySQL.
	Charset   string `json:"charset,omitempty"`
	Collation string `json:"collation,omitempty"`
	// Storage is the storage engine or organization, when not the usual one.
	Storage     string   `json:"storage,omitempty"`
	Tablespaces []string `json:"tablespaces,omitempty"`
	Comment     string   `json:"comment,omitempty"`

	// Unlogged is PostgreSQL's UNLOGGED or Oracle's NOLOGGING.
	Unlogged        bool            `json:"unlogged,omitempty"`
	LogGroups       []LogGroup      `json:"log_groups,omitempty"`
	ReplicaIdentity ReplicaIdentity `json:"replica_identity,omitzero"`
	// SupportMode is what DBA_GOLDENGATE_SUPPORT_MODE says, when not FULL.
	SupportMode string `json:"support_mode,omitempty"`

	// RowSecurity is PostgreSQL's row-level security. With ForceRowSecurity, its policies bind the table's owner too.
	RowSecurity      bool `json:"row_security,omitempty" reading:"2"`
	ForceRowSecurity bool `json:"force_row_security,omitempty" reading:"2"`
	// RowMovement is set when Oracle lets an update move a row to another partition.
	RowMovement bool `json:"row_movement,omitempty" reading:"2"`
	// ReadOnly is set for a table that takes no writes, as Oracle's READ ONLY.
	ReadOnly bool `json:"read_only,omitempty" reading:"2"`

	// ChangedAt is when its definition last changed, where Oracle or a history knows. See Catalog.WallClock.
	ChangedAt time.Time `json:"changed_at,omitzero"`

	// Location is where a DDL file defines the table. Snapshots leave it out.
	Location Location `json:"-"`
}

// Identity says whether the engine numbers a column's rows.
type Identity string

// The kinds of identity. AUTO_INCREMENT is IdentityByDefault.
const (
	IdentityAlways    Identity = "always"
	IdentityByDefault Identity = "by default"
)

// Column is a column. Type, Default and Generated are in the engine's own SQL.
type Column struct {
	Name string `json:"name"`
	// Type is the declared type, in one spelling for all its synonyms.
	Type      string   `json:"type"`
	Default   string   `json:"default,omitempty"`
	Generated string   `json:"generated,omitempty"`
	Identity  Identity `json:"identity,omitempty"`
	Charset   string   `json:"charset,omitempty"`
	Collation string   `json:"collation,omitempty"`
	// Clauses holds what else a redefinition must repeat, such as ON UPDATE.
	Clauses string `json:"clauses,omitempty"`
	Comment string `json:"comment,omitempty"`
	NotNull bool   `json:"not_null,omitempty"`
	// Stored is set when a generated column is kept in the row.
	Stored        bool `json:"stored,omitempty"`
	Invisible     bool `json:"invisible,omitempty"`
	DefaultOnNull bool `json:"default_on_null,omitempty"`
	// NotNullByCheck is set when NotNull comes from an Oracle CHECK, so that the dictionary calls the column nullable.
	NotNullByCheck bool `json:"not_null_by_check,omitempty" reading:"2"`
	// OldNulls is set when NotNull is PostgreSQL's NOT NULL ... NOT VALID, so that older rows may hold NULL.
	OldNulls bool `json:"old_nulls,omitempty" reading:"2"`

	// Location is where a DDL file defines the column. Snapshots leave it out.
	Location Location `json:"-"`
}

// ConstraintKind is the kind of a constraint. NOT NULL belongs to the column.
type ConstraintKind string

// The kinds of constraint.
const (
	PrimaryKey ConstraintKind = "primary key"
	Unique     ConstraintKind = "unique"
	ForeignKey ConstraintKind = "foreign key"
	Check      ConstraintKind = "check"
	Exclusion  ConstraintKind = "exclusion"
)

// Constraint is a key, check or exclusion, with its state.
type Constraint struct {
	Name    string         `json:"name,omitempty"`
	Kind    ConstraintKind `json:"kind"`
	Columns []string       `json:"columns,omitempty"`
	// Prefixes gives, for each column, how many leading characters a MySQL key
	// uses; 0 is all of them.
	Prefixes     []int      `json:"prefixes,omitempty"`
	Expression   string     `json:"expression,omitempty"`
	References   *Reference `json:"references,omitempty"`
	Disabled     bool       `json:"disabled,omitempty"`
	NotValidated bool       `json:"not_validated,omitempty"`
	Deferrable   bool       `json:"deferrable,omitempty"`
	Rely         bool       `json:"rely,omitempty"`
	// NullsEqual is NULLS NOT DISTINCT.
	NullsEqual bool `json:"nulls_equal,omitempty" reading:"2"`
	// LocksTable is Oracle's DISABLE VALIDATE, under which the table takes no writes.
	LocksTable bool `json:"locks_table,omitempty" reading:"2"`
	// IndexUnusable is set for a key whose Oracle index, or a partition of that, is unusable.
	IndexUnusable bool `json:"index_unusable,omitempty" reading:"2"`
}

// Reference is the parent end of a foreign key.
type Reference struct {
	Table   Name     `json:"table"`
	Columns []string `json:"columns,omitempty"`
	// OnDelete and OnUpdate are CASCADE, SET NULL, SET DEFAULT or empty.
	OnDelete string `json:"on_delete,omitempty"`
	OnUpdate string `json:"on_update,omitempty"`
}

// Index is an index that no constraint owns. MySQL's unique keys are indexes.
type Index struct {
	Name   string      `json:"name,omitempty"`
	Parts  []IndexPart `json:"parts"`
	Unique bool        `json:"unique,omitempty"`
	Where  string      `json:"where,omitempty"`
	// Method is empty for a B-tree.
	Method   string `json:"method,omitempty"`
	Unusable bool   `json:"unusable,omitempty"`
	// StillEnforced is set for an Unusable index that PostgreSQL keeps up, so that a unique one refuses duplicates all the same.
	StillEnforced bool `json:"still_enforced,omitempty" reading:"2"`
	// Invisible is set for an Oracle index that the optimizer passes over. It is enforced all the same.
	Invisible bool `json:"invisible,omitempty" reading:"2"`
	// Descends is set for an Oracle index with a DESC column, which makes it function-based.
	Descends bool `json:"descends,omitempty" reading:"2"`
	// Owner is the schema of an Oracle index, if that is not the table's.
	Owner string `json:"owner,omitempty" reading:"2"`
	// PartlyUnusable is set when a partition of an Oracle index is unusable.
	PartlyUnusable bool `json:"partly_unusable,omitempty" reading:"2"`
	// NullsEqual is NULLS NOT DISTINCT.
	NullsEqual bool `json:"nulls_equal,omitempty" reading:"2"`
	// Collations is set if a unique index names any. It gives one for each part, where "" is the column's own.
	Collations []string `json:"collations,omitempty" reading:"2"`
}

// IndexPart is a column or an expression in an index.
type IndexPart struct {
	Column     string `json:"column,omitempty"`
	Expression string `json:"expression,omitempty"`
	Prefix     int    `json:"prefix,omitempty"`
}

// Firing says in which sessions a trigger runs.
type Firing string

// The ways in which a trigger fires. The zero value is in ordinary sessions.
const (
	FiresNever Firing = "never"
	// FiresAlways includes the sessions that apply replicated rows.
	FiresAlways Firing = "always"
	// FiresOnApply is only in the sessions that apply replicated rows.
	FiresOnApply Firing = "on apply"
)

// Trigger is a trigger on a table. Its body is not kept.
type Trigger struct {
	Name   string   `json:"name"`
	Timing string   `json:"timing"`
	Events []string `json:"events"`
	Fires  Firing   `json:"fires,omitempty"`
	// Owner is the schema of an Oracle trigger, if that is not the table's.
	Owner string `json:"owner,omitempty" reading:"2"`
}

// ID returns the table's qualified name.
func (t *Table) ID() Name { return Name{Schema: t.Schema, Name: t.Name} }

// Column returns the column with exactly this name, or nil.
func (t *Table) Column(name string) *Column {
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return &t.Columns[i]
		}
	}
	return nil
}

// PrimaryKey returns the primary key, whatever its state, or nil.
func (t *Table) PrimaryKey() *Constraint {
	for i := range t.Constraints {
		if t.Constraints[i].Kind == PrimaryKey {
			return &t.Constraints[i]
		}
	}
	return nil
}
