package starrocks

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// The table models, as a table's Storage names them. The DUPLICATE model is the usual one, and has no name.
const (
	primaryModel   = "primary"
	uniqueModel    = "unique"
	aggregateModel = "aggregate"
	// unsorted is Doris's DUPLICATE model with no sort key.
	unsorted = "unsorted"
)

const (
	// withoutKeys is the property by which Doris takes a table with no sort key.
	withoutKeys = "enable_duplicate_without_keys_by_default"
	// keyWord marks a key column in ALTER TABLE.
	keyWord = "KEY"
	// keepsLast is the aggregate that takes the newest value.
	keepsLast = "REPLACE"
	// impliedSortKey is how many columns the engines sort by when the DDL names none.
	impliedSortKey = 3
)

// aggregates say how the AGGREGATE model merges a value column.
var aggregates = []string{
	"SUM", "MIN", "MAX", keepsLast, "REPLACE_IF_NOT_NULL",
	"HLL_UNION", "BITMAP_UNION", "PERCENTILE_UNION", "QUANTILE_UNION", "GENERIC",
}

var keyTypes = dialect.Words("boolean tinyint smallint int bigint largeint decimal char varchar date datetime ipv4 ipv6")

func isAggregated(column schema.Column) bool { return slices.Contains(aggregates, column.Clauses) }

// isHidden reports whether Doris adds the column by itself.
func isHidden(column string) bool { return strings.HasPrefix(column, "__DORIS_") }

// canBeInKey reports whether a column's type may be in a key or sort key.
func canBeInKey(column schema.Column) bool {
	name, _ := dialect.SplitType(column.Type)
	return keyTypes[name]
}

// isKeyColumn reports whether a column is a key column in the engines' sense, which takes in a DUPLICATE KEY.
func isKeyColumn(table *schema.Table, column string) bool {
	keyColumns := catalog.ColumnNames(table)[:catalog.LeadingKeys(table)]
	return slices.Contains(keyColumns, column)
}
