// Package lake describes the table formats Iceberg and Paimon. Their statements
// are Spark SQL and Flink SQL.
package lake

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Iceberg keeps types under Iceberg's own names, and reads and writes Spark's.
var Iceberg = &dialect.Dialect{
	Engine: schema.Iceberg, Kin: schema.Iceberg, Title: "Iceberg", Markers: dialect.Markers{Strong: []string{"USING ICEBERG"}},
	Syntax: sparkSyntax,
	Traits: dialect.Traits{KeysMergeRows: true, PlacesColumns: true, React: dialect.Codes(nil)},
	Types:  dialect.Types{Domain: icebergDomain, Candidates: icebergCandidates},
	SQL: dialect.SQL{Client: "spark-sql, in the table's catalog and with Iceberg's SQL extensions", Quote: mysql.Quote, Design: design,
		Literal: func(text string) string { return strings.ReplaceAll(mysql.Literal(text), "''", `\'`) },
		Column:  sparkColumn, Own: renderSpark, Refuses: icebergRefuses},
}

var sparkNames = map[string]string{"TINYINT": "int", "SMALLINT": "int", "INTEGER": "int", "BIGINT": "long", "REAL": "float", "VARCHAR": "string", "CHAR": "string",
	"TIMESTAMP": "timestamptz", "TIMESTAMP_LTZ": "timestamptz", "TIMESTAMP_NTZ": "timestamp", "ARRAY": "list"}

func fromSpark(p *ddl.Parser, spec ddl.TypeSpec) string {
	switch name := cmp.Or(sparkNames[spec.Name], strings.ToLower(spec.Name)); name {
	case "decimal", "numeric":
		return fmt.Sprintf("decimal(%d, %d)", spec.Size(p, 0, 10, 1, 38), spec.Size(p, 1, 0, 0, 38))
	case "list", "map", "struct":
		return name + spellParts(p, spec, name == "struct", fromSpark)
	default:
		return name
	}
}

func spellParts(p *ddl.Parser, spec ddl.TypeSpec, named bool, spell func(*ddl.Parser, ddl.TypeSpec) string) string {
	return "<" + dialect.JoinEach(spec.Args, ", ", func(arg []ddl.Token) string {
		part, field := p.Sub(arg), ""
		if named {
			field = part.Name()
			part.Accept(":")
		}
		return dialect.Field(field, spell(part, part.TypeSpec())) + dialect.When(part.Accept("NOT", "NULL"), " NOT NULL")
	}) + ">"
}

func toSpark(declared string) string {
	name, parts := dialect.SplitNested(declared)
	if name != "list" && name != "map" && name != "struct" {
		return cmp.Or(map[string]string{"long": "bigint", "timestamp": "timestamp_ntz", "timestamptz": "timestamp", "uuid": "string"}[declared], declared)
	}
	return strings.Replace(name, "list", "array", 1) + "<" + dialect.JoinEach(parts, ", ", func(part string) string {
		part = strings.TrimSuffix(part, " NOT NULL")
		if field, rest, named := strings.Cut(part, "` "); named && part[0] == '`' {
			return field + "`: " + toSpark(rest)
		}
		return toSpark(part)
	}) + ">"
}

func icebergDomain(cat *schema.Catalog, c *schema.Column) value.Domain {
	kind, parts := dialect.SplitNested(c.Type)
	if family, nested := map[string]value.Family{"list": value.Array, "map": value.Map, "struct": value.Struct}[kind]; nested {
		return dialect.Nested(family, parts, func(part string) value.Element {
			return value.Element{Domain: icebergDomain(cat, &schema.Column{Type: part})}
		})
	}
	switch name, sizes := dialect.SplitType(strings.Replace(c.Type, "[", "(", 1)); name {
	case "boolean":
		return value.Domain{Family: value.Bool}
	case "int":
		return value.Int(32, true)
	case "long":
		return value.Int(64, true)
	case "float":
		return value.Float32(true)
	case "double":
		return value.Float64(true)
	case "decimal":
		return value.Decimal(sizes[0], sizes[1])
	case "date":
		return value.Dates(-9999, 99999)
	case "time":
		return value.Domain{Family: value.Time}.WithClock(6, value.Naive)
	case "timestamp", "timestamptz", "timestamp_ns", "timestamptz_ns":
		zone := map[bool]value.Zone{true: value.Instant}[strings.Contains(name, "tz")]
		if strings.HasSuffix(name, "_ns") {
			return value.Dates(1678, 2261).WithClock(9, zone)
		}
		return value.Dates(-9999, 99999).WithClock(6, zone)
	case "string":
		return value.Domain{Family: value.Text, Charset: value.UTF8}
	case "uuid":
		return value.Domain{Family: value.UUID}
	case "binary", "fixed":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0]), Padded: name == "fixed"}
	case "variant":
		return value.Domain{Family: value.JSON}
	case "geometry", "geography":
		return value.Domain{Name: "geometry"}
	}
	return value.Domain{Name: c.Type}
}

