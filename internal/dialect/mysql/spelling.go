package mysql

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// The largest sizes that a type can be declared with.
const (
	maxDisplayWidth    = 255
	maxFixedLength     = 255
	maxVaryingLength   = 65535
	maxLOBLength       = 1 << 32
	maxPrecision       = 65
	maxScale           = 30
	maxScaleInMariaDB  = 38
	maxFractionDigits  = 6
	maxBits            = 64
	maxBytesPerUTF8MB4 = 4
)

// The sizes that a type has when it states none.
const (
	defaultPrecision  = 10
	defaultDimensions = 2048
)

// booleanType is what BOOLEAN stands for.
const booleanType = "tinyint(1)"

var typeSynonyms = map[string]string{
	"INTEGER":           "int",
	"INT1":              "tinyint",
	"INT2":              "smallint",
	"INT3":              "mediumint",
	"MIDDLEINT":         "mediumint",
	"INT4":              "int",
	"INT8":              "bigint",
	"NUMERIC":           "decimal",
	"DEC":               "decimal",
	"FIXED":             "decimal",
	"REAL":              "double",
	"DOUBLE PRECISION":  "double",
	"FLOAT4":            "float",
	"FLOAT8":            "double",
	"CHARACTER":         "char",
	"CHARACTER VARYING": "varchar",
	"CHAR VARYING":      "varchar",
	"LONG":              "mediumtext",
	"LONG VARCHAR":      "mediumtext",
	"LONG VARBINARY":    "mediumblob",
	"GEOMCOLLECTION":    "geometrycollection",
}

var unsizedTypes = dialect.Words("date year json tinytext mediumtext longtext tinyblob mediumblob longblob uuid inet4 inet6")

// parseType gives a column its type in the form that information_schema shows.
func parseType(p *ddl.Parser, spec ddl.TypeSpec, column *schema.Column) {
	name := cmp.Or(typeSynonyms[spec.Name], strings.ToLower(spec.Name))

	isNational := strings.HasPrefix(name, "national ") || strings.HasPrefix(name, "nchar") || name == "nvarchar"
	switch {
	case name == "serial":
		column.Type = "SERIAL"
		column.NotNull = true
		column.Identity = schema.IdentityByDefault
	case isNational && strings.Contains(name, "var"):
		column.Type = canonicalType(p, spec, "varchar")
		column.Charset = "utf8mb3"
	case isNational:
		column.Type = canonicalType(p, spec, "char")
		column.Charset = "utf8mb3"
	default:
		column.Type = canonicalType(p, spec, name)
	}
}

func canonicalType(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	switch name {
	case "bool", "boolean":
		return booleanType
	case "tinyint", "smallint", "mediumint", "int", "bigint":
		return integerType(p, spec, name)
	case "decimal":
		precision := cmp.Or(spec.Size(p, 0, defaultPrecision, 0, maxPrecision), defaultPrecision)
		scale := spec.Size(p, 1, 0, 0, maxScaleInMariaDB)
		return fmt.Sprintf("decimal(%d,%d)", precision, scale) + signAttributes(spec)
	case "float", "double":
		return floatType(p, spec, name) + signAttributes(spec)
	case "char", "binary", "bit":
		return sized(name, spec.Size(p, 0, 1, 0, maxFixedLength))
	case "varchar", "varbinary":
		if len(spec.Args) == 0 {
			p.Fail("%s needs a length", spec.Name)
		}
		return sized(name, spec.Size(p, 0, 0, 0, maxVaryingLength))
	case "vector":
		return sized(name, spec.Size(p, 0, defaultDimensions, 0, maxVaryingLength))
	case "text":
		return sizedText(int64(spec.Size(p, 0, 0, 0, maxLOBLength)))
	case "blob":
		return smallestLOB(name, int64(spec.Size(p, 0, 0, 0, maxLOBLength)))
	case "datetime", "timestamp", "time":
		return withFraction(name, spec.Size(p, 0, 0, 0, maxFractionDigits))
	case "enum", "set":
		return withLabels(name, spec.Labels(p))
	}

	if !unsizedTypes[name] && !geometryTypes[name] {
		p.Fail("%.40s is not a MySQL type; check the spelling, and that the file is for MySQL", spec.Name)
	}
	return name
}

// integerType drops the display width, which means nothing except in tinyint(1).
func integerType(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	displayWidth := spec.Size(p, 0, 0, 0, maxDisplayWidth)
	declared := name + signAttributes(spec)
	if declared == "tinyint" && displayWidth == 1 {
		return booleanType
	}
	return declared
}

// floatType reads FLOAT(M,D), whose sizes are decimal digits, and FLOAT(p), whose size is bits.
func floatType(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	if len(spec.Args) == 2 {
		digits := spec.Size(p, 0, 0, 0, maxDisplayWidth)
		decimals := spec.Size(p, 1, 0, 0, maxScale)
		return fmt.Sprintf("%s(%d,%d)", name, digits, decimals)
	}
	if name == "float" && spec.Size(p, 0, 0, 0, value.DoubleMantissa) > value.SingleMantissa {
		return "double"
	}
	return name
}

func signAttributes(spec ddl.TypeSpec) string {
	attributes := ""
	if spec.Unsigned {
		attributes += " unsigned"
	}
	if spec.ZeroFill {
		attributes += " zerofill"
	}
	return attributes
}

// sizedText keeps the length of a TEXT(n) whose size depends on its character set, for inheritCharset.
func sizedText(chars int64) string {
	if widest := smallestLOB("text", chars*maxBytesPerUTF8MB4); widest == smallestLOB("text", chars) {
		return widest
	}
	return sized("text", chars)
}

// smallestLOB picks the size of a TEXT or BLOB that was declared with a length in bytes.
func smallestLOB(kind string, bytes int64) string {
	if bytes == 0 {
		return kind
	}
	for _, size := range lobSizes {
		if lobBytes(size) >= bytes {
			return size + kind
		}
	}
	return "long" + kind
}

func sized[N int | int64](name string, size N) string { return fmt.Sprintf("%s(%d)", name, size) }

func withFraction(name string, digits int) string {
	if digits <= 0 {
		return name
	}
	return sized(name, min(digits, maxFractionDigits))
}

// withLabels drops trailing blanks from each label, as the server does.
func withLabels(name string, labels []string) string {
	write := func(label string) string { return Literal(strings.TrimRight(label, " ")) }
	return name + "(" + dialect.JoinEach(labels, ",", write) + ")"
}
