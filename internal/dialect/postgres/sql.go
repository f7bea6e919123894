package postgres

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

const rewritesTable = "rewrites the table under an exclusive lock"

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateSchema:
		return createSchema(w, op.Name)
	case change.CreateType:
		return createType(w, op.Type)
	case change.AlterType:
		if op.OldLabel != "" {
			return renameLabel(op)
		}
		return addLabel(op)
	case change.CreateTable:
		return createTable(w.On(w.Catalog, op.Table))
	case change.RenameTable:
		return moveToSchema(w, op.To)
	case change.SetTable:
		return setTable(w, op)
	case change.AddColumn:
		return addColumn(w, op.Column)
	case change.AlterColumn:
		return alterColumn(w, op)
	case dialect.ReplaceKey:
		return w.Atomically("builds an index under an exclusive lock, and fails if the rows do not comply", op)
	case change.AlterTrigger:
		return disableTrigger(w, op.Name)
	case change.AddPartition:
		return addPartition(w, op)
	case change.Detach:
		return w.Alter(dialect.BriefLock, "DETACH PARTITION %s", w.Qualified(op.Child))
	case change.DropPartition:
		return dropPartition(w, op.Name)
	case change.Truncate:
		return truncatePartitions(w, op.Partitions)
	case change.SetLogging:
		return dialect.One("takes effect only after a restart", "ALTER SYSTEM SET wal_level = %s", literal(op.Logging.WALLevel))
	case change.Publish:
		return alterPublication(w, op)
	}
	return nil
}

// createSchema makes no change to the model, in which a schema has no properties of its own.
func createSchema(w dialect.Writer, name string) []dialect.Statement {
	if name == defaultSchema {
		return []dialect.Statement{}
	}
	return []dialect.Statement{w.Statement("", "CREATE SCHEMA IF NOT EXISTS "+quote(name))}
}

// createType writes an enum, or a domain without its constraints and default.
func createType(w dialect.Writer, t schema.UserType) []dialect.Statement {
	name := typeName(schema.Name{Schema: t.Schema, Name: t.Name})
	created := schema.UserType{Schema: t.Schema, Name: t.Name}

	var sql string
	if t.Base != "" {
		sql = "CREATE DOMAIN " + name + " AS " + w.TypeName(t.Base)
		created.Base = t.Base
	} else {
		sql = "CREATE TYPE " + name + " AS ENUM (" + dialect.JoinEach(t.Labels, ", ", literal) + ")"
		created.Labels = t.Labels
	}
	return []dialect.Statement{w.Statement("", sql, change.CreateType{Type: created})}
}

// addLabel adds a label to the end of an enum.
func addLabel(op change.AlterType) []dialect.Statement {
	added := change.AlterType{Name: op.Name, Label: op.Label}
	return []dialect.Statement{{
		SQL:     "ALTER TYPE " + typeName(op.Name) + " ADD VALUE IF NOT EXISTS " + literal(op.Label),
		Hazard:  "a label cannot be removed again",
		Changes: []change.Change{{Op: added, Optional: true}},
	}}
}

func renameLabel(op change.AlterType) []dialect.Statement {
	return []dialect.Statement{{
		SQL:     "ALTER TYPE " + typeName(op.Name) + " RENAME VALUE " + literal(op.OldLabel) + " TO " + literal(op.Label),
		Changes: []change.Change{{Op: op}},
	}}
}

func createTable(w dialect.Writer) []dialect.Statement {
	top := w.Table.Partitioning
	created := w.Created(writtenColumn)
	created.Partitioning = withoutPartitions(top)

	create := w.Statement("", w.Create()+partitionBy(w, top), change.CreateTable{Table: created})
	return slices.Concat([]dialect.Statement{create}, createPartitions(w, w.Table.ID(), top), w.CreateIndexes())
}

// moveToSchema writes a rename that changes only the schema. Any other takes the standard form.
func moveToSchema(w dialect.Writer, to schema.Name) []dialect.Statement {
	moves := to.Schema != "" && to.Schema != w.Table.Schema
	if !moves || to.Name != w.Table.Name {
		return nil
	}

	moved := change.RenameTable{To: schema.Name{Schema: to.Schema}}
	return []dialect.Statement{w.AlterTable(dialect.BriefLock, "SET SCHEMA "+quote(to.Schema), moved)}
}

