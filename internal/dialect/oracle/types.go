package oracle

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var synonyms = map[string]string{
	"VARCHAR": "VARCHAR2", "CHAR VARYING": "VARCHAR2", "CHARACTER VARYING": "VARCHAR2", "CHARACTER": "CHAR",
	"NATIONAL CHAR": "NCHAR", "NATIONAL CHARACTER": "NCHAR", "NATIONAL CHAR VARYING": "NVARCHAR2",
	"NATIONAL CHARACTER VARYING": "NVARCHAR2", "NCHAR VARYING": "NVARCHAR2", "LONG VARCHAR": "LONG", "BOOL": "BOOLEAN",
	"INT": "DECIMAL", "INTEGER": "DECIMAL", "SMALLINT": "DECIMAL", "NUMERIC": "DECIMAL", "DEC": "DECIMAL", "DOUBLE PRECISION": "FLOAT",
}

var bareTypes = dialect.Words("DATE CLOB NCLOB BLOB BFILE LONG ROWID BINARY_FLOAT BINARY_DOUBLE XMLTYPE JSON BOOLEAN")

func parseType(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) {
	name := cmp.Or(synonyms[spec.Name], spec.Name)
	switch {
	case bareTypes[name] || name == "LONG RAW":
		c.Type = name
	case name == "NUMBER" || name == "DECIMAL":
		c.Type = number(p, spec, name == "NUMBER")
	case name == "REAL":
		c.Type = "FLOAT(63)"
	case name == "FLOAT":
		c.Type = fmt.Sprintf("FLOAT(%d)", spec.Size(p, 0, 126, 1, 126))
	case name == "VARCHAR2" || name == "CHAR":
		unit := "BYTE"
		if p.Session.CharSemantics {
			unit = "CHAR"
		}
		if len(spec.Args) == 1 && len(spec.Args[0]) == 2 && (spec.Args[0][1].Is("BYTE") || spec.Args[0][1].Is("CHAR")) {
			unit, spec.Args = spec.Args[0][1].Text, [][]ddl.Token{spec.Args[0][:1]}
		}
		c.Type = name + "(" + length(p, spec, name == "CHAR") + " " + unit + ")"
	case name == "NVARCHAR2" || name == "NCHAR" || name == "RAW":
		c.Type = name + "(" + length(p, spec, name == "NCHAR") + ")"
	case name == "UROWID":
		c.Type = fmt.Sprintf("UROWID(%d)", spec.Size(p, 0, 4000, 1, 4000))
	case name == "TIMESTAMP" || strings.HasPrefix(name, "TIMESTAMP WITH "):
		c.Type = fmt.Sprintf("TIMESTAMP(%d)%s", spec.Size(p, 0, 6, 0, 9), name[len("TIMESTAMP"):])
	case name == "INTERVAL YEAR TO MONTH":
		c.Type = fmt.Sprintf("INTERVAL YEAR(%d) TO MONTH", spec.Size(p, 0, 2, 0, 9))
	case name == "INTERVAL DAY TO SECOND":
		days, fraction := 2, 6
		if at := slices.Index(spec.ArgAfter, 2); at >= 0 {
			days = spec.Size(p, at, 0, 0, 9)
		}
		if at := slices.Index(spec.ArgAfter, 4); at >= 0 {
			fraction = spec.Size(p, at, 0, 0, 9)
		}
		c.Type = fmt.Sprintf("INTERVAL DAY(%d) TO SECOND(%d)", days, fraction)
	case name == "VECTOR":
		c.Type = name + dialect.When(len(spec.Args) > 0, "("+strings.ToUpper(dialect.JoinEach(spec.Args, ",", ddl.Join))+")")
	case len(spec.Args) > 0 || foreignTypes[name] && !spec.Quoted:
		p.Fail("%s is not an Oracle type; check the spelling, and that the file is for Oracle", name)
	default: // an object type; its owner differs from side to side
		c.Type = spec.Path[len(spec.Path)-1]
	}
}

var foreignTypes = dialect.Words("BIGINT TINYINT TEXT DATETIME TIMESTAMPTZ BYTEA SERIAL BIGSERIAL JSONB LONGTEXT DOUBLE TIME")

func number(p *ddl.Parser, spec ddl.TypeSpec, floats bool) string {
	if len(spec.Args) > 0 && ddl.Join(spec.Args[0]) == "*" {
		if len(spec.Args) == 1 {
			return "NUMBER"
		}
		spec.Args = slices.Concat([][]ddl.Token{{{Raw: "38"}}}, spec.Args[1:])
	}
	if len(spec.Args) == 0 && floats {
		return "NUMBER"
	}
	return numberType(spec.Size(p, 0, 38, 1, 38), spec.Size(p, 1, 0, -84, 127))
}

func numberType(precision, scale int) string {
	if scale == 0 {
		return fmt.Sprintf("NUMBER(%d)", precision)
	}
	return fmt.Sprintf("NUMBER(%d,%d)", precision, scale)
}

func length(p *ddl.Parser, spec ddl.TypeSpec, optional bool) string {
	if len(spec.Args) == 0 && !optional {
		p.Fail("%s needs a length", spec.Name)
	}
	return strconv.Itoa(spec.Size(p, 0, 1, 1, 32767))
}

