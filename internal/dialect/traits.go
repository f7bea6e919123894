package dialect

import "github.com/driftcheck/driftcheck/internal/value"

// Traits are the ways in which engines behave differently. Each states one fact. A rule
// that needs another fact gets a new trait, even if the same engines would set both.
type Traits struct {
	// Names and text.

	// TablesKeepCase is set where two tables' names can differ in case alone.
	TablesKeepCase bool
	// ColumnsKeepCase is set where two columns' names can differ in case alone.
	ColumnsKeepCase bool
	// CharsetIsDatabaseWide is set where no statement can convert one column to another character set.
	CharsetIsDatabaseWide bool
	// IsInternalTable recognises the tables that the engine or a tool makes for itself. It may be nil.
	IsInternalTable func(table string, exists func(table string) bool) bool

	// The change log.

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

	// Keys.

	// KeysPinTypes is set where both ends of a foreign key must keep one type.
	KeysPinTypes bool
	// KeysRefuseLarge is set where a LOB cannot be part of a key.
	KeysRefuseLarge bool
	// KeysMergeRows is set where a second row with one key replaces the first, and is no error.
	KeysMergeRows bool
	// KeysComeFirst is set where a table's key columns must lead it.
	KeysComeFirst bool
	// PartlyNullKeysCollide is set where two rows that agree in a unique key are duplicates unless all of it is NULL.
	PartlyNullKeysCollide bool
	// IndexEntryBytes is the most that an entry of a plain index holds, where a longer value fails its write. It is otherwise 0.
	IndexEntryBytes int64
	// IdentityNeedsKey is set where a column that numbers its rows has to be in a key.
	IdentityNeedsKey bool
	// ForeignKeysNeedIndex is set where the index under a foreign key's own columns cannot be dropped.
	ForeignKeysNeedIndex bool

	// Columns.

	// CopiesDefaults is set where a column that a fix adds takes the source's constant default.
	CopiesDefaults bool
	// PlacesColumns is set where ADD and MODIFY can give a column its position.
	PlacesColumns bool

	// Partitions.

	// GeneratedNamePrefix starts the names that the engine gives to partitions by itself.
	GeneratedNamePrefix string
	// RangesHaveStart is set where a range partition states where it begins.
	RangesHaveStart bool
	// AllowsNoPartitions is set where a table that lists no partition has none, unless an interval makes them.
	// Elsewhere the engine makes the partitions that the DDL leaves unlisted.
	AllowsNoPartitions bool
	// NullKey says which range partition takes a NULL key.
	NullKey NullKey

	// Writes.

	// ParsesStrictly is set where a value of the wrong form is refused, not cut to fit:
	// decimals for an integer, a minus for an unsigned one, a clock for a date.
	ParsesStrictly bool
	// React says what the engine does with a write that has a fault.
	React func(f Fault, column value.Domain) Reaction
}

// NullKey is where NULL sorts among range partitions.
type NullKey uint8

// The places of NULL.
const (
	NullInDefault NullKey = iota // in no range, so only a default partition takes it
	NullLowest                   // below every value
	NullHighest                  // above every value
)

// Fault is what can be wrong with a write.
type Fault uint8

// The faults.
const (
	NoTable         Fault = iota // the table does not exist
	NoColumn                     // a column does not exist
	NullRefused                  // NULL for a NOT NULL column
	Duplicate                    // a second row with a unique key
	CheckFailed                  // a CHECK is false
	NoParent                     // a foreign key finds no row
	NoPartition                  // no partition takes the row
	WritesGenerated              // a value for a generated column
	NoSpace                      // the storage is full
	KeyUnmapped                  // a key column gets no value
	TooLong                      // text or bytes beyond the column's length
	OutOfRange                   // a number beyond the column's range
	BadDate                      // a date that the column cannot hold
	BadValue                     // a value that is not of the column's type
	BadLabel                     // a label that the enum or set lacks
	BadCharacter                 // a character that the character set lacks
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
	return func(fault Fault, _ value.Domain) Reaction { return Reaction{Code: codes[fault]} }
}