// setTable repeats a logging setting for each partition, which inherits none and is what gets logged.
func setTable(w dialect.Writer, op change.SetTable) []dialect.Statement {
	var statements []dialect.Statement

	// A partitioned table has no storage of its own to be logged or not.
	if op.Unlogged != nil && w.Table.Partitioning == nil {
		statements = append(statements, setUnlogged(w, *op.Unlogged))
	}
	if op.ReplicaIdentity != nil {
		statements = append(statements, setReplicaIdentity(w, *op.ReplicaIdentity))
	}

	for level := range catalog.Levels(w.Table.Partitioning) {
		for _, p := range level.Partitions {
			partition := w.On(w.Catalog, &schema.Table{Schema: cmp.Or(p.Schema, w.Table.Schema), Name: p.Name})
			if op.Unlogged != nil {
				statements = append(statements, setUnlogged(partition, *op.Unlogged))
			}
			if op.ReplicaIdentity != nil {
				statements = append(statements, setReplicaIdentity(partition, *op.ReplicaIdentity))
			}
		}
	}

	if op.RowSecurity != nil && !*op.RowSecurity {
		done := change.SetTable{RowSecurity: op.RowSecurity}
		statements = append(statements, w.AlterTable(dialect.BriefLock, "DISABLE ROW LEVEL SECURITY", done))
	}
	if op.ForceRowSecurity != nil && !*op.ForceRowSecurity {
		freed := change.SetTable{ForceRowSecurity: op.ForceRowSecurity}
		statements = append(statements, w.AlterTable(dialect.BriefLock, "NO FORCE ROW LEVEL SECURITY", freed))
	}
	if op.Comment != nil {
		statements = append(statements, w.CommentOnTable(*op.Comment))
	}
	return statements
}

func setUnlogged(w dialect.Writer, unlogged bool) dialect.Statement {
	action := "SET LOGGED"
	if unlogged {
		action = "SET UNLOGGED"
	}
	return w.AlterTable(rewritesTable, action, change.SetTable{Unlogged: &unlogged})
}

func setReplicaIdentity(w dialect.Writer, identity schema.ReplicaIdentity) dialect.Statement {
	hazard := dialect.BriefLock
	if identity.Kind == identityFull {
		hazard += "; writes more WAL"
	}
	return w.AlterTable(hazard, replicaIdentityClause(identity), change.SetTable{ReplicaIdentity: &identity})
}

func disableTrigger(w dialect.Writer, name string) []dialect.Statement {
	disabled := change.AlterTrigger{Name: name, Fires: schema.FiresNever}
	return []dialect.Statement{w.AlterTable(dialect.BriefLock, "DISABLE TRIGGER "+quote(name), disabled)}
}

func alterPublication(w dialect.Writer, op change.Publish) []dialect.Statement {
	sql := "ALTER PUBLICATION " + quote(op.Publication.Name)
	written := change.Publish{Action: op.Action, Publication: schema.Publication{Name: op.Publication.Name}}

	switch op.Action {
	case change.AddToPublication:
		sql += " ADD TABLE " + publishedTables(w, op.Publication.Tables)
		written.Publication.Tables = op.Publication.Tables
	case change.DropFromPublication:
		sql += " DROP TABLE " + publishedTables(w, op.Publication.Tables)
		written.Publication.Tables = op.Publication.Tables
	default:
		sql += fmt.Sprintf(" SET (publish_via_partition_root = %t)", op.Publication.ViaRoot)
		written.Action = change.SetPublicationOptions
		written.KeepsOmits = true
		written.KeepsGenerated = true
		written.Publication.ViaRoot = op.Publication.ViaRoot
	}
	return []dialect.Statement{w.Statement("", sql, written)}
}

func publishedTables(w dialect.Writer, tables []schema.PublishedTable) string {
	return dialect.JoinEach(tables, ", ", func(t schema.PublishedTable) string {
		text := w.Qualified(t.Table)
		if len(t.Columns) > 0 {
			text += " (" + w.Names(t.Columns) + ")"
		}
		if t.Where != "" {
			text += " WHERE (" + w.Expression(t.Where) + ")"
		}
		return text
	})
}
