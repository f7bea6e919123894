// Package ddl reads SQL scripts into changes. It is tolerant by design: one
// grammar covers what the dialects share, and each clause is understood, known
// to be irrelevant, or reported with its file and line.
package ddl

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Limits on one statement, far above what real schemas need.
const (
	maxStatementBytes  = 64 << 20
	maxStatementTokens = 4 << 20
	maxBrackets        = 10_000 // a server prints a long chain of ORs with a bracket for each
	maxPartitions      = 1 << 20
	maxNesting         = 200
	maxIncludeDepth    = 20
)

// Client is the program whose commands a script may hold.
type Client uint8

// The clients.
const (
	NoClient Client = iota
	SQLPlus
	MySQLClient
	Psql
)

// Case is what an engine does to an unquoted name.
type Case uint8

// The ways to fold a name.
const (
	KeepCase Case = iota
	UpperCase
	LowerCase
)

// Syntax is what sets one dialect's DDL apart.
type Syntax struct {
	Client Client
	Fold   Case
	// CutsNamesAt is the length in bytes beyond which a name is cut in silence, or 0.
	CutsNamesAt int
	// Backticks also turns on backslash escapes and # comments, as in MySQL.
	Backticks bool
	// EscapesInNames extends the backslash escapes to quoted names.
	EscapesInNames bool
	// DoubleQuotedText makes "x" a string, wherever a name is not expected.
	DoubleQuotedText bool
	// InlineIndexes allows KEY and INDEX among a table's columns.
	InlineIndexes bool
	// ModifyRestates is set where MODIFY replaces a column's whole definition.
	ModifyRestates bool
	// PartitionsAreData is set where partitions come and go with the rows, and are no part of a definition.
	PartitionsAreData bool
	Habits            change.Habits

	// Type sets a column's type in its one spelling, and whatever the type implies.
	Type func(p *Parser, spec TypeSpec, c *schema.Column)
	// The other hooks may be nil. Each reads one clause and reports whether it did.
	ColumnOption func(p *Parser, c *schema.Column) bool
	TableItem    func(p *Parser, t *schema.Table) bool
	TableOption  func(p *Parser, t *schema.Table) bool
	// Finish runs when a column or, with a nil column, a table has been read.
	Finish func(t *schema.Table, c *schema.Column)
}
