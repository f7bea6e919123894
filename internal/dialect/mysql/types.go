package mysql

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// The limits of the types that take no size.
const (
	firstYearOfDate = 1000
	lastYearOfDate  = 9999
	firstYearOfYear = 1901
	lastYearOfYear  = 2155
	maxHoursOfTime  = 838
	longestAddress  = len("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff")
)

var integerBits = map[string]uint{"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}

var geometryTypes = dialect.Words("geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection")

// lobSizes are the prefixes of TEXT and BLOB. Each stores its length in one byte more than the one before.
var lobSizes = []string{"tiny", "", "medium", "long"}

func lobBytes(size string) int64 {
	lengthBytes := slices.Index(lobSizes, size) + 1
	return 1<<(8*lengthBytes) - 1
}

// isText reports whether a type has a character set.
func isText(declared string) bool {
	name, _, _ := strings.Cut(declared, "(")
	return strings.HasSuffix(name, "char") || strings.HasSuffix(name, "text") || name == "enum" || name == "set"
}

func domain(cat *schema.Catalog, column *schema.Column) value.Domain {
	if isText(column.Type) {
		return textDomain(cat, column)
	}

	declared, _, unsigned := strings.Cut(column.Type, " unsigned")
	name, sizes := dialect.SplitType(declared)
	hasSize := name != declared

	switch name {
	case "tinyint", "smallint", "mediumint", "int", "bigint":
		integers := value.Int(integerBits[name], !unsigned)
		integers.Flag = hasSize // only tinyint(1) keeps its size
		return integers
	case "decimal", "float", "double":
		numbers := fractionalDomain(declared)
		if unsigned {
			numbers.Min = new(big.Rat)
		}
		return numbers
	case "year":
		return value.Domain{
			Family:  value.Number,
			Integer: true,
			Min:     big.NewRat(firstYearOfYear, 1),
			Max:     big.NewRat(lastYearOfYear, 1),
		}
	case "bit":
		return value.Domain{Family: value.Bits, Chars: int64(sizes[0]), Padded: true}
	case "binary", "varbinary":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0]), Padded: name == "binary"}
	case "tinyblob", "blob", "mediumblob", "longblob":
		return value.Domain{Family: value.Binary, Bytes: lobBytes(strings.TrimSuffix(name, "blob")), Large: true}
	case "date", "datetime", "timestamp":
		return dateDomain(name, sizes[0])
	case "time":
		return value.Domain{Family: value.Time, Hours: maxHoursOfTime}.WithClock(sizes[0], value.Naive)
	case "json":
		return value.Domain{Family: value.JSON, Large: true}
	case "uuid":
		return value.Domain{Family: value.UUID}
	case "inet4", "inet6":
		return value.Domain{Name: column.Type, Charset: value.ASCII, Chars: int64(longestAddress)}
	}

	if geometryTypes[name] {
		_, srid, _ := strings.Cut(column.Clauses, "SRID ")
		return value.Spatial(name, srid)
	}
	return value.Domain{Name: column.Type}
}

// fractionalDomain serves DECIMAL, FLOAT and DOUBLE. FLOAT(M,D) is a float that is rounded and bounded like a decimal.
func fractionalDomain(declared string) value.Domain {
	name, sizes := dialect.SplitType(declared)
	if name == "decimal" {
		return value.Decimal(sizes[0], sizes[1])
	}

	floats := value.Float64(false)
	if name == "float" {
		floats = value.Float32(false)
	}
	if hasSize := name != declared; hasSize {
		decimals := value.Decimal(sizes[0], sizes[1])
		floats.Min = decimals.Min
		floats.Max = decimals.Max
		floats.Scale = decimals.Scale
	}
	return floats
}

func dateDomain(name string, fraction int) value.Domain {
	dates := value.Dates(firstYearOfDate, lastYearOfDate)
	dates.ZeroDate = true

	switch name {
	case "datetime":
		return dates.WithClock(fraction, value.Naive)
	case "timestamp":
		// Second 0 stands for the zero date.
		dates.First = time.Unix(1, 0).UTC()
		dates.Last = time.Unix(math.MaxInt32, 0).UTC()
		return dates.WithClock(fraction, value.Instant)
	}
	return dates
}

func charsetOf(cat *schema.Catalog, column *schema.Column) *value.Charset {
	return charsets.Resolve(cmp.Or(column.Charset, cat.Charset))
}

func textDomain(cat *schema.Catalog, column *schema.Column) value.Domain {
	name, sizes := dialect.SplitType(column.Type)
	charset := charsetOf(cat, column)

	switch name {
	case "char", "varchar":
		// A limit of 0 would mean none, so CHAR(0) counts as CHAR(1).
		return value.Domain{Family: value.Text, Charset: charset, Chars: int64(max(sizes[0], 1)), Padded: name == "char"}
	case "enum":
		return value.Domain{Family: value.Enum, Charset: charset, Labels: labelsOf(column.Type)}
	case "set":
		return value.Domain{Family: value.Set, Charset: charset, Labels: labelsOf(column.Type)}
	}
	return value.Domain{Family: value.Text, Charset: charset, Bytes: lobBytes(strings.TrimSuffix(name, "text")), Large: true}
}

func labelsOf(declared string) []string {
	var labels []string
	for _, token := range ddl.Tokenize(Syntax, declared) {
		if token.Kind == ddl.String {
			labels = append(labels, token.Text)
		}
	}
	return labels
}
