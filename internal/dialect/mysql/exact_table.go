package mysql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func wholeColumn(w dialect.Writer, table dialect.TableCopy, column *schema.Column) string {
	text := columnDefinition(w, *column)
	if check := table.CheckOf(column.Name); check != "" {
		text += " CHECK (" + w.Expression(check) + ")"
	}
	return text
}

func copyTable(w dialect.Writer, wanted dialect.TableCopy) []dialect.Statement {
	w = w.On(w.Catalog, wanted.Table)
	var items []string
	for i := range wanted.Columns {
		items = append(items, wholeColumn(w, wanted, &wanted.Columns[i]))
	}
	for _, key := range wanted.Keys {
		items = append(items, wholeKey(w, key))
	}

	options := tableOptionsOf(w, dialect.TableCopy{Table: &schema.Table{}}, wanted)
	if wanted.Comment != "" {
		options = append(options, "COMMENT "+Literal(wanted.Comment))
	}
	if definition.ValueOf(wanted.Settings, definition.Versioning) != "" {
		options = append(options, "WITH SYSTEM VERSIONING")
	}
	sql := "CREATE TABLE " + w.Name() + " (\n  " + strings.Join(items, ",\n  ") + "\n) " + strings.Join(options, " ")
	if wanted.Partitioning != nil {
		sql += "\n" + wholePartitioning(w, wanted)
	}
	return []dialect.Statement{{SQL: strings.TrimSpace(sql)}}
}

// takesDefault are the options that DEFAULT resets. The others go with 0.
var takesDefault = []string{"row_format", "stats_persistent", "stats_auto_recalc", "stats_sample_pages", "pack_keys", "encrypted"}

// tableOptionsOf writes the options that differ.
func tableOptionsOf(w dialect.Writer, old, wanted dialect.TableCopy) []string {
	var options []string
	if !strings.EqualFold(old.Storage, wanted.Storage) {
		options = append(options, "ENGINE = "+w.Expression(cmp.Or(wanted.Storage, "InnoDB")))
	}
	if wanted.Charset != "" && (old.Charset != wanted.Charset || old.Collation != wanted.Collation) {
		options = append(options, "DEFAULT CHARSET = "+w.Expression(wanted.Charset))
		if wanted.Collation != "" {
			options[len(options)-1] += " COLLATE = " + w.Expression(wanted.Collation)
		}
	}
	for _, setting := range dialect.ChangedSettings(old.Settings, wanted.Settings) {
		name := strings.ToUpper(setting.Name)
		reset := "0"
		if slices.Contains(takesDefault, setting.Name) {
			reset = "DEFAULT"
		} else if name == "COMPRESSION" {
			reset = "''"
		}
		if w.Exact.TableOptions[name] {
			options = append(options, name+" = "+w.Expression(cmp.Or(setting.Value, reset)))
		}
	}
	return options
}

func changeTable(w dialect.Writer, old, wanted dialect.TableCopy) []dialect.Statement {
	var statements []dialect.Statement
	for _, option := range tableOptionsOf(w, old, wanted) {
		statement := w.AlterTable(copiesTable, option)
		// Some engines keep no rows, or none across a restart.
		statement.Destructive = strings.HasPrefix(option, "ENGINE") && wanted.Storage != "" && !keepsRows[strings.ToLower(wanted.Storage)]
		statements = append(statements, statement)
	}

	was := definition.ValueOf(old.Settings, definition.Versioning) != ""
	is := definition.ValueOf(wanted.Settings, definition.Versioning) != ""
	if is && !was {
		statements = append(statements, dialect.One(copiesTable, "ALTER TABLE %s ADD SYSTEM VERSIONING", w.Name())...)
	} else if was && !is {
		drop := dialect.Statement{SQL: "ALTER TABLE " + w.Name() + " DROP SYSTEM VERSIONING", Hazard: dialect.Destroys, Destructive: true}
		statements = append(statements, drop)
	}
	return statements
}

