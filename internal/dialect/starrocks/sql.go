package starrocks

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func column(w dialect.Writer, c schema.Column) string {
	if w.Engine == schema.Doris {
		c.Type = strings.ReplaceAll(c.Type, "` ", "`:") // a struct's fields
	}
	// The model's word follows the type, and ON UPDATE the default.
	early := isAggregated(c) || c.Clauses == keyWord
	return w.Quote(c.Name) + " " + w.TypeName(c.Type) + dialect.When(early, " "+c.Clauses) + dialect.When(c.NotNull, " NOT") + " NULL" +
		dialect.When(c.Identity != "", " AUTO_INCREMENT") + dialect.When(c.Generated != "", " AS ("+w.Expression(c.Generated)+")") +
		dialect.When(c.Default != "", " DEFAULT "+w.Expression(c.Default)) + dialect.When(!early && c.Clauses != "", " "+w.Expression(c.Clauses)) +
		dialect.When(c.Comment != "", " COMMENT "+w.Literal(c.Comment))
}

const background = "runs in the background, and the table takes no other ALTER until SHOW ALTER TABLE COLUMN says FINISHED"

// inBackground writes a change of columns, of which a script has one statement a table.
func inBackground(w dialect.Writer, action string) []dialect.Statement {
	head := "ALTER TABLE " + w.Name() + " "
	return []dialect.Statement{{SQL: head + action, Hazard: background, Head: head, Action: action}}
}

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return create(w)
	case change.RenameTable:
		return w.Alter("", "RENAME %s", w.Quote(op.To.Name))
	case change.AddColumn:
		op.Column.Clauses = dialect.When(w.Table.Storage == "aggregate", "REPLACE")
		return inBackground(w, "ADD COLUMN "+column(w, op.Column)+w.Position(op.Position))
	case change.AlterColumn:
		c := op.Applied(*w.Table.Column(op.Name))
		if leads(w.Table, c.Name) {
			c.Clauses = keyWord
		}
		return inBackground(w, "MODIFY COLUMN "+column(w, c)+w.Position(op.Position))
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
	// A rebuilt table keeps the old one's own columns, but not what the old model said of them.
	fresh := *w.Table
	fresh.Columns = slices.DeleteFunc(slices.Clone(fresh.Columns), func(c schema.Column) bool { return isHidden(c.Name) })
	for i, c := range fresh.Columns {
		fresh.Columns[i].Clauses = dialect.When(!isAggregated(c), c.Clauses)
	}
	w.Table = &fresh
	key := fresh.Layout.Key
	switch sortBy := fresh.Layout.SortBy; {
	case len(key) > 0:
	case len(sortBy) > 0:
		return dialect.One("", "%s\nDUPLICATE KEY (%s)\nDISTRIBUTED BY RANDOM", w.Create(), w.Parts(sortBy))
	case w.Engine == schema.Doris:
		return dialect.One("", "%s\nDISTRIBUTED BY RANDOM\nPROPERTIES (%q = \"true\")", w.Create(), withoutKeys)
	default:
		return []dialect.Statement{{SQL: w.Create() + "\nDISTRIBUTED BY RANDOM", Manual: true, Hazard: "no column has a type that can be sorted by, so put one first that has"}}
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
			return "its partitions are dynamic, so move dynamic_partition.start back, and add the partition while dynamic_partition.enable is false"
		}
		return dialect.When(op.Partition.Default, "add a partition for each value that the source holds, since not every release has a default partition")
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
	case old.Identity != "" || old.Generated != "":
		return "the engine fills it, so the change is expected to fail"
	case catalog.GeneratedFrom(w.Table, old.Name) != "":
		return catalog.GeneratedFrom(w.Table, old.Name) + " is computed from it, so the change is expected to fail"
	case c.NotNull && !old.NotNull:
		return "NULL cannot become NOT NULL"
	case c.Default != old.Default:
		return "a default cannot change"
	case c.Type == old.Type && c.NotNull == old.NotNull:
		return ""
	case pinned != "" && (w.Table.Storage == "primary" || catalog.Uses(w.Table.Layout.BucketBy, c.Name) || catalog.InPartitionKey(w.Table, c.Name) || catalog.Uses(w.Table.Layout.PartitionBy, c.Name)):
		return "it is in the table's " + pinned + ", so the change is expected to fail"
	case leads(w.Table, c.Name) && !canLead(c):
		return "a key column cannot be " + c.Type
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
	case integerBits[old.Type] > 0: // never to a decimal, not even one with no fraction
		return integerBits[c.Type] > 0 && value.Holds(from, to) || to.Mantissa == 53
	case from.Family == value.Number, from.Family == value.Float:
		return to.Family == from.Family && integerBits[c.Type] == 0 && value.Holds(from, to)
	case from.Family == value.Text:
		return integerBits[c.Type] > 0 || to.Family == value.Float || to.Family == value.JSON || c.Type == "date"
	}
	return false
}
