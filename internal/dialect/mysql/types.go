package mysql

import (
	"cmp"
	"fmt"
	"math/big"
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
	synonyms = map[string]string{
		"INTEGER": "int", "INT1": "tinyint", "INT2": "smallint", "INT3": "mediumint", "MIDDLEINT": "mediumint", "INT4": "int", "INT8": "bigint",
		"NUMERIC": "decimal", "DEC": "decimal", "FIXED": "decimal", "REAL": "double", "DOUBLE PRECISION": "double", "FLOAT4": "float", "FLOAT8": "double",
		"CHARACTER": "char", "CHARACTER VARYING": "varchar", "CHAR VARYING": "varchar", "LONG": "mediumtext", "LONG VARCHAR": "mediumtext",
		"LONG VARBINARY": "mediumblob", "GEOMCOLLECTION": "geometrycollection",
	}
	integerBits = map[string]uint{"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}
	lobSizes    = []string{"tiny", "", "medium", "long"}
	geometries  = dialect.Words("geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection")
	bareTypes   = dialect.Words("date year json tinytext mediumtext longtext tinyblob mediumblob longblob uuid inet4 inet6")
)

func lobBytes(size string) int64 { return 1<<(8*(slices.Index(lobSizes, size)+1)) - 1 }

func parseType(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) {
	name := cmp.Or(synonyms[spec.Name], strings.ToLower(spec.Name))
	if strings.HasPrefix(name, "national ") || strings.HasPrefix(name, "nchar") || name == "nvarchar" {
		name, c.Charset = dialect.When(strings.Contains(name, "var"), "var")+"char", "utf8mb3"
	}
	sign := dialect.When(spec.Unsigned, " unsigned") + dialect.When(spec.Zeros, " zerofill")
	size := func(otherwise, most int) string { return "(" + strconv.Itoa(spec.Size(p, 0, otherwise, 0, most)) + ")" }
	switch {
	case name == "bool" || name == "boolean":
		c.Type = "tinyint(1)"
	case name == "serial":
		c.Type, c.NotNull, c.Identity = "SERIAL", true, schema.IdentityByDefault
	case integerBits[name] > 0:
		// A display width means nothing, except that tinyint(1) is how BOOLEAN is spelled.
		c.Type = name + dialect.When(spec.Size(p, 0, 0, 0, 255) == 1 && name == "tinyint" && sign == "", "(1)") + sign
	case name == "decimal":
		c.Type = fmt.Sprintf("decimal(%d,%d)%s", cmp.Or(spec.Size(p, 0, 10, 0, 65), 10), spec.Size(p, 1, 0, 0, 38), sign)
	case (name == "float" || name == "double") && len(spec.Args) == 2:
		c.Type = fmt.Sprintf("%s(%d,%d)%s", name, spec.Size(p, 0, 0, 0, 255), spec.Size(p, 1, 0, 0, 30), sign)
	case name == "float" && spec.Size(p, 0, 0, 0, 53) > 24, name == "double":
		c.Type = "double" + sign
	case name == "float":
		c.Type = name + sign
	case name == "char" || name == "binary" || name == "bit":
		c.Type = name + size(1, 255)
	case name == "varchar" || name == "varbinary" || name == "vector":
		if c.Type = name + size(2048, 65535); len(spec.Args) == 0 && name != "vector" {
			p.Fail("%s needs a length", spec.Name)
		}
	case name == "text" || name == "blob":
		need := int64(spec.Size(p, 0, 0, 0, 1<<32)) * map[string]int64{"text": 4, "blob": 1}[name]
		at := slices.IndexFunc(lobSizes, func(size string) bool { return lobBytes(size) >= cmp.Or(need, 65535) || size == "long" })
		c.Type = lobSizes[at] + name
	case name == "datetime" || name == "timestamp" || name == "time":
		c.Type = withFraction(name, spec.Size(p, 0, 0, 0, 6))
	case name == "enum" || name == "set":
		c.Type = labelled(name, spec.Labels(p))
	case bareTypes[name] || geometries[name]:
		c.Type = name
	default:
		p.Fail("%.40s is not a MySQL type; check the spelling, and that the file is for MySQL", spec.Name)
	}
}

func withFraction(name string, digits int) string {
	return name + dialect.When(digits > 0, "("+strconv.Itoa(min(digits, 6))+")")
}

func labelled(kind string, labels []string) string {
	return kind + "(" + dialect.JoinEach(labels, ",", func(label string) string { return Literal(strings.TrimRight(label, " ")) }) + ")"
}

func settleCharset(charset, collation string) (string, string) {
	if rest, old := strings.CutPrefix(collation, "utf8_"); old {
		collation = "utf8mb3_" + rest
	}
	if charset == "" && !strings.HasPrefix(collation, "uca1400") {
		charset, _, _ = strings.Cut(collation, "_")
	}
	if charset == "utf8" {
		charset = "utf8mb3"
	}
	return charset, cmp.Or(collation, usualCollations[charset])
}

// usualCollations are the defaults that every release shares, and that mysqldump leaves out.
var usualCollations = map[string]string{"latin1": "latin1_swedish_ci", "ascii": "ascii_general_ci", "gbk": "gbk_chinese_ci"}

func isText(declared string) bool {
	name, _, _ := strings.Cut(declared, "(")
	return strings.HasSuffix(name, "char") || strings.HasSuffix(name, "text") || name == "enum" || name == "set"
}

func domain(cat *schema.Catalog, c *schema.Column) value.Domain {
	declared, _, unsigned := strings.Cut(c.Type, " unsigned")
	if isText(c.Type) {
		return textDomain(cat, c)
	}
	name, sizes := dialect.SplitType(declared)
	d := value.Domain{Name: c.Type}
	switch name {
	case "decimal":
		d = value.Decimal(sizes[0], sizes[1])
	case "float", "double":
		if d = value.Float64(false); name == "float" {
			d = value.Float32(false)
		}
		if fixed := value.Decimal(sizes[0], sizes[1]); name != declared {
			d.Min, d.Max, d.Scale = fixed.Min, fixed.Max, fixed.Scale
		}
	case "year":
		d = value.Domain{Family: value.Number, Integer: true, Min: big.NewRat(1901, 1), Max: big.NewRat(2155, 1)}
	case "bit":
		d = value.Domain{Family: value.Bits, Chars: int64(sizes[0]), Padded: true}
	case "binary", "varbinary":
		d = value.Domain{Family: value.Binary, Bytes: int64(sizes[0]), Padded: name == "binary"}
	case "tinyblob", "blob", "mediumblob", "longblob":
		d = value.Domain{Family: value.Binary, Bytes: lobBytes(strings.TrimSuffix(name, "blob")), Large: true}
	case "date":
		d = value.Dates(1000, 9999)
	case "datetime":
		d = value.Dates(1000, 9999).WithClock(sizes[0], value.Naive)
	case "timestamp":
		d = value.Domain{Family: value.Timestamp, First: time.Unix(1, 0).UTC(), Last: time.Unix(1<<31-1, 0).UTC()}.WithClock(sizes[0], value.Instant)
	case "time":
		d = value.Domain{Family: value.Time, Hours: 838}.WithClock(sizes[0], value.Naive)
	case "json":
		d = value.Domain{Family: value.JSON, Large: true}
	case "uuid":
		d = value.Domain{Family: value.UUID}
	case "inet4", "inet6":
		d.Charset, d.Chars = value.ASCII, 39
	default:
		if bits := integerBits[name]; bits > 0 {
			d = value.Int(bits, !unsigned)
			d.Flag = name != declared
		} else if geometries[name] {
			d = value.Domain{Name: "geometry", Large: true}
		}
	}
	if unsigned {
		d.Min = new(big.Rat)
	}
	d.ZeroDate = d.Family == value.Timestamp
	return d
}

func textDomain(cat *schema.Catalog, c *schema.Column) value.Domain {
	name, sizes := dialect.SplitType(c.Type)
	d := value.Domain{Family: value.Text, Charset: charsets.Resolve(cmp.Or(c.Charset, cat.Charset))}
	switch name {
	case "char", "varchar":
		d.Chars, d.Padded = int64(max(sizes[0], 1)), name == "char"
	case "enum", "set":
		d.Family = map[string]value.Family{"enum": value.Enum, "set": value.Set}[name]
		for _, t := range ddl.Tokenize(Syntax, c.Type) {
			if t.Kind == ddl.String {
				d.Labels = append(d.Labels, t.Text)
			}
		}
	default:
		d.Bytes, d.Large = lobBytes(strings.TrimSuffix(name, "text")), true
	}
	return d
}

// collation takes a column that names none to have its character set's default, which ignores case.
func collation(cat *schema.Catalog, c *schema.Column) value.Collation {
	name := c.Collation
	if !isText(c.Type) {
		return value.Collation{Name: "binary"}
	}
	// Of the default collations, only MySQL 8's for utf8mb4 tells trailing blanks apart.
	pads := name != "" || cat.Engine == schema.MariaDB || strings.HasPrefix(cat.Version, "5.") || c.Charset != "" && c.Charset != "utf8mb4"
	blind := name == "" || strings.HasSuffix(name, "_ci")
	return value.Collation{Name: cmp.Or(name, "the default collation"), IgnoresCase: blind,
		IgnoresAccents:        blind && !strings.Contains(name, "_as_") || strings.Contains(name, "_ai_"),
		IgnoresTrailingBlanks: pads && !strings.Contains(name, "_0900_") && !strings.Contains(name, "nopad")}
}

// exactCollation tells all strings apart, even by trailing blanks where the server can.
func exactCollation(cat *schema.Catalog) string {
	switch {
	case cat.Engine == schema.MariaDB:
		return "utf8mb4_nopad_bin"
	case strings.HasPrefix(cat.Version, "5."):
		return "utf8mb4_bin"
	}
	return "utf8mb4_0900_bin"
}

func candidates(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type {
	var types []string
	lobs := func(kind string) {
		types = append(types, kind, "medium"+kind, "long"+kind)
	}
	switch want.Family {
	case value.Number:
		sign := dialect.When(want.Min != nil && want.Min.Sign() == 0, " unsigned")
		precision, scale := dialect.DecimalSize(want, 65, 30)
		types = []string{"tinyint" + sign, "smallint" + sign, "int" + sign, "bigint" + sign, fmt.Sprintf("decimal(%d,%d)", precision, scale)}
	case value.Float:
		types = []string{"float", "double"}
	case value.Bool:
		types = []string{"tinyint(1)"}
	case value.Text:
		if chars := want.MaxChars(); chars > 0 && chars <= 16383 {
			types = []string{fmt.Sprintf("varchar(%d)", chars)}
		}
		lobs("text")
	case value.Binary:
		if want.Bytes > 0 && want.Bytes <= 8000 {
			types = []string{fmt.Sprintf("varbinary(%d)", want.Bytes)}
		}
		lobs("blob")
	case value.Bits:
		types = []string{fmt.Sprintf("bit(%d)", min(cmp.Or(want.Chars, 64), 64))}
	case value.Timestamp:
		types = []string{"date", withFraction("timestamp", want.Fraction), withFraction("datetime", want.Fraction)}
		if want.Zone == value.Naive {
			types = slices.Delete(types, 1, 2)
		}
	case value.Time:
		types = []string{withFraction("time", want.Fraction)}
	case value.UUID:
		types = []string{"char(36)"}
	case value.JSON, value.Array, value.Map, value.Struct:
		types = []string{"json"}
	case value.Enum, value.Set:
		types = []string{labelled(map[value.Family]string{value.Enum: "enum", value.Set: "set"}[want.Family], want.Labels)}
	}
	all := dialect.Plain(types...)
	for i := range all {
		if isText(all[i].Type) {
			all[i].Charset, all[i].Collation = "utf8mb4", dialect.When(isKey || len(want.Labels) > 0, exactCollation(cat))
		}
	}
	return all
}
