// Package mysql describes MySQL 5.7 and later, and MariaDB.
package mysql

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var markers = dialect.Markers{
	Strong: []string{
		"ENGINE=INNODB", "ENGINE=MYISAM", "CHARSET=", "UTF8MB4",
		"DELIMITER $", "DELIMITER /", "DELIMITER ;;", "ON UPDATE CURRENT_TIMESTAMP",
	},
	Weak: []string{
		"`", "AUTO_INCREMENT", "UNSIGNED", "DATETIME", "TINYINT", "MEDIUMINT",
		"LONGTEXT", "MEDIUMTEXT", "LONGBLOB", "ENUM(", "CHARACTER SET",
	},
}

// The two dialects.
var (
	Dialect = newDialect(schema.MySQL, "MySQL", dialect.Markers{Headings: []string{"MYSQL DUMP"}})
	MariaDB = newDialect(schema.MariaDB, "MariaDB", dialect.Markers{
		Headings: []string{"MARIADB"},
		Strong:   []string{"SYSTEM VERSIONING", "ENGINE=ARIA"},
		Weak:     []string{"INET6"},
	})
)

func newDialect(engine schema.Engine, title string, own dialect.Markers) *dialect.Dialect {
	return &dialect.Dialect{
		Engine: engine, Kin: schema.MySQL, Title: title, Syntax: Syntax, Markers: markers.With(own),
		Traits: dialect.Traits{
			TablesKeepCase: true, LogsGenerated: true, CascadesAreUnlogged: true, KeysPinTypes: true,
			IdentityNeedsKey: true, ForeignKeysNeedIndex: true, CopiesDefaults: true, PlacesColumns: true,
			NullKey: dialect.NullLowest, IsHelper: isHelper,
			React: dialect.Codes(map[dialect.Fault]string{
				dialect.NoTable: "MySQL 1146", dialect.NoColumn: "MySQL 1054", dialect.NullRefused: "MySQL 1048", dialect.Duplicate: "MySQL 1062",
				dialect.CheckFailed: "MySQL 3819", dialect.NoParent: "MySQL 1452", dialect.NoPartition: "MySQL 1526", dialect.WritesGenerated: "MySQL 3105",
				dialect.TooLong: "MySQL 1406", dialect.OutOfRange: "MySQL 1264", dialect.BadDate: "MySQL 1292", dialect.BadValue: "MySQL 1366",
				dialect.BadLabel: "MySQL 1265", dialect.BadCharacter: "MySQL 1366",
			}),
		},
		Types: dialect.Types{Domain: domain, Collation: collation, Candidates: candidates, Charsets: charsets, CharsetName: charsets.Name},
		SQL: dialect.SQL{
			Client: "mysql", Tested: true, NameLimit: func(*schema.Catalog) int { return 64 },
			// Strict mode makes an ALTER fail where it would otherwise cut values.
			Preamble: []string{"SET NAMES utf8mb4;", "SET SESSION sql_mode = 'STRICT_ALL_TABLES', lock_wait_timeout = 30, time_zone = '+00:00';"},
			Quote:    Quote, Literal: Literal, Column: column, Own: render, Refuses: refuses, Design: design,
			Surrogate: "ADD COLUMN `row_key` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY",
			Load:      "copy the rows with mysqldump --single-transaction, note its binlog position, and apply changes from there on",
		},
		Log:    &dialect.Log{Server: serverLogging, Table: tableLogging},
		Probes: probes,
	}
}

var (
	ghostTable  = regexp.MustCompile(`^_.+_(gho|ghc|ghk)$|^#sql`)
	shadowTable = regexp.MustCompile(`^_+(.+?)(_\d{14}|_rev)?_(new|old|del)$`)
)

// isHelper knows the tables of gh-ost and pt-online-schema-change. A name as
// ordinary as _x_old counts only beside a table x.
func isHelper(table string, exists func(string) bool) bool {
	if table == "" || table[0] != '_' && table[0] != '#' {
		return false
	}
	match := shadowTable.FindStringSubmatch(table)
	return ghostTable.MatchString(table) || match != nil && (exists(match[1]) || len(table) == 64)
}

func serverLogging(cat *schema.Catalog) (wrong []dialect.Setting, unknown []dialect.UnknownSetting) {
	l := cat.Logging
	if l.Binlog == schema.Off {
		return []dialect.Setting{{Name: "log_bin", Is: "OFF", Should: "ON", Consequence: "No change is logged.",
			Advice: "set log_bin and server_id in the option file, and restart the server"}}, nil
	}
	if l.Binlog == "" {
		unknown = []dialect.UnknownSetting{{Caveat: schema.Caveat{What: "binlog settings", Why: "a DDL file does not carry them"}}}
	}
	if l.BinlogFormat != "" && l.BinlogFormat != "ROW" {
		wrong = append(wrong, dialect.Setting{Name: "binlog_format", Is: l.BinlogFormat, Should: "ROW", Shortfall: dialect.NoRows,
			Consequence: "Writes are logged as statements, from which no row can be captured.", Fix: change.SetLogging{Logging: schema.Logging{BinlogFormat: "ROW"}}})
	}
	if l.BinlogRowImage != "" && !strings.HasPrefix(l.BinlogRowImage, "FULL") {
		wrong = append(wrong, dialect.Setting{Name: "binlog_row_image", Is: l.BinlogRowImage, Should: "FULL", Shortfall: dialect.PartialRows,
			Consequence: "An UPDATE leaves unchanged columns out of the log.", Fix: change.SetLogging{Logging: schema.Logging{BinlogRowImage: "FULL"}}})
	}
	if l.BinlogRowValueOptions != "" {
		wrong = append(wrong, dialect.Setting{Name: "binlog_row_value_options", Is: l.BinlogRowValueOptions, Should: "empty", Shortfall: dialect.PartialRows,
			Consequence: "An UPDATE logs only the changed part of a JSON value.", Advice: "SET PERSIST binlog_row_value_options = ''"})
	}
	return wrong, unknown
}

// tableLogging has nothing to find: what is logged is decided for the whole server.
func tableLogging(cat *schema.Catalog, t *schema.Table) dialect.Logged {
	if key := t.PrimaryKey(); cat.Logging.BinlogRowImage == "MINIMAL" && key != nil {
		return dialect.Logged{Known: true, State: "binlog_row_image MINIMAL", Columns: key.Columns}
	}
	return dialect.Logged{Known: true, All: true}
}
