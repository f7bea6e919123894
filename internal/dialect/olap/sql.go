package olap

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func column(w dialect.Writer, c schema.Column) string {
	if w.Engine == schema.Doris {
		c.Type = strings.ReplaceAll(c.Type, "` ", "`:") // a struct's fields
	}
	return w.Quote(c.Name) + " " + c.Type + dialect.When(c.Clauses != "", " "+w.Expression(c.Clauses)) + dialect.When(c.NotNull, " NOT") + " NULL" +
		dialect.When(c.Default != "", " DEFAULT "+w.Expression(c.Default)) + dialect.When(c.Comment != "", " COMMENT "+w.Literal(c.Comment))
}

const background = "runs in the background, and the table takes no other ALTER until SHOW ALTER TABLE COLUMN says FINISHED"

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	after := func(at change.Position) string { return dialect.When(at.After != "", " AFTER "+w.Quote(at.After)) }
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return create(w)
	case change.RenameTable:
		return w.Alter("", "RENAME %s", w.Quote(op.To.Name))
	case change.AddColumn:
		op.Column.Clauses = dialect.When(w.Table.Storage == "aggregate", "REPLACE")
		return w.Alter(background, "ADD COLUMN %s%s", column(w, op.Column), after(op.Position))
	case change.AlterColumn:
		c := op.Applied(*w.Table.Column(op.Name))
		if pinned := dialect.Pins(w.Table, c.Name); pinned == "key" || pinned == "sort key" {
			c.Clauses = "KEY"
		}
		return w.Alter(background, "MODIFY COLUMN %s%s", column(w, c), after(op.Position))
	case change.RenameColumn:
		return w.Alter("", "RENAME COLUMN %s %s%s", w.Quote(op.From), dialect.When(w.Engine == schema.StarRocks, "TO "), w.Quote(op.To))
	case change.AddPartition:
		return w.Alter("", "ADD %s", partition(w, op.Partition))
	case change.AddIndex, change.AddConstraint, change.DropKey:
		return []dialect.Statement{}
	}
	return nil
}

func create(w dialect.Writer) []dialect.Statement {
	key := w.Table.Layout.Key
	if len(key) == 0 {
		return dialect.One("", "%s\nDISTRIBUTED BY RANDOM", w.Create())
	}
	if w.Engine == schema.StarRocks {
		return dialect.One("a primary key may encode to 128 bytes at most, unless primary_key_limit_size is raised", "%s\nPRIMARY KEY (%s)\nDISTRIBUTED BY HASH (%[2]s)", w.Create(), w.Parts(key))
	}
	return dialect.One("", "%s\nUNIQUE KEY (%s)\nDISTRIBUTED BY HASH (%[2]s) BUCKETS AUTO\nPROPERTIES (\"enable_unique_key_merge_on_write\" = \"true\", \"light_schema_change\" = \"true\")",
		w.Create(), w.Parts(key))
}

func partition(w dialect.Writer, p schema.Partition) string {
	tuple := func(values []string) string {
		return dialect.JoinEach(values, ", ", func(v string) string {
			if text, _ := dialect.Unquote(v); v != "MAXVALUE" && v != "NULL" {
				return w.Literal(text)
			}
			return v
		})
	}
	switch {
	case len(p.Values) > 0:
		return "PARTITION " + w.Quote(p.Name) + " VALUES IN (" + dialect.Tuples(p.Values, tuple) + ")"
	case len(p.From) == 0 || p.From[0] == "MINVALUE":
		return "PARTITION " + w.Quote(p.Name) + " VALUES LESS THAN (" + tuple(p.To) + ")"
	}
	return "PARTITION " + w.Quote(p.Name) + " VALUES [(" + tuple(p.From) + "), (" + tuple(p.To) + "))"
}

// refuses follows the source of older releases; a newer one may allow more.
func refuses(w dialect.Writer, op change.Op) string {
	switch op := op.(type) {
	case change.AddColumn:
		return dialect.When(op.Column.NotNull && op.Column.Default == "", "a new NOT NULL column needs a default")
	case change.AddPartition:
		if w.Table.Partitioning != nil && w.Table.Partitioning.Interval != "" {
			return "dynamic_partition.enable has to be false while a partition is added by hand"
		}
		return dialect.When(op.Partition.Default, "there is no default partition")
	}
	old, c := dialect.Touches(w.Table, op)
	if old == nil {
		return ""
	}
	switch pinned := dialect.Pins(w.Table, old.Name); {
	case c.Name != "" && c.Name != old.Name:
		return dialect.When(w.Table.Layout != nil && w.Table.Layout.HeavySchemaChange, "a column is renamed only with light_schema_change")
	case c.Name == "":
		return dialect.When(pinned != "" && pinned != "sort key", "it is in the table's "+pinned)
	case c.NotNull && !old.NotNull:
		return "NULL cannot become NOT NULL"
	case c.Default != old.Default:
		return "a default cannot change"
	case c.Type == old.Type && c.NotNull == old.NotNull:
		return ""
	case pinned != "" && (w.Table.Storage == "primary" || change.Uses(w.Table.Layout.BucketBy, c.Name) || dialect.InPartitionKey(w.Table, c.Name) || change.Uses(w.Table.Layout.PartitionBy, c.Name)):
		return "it is in the table's " + pinned + ", so the change is expected to fail"
	case c.Type != old.Type && !converts(w, old, &c):
		return "the change from " + old.Type + " to " + c.Type + " is expected to fail"
	}
	return ""
}

func converts(w dialect.Writer, old, c *schema.Column) bool {
	from, to := domain(w.Catalog, old), domain(w.Catalog, c)
	switch {
	case from.Family == value.Timestamp:
		return to.Family == value.Timestamp
	case to.Family == value.Text:
		return (from.Family == value.Text || from.Family == value.Number || from.Family == value.Float) && value.Holds(from, to)
	case from.Integer:
		return to.Integer && value.Holds(from, to) || to.Mantissa == 53
	case from.Family == value.Number, from.Family == value.Float:
		return to.Family == from.Family && !to.Integer && value.Holds(from, to)
	case from.Family == value.Text:
		return to.Integer || to.Family == value.Float || to.Family == value.JSON || c.Type == "date"
	}
	return false
}

// design puts the key's columns first, as both engines demand.
func design(w dialect.Writer) []string {
	t := w.Table
	dialect.KeyToLayout(t)
	t.Partitioning, t.Columns = nil, keyFirst(t, t.Columns, func(c schema.Column) string { return c.Name })
	return nil
}

func keyFirst[T any](t *schema.Table, columns []T, name func(T) string) []T {
	key := slices.Concat(t.Layout.Key, t.Layout.SortBy)
	rank := func(c T) int {
		if at := slices.Index(key, schema.IndexPart{Column: name(c)}); at >= 0 {
			return at
		}
		return len(key)
	}
	return slices.SortedStableFunc(slices.Values(columns), func(a, b T) int { return rank(a) - rank(b) })
}

func reorder(w dialect.Writer, order []string) (ops []change.Op) {
	order, have := keyFirst(w.Table, order, func(name string) string { return name }), change.ColumnNames(w.Table)
	for i := 1; i < len(order) && len(order) == len(have); i++ {
		if at := slices.Index(have, order[i]); at > i && dialect.Pins(w.Table, order[i]) != "key" {
			have = slices.Insert(slices.Delete(have, at, at+1), i, order[i])
			ops = append(ops, change.AlterColumn{Name: order[i], Position: change.Position{After: order[i-1]}})
		}
	}
	return ops
}
