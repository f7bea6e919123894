package clickhouse

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	aliases = map[string]string{"TINYINT": "Int8", "SMALLINT": "Int16", "MEDIUMINT": "Int32", "INT": "Int32", "INTEGER": "Int32", "BIGINT": "Int64",
		"FLOAT": "Float32", "REAL": "Float32", "DOUBLE": "Float64", "DOUBLE PRECISION": "Float64", "BOOLEAN": "Bool", "BOOL": "Bool", "DATE": "Date", "DATE32": "Date32",
		"STRING": "String", "UUID": "UUID", "JSON": "JSON", "INT1": "Int8", "BYTE": "Int8", "SIGNED": "Int64", "UNSIGNED": "UInt64", "YEAR": "UInt16",
		"BIT": "UInt64", "SINGLE": "Float32", "INET4": "IPv4", "INET6": "IPv6", "TIME": "Time"}
	stringAliases = regexp.MustCompile(`^(N?(VAR)?CHAR\w*|(NATIONAL )?(CHAR|CHARACTER|NCHAR)( VARYING)?|VARBINARY|BYTEA|CLOB|(TINY|MEDIUM|LONG)?(TEXT|BLOB))$`)
	// These types take NULL as they are, and those never do; Nullable wraps neither.
	holdsNull   = regexp.MustCompile(`^(Variant|Dynamic|SimpleAggregateFunction\(\w+, Nullable)\b`)
	neverNull   = regexp.MustCompile(`^(Array|Map|Tuple|Point|Ring|(Multi)?(LineString|Polygon)|(Simple)?AggregateFunction)\b`)
	integerType = regexp.MustCompile(`^(U?)Int(8|16|32|64|128|256)$`)
)

// parseType keeps the outermost Nullable out of the type, since the model has NotNull for that.
func parseType(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) {
	c.Type = spell(p, spec)
	c.NotNull = !holdsNull.MatchString(c.Type)
	if bare := strings.Replace(c.Type, "Nullable(", "", 1); strings.HasPrefix(strings.TrimPrefix(c.Type, "LowCardinality("), "Nullable(") {
		c.Type, c.NotNull = strings.TrimSuffix(bare, ")"), false
	}
}

func spell(p *ddl.Parser, spec ddl.TypeSpec) string {
	name, raw := spec.Name, spec.Path[0]
	arguments := func(write func([]ddl.Token) string) string {
		return dialect.When(len(spec.Args) > 0, "("+dialect.JoinEach(spec.Args, ", ", write)+")")
	}
	switch {
	case stringAliases.MatchString(name):
		return "String"
	case aliases[name] != "" && (name != "JSON" || len(spec.Args) == 0):
		return dialect.When(spec.Unsigned && strings.HasPrefix(aliases[name], "Int"), "U") + aliases[name]
	case name == "FIXEDSTRING" || name == "BINARY":
		return fmt.Sprintf("FixedString(%d)", spec.Size(p, 0, 1, 1, 1<<24))
	case name == "DECIMAL" || name == "NUMERIC" || name == "DEC" || name == "FIXED":
		return fmt.Sprintf("Decimal(%d, %d)", spec.Size(p, 0, 10, 1, 76), spec.Size(p, 1, 0, 0, 76))
	case strings.HasPrefix(name, "DECIMAL"):
		return fmt.Sprintf("Decimal(%d, %d)", map[string]int{"32": 9, "64": 18, "128": 38, "256": 76}[name[len("DECIMAL"):]], spec.Size(p, 0, 0, 0, 76))
	case name == "DATETIME64" && len(spec.Args) == 0:
		return "DateTime64(3)"
	case name == "DATETIME64", (name == "DATETIME" || name == "TIMESTAMP") && len(spec.Args) > 0 && len(spec.Args[0]) > 0 && spec.Args[0][0].Kind == ddl.Number:
		spec.Size(p, 0, 0, 0, 9)
		return "DateTime64" + arguments(ddl.Join)
	case name == "DATETIME" || name == "DATETIME32" || name == "TIMESTAMP":
		return "DateTime" + arguments(ddl.Join)
	case name == "VARIANT":
		var members []string
		for _, arg := range spec.Args {
			members = append(members, spellPart(p.Sub(arg), false))
		}
		return "Variant(" + strings.Join(slices.Sorted(slices.Values(members)), ", ") + ")"
	case strings.HasPrefix(name, "ENUM"):
		return spellEnum(p, spec)
	case name == "NULLABLE" || name == "LOWCARDINALITY" || name == "ARRAY" || name == "MAP" || name == "TUPLE" || name == "NESTED":
		if len(spec.Args) == 0 {
			p.Fail("%s needs the type of its values", raw)
		}
		return raw + arguments(func(arg []ddl.Token) string { return spellPart(p.Sub(arg), name == "TUPLE" || name == "NESTED") })
	}
	return raw + arguments(ddl.Join)
}

