package lake

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Decimals of a second.
const (
	milliseconds = 3
	microseconds = 6
	nanoseconds  = 9
)

var (
	// icebergDates stands for a range that is wider than any that matters.
	icebergDates = value.Dates(-9999, 99999)
	// nanosecondDates are the whole years that 64 bits of nanoseconds reach.
	nanosecondDates = value.Dates(1678, 2261)
	flinkDates      = value.Dates(0, 9999)
)

var icebergFamilies = map[string]value.Family{"list": value.Array, "map": value.Map, "struct": value.Struct}

var paimonFamilies = map[string]value.Family{"ARRAY": value.Array, "MULTISET": value.Array, "MAP": value.Map, "ROW": value.Struct}

var paimonIntegerBits = map[string]uint{"TINYINT": 8, "SMALLINT": 16, "INT": 32, "BIGINT": 64}

func icebergDomain(_ *schema.Catalog, column *schema.Column) value.Domain {
	return icebergDomainOf(column.Type)
}

func icebergDomainOf(declared string) value.Domain {
	container, parts := dialect.SplitNested(declared)
	if family, isNested := icebergFamilies[container]; isNested {
		return dialect.Nested(family, parts, func(part string) value.Element { return value.Element{Domain: icebergDomainOf(part)} })
	}

	// The size of fixed[16] is in square brackets.
	name, sizes := dialect.SplitType(strings.Replace(declared, "[", "(", 1))
	switch name {
	case "boolean":
		return value.Domain{Family: value.Bool}
	case "int":
		return value.Int(32, true)
	case "long":
		return value.Int(64, true)
	case "float":
		return value.Float32(true)
	case "double":
		return value.Float64(true)
	case "decimal":
		return value.Decimal(sizes[0], sizes[1])
	case "date":
		return icebergDates
	case "time":
		return value.Domain{Family: value.Time}.WithClock(microseconds, value.Naive)
	case "timestamp":
		return icebergDates.WithClock(microseconds, value.Naive)
	case "timestamptz":
		return icebergDates.WithClock(microseconds, value.Instant)
	case "timestamp_ns":
		return nanosecondDates.WithClock(nanoseconds, value.Naive)
	case "timestamptz_ns":
		return nanosecondDates.WithClock(nanoseconds, value.Instant)
	case "string":
		return value.Domain{Family: value.Text, Charset: value.UTF8}
	case "uuid":
		return value.Domain{Family: value.UUID}
	case "binary", "fixed":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0]), Padded: name == "fixed"}
	case "variant":
		return value.Domain{Family: value.JSON}
	case "geometry", "geography":
		return value.Domain{Name: value.Geometry}
	}
	return value.Domain{Name: declared}
}

func paimonDomain(_ *schema.Catalog, column *schema.Column) value.Domain {
	return paimonDomainOf(column.Type)
}

func paimonDomainOf(declared string) value.Domain {
	container, parts := dialect.SplitNested(declared)
	if family, isNested := paimonFamilies[container]; isNested {
		return dialect.Nested(family, parts, func(part string) value.Element { return value.Element{Domain: paimonDomainOf(part)} })
	}

	name, sizes := dialect.SplitType(declared)
	switch name {
	case "TINYINT", "SMALLINT", "INT", "BIGINT":
		return value.Int(paimonIntegerBits[name], true)
	case "CHAR", "VARCHAR", "STRING":
		return value.Domain{Family: value.Text, Charset: value.UTF8, Chars: int64(sizes[0])}
	case "BINARY", "VARBINARY", "BYTES", "BLOB":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0])}
	case "TIME":
		// It is stored in milliseconds, whatever it declares.
		return value.Domain{Family: value.Time}.WithClock(min(sizes[0], milliseconds), value.Naive)
	case "TIMESTAMP":
		if strings.HasSuffix(declared, "ZONE") {
			return flinkDates.WithClock(sizes[0], value.Instant)
		}
		return flinkDates.WithClock(sizes[0], value.Naive)
	}

	// BOOLEAN, FLOAT, DOUBLE, DECIMAL, DATE and VARIANT are as in Iceberg.
	return icebergDomainOf(strings.ToLower(declared))
}
