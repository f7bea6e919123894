package postgres

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	synonyms = map[string]string{
		"INT": "integer", "INT4": "integer", "INT2": "smallint", "INT8": "bigint", "FLOAT4": "real", "FLOAT8": "double precision",
		"DECIMAL": "numeric", "DEC": "numeric", "BOOL": "boolean", "CHARACTER VARYING": "varchar", "CHAR VARYING": "varchar",
		"NATIONAL CHARACTER VARYING": "varchar", "NCHAR VARYING": "varchar", "CHARACTER": "char", "NCHAR": "char", "NATIONAL CHARACTER": "char",
		"BIT VARYING": "varbit", "TIMESTAMP WITHOUT TIME ZONE": "timestamp", "TIMESTAMP WITH TIME ZONE": "timestamptz",
		"TIME WITHOUT TIME ZONE": "time", "TIME WITH TIME ZONE": "timetz",
	}
	serials = map[string]string{"SMALLSERIAL": "smallint", "SERIAL2": "smallint", "SERIAL": "integer", "SERIAL4": "integer",
		"BIGSERIAL": "bigint", "SERIAL8": "bigint"}
	foreignTypes = dialect.Words("varchar2 nvarchar2 number clob nclob tinyint mediumint longtext mediumtext longblob datetime enum double")
)

func parseType(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) {
	name := cmp.Or(synonyms[spec.Name], strings.ToLower(spec.Name))
	last := len(spec.Path) - 1
	switch userDefined := last > 0 && spec.Path[last-1] != "pg_catalog"; {
	case userDefined || spec.Quoted && (name == "char" || spec.Path[last] != strings.ToLower(spec.Name)):
		name = typeName(schema.Name{Schema: dialect.When(userDefined, spec.Path[max(last-1, 0)]), Name: spec.Path[last]}) + arguments(spec)
	case serials[spec.Name] != "":
		name, c.NotNull = serials[spec.Name], true
		c.Default = "nextval(" + literal(quote(p.Table.Name+"_"+c.Name+"_seq")) + "::regclass)"
	case name == "float":
		name = map[bool]string{true: "real", false: "double precision"}[spec.Size(p, 0, 53, 1, 53) <= 24]
	case name == "numeric" && len(spec.Args) > 0:
		name = numeric(spec.Size(p, 0, 0, 1, 1000), spec.Size(p, 1, 0, -1000, 1000))
	case name == "char" || name == "bit" || len(spec.Args) > 0 && (name == "varchar" || name == "varbit" || name == "bpchar"):
		name = strings.TrimPrefix(name, "bp") + "(" + strconv.Itoa(spec.Size(p, 0, 1, 1, 83886080)) + ")"
	case strings.HasPrefix(name, "interval") || name == "time" || name == "timetz" || name == "timestamp" || name == "timestamptz":
		name = withFraction(name, spec.Size(p, 0, 6, 0, 100))
	case foreignTypes[name] && !spec.Quoted || spec.Unsigned:
		p.Fail("%s is not a PostgreSQL type; check the spelling, and that the file is for PostgreSQL", spec.Name)
	case spec.Quoted:
		name = cmp.Or(synonyms[spec.Name], quote(name)) + arguments(spec)
	default:
		name += arguments(spec)
	}
	c.Type = name + dialect.When(spec.Array, "[]")
}

func arguments(spec ddl.TypeSpec) string {
	return dialect.When(len(spec.Args) > 0, "("+strings.ToLower(dialect.JoinEach(spec.Args, ",", ddl.Join))+")")
}

func typeName(name schema.Name) string {
	if name.Name == "char" {
		return `"char"`
	}
	return dialect.When(name.Schema != "" && name.Schema != defaultSchema, quote(name.Schema)+".") + quote(name.Name)
}

func numeric(precision, scale int) string {
	return fmt.Sprintf("numeric(%d%s)", precision, dialect.When(scale != 0, fmt.Sprint(",", scale)))
}

func withFraction(name string, digits int) string {
	return name + dialect.When(digits < 6, "("+strconv.Itoa(digits)+")")
}

// userType finds the enum or domain that a column's type names, or nil.
func userType(cat *schema.Catalog, declared string) (found *schema.UserType) {
	declared = strings.TrimSuffix(declared, "[]")
	bare := strings.ReplaceAll(strings.TrimSuffix(declared, `"`), `""`, `"`)
	for i := range cat.Types {
		t := &cat.Types[i]
		if !strings.HasSuffix(bare, t.Name) {
			continue // far cheaper than quoting it
		}
		if typeName(schema.Name{Schema: t.Schema, Name: t.Name}) == declared {
			return &cat.Types[i]
		}
		if quote(t.Name) == declared { // found through the search path
			found = &cat.Types[i]
		}
	}
	return found
}

func domain(cat *schema.Catalog, c *schema.Column) value.Domain { return domainOf(cat, c.Type, 0) }

// valueLimit is the size of the largest value.
const valueLimit = 1 << 30

