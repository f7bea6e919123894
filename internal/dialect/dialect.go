// Package dialect describes all that is known of an engine without connecting
// to it. Each engine's folder fills in one Dialect, and rules ask it about traits.
package dialect

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Dialect is one engine.
type Dialect struct {
	Engine schema.Engine
	Title  string
	// Kin is shared by the engines that understand each other's types and expressions.
	Kin     schema.Engine
	Syntax  *ddl.Syntax
	Markers Markers
	// Settle completes a catalog that has been read, where its tables depend on each other. It may be nil.
	Settle func(cat *schema.Catalog)
	Traits
	Types
	SQL
	// Log and Probes are nil for an engine that is only ever a target.
	Log    *Log
	Probes *Probes
}

// Traits are the ways in which engines behave differently.
type Traits struct {
	// TablesKeepCase and ColumnsKeepCase are set where names that differ in case differ.
	TablesKeepCase, ColumnsKeepCase bool
	// CharsetIsDatabaseWide is set where no statement can convert one column.
	CharsetIsDatabaseWide bool
	// LargeIsUnlogged is set where the log never has the old value of a LOB.
	LargeIsUnlogged bool
	// LogNamesColumns is set where a record is decoded by the definition that it was written under.
	LogNamesColumns bool
	// LogsGenerated is set where the log has the values of generated columns.
	LogsGenerated bool
	// CascadesAreUnlogged is set where the log lacks the rows that a foreign key changes.
	CascadesAreUnlogged bool
	// HasSupplementalLogging is set where logging is added to a table in log groups.
	HasSupplementalLogging bool
	// KeysPinTypes is set where both ends of a foreign key must keep one type.
	KeysPinTypes bool
	// KeysRefuseLarge is set where a LOB cannot be part of a key.
	KeysRefuseLarge bool
	// IdentityNeedsKey is set where a column that numbers its rows has to be in a key.
	IdentityNeedsKey bool
	// ForeignKeysNeedIndex is set where the index under a foreign key's own columns cannot be dropped.
	ForeignKeysNeedIndex bool
	// KeysMergeRows is set where a second row with one key replaces the first, and is no error.
	KeysMergeRows bool
	// CopiesDefaults is set where a column that a fix adds takes the source's constant default.
	CopiesDefaults bool
	// PlacesColumns is set where ADD and MODIFY can give a column its position.
	PlacesColumns bool
	// GeneratedNamePrefix starts the names that the engine gives to partitions by itself.
	GeneratedNamePrefix string
	// RangesHaveStart is set where a range partition states where it begins.
	RangesHaveStart bool
	// KeysComeFirst is set where a table's key columns must lead it.
	KeysComeFirst bool
	// ParsesStrictly is set where a value of the wrong form is refused, not cut to fit:
	// decimals for an integer, a minus for an unsigned one, a clock for a date.
	ParsesStrictly bool
	// NullKey says which range partition takes a NULL key.
	NullKey NullKey
	// React says what the engine does with a write that has a fault.
	React func(f Fault, column value.Domain) Reaction
	// IsHelper recognises the tables that the engine or a tool makes for itself.
	IsHelper func(table string, exists func(table string) bool) bool
}

// NullKey is where NULL sorts among range partitions.
type NullKey uint8

// The places of NULL.
const (
	NullInDefault NullKey = iota
	NullLowest
	NullHighest
)

// Fault is what can be wrong with a write.
type Fault uint8

// The faults.
const (
	NoTable Fault = iota
	NoColumn
	NullRefused
	Duplicate
	CheckFailed
	NoParent
	NoPartition
	WritesGenerated
	NoSpace
	KeyUnmapped
	TooLong
	OutOfRange
	BadDate
	BadValue
	BadLabel
	BadCharacter
)

// Reaction is an engine's answer to a faulty write.
type Reaction struct {
	// Code is the error that it raises, if that is known.
	Code string
	// Silently says what it does in place of an error, such as "wraps around".
	Silently string
}