// icebergCandidates has only the types that Spark can declare.
func icebergCandidates(cat *schema.Catalog, want value.Domain, _ bool) []change.Type {
	switch want.Family {
	case value.Number, value.Bits:
		precision, scale := dialect.DecimalSize(want.AsNumber(), 38, 38)
		return dialect.Plain("int", "long", fmt.Sprintf("decimal(%d, %d)", precision, scale))
	case value.Float:
		return dialect.Plain("float", "double")
	case value.Bool:
		return dialect.Plain("boolean")
	case value.Text:
		return dialect.Plain("string")
	case value.Binary:
		return dialect.Plain("binary")
	case value.Timestamp:
		return dialect.Plain("date", "timestamp"+dialect.When(want.Zone != value.Naive, "tz"))
	case value.Array, value.Map, value.Struct:
		return dialect.NestedCandidate(dialect.Types{Domain: icebergDomain, Candidates: icebergCandidates}, cat, want, [3]string{"list", "map", "struct"})
	}
	return nil
}

func sparkColumn(w dialect.Writer, c schema.Column) string {
	return w.Quote(c.Name) + " " + toSpark(c.Type) + dialect.When(c.NotNull, " NOT NULL")
}

func renderSpark(w dialect.Writer, op change.Op) (statements []dialect.Statement) {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		key := w.Table.Layout.Key
		statements = dialect.One("", "%s\nUSING iceberg\nTBLPROPERTIES ('format-version' = '2'%s)", w.Create(), dialect.When(len(key) > 0, ", 'write.upsert.enabled' = 'true'"))
		if len(key) > 0 {
			statements = append(statements, w.Alter("", "SET IDENTIFIER FIELDS %s", w.Parts(key))...)
		}
	case change.AddColumn:
		return w.Alter("", "ADD COLUMN %s%s", sparkColumn(w, op.Column), w.Position(op.Position))
	case change.AlterColumn:
		old := w.Table.Column(op.Name)
		c := op.Applied(*old)
		statements = []dialect.Statement{}
		for _, action := range []string{dialect.When(c.Type != old.Type, " TYPE "+toSpark(c.Type)), dialect.When(old.NotNull && !c.NotNull, " DROP NOT NULL"), w.Position(op.Position)} {
			if action != "" {
				statements = append(statements, w.Alter("", "ALTER COLUMN %s%s", w.Quote(c.Name), action)...)
			}
		}
	case change.AddIndex, change.AddConstraint, change.DropKey, change.DropPartition:
		return []dialect.Statement{}
	}
	return statements
}

// icebergRefuses follows the specification, which is stricter than some libraries.
func icebergRefuses(w dialect.Writer, op change.Op) string {
	if added, isAdd := op.(change.AddColumn); isAdd {
		return dialect.When(added.Column.NotNull, "a new required field needs a default, which only format version 3 has")
	}
	old, c := dialect.Touches(w.Table, op)
	if old == nil {
		return ""
	}
	from, to, pinned := icebergDomain(w.Catalog, old), icebergDomain(w.Catalog, &c), dialect.Pins(w.Table, old.Name)
	switch promotion := old.Type + " " + c.Type; {
	case c.Name == "":
		return dialect.When(pinned != "", "it is in the table's "+pinned)
	case c.NotNull != old.NotNull && (c.NotNull || pinned == "key"):
		return "an optional field cannot become required, nor an identifier field optional"
	case c.Type == old.Type, promotion == "int long", promotion == "float double",
		from.Family == value.Number && !from.Integer && to.Family == value.Number && !to.Integer && from.Scale == to.Scale && value.Holds(from, to):
		return ""
	case promotion == "date timestamp" && w.Table.Layout != nil && w.Table.Layout.FormatVersion >= 3 && pinned != "partition key":
		return ""
	}
	return "Iceberg does not promote " + old.Type + " to " + c.Type
}

func design(w dialect.Writer) []string {
	dialect.KeyToLayout(w.Table)
	w.Table.Partitioning = nil
	return nil
}
