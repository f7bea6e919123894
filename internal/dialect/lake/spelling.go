package lake

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

// The sizes that a type can be declared with, and those that it has when it states none.
const (
	maxPrecision      = 38
	maxFractionDigits = 9

	defaultPrecision      = 10
	defaultFractionDigits = 6
)

// icebergNames are what Iceberg stores for the Spark types that it calls otherwise.
var icebergNames = map[string]string{
	"TINYINT":       "int",
	"SMALLINT":      "int",
	"INTEGER":       "int",
	"BIGINT":        "long",
	"REAL":          "float",
	"VARCHAR":       "string",
	"CHAR":          "string",
	"TIMESTAMP":     "timestamptz",
	"TIMESTAMP_LTZ": "timestamptz",
	"TIMESTAMP_NTZ": "timestamp",
	"ARRAY":         "list",
}

// sparkNames are what Spark declares for the Iceberg scalars that it calls otherwise.
var sparkNames = map[string]string{
	"long":        "bigint",
	"timestamp":   "timestamp_ntz",
	"timestamptz": "timestamp",
	"uuid":        "string",
}

var flinkSynonyms = map[string]string{
	"INTEGER":                     "INT",
	"NUMERIC":                     "DECIMAL",
	"DOUBLE PRECISION":            "DOUBLE",
	"TIMESTAMP WITHOUT TIME ZONE": "TIMESTAMP",
	"TIMESTAMP_LTZ":               "TIMESTAMP WITH LOCAL TIME ZONE",
}

// fromSpark reads a Spark type, and returns the Iceberg type that stores it.
func fromSpark(p *ddl.Parser, spec ddl.TypeSpec) string {
	name := cmp.Or(icebergNames[spec.Name], strings.ToLower(spec.Name))
	switch name {
	case "decimal", "numeric":
		return "decimal" + decimalSizes(p, spec)
	case "list", "map", "struct":
		return name + elementTypes(p, spec, name == "struct", fromSpark)
	}
	return name
}

// fromFlink reads a Flink type, and returns it as Paimon's schema files have it.
func fromFlink(p *ddl.Parser, spec ddl.TypeSpec) string {
	name := cmp.Or(flinkSynonyms[spec.Name], spec.Name)
	word, zone, _ := strings.Cut(name, " ")

	switch word {
	case "DECIMAL":
		return word + decimalSizes(p, spec)
	case "CHAR", "VARCHAR":
		return sizedOrUnlimited(p, spec, word, "STRING")
	case "BINARY", "VARBINARY":
		return sizedOrUnlimited(p, spec, word, "BYTES")
	case "TIME":
		return withFraction(word, spec.Size(p, 0, 0, 0, maxFractionDigits), zone)
	case "TIMESTAMP":
		return withFraction(word, spec.Size(p, 0, defaultFractionDigits, 0, maxFractionDigits), zone)
	case "ARRAY", "MAP", "ROW", "MULTISET":
		return word + elementTypes(p, spec, word == "ROW", fromFlink)
	}
	return name
}

// sizedOrUnlimited gives a string type of Flink's greatest length the shorter name that it has.
func sizedOrUnlimited(p *ddl.Parser, spec ddl.TypeSpec, name, unlimited string) string {
	length := spec.Size(p, 0, 1, 0, math.MaxInt32)
	if length == math.MaxInt32 {
		return unlimited
	}
	return fmt.Sprintf("%s(%d)", name, length)
}

func withFraction(name string, digits int, zone string) string {
	return strings.TrimSpace(fmt.Sprintf("%s(%d) %s", name, digits, zone))
}

func decimalSizes(p *ddl.Parser, spec ddl.TypeSpec) string {
	precision := spec.Size(p, 0, defaultPrecision, 1, maxPrecision)
	scale := spec.Size(p, 1, 0, 0, maxPrecision)
	return fmt.Sprintf("(%d, %d)", precision, scale)
}

// elementTypes reads the arguments of a nested type, and writes them in angle brackets.
func elementTypes(p *ddl.Parser, spec ddl.TypeSpec, hasFields bool, readType func(*ddl.Parser, ddl.TypeSpec) string) string {
	if len(spec.Args) == 0 && !hasFields {
		p.Fail("%s lacks the types of its elements; write them between < and >", spec.Name)
	}
	readElement := func(arg []ddl.Token) string {
		element := p.Sub(arg)
		field := ""
		if hasFields {
			field = element.Name()
			element.Accept(":")
		}

		text := dialect.Field(field, readType(element, element.TypeSpec()))
		if element.Accept("NOT", "NULL") {
			text += " NOT NULL"
		}
		return text
	}
	return "<" + dialect.JoinEach(spec.Args, ", ", readElement) + ">"
}
