package starrocks

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func columnDefinition(w dialect.Writer, column schema.Column) string {
	declared := column.Type
	if w.Engine == schema.Doris {
		declared = strings.ReplaceAll(declared, "` ", "`:") // a struct's fields
	}
	text := w.Quote(column.Name) + " " + w.TypeName(declared)

	// Clauses holds either the column's part in the table model, which follows the type, or ON UPDATE, which follows the default.
	isModelClause := isAggregated(column) || column.Clauses == keyWord
	if isModelClause {
		text += " " + column.Clauses
	}

	// Doris has a column's expression before its nullability, and StarRocks after it.
	computed := ""
	if column.Generated != "" {
		computed = " AS (" + w.Expression(column.Generated) + ")"
	}
	if w.Engine == schema.Doris {
		text += computed
	}
	if column.NotNull {
		text += " NOT NULL"
	} else {
		text += " NULL"
	}
	if column.Identity != "" {
		text += " AUTO_INCREMENT"
	}
	if w.Engine != schema.Doris {
		text += computed
	}
	if column.Default != "" {
		text += " DEFAULT " + w.Expression(column.Default)
	}
	if column.Clauses != "" && !isModelClause {
		text += " " + w.Expression(column.Clauses)
	}
	if column.Comment != "" {
		text += " COMMENT " + w.Literal(column.Comment)
	}
	return text
}

// writtenColumn reduces a column to what columnDefinition states.
func writtenColumn(column schema.Column) schema.Column {
	written := schema.Column{
		Name:      column.Name,
		Type:      column.Type,
		NotNull:   column.NotNull,
		Generated: column.Generated,
		Default:   column.Default,
		Clauses:   column.Clauses,
		Comment:   column.Comment,
	}
	if column.Identity != "" {
		written.Identity = schema.IdentityByDefault
	}
	return written
}

func addColumn(w dialect.Writer, op change.AddColumn) dialect.Statement {
	column := op.Column
	column.Clauses = ""
	// In the AGGREGATE model, a column that does not say how it is merged would join the key.
	if w.Table.Storage == aggregateModel {
		column.Clauses = keepsLast
	}

	action := "ADD COLUMN " + columnDefinition(w, column) + w.Position(op.Position)
	return alterInBackground(w, action, change.AddColumn{Column: writtenColumn(column), Position: op.Position})
}

// modifyColumn restates the whole column, down to its being a key column.
func modifyColumn(w dialect.Writer, op change.AlterColumn) dialect.Statement {
	column := op.Applied(*w.Table.Column(op.Name))
	if isKeyColumn(w.Table, column.Name) {
		column.Clauses = keyWord
	}

	action := "MODIFY COLUMN " + columnDefinition(w, column) + w.Position(op.Position)
	restated := change.AlterColumn{Name: op.Name, Replace: new(writtenColumn(column)), Position: op.Position}
	return alterInBackground(w, action, restated)
}

// alterInBackground writes a change of columns. A second one would be refused
// while the first runs, so it has a Head by which a script joins them.
func alterInBackground(w dialect.Writer, action string, op change.Op) dialect.Statement {
	const hazard = "runs in the background, and the table takes no other ALTER until SHOW ALTER TABLE COLUMN says FINISHED"
	statement := w.AlterTable(hazard, action, op)
	statement.Head = "ALTER TABLE " + w.Name() + " "
	return statement
}