func spellPart(p *ddl.Parser, mayBeNamed bool) string {
	name := ""
	if ahead := *p; mayBeNamed && ahead.Next().Kind != ddl.End && ahead.Peek().Kind == ddl.Word && !ahead.Is("NULL") && !ahead.Is("NOT") {
		name = p.Name()
	}
	declared := spell(p, p.TypeSpec())
	if p.Accept("NULL") { // ByteHouse's MySQL dialect
		declared = "Nullable(" + declared + ")"
	}
	return dialect.Field(name, declared)
}

func domain(cat *schema.Catalog, c *schema.Column) value.Domain { return element(cat, c.Type).Domain }

func element(cat *schema.Catalog, declared string) value.Element {
	name, args := dialect.SplitNested(declared)
	if (name == "Nullable" || name == "LowCardinality" || name == "SimpleAggregateFunction") && len(args) > 0 {
		inner := element(cat, args[len(args)-1])
		inner.NotNull = inner.NotNull && name != "Nullable"
		return inner
	}
	if family, nested := map[string]value.Family{"Array": value.Array, "Map": value.Map, "Tuple": value.Struct}[name]; nested {
		return value.Element{NotNull: true, Domain: dialect.Nested(family, args, func(part string) value.Element { return element(cat, part) })}
	}
	return value.Element{NotNull: true, Domain: scalar(cat, declared)}
}

func between(first, last string) value.Domain {
	from, _ := time.Parse(time.DateOnly, first) // the dates are constants
	to, _ := time.Parse(time.DateTime, last)
	return value.Domain{Family: value.Timestamp, First: from, Last: to}
}

func scalar(cat *schema.Catalog, declared string) value.Domain {
	name, sizes := dialect.SplitType(declared)
	if match := integerType.FindStringSubmatch(name); match != nil {
		bits, _ := strconv.Atoi(match[2]) // the pattern allows only digits
		return value.Int(uint(bits), match[1] == "")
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
		return value.Domain{Family: value.Text, Charset: value.UTF8, AnyBytes: true, Bytes: int64(sizes[0]), Padded: sizes[0] > 0}
	case "UUID":
		return value.Domain{Family: value.UUID}
	case "JSON", "Object":
		return value.Domain{Family: value.JSON}
	case "Time", "Time64":
		return value.Domain{Family: value.Time, Clock: true, Hours: 999, Fraction: sizes[0]}
	case "Date":
		return between("1970-01-01", "2149-06-06 23:59:59")
	case "Date32":
		return value.Dates(1900, 2299)
	case "DateTime":
		return between("1970-01-01", "2106-02-07 06:28:15").WithClock(0, value.Instant)
	case "DateTime64":
		// Release 26 keeps whatever years 64 bits of ticks reach; earlier ones clamp them.
		first, last := 1, 9999
		if years, finer := map[int][2]int{8: {1, 4891}, 9: {1678, 2261}}[sizes[0]]; finer {
			first, last = years[0], years[1]
		}
		if major, err := strconv.Atoi(strings.Split(cat.Version, ".")[0]); err == nil && major < 26 && cat.Engine == schema.ClickHouse {
			first, last = 1900, min(last, 2299)
		}
		return value.Dates(first, last).WithClock(sizes[0], value.Instant)
	case "Enum8", "Enum16":
		return value.Domain{Family: value.Enum, Labels: textsOf(declared)}
	}
	return value.Domain{Name: declared}
}

func candidates(cat *schema.Catalog, want value.Domain, _ bool) []change.Type {
	switch want.Family {
	case value.Number, value.Bits:
		want = want.AsNumber()
		sign := dialect.When(want.Min != nil && want.Min.Sign() >= 0, "U")
		precision, scale := dialect.DecimalSize(want, 76, 38)
		return dialect.Plain(sign+"Int8", sign+"Int16", sign+"Int32", sign+"Int64", fmt.Sprintf("Decimal(%d, %d)", precision, scale))
	case value.Float:
		return dialect.Plain("Float32", "Float64")
	case value.Bool:
		return dialect.Plain(map[bool]string{true: "Bool", false: "UInt8"}[cat.Engine == schema.ClickHouse])
	case value.Text, value.Binary:
		return dialect.Plain("String")
	case value.Enum:
		return dialect.Plain(extendEnum("", want.Labels))
	case value.UUID:
		return dialect.Plain("UUID")
	case value.Timestamp:
		return dialect.Plain("Date", "Date32", "DateTime('UTC')", fmt.Sprintf("DateTime64(%d, 'UTC')", want.Fraction))
	case value.Array, value.Map, value.Struct:
		types := dialect.Types{Domain: domain, Candidates: candidates}
		parts := make([]string, len(want.Elements))
		for i, e := range want.Elements {
			if parts[i] = dialect.Smallest(types, cat, e.Domain); !e.NotNull && len(e.Domain.Elements) == 0 && (want.Family != value.Map || i > 0) {
				parts[i] = "Nullable(" + parts[i] + ")"
			}
			parts[i] = dialect.Field(e.Name, parts[i])
		}
		return dialect.Plain([]string{"Array", "Map", "Tuple"}[want.Family-value.Array] + "(" + cmp.Or(strings.Join(parts, ", "), "String") + ")")
	}
	return nil
}
