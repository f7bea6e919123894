package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// synonyms map the ANSI names of types to Oracle's. DECIMAL stands for a NUMBER whose scale defaults to 0.
var synonyms = map[string]string{
	"CHARACTER":                  "CHAR",
	"VARCHAR":                    "VARCHAR2",
	"CHAR VARYING":               "VARCHAR2",
	"CHARACTER VARYING":          "VARCHAR2",
	"NATIONAL CHAR":              "NCHAR",
	"NATIONAL CHARACTER":         "NCHAR",
	"NCHAR VARYING":              "NVARCHAR2",
	"NATIONAL CHAR VARYING":      "NVARCHAR2",
	"NATIONAL CHARACTER VARYING": "NVARCHAR2",
	"LONG VARCHAR":               "LONG",
	"BOOL":                       "BOOLEAN",
	"INT":                        "DECIMAL",
	"INTEGER":                    "DECIMAL",
	"SMALLINT":                   "DECIMAL",
	"NUMERIC":                    "DECIMAL",
	"DEC":                        "DECIMAL",
	"DOUBLE PRECISION":           "FLOAT",
}

// foreignTypes belong to other engines. Without this list they would pass for object types.
var foreignTypes = dialect.Words("BIGINT TINYINT TEXT DATETIME TIMESTAMPTZ BYTEA SERIAL BIGSERIAL JSONB LONGTEXT DOUBLE TIME")

// parseType sets a column's type as the data dictionary spells it, with every default size filled in.
func parseType(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) { c.Type = spell(p, spec) }

func spell(p *ddl.Parser, spec ddl.TypeSpec) string {
	name := cmp.Or(synonyms[spec.Name], spec.Name)
	if name == "TIMESTAMP" || strings.HasPrefix(name, "TIMESTAMP WITH ") {
		fraction := spec.Size(p, 0, defaultFraction, 0, maxFraction)
		return fmt.Sprintf("TIMESTAMP(%d)%s", fraction, strings.TrimPrefix(name, "TIMESTAMP"))
	}

	switch name {
	case "DATE", "CLOB", "NCLOB", "BLOB", "BFILE", "LONG", "LONG RAW", "ROWID",
		"BINARY_FLOAT", "BINARY_DOUBLE", "XMLTYPE", "JSON", "BOOLEAN":
		return name
	case "NUMBER", "DECIMAL":
		return spellNumber(p, spec, name)
	case "REAL":
		return "FLOAT(63)"
	case "FLOAT":
		return fmt.Sprintf("FLOAT(%d)", spec.Size(p, 0, maxFloatBits, 1, maxFloatBits))
	case "VARCHAR2", "CHAR":
		return spellText(p, spec, name)
	case "NVARCHAR2", "NCHAR", "RAW":
		return fmt.Sprintf("%s(%d)", name, declaredLength(p, spec, name))
	case "UROWID":
		return fmt.Sprintf("UROWID(%d)", spec.Size(p, 0, maxRowIDBytes, 1, maxRowIDBytes))
	case "INTERVAL YEAR TO MONTH":
		return fmt.Sprintf("INTERVAL YEAR(%d) TO MONTH", spec.Size(p, 0, defaultIntervalDigits, 0, maxIntervalDigits))
	case "INTERVAL DAY TO SECOND":
		return spellDayToSecond(p, spec)
	case "VECTOR":
		return spellVector(spec)
	}

	isForeign := foreignTypes[name] && !spec.Quoted
	if isForeign || len(spec.Args) > 0 {
		p.Fail("%s is not an Oracle type; check the spelling, and that the file is for Oracle", name)
	}

	// An object type loses its owner, which differs from side to side.
	return spec.Path[len(spec.Path)-1]
}

func spellNumber(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	if len(spec.Args) == 0 && name == "NUMBER" {
		return "NUMBER"
	}

	anyPrecision := len(spec.Args) > 0 && ddl.Join(spec.Args[0]) == "*"
	if anyPrecision && len(spec.Args) == 1 {
		return "NUMBER"
	}

	precision := maxPrecision
	if !anyPrecision {
		precision = spec.Size(p, 0, maxPrecision, 1, maxPrecision)
	}
	return numberType(precision, spec.Size(p, 1, 0, minScale, maxScale))
}

func numberType(precision, scale int) string {
	if scale == 0 {
		return fmt.Sprintf("NUMBER(%d)", precision)
	}
	return fmt.Sprintf("NUMBER(%d,%d)", precision, scale)
}

// spellText always states the unit of the length, which otherwise depends on NLS_LENGTH_SEMANTICS.
func spellText(p *ddl.Parser, spec ddl.TypeSpec, name string) string {
	unit := "BYTE"
	if p.Session.CharSemantics {
		unit = "CHAR"
	}

	if len(spec.Args) == 1 && len(spec.Args[0]) == 2 {
		length := spec.Args[0][0]
		word := spec.Args[0][1]
		if word.Is("BYTE") || word.Is("CHAR") {
			unit = word.Text
			spec.Args = [][]ddl.Token{{length}}
		}
	}
	return fmt.Sprintf("%s(%d %s)", name, declaredLength(p, spec, name), unit)
}

func declaredLength(p *ddl.Parser, spec ddl.TypeSpec, name string) int {
	defaultsToOne := name == "CHAR" || name == "NCHAR"
	if len(spec.Args) == 0 && !defaultsToOne {
		p.Fail("%s needs a length", spec.Name)
	}
	return spec.Size(p, 0, 1, 1, maxExtendedBytes)
}

// spellDayToSecond tells the two optional sizes apart by the word that each follows.
func spellDayToSecond(p *ddl.Parser, spec ddl.TypeSpec) string {
	const (
		afterDay    = 2 // INTERVAL DAY
		afterSecond = 4 // INTERVAL DAY TO SECOND
	)

	dayDigits := defaultIntervalDigits
	if arg := slices.Index(spec.ArgAfter, afterDay); arg >= 0 {
		dayDigits = spec.Size(p, arg, 0, 0, maxIntervalDigits)
	}
	fraction := defaultFraction
	if arg := slices.Index(spec.ArgAfter, afterSecond); arg >= 0 {
		fraction = spec.Size(p, arg, 0, 0, maxFraction)
	}
	return fmt.Sprintf("INTERVAL DAY(%d) TO SECOND(%d)", dayDigits, fraction)
}

func spellVector(spec ddl.TypeSpec) string {
	if len(spec.Args) == 0 {
		return "VECTOR"
	}
	return "VECTOR(" + strings.ToUpper(dialect.JoinEach(spec.Args, ",", ddl.Join)) + ")"
}
