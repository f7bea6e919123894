package postgres

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// The limits of numbers, text and bytes.
const (
	maxPrecision  = 1000
	maxLength     = 83_886_080 // that of a bit string, which may be declared longer than a text
	maxValueBytes = 1 << 30
	// toastChars is the length from which a text may reach the 2 KB at which it is
	// moved out of its row, and so out of most log records.
	toastChars = 500
	// unboundedChars is the length from which a new column is a text, not a varchar.
	unboundedChars = 65535
	// The longest printed forms of a network address.
	macAddressChars = 23
	ipAddressChars  = 43
)

// The limits of times and intervals.
const (
	firstYear          = -4713
	lastYear           = 294276
	maxFraction        = 6
	maxWrittenFraction = 100 // more than maxFraction is only a warning
	maxIntervalMonths  = 12 * 178_000_000
	maxIntervalHours   = 24 * 2_000_000_000
)

// maxBaseTypes bounds a chain of CREATE DOMAINs, which in a doctored snapshot may be a loop.
const maxBaseTypes = 20

func (x *typeIndex) domain(cat *schema.Catalog, c *schema.Column) value.Domain {
	return x.domainOf(cat, c.Type, 0)
}

// domainOf takes the number of base types that have been followed to reach this one.
func (x *typeIndex) domainOf(cat *schema.Catalog, declared string, depth int) value.Domain {
	if elementType, isArray := strings.CutSuffix(declared, "[]"); isArray {
		element := x.domainOf(cat, elementType, depth)
		return value.Domain{
			Family:     value.Array,
			Elements:   []value.Element{{Domain: element}},
			Large:      true,
			NoEquality: element.NoEquality,
		}
	}

	if builtIn, found := builtInDomain(cat, declared); found {
		return builtIn
	}

	named := x.find(cat, declared)
	switch {
	case named == nil && x.rangeUnder(cat, declared) != nil:
		multirange := x.structuredDomain(cat, x.rangeUnder(cat, declared), depth)
		multirange.Name = extensionDomain(cat, declared).Name
		return multirange
	case named == nil:
		return extensionDomain(cat, declared)
	case named.Kind != "":
		return x.structuredDomain(cat, named, depth)
	case named.Base != "" && depth < maxBaseTypes:
		return x.domainOf(cat, named.Base, depth+1)
	}
	return value.Domain{Family: value.Enum, Labels: named.Labels}
}

// rangeUnder finds the range that a multirange was made with, by the name that the server gives one. It may return nil.
func (x *typeIndex) rangeUnder(cat *schema.Catalog, multirange string) *schema.UserType {
	if !strings.Contains(multirange, "multirange") {
		return nil
	}
	withWord := strings.Replace(multirange, "multirange", "range", 1)
	withoutSuffix := strings.Replace(multirange, "_multirange", "", 1)
	for _, name := range []string{withWord, withoutSuffix} {
		if named := x.find(cat, name); named != nil && named.Kind == schema.Range {
			return named
		}
	}
	return nil
}

// structuredDomain is that of a composite or a range. It stays opaque, as only the same type parses its printed form.
func (x *typeIndex) structuredDomain(cat *schema.Catalog, named *schema.UserType, depth int) value.Domain {
	// Each level can have many fields, so a loop must end far sooner than a chain of domains.
	const levels = 4
	d := value.Domain{Name: quote(named.Name)}
	if depth >= maxBaseTypes {
		return d
	}
	for _, field := range named.Fields {
		inner := x.domainOf(cat, field.Type, depth+maxBaseTypes/levels)
		d.Elements = append(d.Elements, value.Element{Name: field.Name, Domain: inner})
	}
	return d
}

// extensionTypes are the types of extensions whose values are known.
var extensionTypes = dialect.Words("citext geometry geography")

// extensionDomain leaves out the type's schema, which differs from side to side.
func extensionDomain(cat *schema.Catalog, declared string) value.Domain {
	qualified, _ := dialect.SplitType(declared)
	start := strings.LastIndex(qualified, ".") + 1
	if extensionTypes[qualified[start:]] {
		known, _ := builtInDomain(cat, declared[start:])
		return known
	}
	return value.Domain{Name: declared[start:]}
}

// isInterval tells the built-in type, with or without fields, from a user's interval_unit.
func isInterval(name string) bool { return name == "interval" || strings.HasPrefix(name, "interval ") }

