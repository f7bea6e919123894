package oracle

import (
	"cmp"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// render writes Oracle's own forms, and leaves those that SQL*Plus cannot run to a person.
func render(w dialect.Writer, op change.Op) []dialect.Statement {
	statements := statementsFor(w, op)
	for i := range statements {
		if why := whyNotRunnable(statements[i].SQL); why != "" {
			statements[i].Manual = true
			statements[i].Hazard = why
		}
	}
	return statements
}

func statementsFor(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateSchema:
		return createUser(w, op.Name)
	case change.CreateTable:
		return createTable(w.On(w.Catalog, op.Table))
	case change.SetTable:
		return setTable(w, op)
	case change.AddColumn:
		return addColumn(w, op.Column)
	case change.AlterColumn:
		return alterColumn(w, op)
	case change.DropColumn, change.DropKey, change.DropPartition, change.Truncate:
		return remove(w, op)
	case change.AlterKey:
		return switchConstraint(w, op)
	case change.AlterTrigger:
		return disableTrigger(w, op.Name)
	case change.AddPartition:
		return addPartition(w, op)
	case change.SetInterval:
		return setInterval(w, op.Interval)
	case change.AddLogGroup:
		return addLogGroup(w, op.Group)
	case change.DropLogGroup:
		return dropLogGroup(w, op.Group)
	case change.SetLogging:
		return setLogging(w, op.Logging)
	}
	return nil
}

// createUser makes a schema, which in Oracle is a user.
func createUser(w dialect.Writer, name string) []dialect.Statement {
	const hazard = "only if the schema does not exist; it also needs a quota"
	create := w.Statement(hazard, "CREATE USER "+quote(name)+" NO AUTHENTICATION")
	create.Manual = true
	return []dialect.Statement{create}
}

func createTable(w dialect.Writer) []dialect.Statement {
	sql := w.Create()
	created := w.Created(writtenColumn)

	// Partitioning by reference or by the system has no key, and is not carried over.
	if top := w.Table.Partitioning; top != nil && len(top.Key) > 0 {
		// An update on the source may change the partition key.
		sql += partitionBy(w, top) + "\nENABLE ROW MOVEMENT"
		created.Partitioning = top
		created.RowMovement = true
	}

	create := w.Statement("", sql, change.CreateTable{Table: created})
	return append([]dialect.Statement{create}, w.CreateIndexes()...)
}

func setTable(w dialect.Writer, op change.SetTable) []dialect.Statement {
	if op.Unlogged != nil {
		action := "LOGGING"
		if *op.Unlogged {
			action = "NOLOGGING"
		}
		return []dialect.Statement{w.AlterTable("", action, change.SetTable{Unlogged: op.Unlogged})}
	}
	if op.ReadOnly != nil && !*op.ReadOnly {
		return []dialect.Statement{w.AlterTable("", "READ WRITE", change.SetTable{ReadOnly: op.ReadOnly})}
	}
	if op.RowMovement != nil && *op.RowMovement {
		done := change.SetTable{RowMovement: op.RowMovement}
		return []dialect.Statement{w.AlterTable("a row that moves gets a new ROWID", "ENABLE ROW MOVEMENT", done)}
	}
	if op.Comment != nil {
		return []dialect.Statement{w.CommentOnTable(oneLine(*op.Comment))}
	}
	return nil
}

// switchConstraint enables or disables a named constraint, or makes an index usable.
func switchConstraint(w dialect.Writer, op change.AlterKey) []dialect.Statement {
	if op.Disabled == nil || op.Name == "" {
		return nil
	}

	if op.Index {
		return dialect.One("reads the whole table", "ALTER INDEX %s REBUILD", w.Qualified(indexName(w, op.Name)))
	}
	switched := change.AlterKey{Key: change.Key{Name: op.Name}, Disabled: op.Disabled, NotValidated: new(false)}
	if *op.Disabled {
		return []dialect.Statement{w.AlterTable(dialect.BriefLock, "DISABLE CONSTRAINT "+quote(op.Name), switched)}
	}
	return []dialect.Statement{w.AlterTable(dialect.Scans, "ENABLE CONSTRAINT "+quote(op.Name), switched)}
}

func disableTrigger(w dialect.Writer, name string) []dialect.Statement {
	qualified := w.Sibling(name)
	for _, trigger := range w.Table.Triggers {
		if trigger.Name == name {
			qualified.Schema = cmp.Or(trigger.Owner, qualified.Schema)
		}
	}
	sql := "ALTER TRIGGER " + w.Qualified(qualified) + " DISABLE"
	return []dialect.Statement{w.Statement("", sql, change.AlterTrigger{Name: name, Fires: schema.FiresNever})}
}
