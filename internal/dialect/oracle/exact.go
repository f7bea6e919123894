package oracle

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var exact = &dialect.Exact{
	Language: definition.Language{
		Syntax:           Syntax,
		KeepsSource:      true,
		SequenceDefaults: sequenceDefaults,
		Rights:           func(schema.DefinitionKind) []string { return []string{"ALL"} },
		NotCompared: "storage clauses and tablespaces, supplemental logging, the options of identities, the partitions of indexes, " +
			"how materialized views are refreshed, policies, database links, jobs and public synonyms",
	},
	Prelude:          setCurrentSchema,
	CreateTable:      copyTable,
	ChangeTable:      changeTable,
	ChangePartitions: changePartitions,
	AddColumn:        copyColumn,
	ChangeColumn:     changeColumn,
	AddKey:           copyKey,
	Replace:          replaceDefinition,
	Surround:         warnOfRefresh,
}

// sequenceDefaults has no START, which the dictionary does not keep.
func sequenceDefaults(_ string, descends bool) []schema.Setting {
	low := "1"
	high := strings.Repeat("9", 28)
	if descends {
		low = "-" + strings.Repeat("9", 27)
		high = "-1"
	}
	return []schema.Setting{
		{Name: definition.Increment, Value: "1"},
		{Name: definition.MinValue, Value: low},
		{Name: definition.MaxValue, Value: high},
		{Name: definition.Cache, Value: "20"},
		{Name: definition.Cycle, Value: definition.No},
		{Name: definition.Order, Value: definition.No},
	}
}

func setCurrentSchema(_ dialect.Writer, schemas []string) []dialect.Statement {
	if len(schemas) != 1 || schemas[0] == "" {
		return nil
	}
	return dialect.One("", "ALTER SESSION SET CURRENT_SCHEMA = %s", quote(schemas[0]))
}

// terminate ends PL/SQL with a slash.
func terminate(statement string) string {
	switch definition.SubjectOf(Syntax, statement).Kind {
	case definition.Function, definition.Procedure, definition.Package, definition.PackageBody,
		definition.Trigger, definition.Type, definition.TypeBody:
		if ddl.ParserOf(Syntax, statement).Is("CREATE") {
			return statement + "\n/"
		}
	}
	return ""
}

func replaceDefinition(w dialect.Writer, _, wanted *schema.Definition, _ []string) []dialect.Statement {
	if wanted.Kind == definition.MaterializedView || wanted.Kind == definition.Index {
		return nil
	}
	return w.Define(wanted, "OR REPLACE")
}

func warnOfRefresh(_ dialect.Writer, d *schema.Definition, create dialect.Statement) []dialect.Statement {
	if d.Kind == definition.MaterializedView {
		create.Hazard = cmp.Or(create.Hazard, "runs the view's query; see that it is refreshed as on the source")
	}
	return []dialect.Statement{create}
}

func copyTable(w dialect.Writer, wanted dialect.TableCopy) []dialect.Statement {
	bare := wanted.Clone()
	bare.Indexes = nil
	bare.Constraints = nil
	w = w.On(w.Catalog, bare)

	create := dialect.Statement{SQL: w.Create()}
	if top := wanted.Partitioning; top != nil && len(top.Key) > 0 {
		create.SQL += partitionBy(w, top)
	}
	if wanted.Storage != "" {
		create.Manual = true
		create.Hazard = "on the source it is " + wanted.Storage + ", which this statement does not say"
	}
	statements := append([]dialect.Statement{create}, changeTable(w, dialect.TableCopy{Table: &schema.Table{}}, wanted)...)
	if wanted.Comment != "" {
		statements = append(statements, w.CommentOnTable(oneLine(wanted.Comment)))
	}
	for _, c := range wanted.Columns {
		if c.Comment != "" {
			statements = append(statements, w.CommentOnColumn(c.Name, oneLine(c.Comment)))
		}
	}
	return statements
}

