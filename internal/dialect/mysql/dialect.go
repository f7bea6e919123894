// Package mysql describes MySQL 5.7 and later, and MariaDB.
package mysql

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Dialect is MySQL.
var Dialect = newDialect(schema.MySQL, "MySQL", Syntax, dialect.Markers{Headings: []string{"MYSQL DUMP"}})

// MariaDB differs from MySQL only in its syntax, and where a function asks for the engine.
var MariaDB = newDialect(schema.MariaDB, "MariaDB", mariaDBSyntax, dialect.Markers{
	Headings: []string{"MARIADB"},
	Strong:   []string{"SYSTEM VERSIONING", "ENGINE=ARIA"},
	Weak:     []string{"INET6"},
})

var sharedMarkers = dialect.Markers{
	Strong: []string{
		"ENGINE=INNODB", "ENGINE=MYISAM", "CHARSET=", "UTF8MB4",
		"DELIMITER $", "DELIMITER /", "DELIMITER ;;", "ON UPDATE CURRENT_TIMESTAMP",
	},
	Weak: []string{
		"`", "AUTO_INCREMENT", "UNSIGNED", "DATETIME", "TINYINT", "MEDIUMINT",
		"LONGTEXT", "MEDIUMTEXT", "LONGBLOB", "ENUM(", "CHARACTER SET", "MYSQL> ",
	},
}

const nameLimit = 64

func newDialect(engine schema.Engine, title string, syntax *ddl.Syntax, markers dialect.Markers) *dialect.Dialect {
	return &dialect.Dialect{
		Engine:    engine,
		Family:    schema.MySQL,
		Rows:      rows,
		Title:     title,
		Syntax:    syntax,
		Markers:   sharedMarkers.With(markers),
		Obstacles: obstacles,
		Exact:     newExact(syntax),
		Traits: dialect.Traits{
			TablesKeepCase:       true,
			LogsGenerated:        true,
			CascadesAreUnlogged:  true,
			KeysPinTypes:         true,
			IdentityNeedsKey:     true,
			ForeignKeysNeedIndex: true,
			CopiesDefaults:       true,
			PlacesColumns:        true,
			NullKey:              dialect.NullLowest,
			IsInternalTable:      isMigrationTable,
			React:                react,
		},
		Types: dialect.Types{
			Domain:     domain,
			Collation:  collation,
			Candidates: candidates,
			Charsets:   charsets,
		},
		SQL: dialect.SQL{
			Client: "mysql",
			Preamble: []string{
				"SET NAMES utf8mb4;",
				// Strict mode makes an ALTER fail where it would otherwise cut values.
				"SET SESSION sql_mode = 'STRICT_ALL_TABLES', lock_wait_timeout = 30, time_zone = '+00:00';",
			},
			ForClient:     keepCarriageReturns,
			Terminate:     terminate,
			Tested:        true,
			NameLimit:     func(*schema.Catalog) int { return nameLimit },
			Quote:         Quote,
			Literal:       Literal,
			Column:        columnDefinition,
			RenderSpecial: render,
			Refuses:       refuses,
			Forbids:       forbids,
			Design:        design,
			Surrogate:     "ADD COLUMN `row_key` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY",
			Load:          "copy the rows with mysqldump --single-transaction, note its binlog position, and apply changes from there on",
		},
		Log:    &dialect.Log{Server: serverLogging, Table: tableLogging},
		Probes: probes,
	}
}

// isVersion5 reports whether the server is known to be older than MySQL 8.
func isVersion5(cat *schema.Catalog) bool { return strings.HasPrefix(cat.Version, "5.") }

var (
	// workTable matches gh-ost's ghost, changelog and checkpoint tables, and the server's own copy during an ALTER.
	workTable = regexp.MustCompile(`^_.+_(gho|ghc|ghk)$|^#sql`)
	// shadowTable matches the new or the old copy of the table that its first group names.
	shadowTable = regexp.MustCompile(`^_+(.+?)(_\d{14}|_rev)?_(new|old|del)$`)
)

// isMigrationTable knows the tables of gh-ost and pt-online-schema-change.
func isMigrationTable(table string, exists func(string) bool) bool {
	// This is asked of every table, and the patterns are slow.
	if !strings.HasPrefix(table, "_") && !strings.HasPrefix(table, "#") {
		return false
	}
	if workTable.MatchString(table) {
		return true
	}

	match := shadowTable.FindStringSubmatch(table)
	if match == nil {
		return false
	}
	// A name as ordinary as _x_old counts only beside a table x, unless x had to be cut short.
	original := match[1]
	return exists(original) || len(table) == nameLimit
}
