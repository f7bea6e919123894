package starrocks

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Lengths count bytes.
const (
	varcharLimit = 65533
	// stringLimit is StarRocks's longest VARCHAR before 4.2, and the usual limit of Doris's STRING.
	stringLimit = 1 << 20
)

const (
	firstYear = 0
	lastYear  = 9999
)

var integerBits = map[string]uint{"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64, "largeint": 128}

var nestedFamilies = map[string]value.Family{"array": value.Array, "map": value.Map, "struct": value.Struct}

func isInteger(declared string) bool { return integerBits[declared] > 0 }

func domain(cat *schema.Catalog, column *schema.Column) value.Domain {
	return domainOf(cat, column.Type)
}

func domainOf(cat *schema.Catalog, declared string) value.Domain {
	container, parts := dialect.SplitNested(declared)
	if family, isNested := nestedFamilies[container]; isNested {
		elementOf := func(part string) value.Element { return value.Element{Domain: domainOf(cat, part)} }
		return dialect.Nested(family, parts, elementOf)
	}

	name, sizes := dialect.SplitType(declared)
	if isInteger(name) {
		return value.Int(integerBits[name], true)
	}

	switch name {
	case "boolean":
		return value.Domain{Family: value.Bool}
	case "float":
		return value.Float32(false)
	case "double":
		return value.Float64(false)
	case "decimal":
		return value.Decimal(sizes[0], sizes[1])
	case "char", "varchar", "string":
		return value.Domain{
			Family:  value.Text,
			Charset: value.UTF8,
			Bytes:   int64(cmp.Or(sizes[0], stringLimit)),
			// Doris has no binary type, and its strings take any bytes.
			AnyBytes: cat.Engine == schema.Doris,
		}
	case "varbinary":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0])}
	case "date":
		return value.Dates(firstYear, lastYear)
	case "datetime":
		fraction := sizes[0]
		if alwaysKeepsMicroseconds(cat) {
			fraction = maxFractionDigits
		}
		return value.Dates(firstYear, lastYear).WithClock(fraction, value.Naive)
	case "json", "variant":
		return value.Domain{Family: value.JSON}
	}
	return value.Domain{Name: declared}
}

// alwaysKeepsMicroseconds holds for StarRocks from 3.1 on, whose DATETIME takes no size.
func alwaysKeepsMicroseconds(cat *schema.Catalog) bool {
	isOld := strings.HasPrefix(cat.Version, "2.") || strings.HasPrefix(cat.Version, "3.0")
	return cat.Engine == schema.StarRocks && !isOld
}
