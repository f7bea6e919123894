package schema

// Definitions is what a database holds beside its tables and types, and what those leave out of themselves.
// It is no part of a history.
type Definitions struct {
	Origin Origin `json:"origin"`
	// Release is that of the server which wrote the texts, if one did and that is known.
	Release string `json:"release,omitempty"`
	// Whole is set if all was read that an exact comparison needs. Otherwise there are at most the extensions,
	// and the views, rules, policies and triggers that could stand in the way of a change of type.
	Whole bool `json:"whole,omitempty"`
	// Unread lists the kinds that the input may have left out.
	Unread []UnreadKind `json:"unread,omitempty"`
	List   []Definition `json:"list,omitempty"`
}

// UnreadKind is a kind of definition that may be missing from a catalog, with the reason.
type UnreadKind struct {
	Kind DefinitionKind `json:"kind"`
	Why  string         `json:"why"`
}

// Origin is who wrote a catalog's definitions.
type Origin string

// The origins. A server does not keep the text of a view or an expression as its author wrote it.
const (
	FromServer     Origin = "server"
	FromDump       Origin = "dump"
	FromScript     Origin = "script"
	FromMigrations Origin = "migrations"
)

// DefinitionKind is the word that follows CREATE, in lower case: "view", "materialized view", "sequence", "function" and so on.
// A "table", "type", "index" or "constraint" that the catalog has elsewhere gets a Definition only for what it leaves out.
type DefinitionKind string

// Definition is one object of a schema.
type Definition struct {
	Kind   DefinitionKind `json:"kind"`
	Schema string         `json:"schema,omitempty"`
	Name   string         `json:"name"`
	// Table is the one that a trigger, policy, rule, index or constraint is on, or whose Column owns a sequence.
	Table  string `json:"table,omitempty"`
	Column string `json:"column,omitempty"`
	// Arguments are the types that tell a routine from others of its name.
	Arguments string `json:"arguments,omitempty"`

	// SQL is its CREATE statement, in which the names above may since have changed.
	SQL string `json:"sql,omitempty"`
	// Alterations are the clauses of the ALTER statements that have followed.
	Alterations []string `json:"alterations,omitempty"`
	// Inexact says why SQL would not make the object as it is, or is empty.
	Inexact  string    `json:"inexact,omitempty"`
	Settings []Setting `json:"settings,omitempty"`

	Owner      string      `json:"owner,omitempty"`
	Comment    string      `json:"comment,omitempty"`
	Privileges []Privilege `json:"privileges,omitempty"`

	// Location is where a DDL file defines it. Snapshots leave it out.
	Location Location `json:"-"`
}

// Setting is a clause that does not have its default, such as a sequence's increment or a table's fill factor.
type Setting struct {
	// Column is set for a clause about one column, and Part, from 1, for one about a part of an index.
	Column string `json:"column,omitempty"`
	Part   int    `json:"part,omitempty"`
	// Name is in lower case, and Value in the engine's own SQL.
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// Privilege is a right on an object, or on one of its columns.
type Privilege struct {
	// Grantee is in the engine's own SQL.
	Grantee   string `json:"grantee"`
	Right     string `json:"right"`
	Column    string `json:"column,omitempty"`
	Grantable bool   `json:"grantable,omitempty"`
}
