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

func serverLogging(cat *schema.Catalog) (wrong []dialect.Setting, unknown []dialect.UnknownSetting) {
	l := cat.Logging
	if l.Archive == schema.Off {
		wrong = append(wrong, dialect.Setting{Name: "LOG_MODE", Is: "NOARCHIVELOG", Should: "ARCHIVELOG",
			Consequence: "Redo is overwritten whether or not it has been captured.", Fix: change.SetLogging{Logging: schema.Logging{Archive: schema.On}}})
	}
	if l.Database.Minimal == schema.Off && l.PDB.Minimal != schema.On {
		wrong = append(wrong, dialect.Setting{Name: "SUPPLEMENTAL_LOG_DATA_MIN", Is: "NO", Should: "YES",
			Consequence: "Without minimal supplemental logging no change can be captured, whatever the tables log.",
			Fix:         change.SetLogging{Logging: schema.Logging{Database: schema.Supplemental{Minimal: schema.On}}}})
	}
	why := "a DDL file does not carry it"
	if !cat.ReadAt.IsZero() {
		why = "the login may not read it"
	}
	switch {
	case !l.GroupsRead:
		unknown = append(unknown, dialect.UnknownSetting{Caveat: schema.Caveat{What: "supplemental logging", Why: why}, OfTables: true})
	case l.Database.PrimaryKey == "":
		unknown = append(unknown, dialect.UnknownSetting{Caveat: schema.Caveat{What: "supplemental logging above the table level", Why: why}})
	}
	if l.Archive == "" {
		unknown = append(unknown, dialect.UnknownSetting{Caveat: schema.Caveat{What: "ARCHIVELOG mode and FORCE LOGGING", Why: why}})
	}
	return wrong, unknown
}

// tableLogging takes the union of the database, PDB, schema and table levels.
func tableLogging(cat *schema.Catalog, t *schema.Table) dialect.Logged {
	l := cat.Logging
	levels := []schema.Supplemental{l.Database, l.PDB, {}}
	for _, s := range l.Schemas {
		if strings.EqualFold(s.Schema, t.Schema) || t.Schema == "" {
			levels[2] = s.Supplemental
		}
	}
	logged := dialect.Logged{Known: l.GroupsRead, Doubtful: l.Database.PrimaryKey == "" || levels[2].PrimaryKey == ""}
	var keyAbove, keyOnTable bool
	var states []string
	for _, level := range levels {
		logged.All, keyAbove = logged.All || level.All == schema.On, keyAbove || level.PrimaryKey == schema.On
	}
	for _, g := range t.LogGroups {
		logged.All, keyOnTable = logged.All || g.Kind == schema.LogAll, keyOnTable || g.Kind == schema.LogPrimaryKey
		if g.Kind == schema.LogColumns && g.Always {
			logged.Columns, logged.Frozen = append(logged.Columns, g.Columns...), true
		}
	}
	if logged.Frozen {
		states = append(states, "log group ("+strings.Join(logged.Columns, ", ")+")")
		logged.Doubtful = false
	}
	if key := loggedKey(t); keyAbove || keyOnTable {
		states = append(states, "primary key logging")
		logged.Columns = append(logged.Columns, key...)
		// On a keyless table this should log every column, but whether it makes up
		// for a stale named group is not established.
		if key == nil && logged.Frozen && !keyAbove {
			logged.Doubtful = true
		} else {
			logged.All = logged.All || key == nil
		}
	}
	if logged.State = strings.Join(states, " and "); logged.State == "" {
		logged.State = "no supplemental logging"
	}
	if t.Unlogged && l.Force != schema.On && (l.GroupsRead || l.Force == schema.Off) {
		logged.Bypass = "The table is NOLOGGING and FORCE LOGGING is not on, so direct-path loads never reach the redo log."
		logged.BypassDoubtful, logged.BypassFix = l.Force == "", change.SetTable{Unlogged: new(false)}
	}
	return logged
}

// loggedKey is the key that PRIMARY KEY logging picks.
func loggedKey(t *schema.Table) []string {
	if key := t.PrimaryKey(); key != nil && !key.Disabled {
		return key.Columns
	}
	enabled := *t
	enabled.Constraints = slices.DeleteFunc(slices.Clone(t.Constraints), func(k schema.Constraint) bool { return k.Disabled })
	for _, parts := range catalog.UniqueKeys(&enabled) {
		columns := catalog.PlainColumns(parts)
		if slices.ContainsFunc(columns, func(name string) bool { return t.Column(name) != nil && t.Column(name).NotNull }) {
			return columns
		}
	}
	return nil
}

// groupLimit stays under the 33 columns at which Oracle raises ORA-02257.
const groupLimit = 32

func ensureLogging(t *schema.Table, columns []string) (ops []change.Op) {
	switch key := loggedKey(t); {
	case columns == nil:
		return []change.Op{change.AddLogGroup{Group: schema.LogGroup{Kind: schema.LogAll}}}
	case key != nil && !slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(key, name) }):
		return []change.Op{change.AddLogGroup{Group: schema.LogGroup{Kind: schema.LogPrimaryKey}}}
	}
	// A further group leaves no moment in which less is logged, as dropping one would.
	for chunk := range slices.Chunk(columns, groupLimit) {
		name := fmt.Sprintf("LOG_%08X", crc32.ChecksumIEEE([]byte(t.Name+"."+strings.Join(chunk, ","))))
		ops = append(ops, change.AddLogGroup{Group: schema.LogGroup{Name: name, Kind: schema.LogColumns, Columns: chunk, Always: true}})
	}
	return ops
}
