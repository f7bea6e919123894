// Package oracle describes Oracle Database 11.2 to 23.
package oracle

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Dialect is Oracle.
var Dialect = &dialect.Dialect{
	Engine: schema.Oracle,
	Family: schema.Oracle,
	Title:  "Oracle",
	Syntax: Syntax,
	Markers: dialect.Markers{
		Strong:  []string{"VARCHAR2", "NVARCHAR2", "NUMBER(", "PCTFREE", "SUPPLEMENTAL LOG", "SET DEFINE", "DBMS_METADATA"},
		Foreign: []string{"BIGINT", "TINYINT", "SERIAL", "BIGSERIAL", "DATETIME", "AUTO_INCREMENT", "`", `\C `, `\CONNECT `},
		Weak: []string{
			"NUMBER", "CLOB", "NCLOB", "RAW(", "BINARY_DOUBLE", "XMLTYPE",
			"SYSDATE", "SYSTIMESTAMP", "TO_DATE(", "NOLOGGING", "NOVALIDATE", "SQL> ",
		},
	},
	Obstacles: obstacles,
	Exact:     exact,
	Rows:      rows,
	Traits: dialect.Traits{
		TablesKeepCase:         true,
		ColumnsKeepCase:        true,
		CharsetIsDatabaseWide:  true,
		LargeIsUnlogged:        true,
		HasSupplementalLogging: true,
		KeysRefuseLarge:        true,
		CopiesDefaults:         true,
		GeneratedNamePrefix:    "SYS_",
		NullKey:                dialect.NullHighest,
		PartlyNullKeysCollide:  true,
		IsInternalTable:        isInternalTable,
		React:                  react,
	},
	Types: dialect.Types{
		Domain:     domain,
		Collation:  collation,
		Candidates: candidates,
		Charsets:   charsets,
	},
	SQL: dialect.SQL{
		Client: "SQL*Plus, with NLS_LANG=.AL32UTF8",
		Preamble: []string{
			"SET DEFINE OFF",
			"SET SQLBLANKLINES ON",
			"WHENEVER SQLERROR EXIT FAILURE",
			"ALTER SESSION SET DDL_LOCK_TIMEOUT = 30;",
		},
		Terminate:       terminate,
		NameLimit:       nameLimit,
		Quote:           quote,
		Literal:         literal,
		Column:          column,
		RenderSpecial:   render,
		Refuses:         refuses,
		Rejects:         rejects,
		Repeat:          repeat,
		Design:          design,
		Reorder:         reorder,
		AdvanceSequence: advanceSequence,
		Surrogate:       "ADD (ROW_KEY RAW(16) DEFAULT SYS_GUID() NOT NULL PRIMARY KEY)",
		Load: "note CURRENT_SCN from V$DATABASE, copy the rows AS OF that SCN (expdp FLASHBACK_SCN), " +
			"and apply changes from that SCN on",
	},
	Log: &dialect.Log{
		Server:        serverLogging,
		Table:         tableLogging,
		Ensure:        ensureLogging,
		SchemaCommand: schemaCommand,
	},
	Probes: probes,
}

// internalTable matches the tables behind materialized view logs, text and spatial indexes, queues,
// the recycle bin, the compression advisor, Data Pump jobs, overflow segments and flashback archives.
var internalTable = regexp.MustCompile(`^(MLOG\$_|RUPD\$_|USLOG\$_|DR\$|MDRT_|MDRS_|MDXT_|AQ\$|BIN\$|CMP[34]\$|` +
	`SYS_(EXPORT|IMPORT|SQL_FILE|IOT_OVER|JOURNAL|FBA)_)`)

func isInternalTable(table string, _ func(string) bool) bool { return internalTable.MatchString(table) }

// The releases that brought a feature.
const (
	invisibleColumnsRelease = 12.1
	longNamesRelease        = 12.2
	jsonRelease             = 21
	booleanRelease          = 23
)

// olderThan reports whether the server is known to be older than a release.
func olderThan(cat *schema.Catalog, release float64) bool {
	// The added ".0" gives a bare "19" its minor number.
	numbers := strings.SplitN(cat.Version+".0", ".", 3)
	version, err := strconv.ParseFloat(numbers[0]+"."+numbers[1], 64)
	return err == nil && version > 0 && version < release
}

var errorCodes = map[dialect.Fault]string{
	dialect.NoTable:         "ORA-00942",
	dialect.NoColumn:        "ORA-00904",
	dialect.NullRefused:     "ORA-01400",
	dialect.Duplicate:       "ORA-00001",
	dialect.CheckFailed:     "ORA-02290",
	dialect.NoParent:        "ORA-02291",
	dialect.NoPartition:     "ORA-14400",
	dialect.WritesGenerated: "ORA-54013",
	dialect.NoSpace:         "ORA-01653",
	dialect.TooLong:         "ORA-12899",
	dialect.OutOfRange:      "ORA-01438",
}

func react(fault dialect.Fault, target value.Domain) dialect.Reaction {
	switch {
	case fault == dialect.BadCharacter:
		return dialect.Reaction{Silently: "is stored as a replacement character"}
	case fault == dialect.BadValue && target.Family == value.Number:
		return dialect.Reaction{Code: "ORA-01722"}
	}
	return dialect.Reaction{Code: errorCodes[fault]}
}
