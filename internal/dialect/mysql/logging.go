package mysql

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// These strings are frozen: findings hash them into stored fingerprints.
const (
	settingLogBin          = "log_bin"
	settingFormat          = "binlog_format"
	settingRowImage        = "binlog_row_image"
	settingRowValueOptions = "binlog_row_value_options"

	valueOff   = "OFF"
	valueOn    = "ON"
	valueRow   = "ROW"
	valueFull  = "FULL"
	valueEmpty = "empty"

	stateMinimalImage = "binlog_row_image MINIMAL"
	unknownSettings   = "binlog settings"
)

func serverLogging(cat *schema.Catalog) (wrong []dialect.Setting, unknown []dialect.UnknownSetting) {
	logging := cat.Logging
	if logging.Binlog == schema.Off {
		return []dialect.Setting{{
			Name:        settingLogBin,
			Is:          valueOff,
			Should:      valueOn,
			Shortfall:   dialect.NoChanges,
			Consequence: "No change is logged.",
			Advice:      "set log_bin and server_id in the option file, and restart the server",
		}}, nil
	}

	if logging.Binlog == "" {
		caveat := schema.Caveat{What: unknownSettings, Why: "a DDL file does not carry them"}
		unknown = append(unknown, dialect.UnknownSetting{Caveat: caveat})
	}
	if logging.BinlogFormat != "" && logging.BinlogFormat != valueRow {
		wrong = append(wrong, dialect.Setting{
			Name:        settingFormat,
			Is:          logging.BinlogFormat,
			Should:      valueRow,
			Shortfall:   dialect.NoRows,
			Consequence: "Writes are logged as statements, from which no row can be captured.",
			Fix:         change.SetLogging{Logging: schema.Logging{BinlogFormat: valueRow}},
		})
	}
	// MariaDB's FULL_NODUP logs every column too.
	if logging.BinlogRowImage != "" && !strings.HasPrefix(logging.BinlogRowImage, valueFull) {
		wrong = append(wrong, dialect.Setting{
			Name:        settingRowImage,
			Is:          logging.BinlogRowImage,
			Should:      valueFull,
			Shortfall:   dialect.PartialRows,
			Consequence: "An UPDATE leaves unchanged columns out of the log.",
			Fix:         change.SetLogging{Logging: schema.Logging{BinlogRowImage: valueFull}},
		})
	}
	if logging.BinlogRowValueOptions != "" {
		wrong = append(wrong, dialect.Setting{
			Name:        settingRowValueOptions,
			Is:          logging.BinlogRowValueOptions,
			Should:      valueEmpty,
			Shortfall:   dialect.PartialValues,
			Consequence: "An UPDATE logs only the changed part of a JSON value, in an event that readers pass over.",
			Advice:      "SET PERSIST binlog_row_value_options = ''",
		})
	}
	return wrong, unknown
}

// tableLogging follows the server's setting, since a table has none. A minimal image of a table with no key is the whole row.
func tableLogging(cat *schema.Catalog, table *schema.Table) dialect.Logged {
	key := table.PrimaryKey()
	if cat.Logging.BinlogRowImage == "MINIMAL" && key != nil {
		return dialect.Logged{Known: true, State: stateMinimalImage, Columns: key.Columns}
	}
	return dialect.Logged{Known: true, All: true}
}
