package starrocks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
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

var (
	synonyms    = map[string]string{"INTEGER": "int", "BOOL": "boolean", "DATEV2": "date", "DATEV1": "date", "DATETIMEV2": "datetime", "TEXT": "string", "JSONB": "json", "BINARY": "varbinary"}
	integerBits = map[string]uint{"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64, "largeint": 128}
	bareTypes   = dialect.Words("boolean float double date json variant bitmap hll percentile quantile_state agg_state ipv4 ipv6")
)

func spell(p *ddl.Parser, spec ddl.TypeSpec, engine schema.Engine) string {
	name, doris := cmp.Or(synonyms[spec.Name], strings.ToLower(spec.Name)), engine == schema.Doris
	switch {
	case name == "bigint" && spec.Unsigned: // how old releases print LARGEINT
		return "largeint"
	case integerBits[name] > 0 || bareTypes[name] || name == "datetime" && !doris, name == "string" && doris:
		return name
	case name == "string":
		return fmt.Sprintf("varchar(%d)", varcharLimit)
	case name == "datetime":
		return withFraction(spec.Size(p, 0, 0, 0, 6))
	case name == "char" || name == "varchar" || name == "varbinary":
		usual := map[string]int{"varchar": map[bool]int{true: varcharLimit, false: 1}[doris], "varbinary": stringLimit, "char": 1}[name]
		if len(spec.Args) == 1 && ddl.Join(spec.Args[0]) == "*" {
			spec.Args = nil
		}
		return fmt.Sprintf("%s(%d)", name, spec.Size(p, 0, usual, 0, 1<<31))
	case strings.HasPrefix(name, "decimal") || name == "numeric":
		if doris && len(spec.Args) == 0 {
			return "decimal(38,9)"
		}
		return fmt.Sprintf("decimal(%d,%d)", spec.Size(p, 0, 10, 1, 76), spec.Size(p, 1, 0, 0, 76))
	case name == "array" || name == "map" || name == "struct":
		return name + "<" + dialect.JoinEach(spec.Args, ", ", func(arg []ddl.Token) string {
			part, field := p.Sub(arg), ""
			if name == "struct" {
				field = part.Name()
				part.Accept(":")
			}
			return dialect.Field(field, spell(part, part.TypeSpec(), engine))
		}) + ">"
	}
	p.Fail("%.40s is not a type of %s; check the spelling, and the file's engine", spec.Name, engine)
	return ""
}

func withFraction(digits int) string {
	return "datetime" + dialect.When(digits > 0, fmt.Sprintf("(%d)", min(digits, 6)))
}

func domain(cat *schema.Catalog, c *schema.Column) value.Domain {
	kind, parts := dialect.SplitNested(c.Type)
	if family, nested := map[string]value.Family{"array": value.Array, "map": value.Map, "struct": value.Struct}[kind]; nested {
		return dialect.Nested(family, parts, func(part string) value.Element { return value.Element{Domain: domain(cat, &schema.Column{Type: part})} })
	}
	switch name, sizes := dialect.SplitType(c.Type); name {
	case "boolean":
		return value.Domain{Family: value.Bool}
	case "float":
		return value.Float32(false)
	case "double":
		return value.Float64(false)
	case "decimal":
		return value.Decimal(sizes[0], sizes[1])
	case "char", "varchar", "string": // Doris has no binary type, and its strings take any bytes
		return value.Domain{Family: value.Text, Charset: value.UTF8, Bytes: int64(cmp.Or(sizes[0], stringLimit)), AnyBytes: cat.Engine == schema.Doris}
	case "varbinary":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0])}
	case "date":
		return value.Dates(0, 9999)
	case "datetime":
		if cat.Engine == schema.StarRocks && !strings.HasPrefix(cat.Version, "2.") && !strings.HasPrefix(cat.Version, "3.0") {
			sizes[0] = 6
		}
		return value.Dates(0, 9999).WithClock(sizes[0], value.Naive)
	case "json", "variant":
		return value.Domain{Family: value.JSON}
	default:
		if bits := integerBits[name]; bits > 0 {
			return value.Int(bits, true)
		}
	}
	return value.Domain{Name: c.Type}
}

func candidates(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type {
	doris := cat.Engine == schema.Doris
	switch want.Family {
	case value.Number, value.Bits:
		types := dialect.Plain("tinyint", "smallint", "int", "bigint")
		if precision, scale := dialect.DecimalSize(want.AsNumber(), 38, 19); doris || !isKey { // StarRocks takes no DECIMAL in a primary key
			types = append(types, dialect.Plain(fmt.Sprintf("decimal(%d,%d)", precision, min(max(scale, min(want.Scale, 38)), precision)))...)
		}
		if want.Integer {
			return append(dialect.Plain("tinyint", "smallint", "int", "bigint", "largeint"), types...)
		}
		return append(types, dialect.Plain("largeint")...)
	case value.Float:
		if !isKey {
			return dialect.Plain("float", "double")
		}
	case value.Bool:
		return dialect.Plain("boolean")
	case value.Text, value.Binary:
		bytes, most := want.BytesIn(value.UTF8), map[bool]int64{true: varcharLimit, false: stringLimit}[doris]
		if !doris && isKey && want.Family == value.Binary { // StarRocks takes no VARBINARY in a primary key
			return nil
		}
		if doris && !isKey && (bytes == 0 || bytes > most) {
			return dialect.Plain("string")
		}
		return dialect.Plain(fmt.Sprintf("%s(%d)", map[bool]string{true: "varbinary", false: "varchar"}[want.Family == value.Binary && !doris], min(cmp.Or(bytes, most), most)))
	case value.Timestamp:
		return dialect.Plain("date", withFraction(map[bool]int{true: want.Fraction}[doris]))
	case value.JSON:
		return dialect.Plain("json")
	case value.Array, value.Map, value.Struct:
		return dialect.NestedCandidate(dialect.Types{Domain: domain, Candidates: candidates}, cat, want, [3]string{"array", "map", "struct"})
	}
	return nil
}
