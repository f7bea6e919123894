// Package clickhouse describes ClickHouse, and ByteHouse, which is ClickHouse with a UNIQUE KEY.
package clickhouse

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// The two dialects.
var (
	Dialect   = newDialect(schema.ClickHouse, "ClickHouse", "ENGINE=MERGETREE", "REPLACINGMERGETREE", "ENGINE=REPLACINGMERGETREE", "ENGINE=REPLICATEDREPLACINGMERGETREE")
	ByteHouse = newDialect(schema.ByteHouse, "ByteHouse", "ENGINE=CNCHMERGETREE", "ENGINE=HAUNIQUEMERGETREE", "ENGINE=HAMERGETREE")
)

func newDialect(engine schema.Engine, title string, markers ...string) *dialect.Dialect {
	return &dialect.Dialect{
		Engine: engine, Kin: schema.ClickHouse, Title: title, Syntax: Syntax, Settle: followDistributed,
		Markers: dialect.Markers{Strong: append(markers, "NULLABLE(", "LOWCARDINALITY(", "INDEX_GRANULARITY", "CODEC(", "UINT64", "UINT32", "UINT8", "INT32", "INT64", "DATETIME64(")},
		Traits: dialect.Traits{KeysMergeRows: true, PlacesColumns: true, TablesKeepCase: true, ColumnsKeepCase: true, ParsesStrictly: true, React: react,
			IsHelper: func(table string, _ func(string) bool) bool { return strings.HasPrefix(table, ".inner") }},
		Types: dialect.Types{Domain: domain, Candidates: candidates},
		SQL: dialect.SQL{Client: "clickhouse-client --multiquery", Tested: engine == schema.ClickHouse,
			Quote: quote, Literal: literal, Column: column, Own: render, Refuses: refuses, Design: design},
	}
}
