package oracle

import (
	"cmp"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// updateIndexes keeps a table's global indexes usable when the rows of a partition go or move.
const updateIndexes = " UPDATE INDEXES"

// remove returns nil where the standard form will do.
func remove(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.DropColumn:
		if op.Unused {
			return []dialect.Statement{w.AlterTable(dialect.Destroys, "SET UNUSED ("+quote(op.Name)+")", op)}
		}
	case change.DropKey:
		return dropKey(w, op)
	case change.DropPartition:
		return w.Alter(dialect.Destroys, "DROP PARTITION %s%s", quote(op.Name), updateIndexes)
	case change.Truncate:
		if len(op.Partitions) > 0 {
			return w.Alter(dialect.Destroys, "TRUNCATE PARTITION %s%s", w.Names(op.Partitions), updateIndexes)
		}
	}
	return nil
}

// dropKey takes a key's index with it. One that was made before its constraint would stay, and go on refusing duplicates.
func dropKey(w dialect.Writer, op change.DropKey) []dialect.Statement {
	if op.Index {
		done := change.DropKey{Key: change.Key{Name: op.Name}, Index: true}
		return []dialect.Statement{w.Statement(dialect.BriefLock, "DROP INDEX "+w.Qualified(indexName(w, op.Name)), done)}
	}
	key := droppedKey(w.Table, op)
	if key == nil {
		return nil
	}
	action := "DROP CONSTRAINT " + quote(op.Name)
	done := change.Key{Name: op.Name}
	switch {
	case op.Name != "":
	case key.Kind == schema.PrimaryKey:
		action = "DROP PRIMARY KEY"
		done.Kind = key.Kind
	default:
		action = "DROP UNIQUE (" + w.Names(op.Columns) + ")"
		done = change.Key{Kind: key.Kind, Columns: op.Columns}
	}
	statement := w.AlterTable(dialect.BriefLock, action+" DROP INDEX", change.DropKey{Key: done})
	if why := refusesDrop(w.Table, op); why != "" {
		statement.Manual = true
		statement.Hazard = why + "; create it anew with the right key, and load that"
	}
	return []dialect.Statement{statement}
}

// droppedKey returns nil unless the change picks a primary or unique key.
func droppedKey(t *schema.Table, op change.DropKey) *schema.Constraint {
	for i := range t.Constraints {
		k := &t.Constraints[i]
		isPicked := op.Name != "" && k.Name == op.Name || op.Name == "" && k.Kind == op.Kind
		if isPicked && (k.Kind == schema.PrimaryKey || k.Kind == schema.Unique) {
			return k
		}
	}
	return nil
}

func refusesDrop(t *schema.Table, op change.DropKey) string {
	key := droppedKey(t, op)
	if key != nil && !op.Index && key.Kind == schema.PrimaryKey && t.Storage == "index-organized" {
		return "an index-organized table keeps its primary key (ORA-25188)"
	}
	return ""
}

func indexName(w dialect.Writer, name string) schema.Name {
	qualified := w.Sibling(name)
	for _, index := range w.Table.Indexes {
		if index.Name == name {
			qualified.Schema = cmp.Or(index.Owner, qualified.Schema)
		}
	}
	return qualified
}