var keepsRows = map[string]bool{"innodb": true, "myisam": true, "aria": true}

// wholePartitioning puts the methods' own words into what the model gives.
func wholePartitioning(w dialect.Writer, t dialect.TableCopy) string {
	top := t.Partitioning
	method := func(level *schema.Partitioning, name string) string {
		words := definition.ValueOf(t.Settings, name)
		if words == "" {
			return partitionMethod(w, level)
		}
		return w.Expression(words) + " (" + dialect.JoinEach(level.Key, ", ", func(part schema.IndexPart) string {
			if part.Column == "" {
				return w.Expression(part.Expression)
			}
			return Quote(part.Column)
		}) + ")"
	}

	text := strings.Replace(partitionClause(w, top), partitionMethod(w, top), method(top, definition.PartitionBy), 1)
	if sub := top.Template; sub != nil {
		const clause = "SUBPARTITION BY "
		text = strings.Replace(text, clause+partitionMethod(w, sub), clause+method(sub, definition.SubpartitionBy), 1)
	}
	return text
}

// changePartitions loses no row: the server refuses if one has no place.
func changePartitions(w dialect.Writer, _, wanted dialect.TableCopy) []dialect.Statement {
	if wanted.Partitioning == nil {
		return dialect.One(copiesTable, "ALTER TABLE %s REMOVE PARTITIONING", w.Name())
	}
	return dialect.One(copiesTable+"; fails if a row has no partition", "ALTER TABLE %s %s", w.Name(), wholePartitioning(w, wanted))
}

func copyColumn(w dialect.Writer, c dialect.ColumnChange) []dialect.Statement {
	return []dialect.Statement{w.AlterTable(copiesTable, "ADD COLUMN "+wholeColumn(w, c.WantedTable, c.Wanted)+w.Position(c.Place))}
}

// restateColumn makes a column anew where MODIFY cannot, which is to or from a virtual one.
func restateColumn(w dialect.Writer, c dialect.ColumnChange) []dialect.Statement {
	isVirtual := func(column *schema.Column) bool { return column.Generated != "" && !column.Stored }
	if isVirtual(c.Old) == isVirtual(c.Wanted) {
		modify := w.AlterTable(copiesTable, "MODIFY COLUMN "+wholeColumn(w, c.WantedTable, c.Wanted)+w.Position(c.Place))
		modify.Destructive = c.Old.Generated == "" && c.Wanted.Generated != ""
		return []dialect.Statement{modify}
	}
	statements := append([]dialect.Statement{w.AlterTable(dialect.Destroys, "DROP COLUMN "+Quote(c.Old.Name))}, copyColumn(w, c)...)
	for i := range statements {
		statements[i].Destructive = true
	}
	return statements
}

func wholeKey(w dialect.Writer, key dialect.KeyCopy) string {
	if k := key.Constraint; k != nil {
		if k.Disabled {
			return w.WholeConstraint(key, "") + " NOT ENFORCED"
		}
		return w.WholeConstraint(key, "")
	}

	index := *key.Index
	text := strings.TrimSuffix(indexDefinition(w, index), w.Parts(index.Parts)+")") + w.KeyParts(index.Parts, key.Settings) + ")"
	if parser := definition.ValueOf(key.Settings, definition.Parser); parser != "" {
		text += " WITH PARSER " + Quote(parser)
	}
	if comment := definition.ValueOf(key.Settings, definition.KeyComment); comment != "" {
		text += " COMMENT " + Literal(comment)
	}
	return strings.TrimSpace(text + " " + w.Expression(definition.ValueOf(key.Settings, definition.Visibility)))
}

func copyKey(w dialect.Writer, key dialect.KeyCopy) []dialect.Statement {
	add := w.AlterTable(dialect.Scans, "ADD "+wholeKey(w, key))
	if key.Index != nil && key.Index.Method == "fulltext" {
		add.Action = "" // the server builds one of these at a time
	}
	return []dialect.Statement{add}
}
