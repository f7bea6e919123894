package oracle

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Frozen: these strings are hashed into the fingerprints that users store. Never change their text.
const (
	logModeSetting = "LOG_MODE"
	logModeOff     = "NOARCHIVELOG"
	minimalSetting = "SUPPLEMENTAL_LOG_DATA_MIN"
	minimalOff     = "NO"

	stateNone            = "no supplemental logging"
	statePrimaryKey      = "primary key logging"
	stateLogGroup        = "log group (%s)"
	stateColumnSeparator = ", "
	stateSeparator       = " and "
)

func serverLogging(cat *schema.Catalog) ([]dialect.Setting, []dialect.UnknownSetting) {
	return wrongSettings(cat.Logging), unknownSettings(cat)
}

func wrongSettings(logging schema.Logging) []dialect.Setting {
	var wrong []dialect.Setting
	if logging.Archive == schema.Off {
		wrong = append(wrong, dialect.Setting{
			Name:        logModeSetting,
			Is:          logModeOff,
			Should:      "ARCHIVELOG",
			Shortfall:   dialect.NoChanges,
			Consequence: "Redo is overwritten whether or not it has been captured.",
			Fix:         change.SetLogging{Logging: schema.Logging{Archive: schema.On}},
		})
	}
	if logging.Database.Minimal == schema.Off && logging.PDB.Minimal != schema.On {
		wrong = append(wrong, dialect.Setting{
			Name:        minimalSetting,
			Is:          minimalOff,
			Should:      "YES",
			Shortfall:   dialect.NoChanges,
			Consequence: "Without minimal supplemental logging no change can be captured, whatever the tables log.",
			Fix:         change.SetLogging{Logging: schema.Logging{Database: schema.Supplemental{Minimal: schema.On}}},
		})
	}
	return wrong
}

func unknownSettings(cat *schema.Catalog) []dialect.UnknownSetting {
	why := "the login may not read it"
	if cat.ReadAt.IsZero() {
		why = "a DDL file does not carry it"
	}

	var unknown []dialect.UnknownSetting
	if !cat.Logging.GroupsRead {
		caveat := schema.Caveat{What: "supplemental logging", Why: why}
		unknown = append(unknown, dialect.UnknownSetting{Caveat: caveat, OfTables: true})
	} else if !wasRead(cat.Logging.Database) {
		caveat := schema.Caveat{What: "supplemental logging above the table level", Why: why}
		unknown = append(unknown, dialect.UnknownSetting{Caveat: caveat})
	}
	if cat.Logging.Archive == "" {
		caveat := schema.Caveat{What: "ARCHIVELOG mode and FORCE LOGGING", Why: why}
		unknown = append(unknown, dialect.UnknownSetting{Caveat: caveat})
	}
	return unknown
}

// wasRead reports whether it is known if a level logs keys.
func wasRead(level schema.Supplemental) bool { return level.PrimaryKey != "" }

// supplemental is the union of what the database, the PDB, the schema and the table ask to be logged.
type supplemental struct {
	allColumns bool
	// keyAbove is PRIMARY KEY logging on the schema or a database, and keyOnTable on the table itself.
	keyAbove, keyOnTable bool
	// hasGroup is set when the table has a named group that is logged ALWAYS.
	hasGroup     bool
	groupColumns []string
	// aboveUnknown is set when the database's or the schema's level could not be read.
	aboveUnknown bool
}

func supplementalOf(logging schema.Logging, t *schema.Table) supplemental {
	ofSchema := schemaLevel(logging, t)
	union := supplemental{aboveUnknown: !wasRead(logging.Database) || !wasRead(ofSchema)}

	for _, level := range []schema.Supplemental{logging.Database, logging.PDB, ofSchema} {
		if level.All == schema.On {
			union.allColumns = true
		}
		if level.PrimaryKey == schema.On {
			union.keyAbove = true
		}
	}

	for _, group := range t.LogGroups {
		switch {
		case group.Kind == schema.LogAll:
			union.allColumns = true
		case group.Kind == schema.LogPrimaryKey:
			union.keyOnTable = true
		case group.Kind == schema.LogColumns && group.Always:
			union.hasGroup = true
			union.groupColumns = append(union.groupColumns, group.Columns...)
		}
	}
	return union
}

// schemaLevel finds the logging of a table's schema. A table that names none takes the last that is listed.
func schemaLevel(logging schema.Logging, t *schema.Table) schema.Supplemental {
	for _, level := range slices.Backward(logging.Schemas) {
		if t.Schema == "" || strings.EqualFold(level.Schema, t.Schema) {
			return level.Supplemental
		}
	}
	return schema.Supplemental{}
}

