package ddl

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Code describes a dialect's procedural language. The zero value is the standard's, with no catalog.
type Code struct {
	// Statement is asked at a statement's first word, before the grammar.
	Statement Hook
	// WritesRows is asked at each statement that changes rows. It fails if they are rows of the catalog.
	WritesRows func(p *Parser)

	// DeclareSections is set where DECLARE starts a list that ends at BEGIN, and is no statement in a block.
	DeclareSections bool
	// UserVariables is set where SET assigns, @name outlasts its statement, and EXECUTE names what PREPARE was given.
	UserVariables bool
	// RunsInOwnSchema is set where the names in a routine belong to its schema, not to the caller's.
	RunsInOwnSchema bool
	// FunctionsRunDDL is set where a function that a query calls may run DDL.
	FunctionsRunDDL bool
	// PathSetting is the setting by which a routine can choose the schema of its bare names.
	PathSetting string
	// QueriesNeedRow is set where a SELECT ... INTO that finds no row is an error, even without STRICT.
	QueriesNeedRow bool
	// Languages are those that can be read, where a routine names one.
	Languages Words

	// Catalog names the views and functions that tell which tables, columns, keys and types exist.
	Catalog Words
	// Views are those among them whose rows can be worked out.
	Views map[string]View
	// Builtins are the server's routines that have a bearing, as NAME or PACKAGE.NAME.
	Builtins map[string]Builtin
}

// View is a view of the catalog. Its fields are named in upper case.
type View struct {
	// Table and Schema are the fields that say which table a row is about.
	Table  string
	Schema string
	// TableIsPath is set where that field is compared with a name as a statement would write it.
	TableIsPath bool
	// Rows gives the rows about one table.
	Rows func(t *schema.Table) []Row
}

// Row holds those fields of a view's row that are known.
type Row map[string]string

// Null is the text of a field that is NULL.
const Null = nullText

// AnyOf is the text of a field on which servers differ.
func AnyOf(texts ...string) string { return strings.Join(texts, betweenTexts) }

const betweenTexts = "\uE002"

// Builtin is a routine of the server or of an extension.
type Builtin struct {
	Effect Effect
	// Position, from 0, and Parameter tell the argument that holds the statement or the table.
	Position  int
	Parameter string
}

// Effect is what a [Builtin] does.
type Effect uint8

// The effects of a builtin.
const (
	// RunsArgument executes the text that it is given.
	RunsArgument Effect = iota
	// ReshapesTable changes the table that it is given, in a way that is not followed.
	ReshapesTable
	// ReadByGrammar is followed by the dialect's own reading of SELECT.
	ReadByGrammar
	// FindsTable returns the table that it is given, or NULL.
	FindsTable
	// KeepsText prints, stores or sends the text that it is given.
	KeepsText
)

// codeMemory is what procedural code keeps from one statement of a script to the next.
type codeMemory struct {
	// editor holds the tables so far, against which guards are decided. It is nil where no catalog is being built.
	editor *change.Editor

	// routines holds the overloads of each routine. Schema and name are in upper case.
	routines map[schema.Name][]*routine
	// lastSchema is where a routine of each name was last defined.
	lastSchema map[string]string
	// globals holds the user variables and the prepared statements.
	globals map[string]*variable
	// watchers are the calls that triggers make, by their table in upper case and then their name.
	watchers map[string]map[string][]Token
	// callsInRows is set once a statement that changes rows may call a routine that runs DDL.
	callsInRows bool

	// workLeft is how many more tokens the current statement's code may go through.
	workLeft int
}
