// Package clickhouse describes ClickHouse, and ByteHouse, which is ClickHouse with a UNIQUE KEY.
//
// A table has no constraints. Its engine and its sort key decide whether a second
// row with one key replaces the first, and are kept in its [schema.Layout].
// A column takes NULL only if its type is wrapped in Nullable; the model keeps the
// outermost wrapper as NotNull. A Distributed table stands in front of a local
// table on each node: it is judged by what both of them allow, and altered in both.
package clickhouse

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Dialect is ClickHouse.
var Dialect = newDialect(schema.ClickHouse, "ClickHouse", dialect.Markers{
	Strong: []string{"ENGINE=MERGETREE", "REPLACINGMERGETREE", "ENGINE=REPLACINGMERGETREE", "ENGINE=REPLICATEDREPLACINGMERGETREE"},
})

// ByteHouse differs from ClickHouse only where a function asks for the engine.
var ByteHouse = newDialect(schema.ByteHouse, "ByteHouse", dialect.Markers{
	Strong: []string{"ENGINE=CNCHMERGETREE", "ENGINE=HAUNIQUEMERGETREE", "ENGINE=HAMERGETREE"},
})

var sharedMarkers = dialect.Markers{
	Strong: []string{
		"NULLABLE(", "LOWCARDINALITY(", "INDEX_GRANULARITY", "CODEC(",
		"UINT64", "UINT32", "UINT8", "INT32", "INT64", "DATETIME64(",
	},
}

func newDialect(engine schema.Engine, title string, markers dialect.Markers) *dialect.Dialect {
	return &dialect.Dialect{
		Engine:    engine,
		Family:    schema.ClickHouse,
		Title:     title,
		Syntax:    Syntax,
		Markers:   markers.With(sharedMarkers),
		Complete:  complete,
		Rows:      rows,
		Obstacles: dialect.ExpiringRows,
		Traits: dialect.Traits{
			TablesKeepCase:  true,
			ColumnsKeepCase: true,
			KeysMergeRows:   true,
			PlacesColumns:   true,
			ParsesStrictly:  true,
			IsInternalTable: isViewStorage,
			React:           react,
		},
		Types: dialect.Types{Domain: domain, Candidates: candidates},
		SQL: dialect.SQL{
			Client:        "clickhouse-client --multiquery",
			Tested:        engine == schema.ClickHouse,
			Quote:         quote,
			Literal:       literal,
			Column:        columnDefinition,
			RenderSpecial: render,
			Refuses:       refuses,
			Design:        design,
		},
	}
}

// isViewStorage knows the tables that the server makes to hold a materialized view's rows.
func isViewStorage(table string, _ func(string) bool) bool { return strings.HasPrefix(table, ".inner") }

func complete(cat *schema.Catalog) {
	followDistributed(cat)
	noteUnknownRelease(cat)
}
