package clickhouse

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// Nullable can wrap neither the types that take NULL as they are, nor those that never do.
var (
	holdsNull = regexp.MustCompile(`^(Variant|Dynamic|SimpleAggregateFunction\(\w+, Nullable)\b`)
	neverNull = regexp.MustCompile(`^(Array|Map|Tuple|Point|Ring|(Multi)?(LineString|Polygon)|(Simple)?AggregateFunction)\b`)
)

func nullable(declared string) string { return "Nullable(" + declared + ")" }

// splitNullable turns a type as the server writes it into the model's type and NotNull.
func splitNullable(full string) (declared string, notNull bool) {
	isWrapped := strings.HasPrefix(strings.TrimPrefix(full, "LowCardinality("), "Nullable(")
	if !isWrapped {
		return full, !holdsNull.MatchString(full)
	}
	unwrapped := strings.Replace(full, "Nullable(", "", 1)
	return strings.TrimSuffix(unwrapped, ")"), false
}

// fullType is the inverse of splitNullable.
func fullType(column schema.Column) string {
	if column.NotNull || neverNull.MatchString(column.Type) || holdsNull.MatchString(column.Type) {
		return column.Type
	}
	if inner, isLowCardinality := strings.CutPrefix(column.Type, "LowCardinality("); isLowCardinality {
		return "LowCardinality(" + nullable(strings.TrimSuffix(inner, ")")) + ")"
	}
	return nullable(column.Type)
}
