// Package oracle describes Oracle Database 11.2 to 23.
package oracle

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Dialect is Oracle.
var Dialect = &dialect.Dialect{
	Engine: schema.Oracle, Kin: schema.Oracle, Title: "Oracle", Syntax: Syntax,
	Markers: []string{"!VARCHAR2", "!NVARCHAR2", "!NUMBER(", "NUMBER", "CLOB", "NCLOB", "RAW(", "SYSDATE", "SYSTIMESTAMP", "!PCTFREE",
		"!SUPPLEMENTAL LOG", "BINARY_DOUBLE", "XMLTYPE", "NOLOGGING", "!SET DEFINE", "NOVALIDATE", "TO_DATE("},
	Traits: dialect.Traits{
		TablesKeepCase: true, ColumnsKeepCase: true, CharsetIsDatabaseWide: true, LargeIsUnlogged: true,
		HasSupplementalLogging: true, KeysRefuseLarge: true, CopiesDefaults: true, GeneratedNamePrefix: "SYS_", NullKey: dialect.NullHighest,
		IsHelper: func(table string, _ func(string) bool) bool { return helperName.MatchString(table) },
		React:    react,
	},
	Types: dialect.Types{Domain: domain, Collation: collation, Candidates: candidates, Charsets: charsets, CharsetName: charsets.Name},
	SQL: dialect.SQL{
		Client:   "SQL*Plus, with NLS_LANG=.AL32UTF8",
		Preamble: []string{"SET DEFINE OFF", "SET SQLBLANKLINES ON", "WHENEVER SQLERROR EXIT FAILURE", "ALTER SESSION SET DDL_LOCK_TIMEOUT = 30;"},
		NameLimit: func(cat *schema.Catalog) int {
			if before(cat, 12.2) {
				return 30
			}
			return 128
		},
		Quote: quote, Literal: literal, Column: column, Own: render, Refuses: refuses, Design: design, Reorder: reorder,
		Surrogate: "ADD (ROW_KEY RAW(16) DEFAULT SYS_GUID() NOT NULL PRIMARY KEY)",
		Load:      "note CURRENT_SCN from V$DATABASE, copy the rows AS OF that SCN (expdp FLASHBACK_SCN), and apply changes from that SCN on",
	},
	Log:    &dialect.Log{Server: serverLogging, Table: tableLogging, Ensure: ensureLogging, SchemaCommand: schemaCommand},
	Probes: probes,
}

var helperName = regexp.MustCompile(`^(MLOG\$_|RUPD\$_|USLOG\$_|DR\$|MDRT_|MDRS_|MDXT_|AQ\$|BIN\$|CMP[34]\$|` +
	`SYS_(EXPORT|IMPORT|SQL_FILE|IOT_OVER|JOURNAL|FBA)_)`)

// before reports whether the server is known to be older than a release.
func before(cat *schema.Catalog, release float64) bool {
	parts := strings.SplitN(cat.Version+".0", ".", 3)
	version, err := strconv.ParseFloat(parts[0]+"."+parts[1], 64)
	return err == nil && version > 0 && version < release
}
