package mysql

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// storedPrograms describes the code in routines, and prepared statements.
var storedPrograms = ddl.Code{
	Statement:       readCompoundStatement,
	UserVariables:   true,
	RunsInOwnSchema: true,
	Catalog: ddl.NewWords(`COLUMNS TABLES STATISTICS TABLE_CONSTRAINTS KEY_COLUMN_USAGE REFERENTIAL_CONSTRAINTS
		CHECK_CONSTRAINTS TRIGGERS PARTITIONS`),
	Views: map[string]ddl.View{
		"INFORMATION_SCHEMA.TABLES":            standardView(dialect.TableRows),
		"INFORMATION_SCHEMA.COLUMNS":           standardView(dialect.ColumnRows(columnRow)),
		"INFORMATION_SCHEMA.TABLE_CONSTRAINTS": standardView(constraintRows),
		"INFORMATION_SCHEMA.STATISTICS":        standardView(statisticsRows),
	},
	Builtins: map[string]ddl.Builtin{"SYS.EXECUTE_PREPARED_STMT": {Effect: ddl.RunsArgument}},
}

// readCompoundStatement follows the blocks that MariaDB runs outside any routine.
func readCompoundStatement(p *ddl.Parser) bool {
	if !p.Is("BEGIN", "NOT", "ATOMIC") && !p.IsAny("IF", "CASE", "WHILE", "FOR", "LOOP", "REPEAT") {
		return false
	}
	p.Block(p.Rest())
	return true
}

func standardView(rows func(*schema.Table) []ddl.Row) ddl.View {
	return ddl.View{Table: "TABLE_NAME", Schema: "TABLE_SCHEMA", Rows: rows}
}

func columnRow(c *schema.Column) ddl.Row {
	row := dialect.StandardColumnRow(c)
	name, _, _ := strings.Cut(strings.ReplaceAll(c.Type, "(", " "), " ")
	row["DATA_TYPE"] = name
	if width, isPlainInteger := displayWidths[c.Type]; isPlainInteger {
		row["COLUMN_TYPE"] = ddl.AnyOf(c.Type, c.Type+width)
	} else if !strings.HasSuffix(name, "int") {
		row["COLUMN_TYPE"] = c.Type
	}
	if row["COLUMN_DEFAULT"] == ddl.Null && !c.NotNull {
		row["COLUMN_DEFAULT"] = ddl.AnyOf(ddl.Null, "NULL") // MariaDB prints the word
	}
	return row
}

// displayWidths follow an integer's type in the catalogs of MariaDB and MySQL 5.7.
var displayWidths = map[string]string{"tinyint": "(4)", "smallint": "(6)", "mediumint": "(9)", "int": "(11)", "bigint": "(20)"}

// constraintRows counts each unique index as a constraint, as the server does.
func constraintRows(t *schema.Table) []ddl.Row {
	rows := dialect.ConstraintRows("CONSTRAINT_NAME")(t)
	for _, index := range t.Indexes {
		if index.Unique {
			rows = append(rows, ddl.Row{"CONSTRAINT_NAME": index.Name, "CONSTRAINT_TYPE": "UNIQUE"})
		}
	}
	return rows
}

// statisticsRows gives a row for each column of each index.
func statisticsRows(t *schema.Table) []ddl.Row {
	var rows []ddl.Row
	add := func(index, column string, position int) {
		rows = append(rows, ddl.Row{"INDEX_NAME": index, "COLUMN_NAME": column, "SEQ_IN_INDEX": strconv.Itoa(position + 1)})
	}
	for _, index := range t.Indexes {
		for i, part := range index.Parts {
			add(index.Name, part.Column, i)
		}
	}
	for _, k := range t.Constraints {
		if k.Kind != schema.PrimaryKey && k.Kind != schema.Unique {
			continue
		}
		for i, column := range k.Columns {
			add(cmp.Or(k.Name, "PRIMARY"), column, i)
		}
	}
	return rows
}
