package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func copyTable(w dialect.Writer, wanted dialect.TableCopy) []dialect.Statement {
	w = w.On(w.Catalog, wanted.Table)
	var columns []string
	for i := range wanted.Columns {
		columns = append(columns, wholeColumn(w, wanted, &wanted.Columns[i]))
	}
	sql := "CREATE TABLE " + w.Name() + " (\n  " + strings.Join(columns, ",\n  ") + "\n)"
	if parents := definition.ValueOf(wanted.Settings, definition.Inherits); parents != "" {
		sql += " INHERITS (" + w.Expression(parents) + ")"
	}

	statements := []dialect.Statement{{SQL: sql + partitionBy(w, wanted.Partitioning)}}
	statements = append(statements, copyPartitions(w, wanted.ID(), wanted.Partitioning)...)
	for i := range wanted.Columns {
		statements = append(statements, completeColumn(w, wanted, &wanted.Columns[i])...)
	}
	plain := dialect.TableCopy{Table: &schema.Table{}}
	if parents := definition.ValueOf(wanted.Settings, definition.Inherits); parents != "" {
		plain.Settings = []schema.Setting{{Name: definition.Inherits, Value: parents}}
	}
	statements = append(statements, changeTable(w, plain, wanted)...)
	if wanted.Comment != "" {
		statements = append(statements, w.CommentOnTable(wanted.Comment))
	}
	for i := range statements {
		statements[i].Hazard = "" // the table is empty
	}
	return statements
}

func copyPartitions(w dialect.Writer, parent schema.Name, level *schema.Partitioning) []dialect.Statement {
	statements := createPartitions(w, parent, level)
	for each := range catalog.Levels(level) {
		for _, p := range each.Partitions {
			partition := w.On(w.Catalog, &schema.Table{Schema: cmp.Or(p.Schema, w.Table.Schema), Name: p.Name})
			if p.Unlogged {
				statements = append(statements, setUnlogged(partition, true))
			}
			if kind := p.ReplicaIdentity.Kind; kind != "" && kind != "index" {
				statements = append(statements, setReplicaIdentity(partition, p.ReplicaIdentity))
			}
			for _, column := range cmp.Or(p.Own, &schema.PartitionRules{}).NotNull {
				statements = append(statements, partition.AlterTable("", "ALTER COLUMN "+quote(column)+" SET NOT NULL"))
			}
		}
	}
	return statements
}

func changeTable(w dialect.Writer, old, wanted dialect.TableCopy) []dialect.Statement {
	var statements []dialect.Statement
	toggle := func(was, is bool, on, off string) {
		if is && !was {
			statements = append(statements, w.AlterTable(dialect.BriefLock, on))
		} else if was && !is {
			statements = append(statements, w.AlterTable(dialect.BriefLock, off))
		}
	}
	toggle(old.RowSecurity, wanted.RowSecurity, "ENABLE ROW LEVEL SECURITY", "DISABLE ROW LEVEL SECURITY")
	toggle(old.ForceRowSecurity, wanted.ForceRowSecurity, "FORCE ROW LEVEL SECURITY", "NO FORCE ROW LEVEL SECURITY")
	if old.Unlogged != wanted.Unlogged {
		change := setUnlogged(w, wanted.Unlogged)
		change.Destructive = wanted.Unlogged && len(old.Columns) > 0 // a crash empties it from then on
		statements = append(statements, change)
	}
	if old.ReplicaIdentity != wanted.ReplicaIdentity && wanted.ReplicaIdentity.Index == "" {
		statements = append(statements, setReplicaIdentity(w, wanted.ReplicaIdentity))
	}

	for _, setting := range dialect.ChangedSettings(old.Settings, wanted.Settings) {
		if setting.Column != "" {
			continue
		}
		for _, action := range settingActions(w, setting, definition.ValueOf(old.Settings, setting.Name)) {
			statements = append(statements, w.AlterTable(dialect.BriefLock, action))
		}
	}
	return statements
}