// Codes makes a React function for an engine that refuses every faulty write.
func Codes(codes map[Fault]string) func(Fault, value.Domain) Reaction {
	return func(f Fault, _ value.Domain) Reaction { return Reaction{Code: codes[f]} }
}

// Types maps between declared types and sets of values.
type Types struct {
	Domain func(cat *schema.Catalog, c *schema.Column) value.Domain
	// Collation is nil where text always compares byte by byte.
	Collation func(cat *schema.Catalog, c *schema.Column) value.Collation
	// Candidates lists types that may hold a domain, smallest first. The caller checks each.
	Candidates func(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type
	// UserType finds the definition that a type names; it is nil where users define none.
	UserType func(cat *schema.Catalog, declared string) *schema.UserType
	// Charsets are the engine's names for character sets; nil where all text is Unicode.
	Charsets *Charsets
	// CharsetName gives the engine's own name for a character set, or "". It is
	// nil where all text is Unicode.
	CharsetName func(*value.Charset) string
}

// Plain makes candidates of types that need no character set.
func Plain(types ...string) []change.Type {
	candidates := make([]change.Type, len(types))
	for i, t := range types {
		candidates[i].Type = t
	}
	return candidates
}

// DecimalSize returns the precision and scale that hold a domain, cut to an
// engine's limits. Where the point floats, the scale is the most that it allows.
func DecimalSize(want value.Domain, mostDigits, mostScale int) (precision, scale int) {
	scale = min(max(want.Scale, 0), mostScale)
	if whole := want.WholeDigits(); whole >= 0 {
		return min(max(whole+scale, 1), mostDigits), scale
	}
	return mostDigits, scale
}

// Log describes an engine's change log.
type Log struct {
	// Server lists the settings that keep changes out of the log, and those that are unknown.
	Server func(cat *schema.Catalog) ([]Setting, []UnknownSetting)
	// Table says what the log holds of one table's old rows.
	Table func(cat *schema.Catalog, t *schema.Table) Logged
	// Ensure returns the changes that get these columns logged; with none, all columns.
	Ensure func(t *schema.Table, columns []string) []change.Op
	// SchemaCommand is the console command that restores the logging of a whole schema, or "".
	// It is nil where a schema has no logging of its own.
	SchemaCommand func(level schema.SchemaLogging) string
}

// UnknownSetting is a part of the server's logging that was not read.
type UnknownSetting struct {
	schema.Caveat
	// OfTables is set when it is the tables' own logging, which a pipeline's files may show.
	OfTables bool
}

// Shortfall is what a server setting keeps out of the log.
type Shortfall uint8

// The shortfalls.
const (
	NoChanges   Shortfall = iota // nothing can be captured
	NoRows                       // statements are logged in place of rows
	PartialRows                  // unchanged columns are left out
)

// Setting is a server setting that is wrong for capture.
type Setting struct {
	Name, Is, Should string
	Shortfall        Shortfall
	// Consequence is a sentence.
	Consequence string
	// Fix is nil when Advice has to do.
	Fix    change.Op
	Advice string
}

// Logged is what the log holds of a table's rows before an UPDATE or DELETE.
type Logged struct {
	// Known is false when nothing can be said.
	Known bool
	// State describes the table's setting in the engine's words.
	State string
	// All is every column that can be logged; otherwise Columns are.
	All     bool
	Columns []string
	// Frozen is set when Columns come from a list that does not follow DDL.
	Frozen bool
	// Doubtful is set when a level that could log more is unknown or unsettled.
	Doubtful bool
	// RefusesWrites is set when, with nothing logged, the source refuses to update a captured table.
	RefusesWrites bool
	// OmitsLarge is set when an UPDATE leaves large unchanged values out of the new row too.
	OmitsLarge bool
	// LargeFrom says from what size a value is left out.
	LargeFrom string
	// Bypass is a sentence on how writes escape the log altogether; BypassFix ends that.
	Bypass         string
	BypassDoubtful bool
	BypassFix      change.Op
}
