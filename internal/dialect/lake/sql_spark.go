package lake

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/schema"
)

// sparkLiteral escapes a quote with a backslash, since Spark reads a doubled one as two strings.
func sparkLiteral(text string) string {
	quoted := mysql.Literal(text)
	inside := quoted[1 : len(quoted)-1]
	return "'" + strings.ReplaceAll(inside, "''", `\'`) + "'"
}

func sparkColumn(w dialect.Writer, column schema.Column) string {
	text := w.Quote(column.Name) + " " + toSpark(column.Type)
	if column.NotNull {
		text += " NOT NULL"
	}
	return text
}

// writtenForSpark reduces a column to what sparkColumn states.
func writtenForSpark(column schema.Column) schema.Column {
	return schema.Column{Name: column.Name, Type: throughSpark(column.Type), NotNull: column.NotNull}
}

func renderSpark(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return createInSpark(w)
	case change.AddColumn:
		action := "ADD COLUMN " + sparkColumn(w, op.Column) + w.Position(op.Position)
		added := change.AddColumn{Column: writtenForSpark(op.Column), Position: op.Position}
		return []dialect.Statement{w.AlterTable("", action, added)}
	case change.AlterColumn:
		return alterInSpark(w, op)
	case change.AddIndex, change.AddConstraint, change.DropKey, change.DropPartition:
		return []dialect.Statement{} // not nil, which would ask for the standard form
	}
	return nil
}

// createInSpark needs a second statement for the key, which Spark's CREATE TABLE cannot state.
func createInSpark(w dialect.Writer) []dialect.Statement {
	key := w.Table.Layout.Key
	properties := "'format-version' = '2'"
	if len(key) > 0 {
		properties += ", 'write.upsert.enabled' = 'true'"
	}

	sql := w.Create() + "\nUSING iceberg\nTBLPROPERTIES (" + properties + ")"
	create := w.Statement("", sql, change.CreateTable{Table: w.Created(writtenForSpark)})
	if len(key) == 0 {
		return []dialect.Statement{create}
	}

	identify := w.AlterTable("", "SET IDENTIFIER FIELDS "+w.Parts(key), change.AddConstraint{Constraint: primaryKey(key)})
	return []dialect.Statement{create, identify}
}

// alterInSpark writes a statement for each property that changes, since ALTER COLUMN takes only one.
func alterInSpark(w dialect.Writer, op change.AlterColumn) []dialect.Statement {
	old := w.Table.Column(op.Name)
	altered := op.Applied(*old)
	alter := "ALTER COLUMN " + w.Quote(op.Name)

	statements := []dialect.Statement{}
	if altered.Type != old.Type {
		retyped := change.AlterColumn{Name: op.Name, Type: &change.Type{Type: throughSpark(altered.Type)}}
		statements = append(statements, w.AlterTable("", alter+" TYPE "+toSpark(altered.Type), retyped))
	}
	if old.NotNull && !altered.NotNull {
		madeOptional := change.AlterColumn{Name: op.Name, NotNull: new(false)}
		statements = append(statements, w.AlterTable("", alter+" DROP NOT NULL", madeOptional))
	}
	if position := w.Position(op.Position); position != "" {
		moved := change.AlterColumn{Name: op.Name, Position: op.Position}
		statements = append(statements, w.AlterTable("", alter+position, moved))
	}
	return statements
}

// primaryKey is a layout's key as DDL declares it. The editor turns it back into a layout.
func primaryKey(key []schema.IndexPart) schema.Constraint {
	return schema.Constraint{Kind: schema.PrimaryKey, Columns: catalog.PlainColumns(key)}
}

// toSpark writes an Iceberg type for Spark, in which an element cannot be declared NOT NULL.
func toSpark(declared string) string {
	name, parts := dialect.SplitNested(declared)
	if _, isNested := icebergFamilies[name]; !isNested {
		return cmp.Or(sparkNames[declared], declared)
	}
	if name == "list" {
		name = "array"
	}

	writeElement := func(part string) string {
		field, elementType := splitElement(part)
		if field == "" {
			return toSpark(elementType)
		}
		return "`" + field + "`: " + toSpark(elementType)
	}
	return name + "<" + dialect.JoinEach(parts, ", ", writeElement) + ">"
}

// throughSpark is the Iceberg type that results from declaring one with toSpark: it has no UUID and no required element.
func throughSpark(declared string) string {
	if declared == "uuid" {
		return "string"
	}
	name, parts := dialect.SplitNested(declared)
	if _, isNested := icebergFamilies[name]; !isNested {
		return declared
	}

	writeElement := func(part string) string {
		field, elementType := splitElement(part)
		return dialect.Field(field, throughSpark(elementType))
	}
	return name + "<" + dialect.JoinEach(parts, ", ", writeElement) + ">"
}

// splitElement cuts "`field` type NOT NULL" into its field, if it has one, and its type.
func splitElement(part string) (field, declared string) {
	part = strings.TrimSuffix(part, " NOT NULL")
	quoted, declared, found := strings.Cut(part, "` ")
	if !found || !strings.HasPrefix(quoted, "`") {
		return "", part
	}
	return strings.TrimPrefix(quoted, "`"), declared
}
