package dialect

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Render writes the statements that make a change; none if the engine has no such thing.
// A lone statement that states no Changes is taken to carry out op exactly.
func (w Writer) Render(op change.Op) []Statement {
	statements := w.RenderSpecial(w, op)
	if statements == nil {
		statements = w.standard(op)
	}

	if len(statements) == 1 && statements[0].Changes == nil {
		statements[0].Changes = w.Changes(op)
	}
	if destroysData(op) {
		for i := range statements {
			statements[i].Destructive = true
		}
	}
	return statements
}

func destroysData(op change.Op) bool {
	switch op.(type) {
	case change.DropTable, change.DropColumn, change.Truncate, change.DropPartition:
		return true
	}
	return false
}

// standard writes the forms that most engines share.
func (w Writer) standard(op change.Op) []Statement {
	switch op := op.(type) {
	case change.CreateSchema:
		sql := "CREATE DATABASE IF NOT EXISTS " + w.Quote(op.Name)
		return []Statement{w.Statement("", sql, change.CreateSchema{Name: op.Name})}
	case change.DropTable:
		return One(Destroys, "DROP TABLE %s", w.Name())
	case change.RenameTable:
		// This form leaves the table in its schema, whichever one op names.
		renamed := change.RenameTable{To: w.Sibling(op.To.Name)}
		return []Statement{w.AlterTable(BriefLock, "RENAME TO "+w.Quote(op.To.Name), renamed)}
	case change.Truncate:
		if len(op.Partitions) > 0 {
			return w.Alter(Destroys, "TRUNCATE PARTITION %s", w.Names(op.Partitions))
		}
		return One(Destroys, "TRUNCATE TABLE %s", w.Name())
	case change.DropColumn:
		return []Statement{w.AlterTable(Destroys, "DROP COLUMN "+w.Quote(op.Name), change.DropColumn{Name: op.Name})}
	case change.RenameColumn:
		return w.Alter(BriefLock, "RENAME COLUMN %s TO %s", w.Quote(op.From), w.Quote(op.To))
	case change.AddConstraint:
		return []Statement{w.addConstraint(op.Constraint)}
	case change.DropKey:
		return []Statement{w.dropKey(op)}
	case ReplaceKey:
		return w.dropThenAdd(op)
	case change.AddIndex:
		return []Statement{w.createIndex(op.Index)}
	case change.DropPartition:
		return w.Alter(Destroys, "DROP PARTITION %s", w.Quote(op.Name))
	}
	return nil
}

func (w Writer) addConstraint(k schema.Constraint) Statement {
	return w.AlterTable(Scans, "ADD "+w.Constraint(k), change.AddConstraint{Constraint: writtenConstraint(k)})
}

func (w Writer) dropKey(op change.DropKey) Statement {
	named := change.DropKey{Key: change.Key{Name: op.Name}, Index: op.Index}
	if op.Index {
		return w.Statement(BriefLock, "DROP INDEX "+w.Qualified(w.Sibling(op.Name)), named)
	}
	if op.Name != "" {
		return w.AlterTable(BriefLock, "DROP CONSTRAINT "+w.Quote(op.Name), named)
	}

	action := "DROP " + strings.ToUpper(string(op.Kind))
	key := change.Key{Kind: op.Kind}
	if op.Kind == schema.Unique {
		action += " (" + w.Names(op.Columns) + ")"
		key.Columns = op.Columns
	}
	return w.AlterTable(BriefLock, action, change.DropKey{Key: key})
}

func (w Writer) dropThenAdd(op ReplaceKey) []Statement {
	drop := w.Render(op.DropKey)
	for i := range drop {
		drop[i].Hazard += "; if the next statement fails, the table is left without this key"
	}
	return append(drop, w.Render(change.AddConstraint{Constraint: op.With})...)
}

func (w Writer) createIndex(index schema.Index) Statement {
	sql := "CREATE INDEX "
	if index.Unique {
		sql = "CREATE UNIQUE INDEX "
	}
	if index.Name != "" {
		sql += w.Quote(index.Name) + " "
	}
	sql += "ON " + w.Name() + " (" + w.Parts(index.Parts) + ")"
	if index.NullsEqual {
		sql += " NULLS NOT DISTINCT"
	}
	if index.Where != "" {
		sql += " WHERE " + w.Expression(index.Where)
	}

	written := schema.Index{
		Name:       index.Name,
		Parts:      index.Parts,
		Unique:     index.Unique,
		Where:      index.Where,
		NullsEqual: index.NullsEqual,
	}
	return w.Statement("reads the whole table and blocks writes meanwhile", sql, change.AddIndex{Index: written})
}
