package clickhouse

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	secondsPerDay  = 24 * 60 * 60
	maxHoursOfTime = 999

	// The years of Date32, and of DateTime64 before fullRangeRelease.
	firstTableYear = 1900
	lastTableYear  = 2299
	// fullRangeRelease keeps whatever years a DateTime64's ticks reach. Earlier releases clamp them.
	fullRangeRelease = 26
)

var integerBits = map[string]uint{"Int8": 8, "Int16": 16, "Int32": 32, "Int64": 64, "Int128": 128, "Int256": 256}

var nestedFamilies = map[string]value.Family{"Array": value.Array, "Map": value.Map, "Tuple": value.Struct}

func domain(cat *schema.Catalog, column *schema.Column) value.Domain {
	return element(cat, column.Type).Domain
}

func element(cat *schema.Catalog, declared string) value.Element {
	name, args := dialect.SplitNested(declared)

	isWrapper := name == "Nullable" || name == "LowCardinality" || name == "SimpleAggregateFunction"
	if isWrapper && len(args) > 0 {
		wrapped := element(cat, args[len(args)-1])
		if name == "Nullable" {
			wrapped.NotNull = false
		}
		return wrapped
	}

	if family, isNested := nestedFamilies[name]; isNested {
		elementOf := func(part string) value.Element { return element(cat, part) }
		return value.Element{NotNull: true, Domain: dialect.Nested(family, args, elementOf)}
	}
	return value.Element{NotNull: true, Domain: scalarDomain(cat, declared)}
}

func scalarDomain(cat *schema.Catalog, declared string) value.Domain {
	name, sizes := dialect.SplitType(declared)

	signedName, unsigned := strings.CutPrefix(name, "U")
	if bits, isInteger := integerBits[signedName]; isInteger {
		return value.Int(bits, !unsigned)
	}

	switch name {
	case "Float32":
		return value.Float32(true)
	case "Float64":
		return value.Float64(true)
	case "Decimal":
		return value.Decimal(sizes[0], sizes[1])
	case "Bool":
		return value.Domain{Family: value.Bool}
	case "String", "FixedString":
		return value.Domain{
			Family:   value.Text,
			Charset:  value.UTF8,
			AnyBytes: true,
			Bytes:    int64(sizes[0]),
			Padded:   sizes[0] > 0,
		}
	case "UUID":
		return value.Domain{Family: value.UUID}
	case "JSON", "Object":
		return value.Domain{Family: value.JSON}
	case "Time", "Time64":
		return value.Domain{Family: value.Time, Hours: maxHoursOfTime}.WithClock(sizes[0], value.Naive)
	case "Date": // 16 bits of days
		return sinceEpoch((math.MaxUint16+1)*secondsPerDay - 1)
	case "Date32":
		return value.Dates(firstTableYear, lastTableYear)
	case "DateTime": // 32 bits of seconds
		return sinceEpoch(math.MaxUint32).WithClock(0, value.Instant)
	case "DateTime64":
		return value.Dates(dateTime64Years(cat, sizes[0])).WithClock(sizes[0], value.Instant)
	case "Enum8", "Enum16":
		return value.Domain{Family: value.Enum, Labels: labelsOf(declared)}
	}
	return value.Domain{Name: declared}
}

func sinceEpoch(lastSecond int64) value.Domain {
	return value.Domain{Family: value.Timestamp, First: time.Unix(0, 0).UTC(), Last: time.Unix(lastSecond, 0).UTC()}
}

func dateTime64Years(cat *schema.Catalog, fraction int) (first, last int) {
	first, last = yearsOfTicks(fraction)

	major, _, _ := strings.Cut(cat.Version, ".")
	release, err := strconv.Atoi(major)
	clamps := err == nil && release < fullRangeRelease && cat.Engine == schema.ClickHouse
	if clamps {
		return firstTableYear, min(last, lastTableYear)
	}
	return first, last
}

// noteUnknownRelease adds a caveat where the years that a column holds depend on a release that the catalog does not tell.
func noteUnknownRelease(cat *schema.Catalog) {
	caveat := schema.Caveat{
		What: "the years that DateTime64 holds",
		Why: fmt.Sprintf("the release is not known; before release %d, it keeps only %d to %d, and clamps the others",
			fullRangeRelease, firstTableYear, lastTableYear),
	}
	hasTicks := func(table *schema.Table) bool {
		return slices.ContainsFunc(table.Columns, func(c schema.Column) bool { return strings.Contains(c.Type, "DateTime64") })
	}
	isUnknown := cat.Version == "" && cat.Engine == schema.ClickHouse
	if isUnknown && slices.ContainsFunc(cat.Tables, hasTicks) && !slices.Contains(cat.Caveats, caveat) {
		cat.Caveats = append(cat.Caveats, caveat)
	}
}

// yearsOfTicks gives the whole years, from 1 to 9999, that 64 bits of ticks reach with so many decimals of a second.
func yearsOfTicks(fraction int) (first, last int) {
	switch fraction {
	case 9:
		return 1678, 2261
	case 8:
		return 1, 4891
	}
	return 1, 9999
}
