package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file gives the rows of catalog views, against which the guards of conditional DDL are decided.

// TableRows is for a view with a row for each table.
func TableRows(*schema.Table) []ddl.Row { return []ddl.Row{{}} }

// ColumnRows is for a view with a row for each column.
func ColumnRows(row func(c *schema.Column) ddl.Row) func(*schema.Table) []ddl.Row {
	return func(t *schema.Table) []ddl.Row {
		rows := make([]ddl.Row, len(t.Columns))
		for i := range t.Columns {
			rows[i] = row(&t.Columns[i])
		}
		return rows
	}
}

var typeLength = regexp.MustCompile(`char\w*\((\d+)\)$`)

// StandardColumnRow is a column in the information schema, without the name of its type.
func StandardColumnRow(c *schema.Column) ddl.Row {
	row := ddl.Row{"COLUMN_NAME": c.Name, "IS_NULLABLE": "YES"}
	if c.NotNull {
		row["IS_NULLABLE"] = "NO"
	}
	if c.Default == "" && c.Identity == "" {
		row["COLUMN_DEFAULT"] = ddl.Null
	}
	if length := typeLength.FindStringSubmatch(c.Type); length != nil {
		row["CHARACTER_MAXIMUM_LENGTH"] = length[1]
	}
	return row
}

// ConstraintRows is for a view with a row for each constraint.
func ConstraintRows(nameField string) func(*schema.Table) []ddl.Row {
	return func(t *schema.Table) []ddl.Row {
		var rows []ddl.Row
		for _, k := range t.Constraints {
			row := namedRow(nameField, k.Name)
			row["CONSTRAINT_TYPE"] = strings.ToUpper(string(k.Kind))
			rows = append(rows, row)
		}
		return rows
	}
}

// IndexRows is for a view with a row for each index, and for each key that has one.
func IndexRows(nameField string) func(*schema.Table) []ddl.Row {
	return func(t *schema.Table) []ddl.Row {
		var rows []ddl.Row
		for _, index := range t.Indexes {
			rows = append(rows, namedRow(nameField, index.Name))
		}
		for _, k := range t.Constraints {
			if slices.Contains([]schema.ConstraintKind{schema.PrimaryKey, schema.Unique, schema.Exclusion}, k.Kind) {
				rows = append(rows, namedRow(nameField, k.Name))
			}
		}
		return rows
	}
}

// namedRow leaves a name that the server would make up unknown.
func namedRow(field, name string) ddl.Row {
	if name == "" {
		return ddl.Row{}
	}
	return ddl.Row{field: name}
}
