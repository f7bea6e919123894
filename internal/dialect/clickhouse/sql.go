package clickhouse

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func quote(name string) string {
	return "`" + strings.NewReplacer(`\`, `\\`, "`", "``").Replace(name) + "`"
}

func literal(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\r", `\r`).Replace(text) + "'"
}

func typeText(c schema.Column) string {
	if c.NotNull || neverNull.MatchString(c.Type) || holdsNull.MatchString(c.Type) {
		return c.Type
	}
	if inner, low := strings.CutPrefix(c.Type, "LowCardinality("); low {
		return "LowCardinality(Nullable(" + inner + ")"
	}
	return "Nullable(" + c.Type + ")"
}

func column(w dialect.Writer, c schema.Column) string {
	text := quote(c.Name) + " " + typeText(c)
	if c.Generated != "" {
		return text + map[bool]string{true: " MATERIALIZED ", false: " ALIAS "}[c.Stored] + w.Expression(c.Generated)
	}
	return text + dialect.When(c.Default != "", " DEFAULT "+w.Expression(c.Default))
}

// alter changes the local table first, and then the Distributed one in front of it.
func alter(w dialect.Writer, hazard, action string) (statements []dialect.Statement) {
	l := cmp.Or(w.Table.Layout, &schema.Layout{})
	for _, name := range []schema.Name{l.Local, w.Table.ID()} {
		if name.Name != "" {
			statements = append(statements, dialect.One(hazard, "ALTER TABLE %s%s %s", w.Qualified(name), dialect.When(l.Cluster != "", " ON CLUSTER "+literal(l.Cluster)), action)...)
			hazard = ""
		}
	}
	return statements
}

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return create(w)
	case change.RenameTable:
		return dialect.One("", "RENAME TABLE %s TO %s", w.Name(), w.Qualified(schema.Name{Schema: w.Table.Schema, Name: op.To.Name}))
	case change.AddColumn:
		return alter(w, "", "ADD COLUMN IF NOT EXISTS "+column(w, op.Column)+w.Position(op.Position))
	case change.DropColumn:
		return alter(w, dialect.Destroys, "DROP COLUMN "+quote(op.Name))
	case change.RenameColumn:
		return alter(w, "", "RENAME COLUMN "+quote(op.From)+" TO "+quote(op.To))
	case change.AlterColumn:
		return modify(w, op)
	case change.AddIndex, change.AddConstraint, change.DropKey, change.DropPartition:
		return []dialect.Statement{}
	}
	return nil
}

func modify(w dialect.Writer, op change.AlterColumn) (statements []dialect.Statement) {
	old := w.Table.Column(op.Name)
	c, action := op.Applied(*old), "MODIFY COLUMN "+quote(op.Name)+" "
	c.Type = keepNumbers(old.Type, c.Type)
	retyped := typeText(c) != typeText(*old)
	if old.Generated != "" && c.Generated == "" {
		statements = alter(w, "", action+"REMOVE "+map[bool]string{true: "MATERIALIZED", false: "ALIAS"}[old.Stored])
		if !retyped && op.Position == (change.Position{}) {
			return statements
		}
	}
	// A MODIFY that states only the type keeps the default, codec and comment.
	hazard, codec := dialect.When(retyped, "rewrites the column in the background; watch system.mutations"), ""
	if from, to := domain(w.Catalog, old), domain(w.Catalog, &c); old.Clauses != "" && c.Type != old.Type && (from.Family != to.Family || to.Family == value.Number && !to.Integer) {
		hazard, codec = hazard+"; its "+old.Clauses+" may not suit the new type, so it gets the default codec", " CODEC(Default)"
	}
	return append(statements, alter(w, hazard, action+typeText(c)+codec+w.Position(op.Position))...)
}

func create(w dialect.Writer) []dialect.Statement {
	key := "tuple()"
	if l := w.Table.Layout; len(l.Key) > 0 {
		key = "(" + w.Parts(l.Key) + ")"
	}
	switch keyed := key != "tuple()"; {
	case w.Engine == schema.ClickHouse:
		return dialect.One("on a cluster, use the Replicated engine and ON CLUSTER", "%s\nENGINE = %sMergeTree\nORDER BY %s", w.Create(), dialect.When(keyed, "Replacing"), key)
	case slices.ContainsFunc(w.Catalog.Tables, func(t *schema.Table) bool { return strings.HasPrefix(t.Storage, "Ha") }):
		path := literal("/clickhouse/tables/{shard}/" + w.Table.ID().String())
		return dialect.One("check the path against the other tables'", "%s\nENGINE = Ha%sMergeTree(%s, '{replica}')\nORDER BY %s%s", w.Create(),
			dialect.When(keyed, "Unique"), path, key, dialect.When(keyed, "\nUNIQUE KEY "+key))
	default:
		return dialect.One("", "%s\nENGINE = CnchMergeTree\nORDER BY %s%s", w.Create(), key, dialect.When(keyed, "\nUNIQUE KEY "+key))
	}
}

var wideInteger = regexp.MustCompile(`\bU?Int(128|256)\b`)

func refuses(w dialect.Writer, op change.Op) string {
	old, c := dialect.Touches(w.Table, op)
	if old == nil {
		return ""
	}
	from, to := domain(w.Catalog, old), domain(w.Catalog, &c)
	pinned := dialect.Pins(w.Table, old.Name)
	if w.Table.Layout != nil && slices.Contains(w.Table.Layout.Control, old.Name) && strings.Contains(w.Table.Storage, "MergeTree") && c.Name != "" {
		pinned = cmp.Or(pinned, "version")
	}
	retyped := c.Type != old.Type || c.NotNull != old.NotNull
	switch {
	case c.Name != old.Name && catalog.GeneratedFrom(w.Table, old.Name) != "" && c.Name == "":
		return "the column " + catalog.GeneratedFrom(w.Table, old.Name) + " is computed from it"
	case pinned != "" && (c.Name != old.Name || retyped && !onlyAddsLabels(*old, c)):
		return "it is in the table's " + pinned + " (error 524)"
	case w.Table.Layout != nil && slices.Contains(w.Table.Layout.ExpiresBy, old.Name) && (c.Name == "" || c.NotNull != old.NotNull || from.Family != to.Family):
		return "the table's TTL is computed from it"
	case c.Name != "" && strings.Contains(c.Name, ".") != strings.Contains(old.Name, "."):
		return "a column cannot move into or out of a Nested one"
	case c.Name != "" && !c.NotNull && old.NotNull && neverNull.MatchString(c.Type):
		return "a nested type cannot be Nullable"
	case c.Name != "" && c.NotNull && !old.NotNull:
		return "a Nullable column becomes plain only with a DEFAULT for its NULLs"
	case wideInteger.MatchString(old.Type) && strings.Contains(c.Type, "Decimal("):
		return "an integer of over 64 bits cannot be converted to a Decimal (error 70)"
	case c.Name != "" && from.Family == value.Text && to.Family != value.Text:
		return "a value that does not parse would leave the column unreadable"
	}
	return ""
}

// onlyAddsLabels reports whether an Enum changes without a change to what its rows store.
func onlyAddsLabels(old, c schema.Column) bool {
	was, _ := dialect.SplitType(old.Type)
	is, _ := dialect.SplitType(keepNumbers(old.Type, c.Type))
	return strings.HasPrefix(was, "Enum") && is == was && c.NotNull == old.NotNull
}

func design(w dialect.Writer) []string {
	dialect.KeyToLayout(w.Table)
	w.Table.Partitioning = nil
	return nil
}
