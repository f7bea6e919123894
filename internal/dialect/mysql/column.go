package mysql

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

const currentTimestamp = "CURRENT_TIMESTAMP"

func columnDefinition(w dialect.Writer, column schema.Column) string {
	text := Quote(column.Name) + " " + w.TypeName(column.Type)
	if column.Charset != "" {
		text += " CHARACTER SET " + w.Expression(column.Charset)
	}
	if column.Collation != "" {
		text += " COLLATE " + w.Expression(column.Collation)
	}
	text += generatedClause(w, column) + nullClause(column)

	if column.Default != "" {
		text += " DEFAULT " + defaultValue(w, column)
	}
	if clauses := keptClauses(w, column); clauses != "" {
		text += " " + clauses
	}
	if column.Identity != "" {
		text += " AUTO_INCREMENT"
	}
	if column.Invisible {
		text += " INVISIBLE"
	}
	if column.Comment != "" {
		text += " COMMENT " + Literal(column.Comment)
	}
	return text
}

// writtenColumn is the column that columnDefinition states, with its default and its ON UPDATE reworded.
func writtenColumn(w dialect.Writer, column schema.Column) schema.Column {
	if column.Default != "" {
		column.Default = defaultValue(w, column)
	}
	column.Clauses = keptClauses(w, column)
	if column.Identity != "" {
		column.Identity = schema.IdentityByDefault
		column.NotNull = true
	}
	column.DefaultOnNull = false
	return column
}

func generatedClause(w dialect.Writer, column schema.Column) string {
	if column.Generated == "" {
		return ""
	}
	clause := " GENERATED ALWAYS AS (" + w.Expression(column.Generated) + ")"
	if column.Stored {
		return clause + " STORED"
	}
	return clause + " VIRTUAL"
}

func nullClause(column schema.Column) string {
	switch {
	case column.NotNull:
		return " NOT NULL"
	case column.Generated == "" && strings.HasPrefix(column.Type, "timestamp"):
		// An old server makes a TIMESTAMP NOT NULL unless it is told otherwise.
		return " NULL"
	}
	return ""
}

func defaultValue(w dialect.Writer, column schema.Column) string {
	text := w.Expression(column.Default)

	// MySQL takes only an expression in parentheses as the default of a LOB.
	isBare := text != "" && !strings.HasPrefix(text, "(")
	if isBare && domain(w.Catalog, &column).Large {
		return "(" + text + ")"
	}
	if ddl.NormalForm(Syntax, text) == "now" {
		return withColumnPrecision(currentTimestamp, column.Type)
	}
	return text
}

// keptClauses restates a column's further clauses, but for an ON UPDATE that its type cannot have.
func keptClauses(w dialect.Writer, column schema.Column) string {
	isOnUpdate := strings.HasPrefix(strings.ToUpper(column.Clauses), "ON UPDATE")
	if column.Clauses == "" || isOnUpdate && !takesClock(column.Type) {
		return ""
	}
	return withColumnPrecision(w.Expression(column.Clauses), column.Type)
}

// takesClock reports whether a type can have a bare CURRENT_TIMESTAMP as its default or its ON UPDATE.
func takesClock(declared string) bool {
	return strings.HasPrefix(declared, "datetime") || strings.HasPrefix(declared, "timestamp")
}

var statedPrecision = regexp.MustCompile(`^\s*\(\s*\d*\s*\)`)

// withColumnPrecision gives CURRENT_TIMESTAMP the column's own precision, which MySQL demands.
// A column of any other type takes it only as an expression.
func withColumnPrecision(text, declared string) string {
	start := strings.Index(strings.ToUpper(text), currentTimestamp)
	if start < 0 {
		return text
	}
	if !takesClock(declared) {
		return "(" + currentTimestamp + ")"
	}

	_, sizes := dialect.SplitType(declared)
	rest := statedPrecision.ReplaceAllString(text[start+len(currentTimestamp):], "")
	return text[:start] + withFraction(currentTimestamp, sizes[0]) + rest
}
