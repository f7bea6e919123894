package lake

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Paimon has Flink's types.
var Paimon = &dialect.Dialect{
	Engine: schema.Paimon, Kin: schema.Paimon, Title: "Paimon",
	Syntax: flinkSyntax,
	Traits: dialect.Traits{KeysMergeRows: true, PlacesColumns: true, React: paimonReact},
	Types:  dialect.Types{Domain: paimonDomain, Candidates: paimonCandidates},
	SQL: dialect.SQL{Client: "Flink's SQL client, in the table's catalog", Quote: mysql.Quote, Design: design,
		Literal: func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" },
		Column:  flinkColumn, Own: renderFlink, Refuses: paimonRefuses},
}

// paimonReact assumes the worse, because a writer casts values to the table's types.
func paimonReact(f dialect.Fault, _ value.Domain) dialect.Reaction {
	return dialect.Reaction{Silently: dialect.When(f == dialect.TooLong || f == dialect.OutOfRange, "fails the write or is cut by the writer's cast")}
}

func fromFlink(p *ddl.Parser, spec ddl.TypeSpec) string {
	name := cmp.Or(map[string]string{"INTEGER": "INT", "NUMERIC": "DECIMAL", "DOUBLE PRECISION": "DOUBLE", "TIMESTAMP WITHOUT TIME ZONE": "TIMESTAMP",
		"TIMESTAMP_LTZ": "TIMESTAMP WITH LOCAL TIME ZONE"}[spec.Name], spec.Name)
	switch word, zone, _ := strings.Cut(name, " "); word {
	case "DECIMAL":
		return fmt.Sprintf("DECIMAL(%d, %d)", spec.Size(p, 0, 10, 1, 38), spec.Size(p, 1, 0, 0, 38))
	case "CHAR", "VARCHAR", "BINARY", "VARBINARY":
		if n := spec.Size(p, 0, 1, 0, math.MaxInt32); n < math.MaxInt32 {
			return fmt.Sprintf("%s(%d)", word, n)
		}
		return map[bool]string{true: "STRING", false: "BYTES"}[strings.HasSuffix(word, "CHAR")]
	case "TIME", "TIMESTAMP":
		return strings.TrimSpace(fmt.Sprintf("%s(%d) %s", word, spec.Size(p, 0, map[string]int{"TIMESTAMP": 6}[word], 0, 9), zone))
	case "ARRAY", "MAP", "ROW", "MULTISET":
		return word + spellParts(p, spec, word == "ROW", fromFlink)
	}
	return name
}

func paimonDomain(cat *schema.Catalog, c *schema.Column) value.Domain {
	kind, parts := dialect.SplitNested(c.Type)
	if family, nested := map[string]value.Family{"ARRAY": value.Array, "MULTISET": value.Array, "MAP": value.Map, "ROW": value.Struct}[kind]; nested {
		return dialect.Nested(family, parts, func(part string) value.Element {
			return value.Element{Domain: paimonDomain(cat, &schema.Column{Type: part})}
		})
	}
	switch name, sizes := dialect.SplitType(c.Type); name {
	case "TINYINT", "SMALLINT", "INT", "BIGINT":
		return value.Int(map[string]uint{"TINYINT": 8, "SMALLINT": 16, "INT": 32, "BIGINT": 64}[name], true)
	case "CHAR", "VARCHAR", "STRING":
		return value.Domain{Family: value.Text, Charset: value.UTF8, Chars: int64(sizes[0])}
	case "BINARY", "VARBINARY", "BYTES", "BLOB":
		return value.Domain{Family: value.Binary, Bytes: int64(sizes[0])}
	case "TIME":
		return value.Domain{Family: value.Time}.WithClock(min(sizes[0], 3), value.Naive) // it is stored in milliseconds
	case "TIMESTAMP":
		return value.Dates(0, 9999).WithClock(sizes[0], map[bool]value.Zone{true: value.Instant}[strings.HasSuffix(c.Type, "ZONE")])
	}
	// BOOLEAN, FLOAT, DOUBLE, DECIMAL, DATE and VARIANT are as in Iceberg.
	return icebergDomain(cat, &schema.Column{Type: strings.ToLower(c.Type)})
}

func paimonCandidates(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type {
	switch want.Family {
	case value.Text:
		if chars := want.MaxChars(); chars > 0 && chars < 65535 {
			return dialect.Plain(fmt.Sprintf("VARCHAR(%d)", chars))
		}
		return dialect.Plain("STRING")
	case value.Binary:
		return dialect.Plain("BYTES")
	case value.Timestamp:
		return dialect.Plain("DATE", fmt.Sprintf("TIMESTAMP(%d)%s", want.Fraction, dialect.When(want.Zone != value.Naive, " WITH LOCAL TIME ZONE")))
	case value.Time:
		return dialect.Plain(fmt.Sprintf("TIME(%d)", min(want.Fraction, 3)))
	case value.Array, value.Map, value.Struct:
		return dialect.NestedCandidate(dialect.Types{Domain: paimonDomain, Candidates: paimonCandidates}, cat, want, [3]string{"ARRAY", "MAP", "ROW"})
	}
	var types []change.Type
	if want.Family == value.Number {
		types = dialect.Plain("TINYINT", "SMALLINT")
	}
	for _, t := range icebergCandidates(cat, want, isKey) {
		types = append(types, change.Type{Type: strings.ToUpper(toSpark(t.Type))})
	}
	return types
}

func flinkColumn(w dialect.Writer, c schema.Column) string {
	return w.Quote(c.Name) + " " + c.Type + dialect.When(c.NotNull, " NOT NULL") + dialect.When(c.Comment != "", " COMMENT "+w.Literal(c.Comment))
}

func renderFlink(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		if w.Table = op.Table; len(w.Table.Layout.Key) > 0 {
			return dialect.One("", "%s", w.Create("PRIMARY KEY ("+w.Parts(w.Table.Layout.Key)+") NOT ENFORCED"))
		}
		return dialect.One("", "%s", w.Create())
	case change.AddColumn:
		return w.Alter("", "ADD %s%s", flinkColumn(w, op.Column), w.Position(op.Position))
	case change.AlterColumn:
		return w.Alter("", "MODIFY %s%s", flinkColumn(w, op.Applied(*w.Table.Column(op.Name))), w.Position(op.Position))
	case change.DropColumn:
		return w.Alter(dialect.Destroys, "DROP (%s)", w.Quote(op.Name))
	case change.RenameColumn:
		return w.Alter("", "RENAME %s TO %s", w.Quote(op.From), w.Quote(op.To))
	case change.AddIndex, change.AddConstraint, change.DropKey, change.DropPartition:
		return []dialect.Statement{}
	}
	return nil
}

func paimonRefuses(w dialect.Writer, op change.Op) string {
	if added, isAdd := op.(change.AddColumn); isAdd {
		return dialect.When(added.Column.NotNull, "a new column cannot be NOT NULL")
	}
	old, c := dialect.Touches(w.Table, op)
	if old == nil {
		return ""
	}
	switch pinned := dialect.Pins(w.Table, old.Name); {
	case c.Name != "" && c.Name != old.Name:
		return dialect.When(w.Table.Layout != nil && catalog.Uses(w.Table.Layout.PartitionBy, old.Name), "a partition column cannot be renamed")
	case pinned != "" && (c.Type != old.Type || c.NotNull != old.NotNull):
		return "it is in the table's " + pinned
	case c.NotNull && !old.NotNull:
		return "a nullable column cannot become NOT NULL"
	}
	return ""
}
