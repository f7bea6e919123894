package postgres

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// synonyms map the other names of a type to the one that the model keeps.
var synonyms = map[string]string{
	"INT2":                        "smallint",
	"INT":                         "integer",
	"INT4":                        "integer",
	"INT8":                        "bigint",
	"FLOAT4":                      "real",
	"FLOAT8":                      "double precision",
	"DECIMAL":                     "numeric",
	"DEC":                         "numeric",
	"BOOL":                        "boolean",
	"CHARACTER VARYING":           "varchar",
	"CHAR VARYING":                "varchar",
	"NATIONAL CHARACTER VARYING":  "varchar",
	"NCHAR VARYING":               "varchar",
	"CHARACTER":                   "char",
	"NCHAR":                       "char",
	"NATIONAL CHARACTER":          "char",
	"BIT VARYING":                 "varbit",
	"TIMESTAMP WITHOUT TIME ZONE": "timestamp",
	"TIMESTAMP WITH TIME ZONE":    "timestamptz",
	"TIME WITHOUT TIME ZONE":      "time",
	"TIME WITH TIME ZONE":         "timetz",
}

// serials are short for an integer that is NOT NULL and takes its default from a sequence.
var serials = map[string]string{
	"SMALLSERIAL": "smallint",
	"SERIAL2":     "smallint",
	"SERIAL":      "integer",
	"SERIAL4":     "integer",
	"BIGSERIAL":   "bigint",
	"SERIAL8":     "bigint",
}

// foreignTypes belong to other engines. Without this list they would pass for an extension's types.
var foreignTypes = dialect.Words(`varchar2 nvarchar2 number clob nclob
	tinyint mediumint longtext mediumtext longblob datetime enum double`)

// parseType sets a column's type in the model's one spelling, and what a serial type implies.
func parseType(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) {
	name := cmp.Or(synonyms[spec.Name], strings.ToLower(spec.Name))
	named, isNamed := namedType(spec, name)
	if len(spec.Path) == 1 {
		named.Schema = schemaOfType(p, named.Name)
		isNamed = isNamed || named.Schema != ""
	}
	integer, isSerial := serials[spec.Name]

	switch {
	case isNamed:
		c.Type = typeName(named) + arguments(spec)
	case isSerial:
		sequence := schema.Name{Schema: p.Table.Schema, Name: p.Table.Name + "_" + c.Name + "_seq"}
		c.Type = integer
		c.NotNull = true
		c.Default = "nextval(" + literal(typeName(sequence)) + "::regclass)"
	default:
		c.Type = spell(p, spec, name)
	}

	if spec.Array {
		c.Type += "[]"
	}
}

// namedType recognises a type whose name must be kept as it was written: one in a user's
// schema, one in quotes with capitals, and "char", which in quotes is not char(1).
func namedType(spec ddl.TypeSpec, name string) (schema.Name, bool) {
	last := len(spec.Path) - 1
	if last > 0 && spec.Path[last-1] != "pg_catalog" {
		return schema.Name{Schema: spec.Path[last-1], Name: spec.Path[last]}, true
	}

	hasCapitals := spec.Path[last] != strings.ToLower(spec.Name)
	return schema.Name{Name: spec.Path[last]}, spec.Quoted && (hasCapitals || name == "char")
}

func spell(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	if sized := spellSized(p, spec, name); sized != "" {
		return sized
	}

	isForeign := foreignTypes[name] && !spec.Quoted
	if isForeign || spec.Unsigned {
		p.Fail("%s is not a PostgreSQL type; check the spelling, and that the file is for PostgreSQL", spec.Name)
	}

	if spec.Quoted && synonyms[spec.Name] == "" {
		name = quote(name)
	}
	return name + arguments(spec)
}

// spellSized spells the built-in types that have a size, given or implied. It returns "" for the rest.
func spellSized(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	if takesFraction(name) {
		return withFraction(name, spec.Size(p, 0, maxFraction, 0, maxWrittenFraction))
	}

	hasSize := len(spec.Args) > 0
	switch name {
	case "float":
		if spec.Size(p, 0, value.DoubleMantissa, 1, value.DoubleMantissa) <= value.SingleMantissa {
			return "real"
		}
		return "double precision"
	case "numeric":
		if hasSize {
			return numericType(spec.Size(p, 0, 0, 1, maxPrecision), spec.Size(p, 1, 0, -maxPrecision, maxPrecision))
		}
	case "char", "bit":
		return withLength(p, spec, name)
	case "bpchar":
		if hasSize {
			return withLength(p, spec, "char")
		}
	case "varchar", "varbit":
		if hasSize {
			return withLength(p, spec, name)
		}
	}
	return ""
}

func takesFraction(name string) bool {
	switch name {
	case "time", "timetz", "timestamp", "timestamptz":
		return true
	}
	return isInterval(name)
}

func withLength(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	return fmt.Sprintf("%s(%d)", name, spec.Size(p, 0, 1, 1, maxLength))
}

// withFraction leaves out the default of six digits, to which the server also cuts any more.
func withFraction(name string, digits int) string {
	if digits >= maxFraction {
		return name
	}
	return fmt.Sprintf("%s(%d)", name, digits)
}

func numericType(precision, scale int) string {
	if scale == 0 {
		return fmt.Sprintf("numeric(%d)", precision)
	}
	return fmt.Sprintf("numeric(%d,%d)", precision, scale)
}

func arguments(spec ddl.TypeSpec) string {
	if len(spec.Args) == 0 {
		return ""
	}
	return "(" + strings.ToLower(dialect.JoinEach(spec.Args, ",", ddl.Join)) + ")"
}

// typeName writes the name of a user's type, without the default schema.
func typeName(name schema.Name) string {
	switch {
	case name.Name == "char":
		return `"char"`
	case name.Schema == "" || name.Schema == defaultSchema:
		return quote(name.Name)
	}
	return quote(name.Schema) + "." + quote(name.Name)
}
