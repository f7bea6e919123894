package clickhouse

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// widestScale leaves half of the widest Decimal for the digits before the point.
const widestScale = maxPrecision / 2

func candidates(cat *schema.Catalog, want value.Domain, _ bool) []change.Type {
	switch want.Family {
	case value.Number, value.Bits:
		return numberCandidates(want.AsNumber())
	case value.Float:
		return dialect.Plain("Float32", "Float64")
	case value.Bool:
		if cat.Engine == schema.ClickHouse {
			return dialect.Plain("Bool")
		}
		return dialect.Plain("UInt8")
	case value.Text, value.Binary:
		return dialect.Plain("String")
	case value.Enum:
		return dialect.Plain(extendEnum("", want.Labels))
	case value.UUID:
		return dialect.Plain("UUID")
	case value.Timestamp:
		return dialect.Plain("Date", "Date32", "DateTime('UTC')", fmt.Sprintf("DateTime64(%d, 'UTC')", want.Fraction))
	case value.Array:
		return dialect.Plain("Array(" + elementCandidates(cat, want) + ")")
	case value.Map:
		return dialect.Plain("Map(" + elementCandidates(cat, want) + ")")
	case value.Struct:
		return dialect.Plain("Tuple(" + elementCandidates(cat, want) + ")")
	}
	return nil
}

func numberCandidates(want value.Domain) []change.Type {
	integer := "Int"
	if want.Min != nil && want.Min.Sign() >= 0 {
		integer = "UInt"
	}
	decimal := decimalType(dialect.DecimalSize(want, maxPrecision, widestScale))
	return dialect.Plain(integer+"8", integer+"16", integer+"32", integer+"64", decimal)
}

// elementCandidates writes the arguments of a nested type.
func elementCandidates(cat *schema.Catalog, want value.Domain) string {
	if len(want.Elements) == 0 {
		return "String"
	}

	types := dialect.Types{Domain: domain, Candidates: candidates}
	var parts []string
	for i, part := range want.Elements {
		declared := dialect.Smallest(types, cat, part.Domain)

		// Neither a nested type nor a map's key can be Nullable.
		isNested := len(part.Domain.Elements) > 0
		isMapKey := want.Family == value.Map && i == 0
		if !part.NotNull && !isNested && !isMapKey {
			declared = nullable(declared)
		}
		parts = append(parts, dialect.Field(part.Name, declared))
	}
	return strings.Join(parts, ", ")
}
