package schema

import "math/big"

// Server is the state of a running server: its settings, and what replicates from it or into it.
// It is no part of a catalog's hash or history. Of Postgres, MySQL and Oracle, only the one for its engine is set.
type Server struct {
	// Refused lists what the login was not allowed to read. All that depends on it is unknown.
	Refused []Refusal `json:"refused,omitempty"`

	// FreeConnections is nil where the engine does not tell.
	FreeConnections *int `json:"free_connections,omitempty"`
	// OldestTransaction is nil if no transaction that has written is open.
	OldestTransaction *Transaction `json:"oldest_transaction,omitempty"`
	// Unreplicated lists what holds rows, and is no table whose changes are logged.
	Unreplicated []Object  `json:"unreplicated,omitempty"`
	Accounts     []Account `json:"accounts,omitempty"`
	// Sequences are read only for a cutover, since that reads from the tables.
	SequencesRead bool       `json:"sequences_read,omitempty"`
	Sequences     []Sequence `json:"sequences,omitempty"`

	Postgres *PostgresServer `json:"postgres,omitempty"`
	MySQL    *MySQLServer    `json:"mysql,omitempty"`
	Oracle   *OracleServer   `json:"oracle,omitempty"`
}

// Refusal is a part of a server's state that the login may not read.
type Refusal struct {
	// Topic is a short name for that part, such as "accounts".
	Topic string `json:"topic"`
	// Grant is the statement that would allow it.
	Grant string `json:"grant,omitempty"`
}

// Transaction is one that is open.
type Transaction struct {
	// Session is the engine's own number for the session that holds it.
	Session string `json:"session"`
	Seconds int64  `json:"seconds"`
}

// Object is a table or the like, with what is notable about it.
type Object struct {
	Name
	// Part is the column, the rule or the partition that it is about, if any.
	Part string `json:"part,omitempty"`
	// Kind is in lower case, such as "materialized view".
	Kind string `json:"kind"`
}

// Account is a login or a role, with the rights that bear on replication. It never holds a password.
// The one with no name holds the rights of all.
type Account struct {
	Name string `json:"name"`
	// Host is the part of a MySQL account after the @.
	Host string `json:"host,omitempty"`
	// Locked is set when it cannot log in.
	Locked bool `json:"locked,omitempty"`
	// Roles are those whose grants it has too, and MayBecome those that it can only switch to.
	Roles     []string `json:"roles,omitempty"`
	MayBecome []string `json:"may_become,omitempty"`
	// HasUnreadRoles is set when it may have more rights than those that were read.
	HasUnreadRoles bool    `json:"has_unread_roles,omitempty"`
	Grants         []Grant `json:"grants,omitempty"`
}

// Grant gives rights, in the engine's words, on some tables of a schema. With no Tables it is on the whole schema,
// and with no Schema on the whole server.
type Grant struct {
	Rights []string `json:"rights"`
	Schema string   `json:"schema,omitempty"`
	Tables []string `json:"tables,omitempty"`
}

// Sequence is a generator of numbers, at the time of reading.
type Sequence struct {
	Name
	// Table and Column are set if a column takes its values from it. A sequence that several columns use is listed for each.
	Table  Name   `json:"table,omitzero"`
	Column string `json:"column,omitempty"`
	// Descends is set when it counts down.
	Descends bool `json:"descends,omitempty"`
	// Next is the value that it will give, or nil if the login may not read it.
	Next *big.Int `json:"next,omitempty"`
	// RowsRead is set when the column was read. Furthest is then its last value in the sequence's direction, or nil with no rows.
	RowsRead bool     `json:"rows_read,omitempty"`
	Furthest *big.Int `json:"furthest,omitempty"`
}
