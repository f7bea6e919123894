package postgres

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	reserved  = dialect.Words(`all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate collation
		column concurrently constraint create cross current_catalog current_date current_role current_schema current_time current_timestamp
		current_user default deferrable desc distinct do else end except exclude false fetch for foreign freeze from full grant group having
		ilike in initially inner intersect into is isnull join lateral leading left like limit localtime localtimestamp natural not notnull
		null offset on only or order outer overlaps placing primary references returning right select session_user similar some symmetric
		system_user table tablesample then to trailing true union unique user using variadic verbose when where window with`)
)

func quote(name string) string {
	if plainName.MatchString(name) && !reserved[name] {
		return name
	}
	name = strings.ReplaceAll(name, `"`, `""`)
	if !strings.ContainsFunc(name, unicode.IsControl) {
		return `"` + name + `"`
	}
	var escaped strings.Builder
	for _, r := range name {
		if unicode.IsControl(r) || r == '\\' {
			fmt.Fprintf(&escaped, `\%04X`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return `U&"` + escaped.String() + `"`
}

// literal does not depend on standard_conforming_strings.
func literal(text string) string {
	escaped := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(text)
	return dialect.When(escaped != text, "E") + "'" + strings.ReplaceAll(escaped, "'", "''") + "'"
}

func column(w dialect.Writer, c schema.Column) string {
	text := quote(c.Name) + " " + w.TypeName(c.Type) + dialect.When(c.Collation != "", " COLLATE "+quote(c.Collation))
	switch {
	case c.Generated != "":
		text += " GENERATED ALWAYS AS (" + w.Expression(c.Generated) + ")" + dialect.When(c.Stored, " STORED")
	case c.Identity != "":
		text += " GENERATED " + strings.ToUpper(string(c.Identity)) + " AS IDENTITY"
	case c.Default != "":
		text += " DEFAULT " + w.Expression(c.Default)
	}
	return text + dialect.When(c.NotNull, " NOT NULL")
}

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		statements := dialect.One("", "%s%s", w.Create(), partitionBy(w, w.Table.Partitioning))
		return slices.Concat(statements, partitions(w, w.Table.ID(), w.Table.Partitioning), w.CreateIndexes())
	case change.AlterColumn:
		return alterColumn(w, op)
	case dialect.ReplaceKey:
		return w.Atomically("builds an index under an exclusive lock, and fails if the rows do not comply", op)
	case change.AlterTrigger:
		return w.Alter(dialect.BriefLock, "DISABLE TRIGGER %s", quote(op.Name))
	case change.SetTable:
		return setTable(w, op)
	case change.AddPartition:
		parent := schema.Name{Schema: w.Table.Schema, Name: cmp.Or(op.Parent, w.Table.Name)}
		statements := partitions(w, parent, &schema.Partitioning{Partitions: []schema.Partition{op.Partition}})
		statements[0].Hazard = dialect.BriefLock
		return statements
	case change.RenameTable:
		if op.To.Schema != "" && op.To.Schema != w.Table.Schema && op.To.Name == w.Table.Name {
			return w.Alter(dialect.BriefLock, "SET SCHEMA %s", quote(op.To.Schema))
		}
	case change.Detach:
		return w.Alter(dialect.BriefLock, "DETACH PARTITION %s", w.Qualified(op.Child))
	case change.DropPartition:
		return dialect.One(dialect.Destroys, "DROP TABLE %s", w.Qualified(schema.Name{Schema: w.Table.Schema, Name: op.Name}))
	case change.Truncate:
		if len(op.Partitions) > 0 {
			return dialect.One(dialect.Destroys, "TRUNCATE TABLE %s", dialect.JoinEach(op.Partitions, ", ", func(name string) string {
				return w.Qualified(schema.Name{Schema: w.Table.Schema, Name: name})
			}))
		}
	case change.CreateSchema:
		if op.Name == defaultSchema {
			return []dialect.Statement{}
		}
		return dialect.One("", "CREATE SCHEMA IF NOT EXISTS %s", quote(op.Name))
	case change.CreateType:
		name := typeName(schema.Name{Schema: op.Type.Schema, Name: op.Type.Name})
		if op.Type.Base != "" {
			return dialect.One("", "CREATE DOMAIN %s AS %s", name, w.TypeName(op.Type.Base))
		}
		return dialect.One("", "CREATE TYPE %s AS ENUM (%s)", name, dialect.JoinEach(op.Type.Labels, ", ", literal))
	case change.AlterType:
		return dialect.One("a label cannot be removed again", "ALTER TYPE %s ADD VALUE IF NOT EXISTS %s", typeName(op.Name), literal(op.Label))
	case change.SetLogging:
		return dialect.One("takes effect only after a restart", "ALTER SYSTEM SET wal_level = %s", literal(op.Logging.WALLevel))
	case change.Publish:
		return publish(w, op)
	}
	return nil
}

func alterColumn(w dialect.Writer, op change.AlterColumn) (statements []dialect.Statement) {
	old := w.Table.Column(op.Name)
	c := op.Applied(*old)
	var actions []string
	add := func(when bool, action string) {
		if when {
			actions = append(actions, "ALTER COLUMN "+quote(c.Name)+" "+action)
		}
	}
	hazard, using := dialect.BriefLock, ""
	retyped := c.Type != old.Type || c.Collation != old.Collation
	if retyped {
		hazard, using = conversion(w, old, &c)
	}
	// A default is cast by itself only where the column needs no USING.
	recast := using != "" && old.Default != ""
	add(old.Generated != "" && c.Generated == "", "DROP EXPRESSION")
	add(recast, "DROP DEFAULT")
	add(old.Identity != "" && (c.Identity == "" || retyped && !domain(w.Catalog, &c).Integer), "DROP IDENTITY")
	add(retyped, "TYPE "+w.TypeName(c.Type)+dialect.When(c.Collation != "", " COLLATE "+quote(c.Collation))+dialect.When(using != "", " USING "+fmt.Sprintf(using, quote(c.Name))))
	add(recast && c.Default == old.Default, "SET DEFAULT "+fmt.Sprintf(using, "("+w.Expression(c.Default)+")"))
	add(c.Default != old.Default && c.Default != "", "SET DEFAULT "+w.Expression(c.Default))
	add(c.Default != old.Default && c.Default == "", "DROP DEFAULT")
	add(c.Identity != old.Identity && c.Identity != "" && old.Identity != "", "SET GENERATED "+strings.ToUpper(string(c.Identity)))
	add(c.NotNull && !old.NotNull, "SET NOT NULL")
	add(!c.NotNull && old.NotNull, "DROP NOT NULL")
	if len(actions) > 0 {
		statements = w.Alter(hazard, "%s", strings.Join(actions, ", "))
	}
	if c.Comment != old.Comment {
		statements = append(statements, w.Comment(c.Name, c.Comment)...)
	}
	return statements
}

// conversion returns what a change of type costs, and its USING as a format, if it needs one.
func conversion(w dialect.Writer, old, c *schema.Column) (hazard, using string) {
	const views = "; fails if a view uses the column"
	from, to := domain(w.Catalog, old), domain(w.Catalog, c)
	cast := "::" + strings.ReplaceAll(w.TypeName(c.Type), "%", "%%")
	hazard = "rewrites the table under an exclusive lock"
	switch {
	case from.Family == value.Timestamp && from.Zone != to.Zone:
		hazard += "; takes the stored values to be in UTC"
		using = "%s::timestamp AT TIME ZONE 'UTC'"
		if to.Zone == value.Naive {
			using = "%s AT TIME ZONE 'UTC'"
		}
	case from.Family == value.Bool && (to.Family == value.Number || to.Family == value.Float):
		using = "%s::integer"
	case from.Mantissa == 24, from.Family == value.Float && to.Family == value.Number:
		using = "%s::text" + cast // a plain cast would add or cut digits
	case from.Family != to.Family && to.Family != value.Text && from.Family != value.Number, from.Family == value.Array, to.Family == value.Enum:
		using = "%s::text" + cast
	case from.Family == value.Text && !from.Padded && !to.Padded && value.Holds(from, to),
		from.Family == value.Number && !from.Integer && !to.Integer && (from.Scale == to.Scale || to.Scale == value.AnyScale) && value.Holds(from, to):
		hazard = dialect.BriefLock
	}
	return hazard + views, using
}

func setTable(w dialect.Writer, op change.SetTable) (statements []dialect.Statement) {
	// A partition inherits neither setting, and it is the partition that is logged.
	targets := []schema.Name{w.Table.ID()}
	catalog.EachLevel(w.Table.Partitioning, func(level *schema.Partitioning) {
		for _, p := range level.Partitions {
			targets = append(targets, schema.Name{Schema: cmp.Or(p.Schema, w.Table.Schema), Name: p.Name})
		}
	})
	for i, name := range targets {
		if op.Unlogged != nil && (i > 0 || w.Table.Partitioning == nil) {
			statements = append(statements, dialect.One("rewrites the table under an exclusive lock",
				"ALTER TABLE %s SET %sLOGGED", w.Qualified(name), dialect.When(*op.Unlogged, "UN"))...)
		}
		if identity := op.ReplicaIdentity; identity != nil {
			statements = append(statements, dialect.One(dialect.BriefLock+dialect.When(identity.Kind == "full", "; writes more WAL"),
				"ALTER TABLE %s %s", w.Qualified(name), identityClause(*identity))...)
		}
	}
	if op.Comment != nil {
		statements = append(statements, w.Comment("", *op.Comment)...)
	}
	return statements
}

func publish(w dialect.Writer, op change.Publish) []dialect.Statement {
	verb := map[change.PublishAction]string{change.AddToPublication: "ADD", change.DropFromPublication: "DROP"}[op.Action]
	if verb == "" {
		return dialect.One("", "ALTER PUBLICATION %s SET (publish_via_partition_root = %t)", quote(op.Publication.Name), op.Publication.ViaRoot)
	}
	return dialect.One("", "ALTER PUBLICATION %s %s TABLE %s", quote(op.Publication.Name), verb,
		dialect.JoinEach(op.Publication.Tables, ", ", func(t schema.PublishedTable) string {
			return w.Qualified(t.Table) + dialect.When(len(t.Columns) > 0, " ("+w.Names(t.Columns)+")") +
				dialect.When(t.Where != "", " WHERE ("+w.Expression(t.Where)+")")
		}))
}

func refuses(w dialect.Writer, op change.Op) string {
	switch op := op.(type) {
	case change.AlterColumn:
		old := w.Table.Column(op.Name)
		c := op.Applied(*old)
		switch user := userType(w.Catalog, old.Type); {
		case !c.NotNull && c.Identity != "":
			return "an identity column stays NOT NULL"
		case op.NotNull != nil && !c.NotNull && user != nil && user.NotNull && c.Type == old.Type:
			return "its domain is NOT NULL"
		case c.Type == old.Type:
		case catalog.InPartitionKey(w.Table, c.Name):
			return "the type of a partition key cannot change"
		case catalog.GeneratedFrom(w.Table, c.Name) != "":
			return "the generated column " + catalog.GeneratedFrom(w.Table, c.Name) + " uses it"
		case domain(w.Catalog, old).Family != domain(w.Catalog, &c).Family && inExpression(w.Table, c.Name):
			return "a check or an index has an expression that was written for its present type"
		}
	case change.AddConstraint:
		probe := *w.Table
		if probe.Constraints, probe.Indexes = []schema.Constraint{op.Constraint}, nil; !catalog.KeysCoverPartitioning(&probe) {
			return "a key must hold every partition column"
		}
	}
	return ""
}

func inExpression(t *schema.Table, column string) bool {
	return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return catalog.Mentions(k.Expression, column) }) ||
		slices.ContainsFunc(t.Indexes, func(x schema.Index) bool {
			return catalog.Mentions(x.Where, column) || slices.ContainsFunc(x.Parts, func(p schema.IndexPart) bool { return catalog.Mentions(p.Expression, column) })
		})
}

func design(w dialect.Writer) []string {
	if t := w.Table; !catalog.KeysCoverPartitioning(t) {
		t.Partitioning = nil
		return []string{"it is not partitioned, because a key would have to hold the partition columns"}
	}
	return nil
}