func builtInDomain(cat *schema.Catalog, declared string) (value.Domain, bool) {
	name, sizes := dialect.SplitType(declared)
	hasSize := name != declared
	fraction := maxFraction
	if hasSize {
		fraction = sizes[0]
	}

	var d value.Domain
	switch name {
	case "smallint":
		d = value.Int(16, true)
	case "integer":
		d = value.Int(32, true)
	case "bigint":
		d = value.Int(64, true)
	case "oid":
		d = value.Int(32, false)
	case "numeric":
		d = value.Floating(0, 0)
		if hasSize {
			d = value.Decimal(sizes[0], sizes[1])
		}
		d.NaN = true
	case "money":
		d = moneyDomain()
	case "real":
		d = value.Float32(true)
	case "double precision":
		d = value.Float64(true)
	case "boolean":
		d = value.Domain{Family: value.Bool}

	case "text", "varchar", "char", "bpchar", "citext", "name", `"char"`:
		d = textDomain(cat, name, sizes[0])
	case "bytea":
		d = value.Domain{Family: value.Binary, Bytes: maxValueBytes, Large: true}
	case "bit", "varbit":
		d = value.Domain{Family: value.Bits, Chars: int64(sizes[0]), Padded: name == "bit"}

	case "date":
		d = value.Dates(firstYear, lastYear)
	case "timestamp":
		d = value.Dates(firstYear, lastYear).WithClock(fraction, value.Naive)
	case "timestamptz":
		d = value.Dates(firstYear, lastYear).WithClock(fraction, value.Instant)
	case "time":
		d = value.Domain{Family: value.Time}.WithClock(fraction, value.Naive)
	case "timetz":
		d = value.Domain{Family: value.Time}.WithClock(fraction, value.Offset)

	case "uuid":
		d = value.Domain{Family: value.UUID}
	case "json", "jsonb":
		d = value.Domain{Family: value.JSON, Large: true, NoEquality: name == "json", Charset: charsets.Resolve(cat.Charset)}
	case "xml":
		d = value.Domain{Family: value.XML, Large: true, NoEquality: true, Charset: charsets.Resolve(cat.Charset)}
	case "inet", "cidr":
		d = value.Domain{Name: name, Charset: value.ASCII, Chars: ipAddressChars}
	case "macaddr", "macaddr8":
		d = value.Domain{Name: name, Charset: value.ASCII, Chars: macAddressChars}
	case "geometry", "geography":
		d = spatialDomain(declared)
	case "point", "line", "lseg", "box", "path", "polygon", "circle":
		d = value.Domain{Name: name, NoEquality: true, Charset: value.ASCII}

	default:
		if !isInterval(name) {
			return value.Domain{}, false
		}
		d = intervalDomain(name, fraction)
	}
	return d, true
}

// spatialDomain takes a type of PostGIS, such as geometry(point,4326).
func spatialDomain(declared string) value.Domain {
	_, arguments, _ := strings.Cut(strings.ToLower(strings.TrimSuffix(declared, ")")), "(")
	shape, srid, _ := strings.Cut(arguments, ",")
	return value.Spatial(strings.TrimSpace(shape), strings.TrimSpace(srid))
}

// moneyDomain is a 64-bit count of cents.
func moneyDomain() value.Domain {
	cents := value.Int(64, true)
	centsInUnit := big.NewRat(100, 1)
	return value.Domain{
		Family: value.Number,
		Scale:  2,
		Min:    new(big.Rat).Quo(cents.Min, centsInUnit),
		Max:    new(big.Rat).Quo(cents.Max, centsInUnit),
	}
}

// textDomain takes a length of 0 for a type that states none.
func textDomain(cat *schema.Catalog, name string, length int) value.Domain {
	text := value.Domain{
		Family:  value.Text,
		Charset: charsets.Resolve(cat.Charset),
		Chars:   int64(length),
		Padded:  name == "char",
		NoNUL:   true,
		Large:   length == 0 || length > toastChars,
	}
	if length != 0 {
		if charsets.ChecksNothing(cat.Charset) {
			text.Bytes = text.Chars // each byte counts as a character
		}
		return text
	}

	switch name {
	case "name":
		text.Bytes = nameLimit
	case `"char"`:
		text.Bytes = 1
	default:
		text.Bytes = maxValueBytes
	}
	return text
}

// intervalDomain cuts an interval off after the last field in its name, as in "interval day to minute".
func intervalDomain(name string, fraction int) value.Domain {
	interval := value.Domain{Family: value.Interval, Months: maxIntervalMonths}

	endsAtMonths := strings.HasSuffix(name, "year") || strings.HasSuffix(name, "month")
	if !endsAtMonths {
		interval.Hours = maxIntervalHours
	}
	hasSeconds := name == "interval" || strings.HasSuffix(name, "second")
	if hasSeconds {
		interval.Fraction = fraction
	}
	return interval
}

func candidates(_ *schema.Catalog, want value.Domain, _ bool) []change.Type {
	return dialect.Plain(candidateNames(want)...)
}

func candidateNames(want value.Domain) []string {
	switch want.Family {
	case value.Number:
		if want.Scale == value.AnyScale {
			return []string{"numeric"}
		}
		return []string{"smallint", "integer", "bigint", numericType(dialect.DecimalSize(want, maxPrecision, maxPrecision))}
	case value.Float:
		return []string{"real", "double precision"}
	case value.Bool:
		return []string{"boolean"}
	case value.Text:
		if chars := want.MaxChars(); chars > 0 && chars < unboundedChars {
			return []string{fmt.Sprintf("varchar(%d)", chars)}
		}
		return []string{"text"}
	case value.Binary:
		return []string{"bytea"}
	case value.Bits:
		return []string{bitsType(want)}
	case value.Timestamp:
		return []string{"date", clockType("timestamp", want)}
	case value.Time:
		return []string{clockType("time", want), "interval"}
	case value.Interval:
		return []string{"interval"}
	case value.UUID:
		return []string{"uuid"}
	case value.JSON, value.Map, value.Struct:
		return []string{"jsonb"}
	case value.XML:
		return []string{"xml"}
	case value.Array:
		var arrays []string
		for _, element := range candidateNames(want.Elements[0].Domain) {
			arrays = append(arrays, element+"[]")
		}
		return append(arrays, "text[]")
	}
	return nil
}

func bitsType(want value.Domain) string {
	name := "varbit"
	if want.Padded {
		name = "bit"
	}
	if want.Chars > 0 {
		return fmt.Sprintf("%s(%d)", name, want.Chars)
	}
	return name
}

// clockType writes "time" or "timestamp" with the zone and the fraction of a domain.
func clockType(name string, want value.Domain) string {
	if want.Zone != value.Naive {
		name += "tz"
	}
	return withFraction(name, want.Fraction)
}