func settingActions(w dialect.Writer, setting schema.Setting, oldValue string) []string {
	switch setting.Name {
	case definition.Tablespace:
		return []string{"SET TABLESPACE " + quote(cmp.Or(setting.Value, "pg_default"))}
	case definition.AccessMethod:
		return []string{"SET ACCESS METHOD " + quote(cmp.Or(setting.Value, "heap"))}
	case definition.ClusterOn:
		if setting.Value == "" {
			return []string{"SET WITHOUT CLUSTER"}
		}
		return nil // it waits for the index
	case definition.Inherits:
		return slices.Concat(eachParent(w, "NO INHERIT ", oldValue), eachParent(w, "INHERIT ", setting.Value))
	}
	return []string{parameterAction(w, setting)}
}

func eachParent(w dialect.Writer, action, parents string) []string {
	var actions []string
	for parent := range strings.SplitSeq(parents, ", ") {
		if parent != "" {
			actions = append(actions, action+w.Expression(parent))
		}
	}
	return actions
}

func finishTable(w dialect.Writer, wanted dialect.TableCopy) []dialect.Statement {
	var statements []dialect.Statement
	if wanted.ReplicaIdentity.Index != "" {
		statements = append(statements, setReplicaIdentity(w, wanted.ReplicaIdentity))
	}
	if index := definition.ValueOf(wanted.Settings, definition.ClusterOn); index != "" {
		statements = append(statements, w.AlterTable("", "CLUSTER ON "+quote(index)))
	}
	return statements
}

// changePartitions only adds some at the top level, or only drops some.
func changePartitions(w dialect.Writer, old, wanted dialect.TableCopy) []dialect.Statement {
	added, dropped, isAll := dialect.PartitionChanges(old.Partitioning, wanted.Partitioning)
	if !isAll || len(added) > 0 && len(dropped) > 0 {
		return nil
	}
	statements := copyPartitions(w, wanted.ID(), &schema.Partitioning{Partitions: added})
	for _, p := range dropped {
		name := w.Qualified(schema.Name{Schema: cmp.Or(p.Schema, old.Schema), Name: p.Name})
		statements = append(statements, dialect.Statement{SQL: "DROP TABLE " + name, Hazard: dialect.Destroys, Destructive: true})
	}
	return statements
}

// rebuildTable goes by way of temporary tables, so that the new table's sequences and partitions get their usual names.
func rebuildTable(w dialect.Writer, old, wanted dialect.TableCopy) []dialect.Statement {
	const rows = "pg_temp.driftcheck_rows"
	const numbers = "pg_temp.driftcheck_numbers"

	var columns, values, drawn []string
	var restores []dialect.Statement
	for i := range wanted.Columns {
		c := &wanted.Columns[i]
		was := old.Column(c.Name)
		if c.Generated != "" {
			continue
		}
		columns = append(columns, c.Name)
		values = append(values, quote(c.Name))
		if was != nil && (was.Type != c.Type || w.UserType(w.Catalog, c.Type) != nil) {
			values[len(values)-1] += "::text::" + w.TypeName(c.Type)
		}
		if c.Identity != "" {
			drawn = append(drawn, "nextval("+sequenceOf(w, c)+") AS "+quote(c.Name))
			restores = append(restores, dialect.One("", "SELECT setval(%s, %s, false) FROM %s", sequenceOf(w, c), quote(c.Name), numbers)...)
		}
	}

	return slices.Concat(
		dialect.One("", "LOCK TABLE %s", w.Name()),
		dialect.One("copies all rows twice, under an exclusive lock", "CREATE TABLE %s AS TABLE %s", rows, w.Name()),
		dialect.One("", "CREATE TABLE %s AS SELECT %s", numbers, strings.Join(drawn, ", ")),
		dialect.One("", "DROP TABLE %s", w.Name()),
		copyTable(w, wanted),
		dialect.One("", "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE\nSELECT %s FROM %s",
			w.Name(), w.Names(columns), strings.Join(values, ", "), rows),
		restores,
		dialect.One("", "DROP TABLE %s, %s", rows, numbers),
	)
}
