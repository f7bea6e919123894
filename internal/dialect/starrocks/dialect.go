// Package starrocks describes StarRocks and Doris, which share their ancestry and most of their DDL.
package starrocks

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// The two dialects.
var (
	StarRocks = newDialect(schema.StarRocks, "StarRocks", dialect.Markers{
		Strong: []string{"ENABLE_PERSISTENT_INDEX", "REPLICATED_STORAGE", "FAST_SCHEMA_EVOLUTION"},
		Weak:   []string{"REPLICATION_NUM", "DECIMAL64(", "DECIMAL128("},
	})
	Doris = newDialect(schema.Doris, "Doris", dialect.Markers{
		Strong: []string{
			"REPLICATION_ALLOCATION", "LIGHT_SCHEMA_CHANGE", "ENABLE_UNIQUE_KEY_MERGE_ON_WRITE",
			"BUCKETS AUTO", "DATEV2", "DECIMALV3(",
		},
	})
)

func newDialect(engine schema.Engine, title string, markers dialect.Markers) *dialect.Dialect {
	syntax := newSyntax(engine)
	return &dialect.Dialect{
		Engine: engine, Kin: engine, Title: title, Syntax: syntax, Markers: markers.With(dialect.Markers{Strong: []string{"ENGINE=OLAP", "DISTRIBUTED BY", "PROPERTIES("}}),
		Traits: dialect.Traits{KeysMergeRows: true, PlacesColumns: true, TablesKeepCase: true, RangesHaveStart: true, KeysComeFirst: true, NullKey: dialect.NullLowest, React: react},
		Types:  dialect.Types{Domain: domain, Candidates: candidates},
		SQL:    dialect.SQL{Client: "mysql", Quote: mysql.Quote, Literal: mysql.Literal, Column: column, Own: render, Refuses: refuses, Design: design},
	}
}

// react is what a stream load does that is not strict and filters no rows.
func react(f dialect.Fault, _ value.Domain) dialect.Reaction {
	switch f {
	case dialect.NoColumn:
		return dialect.Reaction{Silently: "is ignored by the load"}
	case dialect.OutOfRange, dialect.BadValue, dialect.BadDate:
		return dialect.Reaction{Silently: "becomes NULL in a load that is not strict"}
	case dialect.TooLong, dialect.NullRefused, dialect.NoPartition:
		return dialect.Reaction{Code: `"too many filtered rows"`}
	}
	return dialect.Reaction{}
}

// aggregates say how the AGGREGATE model merges a value column.
var aggregates = strings.Fields("SUM MIN MAX REPLACE REPLACE_IF_NOT_NULL HLL_UNION BITMAP_UNION PERCENTILE_UNION QUANTILE_UNION GENERIC")

func isAggregated(c schema.Column) bool { return slices.Contains(aggregates, c.Clauses) }

// isHidden reports whether Doris adds the column by itself.
func isHidden(column string) bool { return strings.HasPrefix(column, "__DORIS_") }
