package lake

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func flinkLiteral(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func flinkColumn(w dialect.Writer, column schema.Column) string {
	text := w.Quote(column.Name) + " " + column.Type
	if column.NotNull {
		text += " NOT NULL"
	}
	if column.Comment != "" {
		text += " COMMENT " + w.Literal(column.Comment)
	}
	return text
}

// writtenForFlink reduces a column to what flinkColumn states.
func writtenForFlink(column schema.Column) schema.Column {
	return schema.Column{Name: column.Name, Type: column.Type, NotNull: column.NotNull, Comment: column.Comment}
}

func renderFlink(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return []dialect.Statement{createInFlink(w)}
	case change.AddColumn:
		action := "ADD " + flinkColumn(w, op.Column) + w.Position(op.Position)
		added := change.AddColumn{Column: writtenForFlink(op.Column), Position: op.Position}
		return []dialect.Statement{w.AlterTable("", action, added)}
	case change.AlterColumn:
		altered := op.Applied(*w.Table.Column(op.Name))
		action := "MODIFY " + flinkColumn(w, altered) + w.Position(op.Position)
		restated := change.AlterColumn{Name: op.Name, Replace: new(writtenForFlink(altered)), Position: op.Position}
		return []dialect.Statement{w.AlterTable("", action, restated)}
	case change.DropColumn:
		return []dialect.Statement{w.AlterTable(dialect.Destroys, "DROP ("+w.Quote(op.Name)+")", change.DropColumn{Name: op.Name})}
	case change.RenameColumn:
		return w.Alter("", "RENAME %s TO %s", w.Quote(op.From), w.Quote(op.To))
	case change.AddIndex, change.AddConstraint, change.DropKey, change.DropPartition:
		return []dialect.Statement{} // not nil, which would ask for the standard form
	}
	return nil
}

func createInFlink(w dialect.Writer) dialect.Statement {
	created := w.Created(writtenForFlink)

	var keyClauses []string
	if key := w.Table.Layout.Key; len(key) > 0 {
		keyClauses = append(keyClauses, "PRIMARY KEY ("+w.Parts(key)+") NOT ENFORCED")
		created.Constraints = append(created.Constraints, primaryKey(key))
	}
	return w.Statement("", w.Create(keyClauses...), change.CreateTable{Table: created})
}