func domainOf(cat *schema.Catalog, declared string, depth int) value.Domain {
	if element, isArray := strings.CutSuffix(declared, "[]"); isArray {
		inner := domainOf(cat, element, depth)
		return value.Domain{Family: value.Array, Elements: []value.Element{{Domain: inner}}, Large: true, NoEquality: inner.NoEquality}
	}
	name, sizes := dialect.SplitType(declared)
	sized, size := name != declared, int64(sizes[0])
	fraction := 6
	if sized {
		fraction = sizes[0]
	}
	switch name {
	case "smallint":
		return value.Int(16, true)
	case "integer":
		return value.Int(32, true)
	case "bigint":
		return value.Int(64, true)
	case "oid":
		return value.Int(32, false)
	case "numeric":
		d := value.Floating(0, 0)
		if sized {
			d = value.Decimal(sizes[0], sizes[1])
		}
		d.NaN = true
		return d
	case "money":
		cents := value.Int(64, true)
		return value.Domain{Family: value.Number, Scale: 2, Min: cents.Min.Quo(cents.Min, big.NewRat(100, 1)), Max: cents.Max.Quo(cents.Max, big.NewRat(100, 1))}
	case "real":
		return value.Float32(true)
	case "double precision":
		return value.Float64(true)
	case "boolean":
		return value.Domain{Family: value.Bool}
	case "text", "varchar", "char", "bpchar", "citext", "name", `"char"`:
		// A value is moved out of its row, and so out of most log records, from about 2 KB.
		d := value.Domain{Family: value.Text, Charset: charsets.Resolve(cat.Charset), NoNUL: true, Padded: name == "char"}
		if d.Chars, d.Large = size, size == 0 || size > 500; size == 0 {
			d.Bytes = cmp.Or(map[string]int64{"name": nameLimit, `"char"`: 1}[name], valueLimit)
		}
		return d
	case "bytea":
		return value.Domain{Family: value.Binary, Bytes: valueLimit, Large: true}
	case "bit", "varbit":
		return value.Domain{Family: value.Bits, Chars: size, Padded: name == "bit"}
	case "date":
		return value.Dates(-4713, 294276)
	case "timestamp":
		return value.Dates(-4713, 294276).WithClock(fraction, value.Naive)
	case "timestamptz":
		return value.Dates(-4713, 294276).WithClock(fraction, value.Instant)
	case "time":
		return value.Domain{Family: value.Time}.WithClock(fraction, value.Naive)
	case "timetz":
		return value.Domain{Family: value.Time}.WithClock(fraction, value.Offset)
	case "uuid":
		return value.Domain{Family: value.UUID}
	case "json", "jsonb":
		return value.Domain{Family: value.JSON, Large: true, NoEquality: name == "json", Charset: charsets.Resolve(cat.Charset)}
	case "xml":
		return value.Domain{Family: value.XML, Large: true, NoEquality: true, Charset: charsets.Resolve(cat.Charset)}
	case "inet", "cidr", "macaddr", "macaddr8":
		return value.Domain{Name: name, Charset: value.ASCII, Chars: map[bool]int64{true: 23, false: 43}[name[0] == 'm']}
	case "geometry", "geography":
		return value.Domain{Name: "geometry", Large: true}
	case "point", "line", "lseg", "box", "path", "polygon", "circle":
		return value.Domain{Name: name, NoEquality: true, Charset: value.ASCII}
	}
	if strings.HasPrefix(name, "interval") {
		return interval(name, fraction)
	}
	if t := userType(cat, declared); t != nil && t.Base != "" && depth < 20 {
		return domainOf(cat, t.Base, depth+1)
	} else if t != nil {
		return value.Domain{Family: value.Enum, Labels: t.Labels}
	}
	return value.Domain{Name: declared[strings.LastIndex(name, ".")+1:]}
}

func interval(name string, fraction int) value.Domain {
	d := value.Domain{Family: value.Interval, Months: 12 * 178_000_000, Hours: 24 * 2_000_000_000, Fraction: fraction}
	if strings.HasSuffix(name, "year") || strings.HasSuffix(name, "month") {
		d.Hours = 0
	}
	if name != "interval" && !strings.HasSuffix(name, "second") {
		d.Fraction = 0
	}
	return d
}

func collation(_ *schema.Catalog, c *schema.Column) value.Collation {
	if c.Type == "citext" || strings.HasSuffix(c.Type, ".citext") {
		return value.Collation{Name: "citext", IgnoresCase: true}
	}
	return value.Collation{Name: cmp.Or(c.Collation, "default")}
}

func candidates(_ *schema.Catalog, want value.Domain, _ bool) []change.Type {
	zone := dialect.When(want.Zone != value.Naive, "tz")
	switch want.Family {
	case value.Number:
		if want.Scale == value.AnyScale {
			return dialect.Plain("numeric")
		}
		return dialect.Plain("smallint", "integer", "bigint", numeric(dialect.DecimalSize(want, 1000, 1000)))
	case value.Float:
		return dialect.Plain("real", "double precision")
	case value.Bool:
		return dialect.Plain("boolean")
	case value.Text:
		if chars := want.MaxChars(); chars > 0 && chars < 65535 {
			return dialect.Plain(fmt.Sprintf("varchar(%d)", chars))
		}
		return dialect.Plain("text")
	case value.Binary:
		return dialect.Plain("bytea")
	case value.Bits:
		return dialect.Plain(dialect.When(!want.Padded, "var") + "bit" + dialect.When(want.Chars > 0, fmt.Sprintf("(%d)", want.Chars)))
	case value.Timestamp:
		return dialect.Plain("date", withFraction("timestamp"+zone, want.Fraction))
	case value.Time:
		return dialect.Plain(withFraction("time"+zone, want.Fraction), "interval")
	case value.Interval:
		return dialect.Plain("interval")
	case value.UUID:
		return dialect.Plain("uuid")
	case value.JSON, value.Map, value.Struct:
		return dialect.Plain("jsonb")
	case value.XML:
		return dialect.Plain("xml")
	case value.Array:
		types := candidates(nil, want.Elements[0].Domain, false)
		for i := range types {
			types[i].Type += "[]"
		}
		return append(types, dialect.Plain("text[]")...)
	}
	return nil
}

const realMantissa = 24
