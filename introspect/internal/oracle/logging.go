package oracle

import (
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// SupplementalRow is one level of supplemental logging. sqlx needs it exported.
type SupplementalRow struct {
	SupplementalLogDataMin, SupplementalLogDataPk, SupplementalLogDataUi, SupplementalLogDataFk, SupplementalLogDataAll live.Value //nolint:staticcheck // the names map to columns
}

// state takes IMPLICIT and EXPLICIT, like YES, to mean on.
func state(flag live.Value) schema.State {
	if flag == "NO" || flag == "" {
		return schema.Off
	}
	return schema.On
}

func (row SupplementalRow) level() schema.Supplemental {
	return schema.Supplemental{Minimal: state(row.SupplementalLogDataMin), PrimaryKey: state(row.SupplementalLogDataPk),
		Unique: state(row.SupplementalLogDataUi), ForeignKey: state(row.SupplementalLogDataFk), All: state(row.SupplementalLogDataAll)}
}

func (r *reader) databaseLogging() error {
	type row struct {
		SupplementalRow
		LogMode, ForceLogging, CurrentScn live.Value
	}
	logging := &r.catalog.Logging
	_, err := optional(r, schema.LoggingRefused, "database", func(row row) {
		logging.Database, logging.Archive, logging.Force, r.catalog.Position = row.level(), schema.On, schema.Off, string(row.CurrentScn)
		if row.LogMode == "NOARCHIVELOG" {
			logging.Archive = schema.Off
		}
		if row.ForceLogging == "YES" {
			logging.Force = schema.On
		}
	})
	if err == nil && r.is12c() {
		_, err = optional(r, schema.LoggingRefused, "pdb_logging", func(row SupplementalRow) { logging.PDB = row.level() })
	}
	return err
}

func (r *reader) schemaLogging() error {
	var found SupplementalRow
	read, err := optional(r, schema.LoggingRefused, "schema_logging", func(row SupplementalRow) { found = row })
	if level := found.level(); read {
		level.Minimal = ""
		r.catalog.Logging.Schemas = append(r.catalog.Logging.Schemas, schema.SchemaLogging{Schema: r.owner, Supplemental: level})
	}
	return err
}

func (r *reader) logGroups() error {
	type row struct {
		OfTable
		LogGroupName, LogGroupType, Always, ColumnName, LoggingProperty live.Value
	}
	kinds := map[string]schema.LogKind{"PRIMARY KEY LOGGING": schema.LogPrimaryKey, "UNIQUE KEY LOGGING": schema.LogUnique,
		"FOREIGN KEY LOGGING": schema.LogForeignKey, "ALL COLUMN LOGGING": schema.LogAll}
	r.catalog.Logging.GroupsRead = true
	return ofTables(r, "log_groups", func(t *schema.Table, row row) {
		if kind, automatic := kinds[strings.TrimPrefix(string(row.LogGroupType), "EXTENDED ")]; automatic {
			t.LogGroups = append(t.LogGroups, schema.LogGroup{Kind: kind})
			return
		}
		if n := len(t.LogGroups); n == 0 || t.LogGroups[n-1].Name != string(row.LogGroupName) {
			t.LogGroups = append(t.LogGroups, schema.LogGroup{Name: string(row.LogGroupName), Kind: schema.LogColumns, Always: row.Always == "ALWAYS"})
		}
		if g := &t.LogGroups[len(t.LogGroups)-1]; row.LoggingProperty != "NO LOG" && row.ColumnName != "" {
			g.Columns = append(g.Columns, string(row.ColumnName))
		}
	})
}

func (r *reader) supportModes() error {
	if !r.supportMode {
		return nil
	}
	_, err := optional(r, schema.LoggingRefused, "support_mode", func(row struct{ TableName, SupportMode live.Value }) {
		if t := r.tables[string(row.TableName)]; t != nil {
			t.SupportMode = string(row.SupportMode)
		}
	})
	return err
}
