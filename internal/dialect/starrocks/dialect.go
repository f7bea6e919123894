// Package starrocks describes StarRocks and Doris, which share their ancestry and most of their DDL.
//
// A table has no constraints, but a model, which says what a second row with one key does:
// DUPLICATE keeps both, PRIMARY and UNIQUE replace the first, and AGGREGATE merges them
// column by column. In every model the key columns come first. Both engines speak MySQL's
// protocol, and quote as it does.
package starrocks

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// StarRocks is the dialect of StarRocks.
var StarRocks = newDialect(schema.StarRocks, "StarRocks", react, dialect.Markers{
	Strong: []string{"ENABLE_PERSISTENT_INDEX", "REPLICATED_STORAGE", "FAST_SCHEMA_EVOLUTION"},
	Weak:   []string{"REPLICATION_NUM", "DECIMAL64(", "DECIMAL128("},
})

// Doris is the dialect of Apache Doris.
var Doris = newDialect(schema.Doris, "Doris", dorisReact, dialect.Markers{
	Strong: []string{
		"REPLICATION_ALLOCATION", "LIGHT_SCHEMA_CHANGE", "ENABLE_UNIQUE_KEY_MERGE_ON_WRITE",
		"BUCKETS AUTO", "DATEV2", "DECIMALV3(",
	},
})

var sharedMarkers = dialect.Markers{Strong: []string{"ENGINE=OLAP", "DISTRIBUTED BY", "PROPERTIES("}}

// reaction is an engine's answer to a faulty write.
type reaction = func(dialect.Fault, value.Domain) dialect.Reaction

func newDialect(engine schema.Engine, title string, react reaction, markers dialect.Markers) *dialect.Dialect {
	return &dialect.Dialect{
		Engine:    engine,
		Family:    engine,
		Rows:      rows,
		Title:     title,
		Syntax:    newSyntax(engine),
		Markers:   markers.With(sharedMarkers),
		Obstacles: dialect.ExpiringRows,
		Traits: dialect.Traits{
			TablesKeepCase:     true,
			KeysMergeRows:      true,
			KeysComeFirst:      true,
			CopiesDefaults:     true,
			PlacesColumns:      true,
			RangesHaveStart:    true,
			AllowsNoPartitions: true,
			NullKey:            dialect.NullLowest,
			React:              react,
		},
		Types: dialect.Types{Domain: domain, Candidates: candidates},
		SQL: dialect.SQL{
			Client:        "mysql",
			Quote:         mysql.Quote,
			Literal:       mysql.Literal,
			Column:        columnDefinition,
			RenderSpecial: render,
			Refuses:       refuses,
			Design:        design,
		},
	}
}
