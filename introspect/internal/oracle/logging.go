package oracle

import (
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// loggingRow is one level of supplemental logging. Only the database's has the last three fields.
type loggingRow struct {
	Minimal    live.Value `db:"SUPPLEMENTAL_LOG_DATA_MIN"`
	PrimaryKey live.Value `db:"SUPPLEMENTAL_LOG_DATA_PK"`
	Unique     live.Value `db:"SUPPLEMENTAL_LOG_DATA_UI"`
	ForeignKey live.Value `db:"SUPPLEMENTAL_LOG_DATA_FK"`
	All        live.Value `db:"SUPPLEMENTAL_LOG_DATA_ALL"`

	LogMode, ForceLogging, CurrentSCN live.Value
}

func (row loggingRow) level() schema.Supplemental {
	return schema.Supplemental{
		Minimal:    loggingState(row.Minimal),
		PrimaryKey: loggingState(row.PrimaryKey),
		Unique:     loggingState(row.Unique),
		ForeignKey: loggingState(row.ForeignKey),
		All:        loggingState(row.All),
	}
}

// loggingState takes IMPLICIT and EXPLICIT, like YES, to mean on.
func loggingState(flag live.Value) schema.State {
	if flag == "NO" || flag == "" {
		return schema.Off
	}
	return schema.On
}

func (r *reader) readDatabaseLogging() error {
	_, err := eachOptionalRow(r, databaseQuery, unknownLogging, func(row loggingRow) {
		r.catalog.Position = string(row.CurrentSCN)
		logging := &r.catalog.Logging
		logging.Database = row.level()

		logging.Archive = schema.On
		if row.LogMode == "NOARCHIVELOG" {
			logging.Archive = schema.Off
		}
		logging.Force = schema.Off
		if row.ForceLogging == "YES" {
			logging.Force = schema.On
		}
	})
	return err
}

func (r *reader) readPDBLogging() error {
	if !r.is12cOrLater() {
		return nil
	}
	_, err := eachOptionalRow(r, pdbLoggingQuery, unknownLogging, func(row loggingRow) {
		r.catalog.Logging.PDB = row.level()
	})
	return err
}

// readForcedLogging finds FORCE LOGGING on the pluggable database or on tablespaces, where the database lacks it.
func (r *reader) readForcedLogging() error {
	logging := &r.catalog.Logging
	if logging.Force != schema.Off {
		return nil
	}
	_, err := eachOptionalRow(r, forcedTablespacesQuery, unknownLogging, func(row struct{ TablespaceName live.Value }) {
		logging.ForcedTablespaces = append(logging.ForcedTablespaces, string(row.TablespaceName))
	})
	if err != nil || !r.is12cOrLater() {
		return err
	}
	_, err = eachOptionalRow(r, forcedPDBQuery, unknownLogging, func(row struct{ ForceLogging live.Value }) {
		logging.ForcedInPDB = row.ForceLogging == "YES"
	})
	return err
}

// readSchemaLogging takes a schema without a row to log nothing.
func (r *reader) readSchemaLogging() error {
	var found loggingRow
	wasRead, err := eachOptionalRow(r, schemaLoggingQuery, unknownLogging, func(row loggingRow) { found = row })
	if !wasRead {
		return err
	}

	level := found.level()
	level.Minimal = "" // a schema has no such setting
	r.catalog.Logging.Schemas = append(r.catalog.Logging.Schemas, schema.SchemaLogging{Schema: r.owner, Supplemental: level})
	return nil
}

// logGroupRow is one column of a named group, or a whole group whose columns Oracle picks.
type logGroupRow struct {
	TableName, LogGroupName, LogGroupType, Always, ColumnName, LoggingProperty live.Value
}

func (row logGroupRow) table() live.Value { return row.TableName }

var automaticLogKinds = map[string]schema.LogKind{
	"PRIMARY KEY LOGGING": schema.LogPrimaryKey,
	"UNIQUE KEY LOGGING":  schema.LogUnique,
	"FOREIGN KEY LOGGING": schema.LogForeignKey,
	"ALL COLUMN LOGGING":  schema.LogAll,
}

func (r *reader) readLogGroups() error {
	r.catalog.Logging.GroupsRead = true
	return eachTableRow(r, logGroupsQuery, addLogGroupRow)
}

func addLogGroupRow(table *schema.Table, row logGroupRow) {
	if kind, isAutomatic := automaticLogKinds[strings.TrimPrefix(string(row.LogGroupType), "EXTENDED ")]; isAutomatic {
		table.LogGroups = append(table.LogGroups, schema.LogGroup{Kind: kind})
		return
	}

	if last := lastOf(table.LogGroups); last == nil || last.Name != string(row.LogGroupName) {
		table.LogGroups = append(table.LogGroups, schema.LogGroup{
			Name:   string(row.LogGroupName),
			Kind:   schema.LogColumns,
			Always: row.Always == "ALWAYS",
		})
	}
	if row.ColumnName != "" && row.LoggingProperty != "NO LOG" {
		group := lastOf(table.LogGroups)
		group.Columns = append(group.Columns, string(row.ColumnName))
	}
}

func (r *reader) readSupportModes() error {
	if !r.server.readsSupportMode {
		return nil
	}
	_, err := eachOptionalRow(r, supportModeQuery, unknownLogging, func(row struct{ TableName, SupportMode live.Value }) {
		if table := r.tables[row.TableName]; table != nil {
			table.SupportMode = string(row.SupportMode)
		}
	})
	return err
}
