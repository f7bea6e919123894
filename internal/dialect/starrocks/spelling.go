package starrocks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// The sizes that a type can be declared with, and those that it has when it states none.
const (
	maxLength         = 1 << 31
	maxPrecision      = 76
	maxFractionDigits = 6

	defaultPrecision      = 10
	defaultDecimalInDoris = "decimal(38,9)"
)

var typeSynonyms = map[string]string{
	"INTEGER":    "int",
	"BOOL":       "boolean",
	"DATEV1":     "date",
	"DATEV2":     "date",
	"DATETIMEV2": "datetime",
	"TEXT":       "string",
	"JSONB":      "json",
	"BINARY":     "varbinary",
}

var unsizedTypes = dialect.Words(`boolean float double date json variant ipv4 ipv6
	bitmap hll percentile quantile_state agg_state`)

var decimalTypes = dialect.Words("decimal numeric decimalv2 decimalv3 decimal32 decimal64 decimal128 decimal256")

// canonicalType writes a type in the one form that the model has for all its synonyms.
func canonicalType(p *ddl.Parser, spec ddl.TypeSpec, engine schema.Engine) string {
	name := cmp.Or(typeSynonyms[spec.Name], strings.ToLower(spec.Name))

	switch {
	case name == "bigint" && spec.Unsigned: // how old releases print LARGEINT
		return "largeint"
	case isInteger(name) || unsizedTypes[name]:
		return name
	case decimalTypes[name]:
		if engine == schema.Doris && len(spec.Args) == 0 {
			return defaultDecimalInDoris
		}
		return decimalType(spec.Size(p, 0, defaultPrecision, 1, maxPrecision), spec.Size(p, 1, 0, 0, maxPrecision))
	}

	switch name {
	case "string":
		if engine == schema.Doris {
			return name
		}
		return sized("varchar", varcharLimit)
	case "datetime":
		if engine == schema.Doris {
			return datetimeType(spec.Size(p, 0, 0, 0, maxFractionDigits))
		}
		return name
	case "char", "varchar", "varbinary":
		return stringType(p, spec, name, engine)
	case "array", "map", "struct":
		return nestedType(p, spec, name, engine)
	}

	p.Fail("%.40s is not a type of %s; check the spelling, and the file's engine", spec.Name, engine)
	return ""
}

func stringType(p *ddl.Parser, spec ddl.TypeSpec, name string, engine schema.Engine) string {
	defaultLength := 1
	switch {
	case name == "varbinary":
		defaultLength = stringLimit
	case name == "varchar" && engine == schema.Doris:
		defaultLength = varcharLimit
	}

	// Doris prints a VARCHAR that was declared without a length as VARCHAR(*).
	if len(spec.Args) == 1 && ddl.Join(spec.Args[0]) == "*" {
		return sized(name, int64(defaultLength))
	}
	return sized(name, int64(spec.Size(p, 0, defaultLength, 0, maxLength)))
}

func nestedType(p *ddl.Parser, spec ddl.TypeSpec, name string, engine schema.Engine) string {
	if len(spec.Args) == 0 {
		p.Fail("%s lacks the types of its elements; write them between < and >", spec.Name)
	}
	readElement := func(arg []ddl.Token) string {
		element := p.Sub(arg)
		field := ""
		if name == "struct" {
			field = element.Name()
			element.Accept(":")
		}
		return dialect.Field(field, canonicalType(element, element.TypeSpec(), engine))
	}
	return name + "<" + dialect.JoinEach(spec.Args, ", ", readElement) + ">"
}

func sized(name string, size int64) string { return fmt.Sprintf("%s(%d)", name, size) }

func decimalType(precision, scale int) string { return fmt.Sprintf("decimal(%d,%d)", precision, scale) }

func datetimeType(fraction int) string {
	if fraction <= 0 {
		return "datetime"
	}
	return sized("datetime", int64(min(fraction, maxFractionDigits)))
}
