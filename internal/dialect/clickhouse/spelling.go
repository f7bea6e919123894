package clickhouse

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// The sizes that a type can be declared with, and those that it has when it states none.
const (
	maxFixedStringBytes = 1 << 24
	maxPrecision        = 76
	maxFractionDigits   = 9

	defaultPrecision      = 10
	defaultFractionDigits = 3
)

var typeSynonyms = map[string]string{
	"TINYINT":          "Int8",
	"INT1":             "Int8",
	"BYTE":             "Int8",
	"SMALLINT":         "Int16",
	"MEDIUMINT":        "Int32",
	"INT":              "Int32",
	"INTEGER":          "Int32",
	"BIGINT":           "Int64",
	"SIGNED":           "Int64",
	"UNSIGNED":         "UInt64",
	"BIT":              "UInt64",
	"YEAR":             "UInt16",
	"FLOAT":            "Float32",
	"REAL":             "Float32",
	"SINGLE":           "Float32",
	"DOUBLE":           "Float64",
	"DOUBLE PRECISION": "Float64",
	"BOOLEAN":          "Bool",
	"BOOL":             "Bool",
	"DATE":             "Date",
	"DATE32":           "Date32",
	"TIME":             "Time",
	"STRING":           "String",
	"UUID":             "UUID",
	"INET4":            "IPv4",
	"INET6":            "IPv6",
}

var stringSynonyms = regexp.MustCompile(`^(N?(VAR)?CHAR\w*|(NATIONAL )?(CHAR|CHARACTER|NCHAR)( VARYING)?|` +
	`VARBINARY|BYTEA|CLOB|(TINY|MEDIUM|LONG)?(TEXT|BLOB))$`)

// impliedPrecisions belong to the decimals that are declared with a scale alone.
var impliedPrecisions = map[string]int{"DECIMAL32": 9, "DECIMAL64": 18, "DECIMAL128": 38, "DECIMAL256": 76}

// parseType keeps the outermost Nullable out of the type, since the model has NotNull for that.
func parseType(p *ddl.Parser, spec ddl.TypeSpec, column *schema.Column) {
	column.Type, column.NotNull = splitNullable(canonicalType(p, spec))
}

// canonicalType writes a type as system.columns shows it.
func canonicalType(p *ddl.Parser, spec ddl.TypeSpec) string {
	if stringSynonyms.MatchString(spec.Name) {
		return "String"
	}
	if name, isSynonym := typeSynonyms[spec.Name]; isSynonym {
		if spec.Unsigned && strings.HasPrefix(name, "Int") {
			return "U" + name
		}
		return name
	}

	switch spec.Name {
	case "JSON":
		if len(spec.Args) == 0 {
			return "JSON"
		}
	case "FIXEDSTRING", "BINARY":
		return fmt.Sprintf("FixedString(%d)", spec.Size(p, 0, 1, 1, maxFixedStringBytes))
	case "DECIMAL", "NUMERIC", "DEC", "FIXED":
		return decimalType(spec.Size(p, 0, defaultPrecision, 1, maxPrecision), spec.Size(p, 1, 0, 0, maxPrecision))
	case "DATETIME", "DATETIME32", "DATETIME64", "TIMESTAMP":
		return dateTimeType(p, spec)
	case "VARIANT":
		return variantType(p, spec)
	case "NULLABLE", "LOWCARDINALITY", "ARRAY", "MAP", "TUPLE", "NESTED":
		return containerType(p, spec)
	}

	switch {
	case strings.HasPrefix(spec.Name, "DECIMAL"):
		if impliedPrecisions[spec.Name] == 0 {
			p.Fail("%.40s is no type; write Decimal32, Decimal64, Decimal128 or Decimal256", spec.Path[0])
		}
		return decimalType(impliedPrecisions[spec.Name], spec.Size(p, 0, 0, 0, maxPrecision))
	case strings.HasPrefix(spec.Name, "ENUM"):
		return parseEnum(p, spec)
	}
	return withArguments(spec.Path[0], spec.Args, ddl.Join)
}

func decimalType(precision, scale int) string {
	return fmt.Sprintf("Decimal(%d, %d)", precision, scale)
}

// dateTimeType tells DateTime('UTC') from DateTime(3), which is a DateTime64.
func dateTimeType(p *ddl.Parser, spec ddl.TypeSpec) string {
	if spec.Name == "DATETIME64" && len(spec.Args) == 0 {
		return fmt.Sprintf("DateTime64(%d)", defaultFractionDigits)
	}

	startsWithNumber := len(spec.Args) > 0 && len(spec.Args[0]) > 0 && spec.Args[0][0].Kind == ddl.Number
	hasFraction := spec.Name == "DATETIME64" || spec.Name != "DATETIME32" && startsWithNumber
	if !hasFraction {
		return withArguments("DateTime", spec.Args, ddl.Join)
	}

	spec.Size(p, 0, 0, 0, maxFractionDigits) // fails the statement if the size is out of range
	return withArguments("DateTime64", spec.Args, ddl.Join)
}

// variantType sorts the members, as the server does.
func variantType(p *ddl.Parser, spec ddl.TypeSpec) string {
	var members []string
	for _, arg := range spec.Args {
		members = append(members, elementType(p.Sub(arg)))
	}
	slices.Sort(members)
	return "Variant(" + strings.Join(members, ", ") + ")"
}

func containerType(p *ddl.Parser, spec ddl.TypeSpec) string {
	name := spec.Path[0]
	if len(spec.Args) == 0 {
		p.Fail("%s needs the type of its values", name)
	}

	hasFields := spec.Name == "TUPLE" || spec.Name == "NESTED"
	return withArguments(name, spec.Args, func(arg []ddl.Token) string {
		element := p.Sub(arg)
		field := ""
		if hasFields && atFieldName(element) {
			field = element.Name()
		}
		return dialect.Field(field, elementType(element))
	})
}

// atFieldName reports whether the next token names a field, which shows in a type's following it.
func atFieldName(p *ddl.Parser) bool {
	ahead := *p
	if ahead.Next().Kind == ddl.End {
		return false
	}
	return ahead.Peek().Kind == ddl.Word && !ahead.Is("NULL") && !ahead.Is("NOT")
}

func elementType(p *ddl.Parser) string {
	declared := canonicalType(p, p.TypeSpec())
	if p.Accept("NULL") { // ByteHouse's MySQL dialect
		return nullable(declared)
	}
	return declared
}

func withArguments(name string, args [][]ddl.Token, write func([]ddl.Token) string) string {
	if len(args) == 0 {
		return name
	}
	return name + "(" + dialect.JoinEach(args, ", ", write) + ")"
}
