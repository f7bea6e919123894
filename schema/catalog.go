package schema

import (
	"fmt"
	"time"
)

// Engine names a kind of database.
type Engine string

// The engines that driftcheck reads.
const (
	Oracle   Engine = "oracle"
	MySQL    Engine = "mysql"
	MariaDB  Engine = "mariadb"
	Postgres Engine = "postgres"

	ClickHouse Engine = "clickhouse"
	ByteHouse  Engine = "bytehouse"
	StarRocks  Engine = "starrocks"
	Doris      Engine = "doris"
	Iceberg    Engine = "iceberg"
	Paimon     Engine = "paimon"
)

// LatestReading counts the releases that have read more of a database than the one before.
const LatestReading = 2

// Catalog is everything that was read from one side.
type Catalog struct {
	// Name says where the catalog came from. It never holds a password.
	Name    string `json:"name,omitempty"`
	Engine  Engine `json:"engine"`
	Version string `json:"version,omitempty"`
	// ReadAt is when a server was read. DDL files have no such time.
	ReadAt time.Time `json:"read_at,omitzero"`
	// Position is the SCN, LSN or binlog position at ReadAt.
	Position string `json:"position,omitempty"`
	// Reading is 0, unless the catalog was stored by a release that read less of a database. It is then that release's
	// LatestReading, and the fields whose tag "reading" is higher are unknown.
	Reading int `json:"reading,omitempty"`
	// WallClock is set when the tables' ChangedAt is on the server's own clock, and only written as UTC.
	WallClock bool `json:"wall_clock,omitempty"`

	Charset         string `json:"charset,omitempty"`
	NationalCharset string `json:"national_charset,omitempty"`
	Collation       string `json:"collation,omitempty"`
	// ExtendedStrings is Oracle's MAX_STRING_SIZE = EXTENDED.
	ExtendedStrings bool `json:"extended_strings,omitempty"`
	// CaseBlindTables is MySQL's lower_case_table_names other than 0.
	CaseBlindTables bool `json:"case_blind_tables,omitempty"`
	// TypeConversions is MySQL's replica_type_conversions; nil if not read.
	TypeConversions *string `json:"type_conversions,omitempty"`

	// Schemas lists what a live read covered, even where it found no table.
	Schemas []string `json:"schemas,omitempty"`
	// Scopes says which tables a snapshot was limited to. A snapshot of a snapshot can have several, which all apply.
	Scopes []Scope `json:"scopes,omitempty"`
	// EncodingInDoubt is set if some of its text, be it only a comment, depends on an encoding that may be the wrong one.
	EncodingInDoubt bool `json:"encoding_in_doubt,omitempty"`

	// Server is nil unless a running server was read, by a release that knew of it.
	Server *Server `json:"server,omitempty"`

	Logging      Logging       `json:"logging,omitzero"`
	Publications []Publication `json:"publications,omitempty"`
	// Subscriptions, like Server, are no part of a catalog's hash or history.
	Subscriptions []Subscription `json:"subscriptions,omitempty"`
	Tablespaces   []Tablespace   `json:"tablespaces,omitempty"`
	Types         []UserType     `json:"types,omitempty"`
	Collations    []Collation    `json:"collations,omitempty" reading:"2"`
	// MaterializedViews names those of Oracle, which can be captured like tables. Their definitions are not read.
	MaterializedViews []Name `json:"materialized_views,omitempty" reading:"2"`
	// Definitions is nil for a warehouse, a lake, a moment in a history, and a snapshot by a release that knew none.
	Definitions *Definitions `json:"definitions,omitempty"`
	Caveats     []Caveat     `json:"caveats,omitempty"`
	Gaps        []Gap        `json:"gaps"`
	Tables      []*Table     `json:"tables"`
}

// Name is a table's or a type's name as the engine stores it. Schema is empty
// when a file names none.
type Name struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

