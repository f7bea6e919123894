package clickhouse

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func columnDefinition(w dialect.Writer, column schema.Column) string {
	text := quote(column.Name) + " " + fullType(column)
	switch {
	case column.Generated != "":
		return text + " " + generatedKind(column) + " " + w.Expression(column.Generated)
	case column.Default != "":
		return text + " DEFAULT " + w.Expression(column.Default)
	}
	return text
}

// writtenColumn reduces a column to what columnDefinition states.
func writtenColumn(column schema.Column) schema.Column {
	written := schema.Column{Name: column.Name}
	written.Type, written.NotNull = splitNullable(fullType(column))
	if column.Generated != "" {
		written.Generated = column.Generated
		written.Stored = column.Stored
	} else {
		written.Default = column.Default
	}
	return written
}

func generatedKind(column schema.Column) string {
	if column.Stored {
		return "MATERIALIZED"
	}
	return "ALIAS"
}

func addColumn(w dialect.Writer, op change.AddColumn) []dialect.Statement {
	action := "ADD COLUMN IF NOT EXISTS " + columnDefinition(w, op.Column) + w.Position(op.Position)
	statements := alterEverywhere(w, "", action, change.AddColumn{Column: writtenColumn(op.Column), Position: op.Position})
	for i := range statements {
		statements[i].Changes[0].Optional = true
	}
	return statements
}

// modifyColumn states only the type, which keeps the default, the codec and the comment.
func modifyColumn(w dialect.Writer, op change.AlterColumn) []dialect.Statement {
	old := *w.Table.Column(op.Name)
	altered := op.Applied(old)
	altered.Type = keepEnumNumbers(old.Type, altered.Type)
	retyped := fullType(altered) != fullType(old)
	modify := "MODIFY COLUMN " + quote(op.Name) + " "

	var statements []dialect.Statement
	if old.Generated != "" && altered.Generated == "" {
		madePlain := change.AlterColumn{Name: op.Name, Generated: new("")}
		statements = alterEverywhere(w, "", modify+"REMOVE "+generatedKind(old), madePlain)

		moves := op.Position != change.Position{}
		if !retyped && !moves {
			return statements
		}
	}

	action := modify + fullType(altered)
	hazard := ""
	if retyped {
		hazard = "rewrites the column in the background; watch system.mutations"
	}
	if outgrowsCodec(w.Catalog, &old, &altered) {
		action += " CODEC(Default)"
		hazard += "; its " + old.Clauses + " may not suit the new type, so it gets the default codec"
	}

	written := writtenColumn(altered)
	modified := change.AlterColumn{
		Name:     op.Name,
		Type:     &change.Type{Type: written.Type},
		NotNull:  &written.NotNull,
		Position: op.Position,
	}
	return append(statements, alterEverywhere(w, hazard, action+w.Position(op.Position), modified)...)
}

// outgrowsCodec reports whether a column has a codec that suits only some types, and may be leaving those.
func outgrowsCodec(cat *schema.Catalog, old, altered *schema.Column) bool {
	if old.Clauses == "" || altered.Type == old.Type {
		return false
	}
	to := domain(cat, altered)
	isDecimal := to.Family == value.Number && !to.Integer
	return isDecimal || to.Family != domain(cat, old).Family
}