func changeTable(w dialect.Writer, old, wanted dialect.TableCopy) []dialect.Statement {
	var statements []dialect.Statement
	toggle := func(was, is bool, on, off string) {
		if is && !was {
			statements = append(statements, w.AlterTable("", on))
		} else if was && !is {
			statements = append(statements, w.AlterTable("", off))
		}
	}
	toggle(old.Unlogged, wanted.Unlogged, "NOLOGGING", "LOGGING")
	toggle(old.RowMovement, wanted.RowMovement, "ENABLE ROW MOVEMENT", "DISABLE ROW MOVEMENT")
	toggle(old.ReadOnly, wanted.ReadOnly, "READ ONLY", "READ WRITE")
	return statements
}

// changePartitions only adds some at the end, or only drops some.
func changePartitions(w dialect.Writer, old, wanted dialect.TableCopy) []dialect.Statement {
	added, dropped, isAll := dialect.PartitionChanges(old.Partitioning, wanted.Partitioning)
	if !isAll || len(added) > 0 && len(dropped) > 0 {
		return nil
	}
	var statements []dialect.Statement
	for i, p := range added {
		isAtEnd := wanted.Partitioning.Partitions[len(old.Partitioning.Partitions)+i].Name == p.Name
		if !isAtEnd || w.Refuses(w, change.AddPartition{Partition: p}) != "" {
			return nil
		}
		statements = append(statements, w.Render(change.AddPartition{Partition: p})...)
	}
	for _, p := range dropped {
		statements = append(statements, w.Render(change.DropPartition{Name: p.Name})...)
	}
	return statements
}

func copyColumn(w dialect.Writer, c dialect.ColumnChange) []dialect.Statement {
	statements := addColumn(w, *c.Wanted)
	if c.Wanted.Comment != "" {
		statements = append(statements, w.CommentOnColumn(c.Wanted.Name, oneLine(c.Wanted.Comment)))
	}
	return statements
}

func changeColumn(w dialect.Writer, c dialect.ColumnChange) []dialect.Statement {
	wanted := *c.Wanted
	wanted.Comment = c.Old.Comment
	op := change.AlterColumn{Name: wanted.Name, Replace: &wanted}
	if wanted.Type != c.Old.Type {
		op.Type = &change.Type{Type: wanted.Type, Collation: wanted.Collation}
	}
	if wanted.Invisible != c.Old.Invisible {
		op.Invisible = &wanted.Invisible
	}

	changesNature := c.Old.Generated != wanted.Generated || (c.Old.Identity == "") != (wanted.Identity == "")
	if changesNature || c.Old.DefaultOnNull != wanted.DefaultOnNull || w.Refuses(w, op) != "" {
		return nil
	}
	return alterColumn(w, op)
}

func copyKey(w dialect.Writer, key dialect.KeyCopy) []dialect.Statement {
	if k := key.Constraint; k != nil {
		text := w.WholeConstraint(key, "")
		if k.Rely {
			text += " RELY"
		}
		if k.Disabled {
			text += " DISABLE"
		} else if k.NotValidated {
			text += " ENABLE NOVALIDATE"
		}
		return []dialect.Statement{w.AlterTable(dialect.Scans, "ADD "+text)}
	}

	index := key.Index
	create := dialect.Statement{SQL: "CREATE ", Hazard: "reads the whole table and blocks writes meanwhile"}
	switch {
	case index.Unique:
		create.SQL += "UNIQUE "
	case index.Method == "bitmap":
		create.SQL += "BITMAP "
	case index.Method != "":
		create.Manual = true
		create.Hazard = "on the source it is a " + index.Method + " index, which this statement does not say"
	}
	name := schema.Name{Schema: cmp.Or(index.Owner, w.Table.Schema), Name: index.Name}
	create.SQL += "INDEX " + w.Qualified(name) + " ON " + w.Name() + " (" + w.KeyParts(index.Parts, key.Settings) + ")"
	if index.Invisible {
		create.SQL += " INVISIBLE"
	}
	return []dialect.Statement{create}
}