func domain(cat *schema.Catalog, c *schema.Column) value.Domain {
	name, sizes := dialect.SplitType(c.Type)
	text := value.Domain{Family: value.Text, NoEmpty: true, Charset: charsets.Resolve(cat.Charset)}
	national := charsets.Resolve(cmp.Or(cat.NationalCharset, "AL16UTF16"))
	dates := value.Dates(-4712, 9999)
	switch name {
	case "NUMBER":
		if !strings.Contains(c.Type, "(") {
			return value.Floating(38, 126)
		}
		return value.Decimal(sizes[0], sizes[1])
	case "FLOAT":
		return value.Floating(int(math.Ceil(float64(sizes[0])*0.30103)), 126)
	case "BINARY_FLOAT":
		return value.Float32(true)
	case "BINARY_DOUBLE":
		return value.Float64(true)
	case "VARCHAR2", "CHAR":
		text.Bytes, text.Padded, text.Large = int64(sizes[0]), name == "CHAR", sizes[0] > 4000
		if strings.HasSuffix(c.Type, "CHAR)") {
			text.Chars, text.Bytes = text.Bytes, byteCap(cat, text.Padded, sizes[0])
		}
		return text
	case "NVARCHAR2", "NCHAR":
		text.Charset, text.Chars, text.Padded = national, int64(sizes[0]), name == "NCHAR"
		text.Bytes = min(text.Chars*int64(national.Width("汉")), byteCap(cat, text.Padded, 2*sizes[0]))
		text.Large = text.Bytes > 4000
		return text
	case "CLOB", "NCLOB", "LONG":
		if text.Large, text.NoEmpty = true, name == "LONG"; name == "NCLOB" {
			text.Charset = national
		}
		return text
	case "ROWID", "UROWID":
		return value.Domain{Family: value.Text, Charset: value.ASCII, Chars: int64(cmp.Or(sizes[0], 18)), NoEmpty: true, NoNUL: true}
	case "RAW":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0]), NoEmpty: true, Large: sizes[0] > 2000}
	case "BLOB", "LONG RAW":
		return value.Domain{Family: value.Binary, Large: true}
	case "DATE":
		return dates.WithClock(0, value.Naive)
	case "TIMESTAMP":
		zone := value.Naive
		if strings.Contains(c.Type, "LOCAL") {
			zone = value.Instant
		} else if strings.Contains(c.Type, "ZONE") {
			zone = value.Offset
		}
		return dates.WithClock(sizes[0], zone)
	case "INTERVAL YEAR":
		return value.Domain{Family: value.Interval, Months: 12*int64(math.Pow10(sizes[0])) - 1}
	case "INTERVAL DAY":
		return value.Domain{Family: value.Interval, Hours: 24*int64(math.Pow10(sizes[0])) - 1, Fraction: sizes[1]}
	case "BOOLEAN":
		return value.Domain{Family: value.Bool}
	case "JSON":
		return value.Domain{Family: value.JSON, Large: true}
	case "XMLTYPE":
		return value.Domain{Family: value.XML, Large: true}
	case "SDO_GEOMETRY":
		return value.Domain{Name: "geometry", Large: true}
	}
	return value.Domain{Name: c.Type, Large: c.Generated == ""}
}

// byteCap is the limit in bytes that holds even when a length counts characters.
func byteCap(cat *schema.Catalog, fixed bool, declared int) int64 {
	switch {
	case fixed:
		return 2000
	case cat.ExtendedStrings || declared > 4000:
		return 32767
	}
	return 4000
}

func collation(_ *schema.Catalog, c *schema.Column) value.Collation {
	accents := strings.HasSuffix(c.Collation, "_AI")
	return value.Collation{Name: cmp.Or(c.Collation, "BINARY"), IgnoresAccents: accents,
		IgnoresCase: accents || strings.HasSuffix(c.Collation, "_CI")}
}

func candidates(cat *schema.Catalog, want value.Domain, _ bool) []change.Type {
	var types []string
	add := func(when bool, format string, args ...any) {
		if when {
			types = append(types, fmt.Sprintf(format, args...))
		}
	}
	longest := byteCap(cat, false, 0)
	switch want = want.AsNumber(); want.Family {
	case value.Number:
		add(want.Scale != value.AnyScale, "%s", numberType(dialect.DecimalSize(want, 38, 38)))
		add(true, "NUMBER")
	case value.Float:
		types = []string{"BINARY_FLOAT", "BINARY_DOUBLE"}
	case value.Text:
		chars, bytes := want.MaxChars(), want.BytesIn(charsets.Resolve(cat.Charset))
		add(chars > 0 && chars == bytes && bytes <= longest, "VARCHAR2(%d BYTE)", bytes)
		add(chars > 0 && chars <= longest, "VARCHAR2(%d CHAR)", chars)
		units := want.BytesIn(value.UTF16) / 2
		add(units > 0 && 2*units <= longest, "NVARCHAR2(%d)", units)
		types = append(types, "CLOB", "NCLOB")
	case value.Binary:
		add(want.Bytes > 0 && want.Bytes <= 2000, "RAW(%d)", want.Bytes)
		add(true, "BLOB")
	case value.UUID:
		add(true, "VARCHAR2(36 BYTE)")
	case value.Timestamp:
		add(want.Fraction == 0 && want.Zone == value.Naive, "DATE")
		add(true, "TIMESTAMP(%d)%s", want.Fraction, dialect.When(want.Zone != value.Naive, " WITH TIME ZONE"))
	case value.Interval, value.Time:
		add(want.Family == value.Interval, "INTERVAL YEAR(9) TO MONTH")
		add(true, "INTERVAL DAY(9) TO SECOND(%d)", want.Fraction)
	case value.XML:
		add(true, "XMLTYPE")
	}
	return dialect.Plain(types...)
}

const (
	lastYear         = 9999
	hoursInDay       = 24
	defaultCollation = "BINARY"
)
