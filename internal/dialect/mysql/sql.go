package mysql

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Quote always quotes, since the reserved words grow with every release.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

var escapes = strings.NewReplacer(`\`, `\\`, "'", "''", "\n", `\n`, "\r", `\r`, "\x00", `\0`, "\x1a", `\Z`)

// Literal writes a string with backslash escapes.
func Literal(text string) string { return "'" + escapes.Replace(text) + "'" }

func column(w dialect.Writer, c schema.Column) string {
	text := Quote(c.Name) + " " + w.TypeName(c.Type) + dialect.When(c.Charset != "", " CHARACTER SET "+w.Expression(c.Charset)) +
		dialect.When(c.Collation != "", " COLLATE "+w.Expression(c.Collation))
	if c.Generated != "" {
		text += " GENERATED ALWAYS AS (" + w.Expression(c.Generated) + ") " + map[bool]string{true: "STORED", false: "VIRTUAL"}[c.Stored]
	}
	// An old server makes a TIMESTAMP NOT NULL unless it is told otherwise.
	text += dialect.When(c.NotNull, " NOT NULL") + dialect.When(!c.NotNull && c.Generated == "" && strings.HasPrefix(c.Type, "timestamp"), " NULL")
	if c.Default != "" {
		text += " DEFAULT " + defaultValue(w, c)
	}
	text += dialect.When(c.Clauses != "", " "+withPrecision(w.Expression(c.Clauses), c.Type)) + dialect.When(c.Identity != "", " AUTO_INCREMENT")
	return text + dialect.When(c.Invisible, " INVISIBLE") + dialect.When(c.Comment != "", " COMMENT "+Literal(c.Comment))
}

func defaultValue(w dialect.Writer, c schema.Column) string {
	text := w.Expression(c.Default)
	if text != "" && text[0] != '(' && domain(w.Catalog, &c).Large {
		return "(" + text + ")" // MySQL takes only an expression as the default of a LOB
	}
	if ddl.Essence(Syntax, text) == "now" {
		return withPrecision("CURRENT_TIMESTAMP", c.Type)
	}
	return text
}

var ownPrecision = regexp.MustCompile(`^\s*\(\s*\d*\s*\)`)

// withPrecision gives CURRENT_TIMESTAMP the column's own precision, which MySQL demands.
func withPrecision(text, declared string) string {
	at := strings.Index(strings.ToUpper(text), "CURRENT_TIMESTAMP")
	if at < 0 {
		return text
	}
	_, sizes := dialect.SplitType(declared)
	if !strings.HasPrefix(declared, "datetime") && !strings.HasPrefix(declared, "timestamp") {
		return "(CURRENT_TIMESTAMP)"
	}
	return text[:at] + withFraction("CURRENT_TIMESTAMP", sizes[0]) + ownPrecision.ReplaceAllString(text[at+len("CURRENT_TIMESTAMP"):], "")
}

const copies = "copies the table and blocks writes meanwhile"

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		var indexes []string
		for _, x := range w.Table.Indexes {
			indexes = append(indexes, index(w, x))
		}
		return dialect.One("", "%s%s%s", w.Create(indexes...), dialect.When(w.Table.Charset != "", " DEFAULT CHARSET="+w.Expression(w.Table.Charset)), partitioning(w))
	case change.RenameTable:
		return dialect.One(dialect.BriefLock, "RENAME TABLE %s TO %s", w.Name(), w.Qualified(schema.Name{Schema: cmp.Or(op.To.Schema, w.Table.Schema), Name: op.To.Name}))
	case change.AddColumn:
		return w.Alter("rebuilds the table before MySQL 8.0.29", "ADD COLUMN %s%s", column(w, op.Column), w.Position(op.Position))
	case change.AlterColumn:
		old := w.Table.Column(op.Name)
		c, hazard := op.Applied(*old), copies
		if from, to := domain(w.Catalog, old), domain(w.Catalog, &c); from.Zone != to.Zone {
			hazard += "; writes the stored values as UTC"
		} else if from.Mantissa == 24 && to.Mantissa > 24 {
			hazard += "; stored values keep their bits and print more digits, so 0.1 reads 0.10000000149011612"
		}
		return w.Alter(hazard, "MODIFY COLUMN %s%s", column(w, c), w.Position(op.Position))
	case change.RenameColumn:
		if c := w.Table.Column(op.From); c != nil && strings.HasPrefix(w.Catalog.Version, "5.") {
			renamed := *c
			renamed.Name = op.To
			return w.Alter(dialect.BriefLock, "CHANGE COLUMN %s %s", Quote(op.From), column(w, renamed))
		}
	case change.AddIndex:
		return w.Alter("reads the whole table", "ADD %s", index(w, op.Index))
	case dialect.ReplaceKey:
		return w.Atomically(copies+"; fails if its rows do not comply", op)
	case change.DropKey:
		switch {
		case op.Kind == schema.PrimaryKey || op.Name == "PRIMARY":
			return w.Alter(copies, "DROP PRIMARY KEY")
		case op.Kind == schema.ForeignKey:
			return w.Alter(dialect.BriefLock, "DROP FOREIGN KEY %s", Quote(op.Name))
		case op.Index:
			return w.Alter(dialect.BriefLock, "DROP INDEX %s", Quote(op.Name))
		}
	case change.AlterTrigger:
		return dialect.One("MySQL cannot disable a trigger; keep its definition", "DROP TRIGGER %s", w.Qualified(schema.Name{Schema: w.Table.Schema, Name: op.Name}))
	case change.AddPartition:
		return w.Alter(dialect.BriefLock, "ADD PARTITION (%s)", partition(w, op.Partition))
	case change.SetTable:
		if op.Comment != nil {
			return w.Alter("", "COMMENT %s", Literal(*op.Comment))
		}
	case change.SetLogging:
		name, setting := "binlog_format", op.Logging.BinlogFormat
		if setting == "" {
			name, setting = "binlog_row_image", op.Logging.BinlogRowImage
		}
		return dialect.One("holds for new sessions until a restart; put it in the option file too", "SET GLOBAL %s = %s", name, Literal(setting))
	}
	return nil
}

func index(w dialect.Writer, x schema.Index) string {
	kind := dialect.When(x.Unique, "UNIQUE ") + dialect.When(x.Method == "fulltext" || x.Method == "spatial", strings.ToUpper(x.Method)+" ")
	return kind + "KEY " + dialect.When(x.Name != "", Quote(x.Name)+" ") + "(" + w.Parts(x.Parts) + ")"
}

func partitioning(w dialect.Writer) string {
	top := w.Table.Partitioning
	if top == nil {
		return ""
	}
	method := func(level *schema.Partitioning) string {
		plain := catalog.PlainColumns(level.Key) != nil
		switch {
		case level.Method == schema.ByHash && plain:
			return "KEY (" + w.Parts(level.Key) + ")"
		case plain:
			return strings.ToUpper(string(level.Method)) + " COLUMNS (" + w.Parts(level.Key) + ")"
		}
		return strings.ToUpper(string(level.Method)) + " " + w.Parts(level.Key)
	}
	text := "\nPARTITION BY " + method(top)
	if top.Method == schema.ByHash {
		return fmt.Sprint(text, " PARTITIONS ", max(top.Count, 1))
	}
	if sub := top.Template; sub != nil {
		text += fmt.Sprint(" SUBPARTITION BY ", method(sub), " SUBPARTITIONS ", max(sub.Count, 1))
	}
	return text + " (\n  " + dialect.JoinEach(top.Partitions, ",\n  ", func(p schema.Partition) string { return partition(w, p) }) + "\n)"
}

func partition(w dialect.Writer, p schema.Partition) string {
	tuple := func(values []string) string { return dialect.JoinEach(values, ", ", w.Bound) }
	switch {
	case p.Default:
		return "PARTITION " + Quote(p.Name) + " DEFAULT"
	case len(p.To) > 0:
		return "PARTITION " + Quote(p.Name) + " VALUES LESS THAN (" + tuple(p.To) + ")"
	}
	return "PARTITION " + Quote(p.Name) + " VALUES IN (" + dialect.Tuples(p.Values, tuple) + ")"
}