// String joins the schema and the name with a dot, and quotes neither.
func (n Name) String() string {
	if n.Schema == "" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}

// Location is a line of a file.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// String is "file:line", or the file alone where the line is not known.
func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// GapKind says why something could not be read.
type GapKind string

// The kinds of gap.
const (
	// Unreadable is a statement or catalog entry that was not understood.
	Unreadable GapKind = "unreadable"
	// Hidden is a refusal that may hide tables or columns.
	Hidden GapKind = "hidden"
	// LoggingRefused is a refusal of what matters only on a source.
	LoggingRefused GapKind = "logging refused"
	// ConstraintsRefused is a refusal to show constraints.
	ConstraintsRefused GapKind = "constraints refused"
	// SpaceRefused is a refusal of what matters only on a target.
	SpaceRefused GapKind = "space refused"
)

// Gap is something that should have been read and was not.
type Gap struct {
	Kind GapKind `json:"kind"`
	// Table is zero when the gap is not known to concern one table.
	Table  Name   `json:"table,omitzero"`
	Object string `json:"object,omitempty"`
	Reason string `json:"reason"`
	// Grant is the statement that would let the reader see what was refused.
	Grant    string   `json:"grant,omitempty"`
	Location Location `json:"location,omitzero"`
}

// Caveat is something that was not checked, through no fault of the input.
type Caveat struct {
	What string `json:"what"`
	Why  string `json:"why"`
	// Topic is set for a caveat about how a copy of the schema was made, which is no part of the schema's history.
	Topic CaveatTopic `json:"topic,omitempty"`
}

// CaveatTopic says what a caveat is about.
type CaveatTopic string

// The topics. Most caveats have none.
const (
	// AboutEncoding is a file that may have been read in the wrong encoding.
	AboutEncoding CaveatTopic = "encoding"
	// AboutScope is a snapshot of only some tables.
	AboutScope CaveatTopic = "scope"
)

// Scope is a selection of tables. An empty list does not narrow it.
type Scope struct {
	Schemas []string `json:"schemas,omitempty"`
	// Tables and Exclude are globs. Tables includes those from the files that TablesFrom names.
	Tables     []string `json:"tables,omitempty"`
	TablesFrom []string `json:"tables_from,omitempty"`
	Exclude    []string `json:"exclude,omitempty"`
}

// UserType is a PostgreSQL enum (it has Labels), domain (it has a Base), composite or range.
type UserType struct {
	Schema  string   `json:"schema"`
	Name    string   `json:"name"`
	Labels  []string `json:"labels,omitempty"`
	Base    string   `json:"base,omitempty"`
	NotNull bool     `json:"not_null,omitempty"`
	Default string   `json:"default,omitempty"`
	// Checks are a domain's, in which VALUE stands for the column.
	Checks []Constraint `json:"checks,omitempty"`
	// Collation is a domain's own.
	Collation string `json:"collation,omitempty" reading:"2"`

	// Kind is empty for an enum and a domain. Fields are a composite's, or the one subtype of a range.
	Kind   TypeKind `json:"kind,omitempty" reading:"2"`
	Fields []Field  `json:"fields,omitempty" reading:"2"`
}

// TypeKind is a kind of type that is made of others.
type TypeKind string

// The kinds.
const (
	Composite TypeKind = "composite"
	Range     TypeKind = "range"
)

// Field is a part of a composite or a range.
type Field struct {
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
}

// Collation is a nondeterministic PostgreSQL collation, under which different texts can be equal.
type Collation struct {
	Name   string `json:"name"`
	Locale string `json:"locale"`
}

// Tablespace is the room left in an Oracle tablespace or, when Owner is set,
// in that user's quota on it.
type Tablespace struct {
	Name      string `json:"name"`
	Owner     string `json:"owner,omitempty"`
	UsedBytes int64  `json:"used_bytes"`
	// MaxBytes includes what the data files may still grow by.
	MaxBytes int64 `json:"max_bytes"`
}