func (s supplemental) logsKey() bool { return s.keyAbove || s.keyOnTable }

func (s supplemental) state() string {
	var states []string
	if s.hasGroup {
		states = append(states, fmt.Sprintf(stateLogGroup, strings.Join(s.groupColumns, stateColumnSeparator)))
	}
	if s.logsKey() {
		states = append(states, statePrimaryKey)
	}

	if len(states) == 0 {
		return stateNone
	}
	return strings.Join(states, stateSeparator)
}

func tableLogging(cat *schema.Catalog, t *schema.Table) dialect.Logged {
	asked := supplementalOf(cat.Logging, t)
	logged := dialect.Logged{
		Known:     cat.Logging.GroupsRead,
		State:     asked.state(),
		All:       asked.allColumns,
		Columns:   asked.groupColumns,
		FixedList: asked.hasGroup,
		// A table with a named group is taken to depend on that, whatever the levels above may be.
		Doubtful: asked.aboveUnknown && !asked.hasGroup,
	}

	if asked.logsKey() {
		key := loggedKey(t)
		switch {
		case key != nil:
			logged.Columns = append(logged.Columns, key...)
		case asked.hasGroup && !asked.keyAbove:
			// On a keyless table this should log every column, but whether it makes up
			// for a stale named group is not established.
			logged.Doubtful = true
		default:
			logged.All = true
		}
	}

	if t.Unlogged && mayLackForceLogging(cat.Logging) && !isForced(cat.Logging, t) {
		logged.Bypass = "The table is NOLOGGING and FORCE LOGGING is not on, so direct-path loads never reach the redo log."
		logged.BypassDoubtful = cat.Logging.Force == ""
		logged.BypassFix = change.SetTable{Unlogged: new(false)}
	}
	return logged
}

// isForced reports whether FORCE LOGGING holds for a table, although not for its database.
func isForced(logging schema.Logging, t *schema.Table) bool {
	isUnforced := func(tablespace string) bool { return !slices.Contains(logging.ForcedTablespaces, tablespace) }
	return logging.ForcedInPDB || len(t.Tablespaces) > 0 && !slices.ContainsFunc(t.Tablespaces, isUnforced)
}

// mayLackForceLogging is false for a source that says nothing about logging at all.
func mayLackForceLogging(logging schema.Logging) bool {
	return logging.Force == schema.Off || logging.Force != schema.On && logging.GroupsRead
}

// loggedKey is the key that PRIMARY KEY logging picks: the primary key,
// or else the first unique key with a NOT NULL column. It may be nil.
func loggedKey(t *schema.Table) []string {
	if key := t.PrimaryKey(); key != nil && !key.Disabled {
		return key.Columns
	}

	enabled := &schema.Table{Indexes: t.Indexes}
	for _, k := range t.Constraints {
		if !k.Disabled {
			enabled.Constraints = append(enabled.Constraints, k)
		}
	}

	for _, parts := range catalog.UniqueKeys(enabled) {
		columns := catalog.PlainColumns(parts)
		for _, name := range columns {
			if c := t.Column(name); c != nil && c.NotNull {
				return columns
			}
		}
	}
	return nil
}

// maxGroupColumns stays under the 33 columns at which Oracle raises ORA-02257.
const maxGroupColumns = 32

func ensureLogging(t *schema.Table, columns []string) []change.Op {
	if columns == nil {
		return []change.Op{change.AddLogGroup{Group: schema.LogGroup{Kind: schema.LogAll}}}
	}

	key := loggedKey(t)
	outsideKey := func(name string) bool { return !slices.Contains(key, name) }
	if key != nil && !slices.ContainsFunc(columns, outsideKey) {
		return []change.Op{change.AddLogGroup{Group: schema.LogGroup{Kind: schema.LogPrimaryKey}}}
	}

	// A further group leaves no moment in which less is logged, as dropping one would.
	var ops []change.Op
	for chunk := range slices.Chunk(columns, maxGroupColumns) {
		group := schema.LogGroup{Name: groupName(t, chunk), Kind: schema.LogColumns, Columns: chunk, Always: true}
		ops = append(ops, change.AddLogGroup{Group: group})
	}
	return ops
}

// groupName is short, unique within a schema, and the same on every run.
func groupName(t *schema.Table, columns []string) string {
	return fmt.Sprintf("LOG_%08X", crc32.ChecksumIEEE([]byte(t.Name+"."+strings.Join(columns, ","))))
}
