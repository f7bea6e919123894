package oracle

import (
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// plsql describes the code in anonymous blocks, routines and packages.
var plsql = describePLSQL()

func describePLSQL() ddl.Code {
	code := ddl.Code{
		Statement:       readCodeStatement,
		DeclareSections: true,
		RunsInOwnSchema: true,
		QueriesNeedRow:  true,
		Catalog:         ddl.Words{},
		Views:           map[string]ddl.View{},
		Builtins: map[string]ddl.Builtin{
			"DBMS_OUTPUT.PUT_LINE":                         {Effect: ddl.KeepsText},
			"DBMS_OUTPUT.PUT":                              {Effect: ddl.KeepsText},
			"UTL_FILE.PUT_LINE":                            {Effect: ddl.KeepsText},
			"DBMS_CAPTURE_ADM.PREPARE_TABLE_INSTANTIATION": {Effect: ddl.ReshapesTable, Parameter: "TABLE_NAME"},
			"DBMS_ERRLOG.CREATE_ERROR_LOG":                 {Effect: ddl.ReshapesTable, Position: 1, Parameter: "ERR_LOG_TABLE_NAME"},
			"DBMS_WM.ENABLEVERSIONING":                     {Effect: ddl.ReshapesTable, Parameter: "TABLE_NAME"},
			"DBMS_SQL.PARSE":                               {Effect: ddl.RunsArgument, Position: 1, Parameter: "STATEMENT"},
			"DBMS_UTILITY.EXEC_DDL_STATEMENT":              {Effect: ddl.RunsArgument, Parameter: "PARSE_STRING"},
			"DBMS_REDEFINITION.FINISH_REDEF_TABLE":         {Effect: ddl.ReshapesTable, Position: 1, Parameter: "ORIG_TABLE"},
			"DBMS_REDEFINITION.REDEF_TABLE":                {Effect: ddl.ReshapesTable, Position: 1, Parameter: "TNAME"},
		},
	}

	for _, prefix := range []string{"USER_", "ALL_", "DBA_"} {
		for name := range ddl.NewWords(`OBJECTS TABLES TAB_COLUMNS TAB_COLS CONSTRAINTS CONS_COLUMNS INDEXES IND_COLUMNS
			TRIGGERS TAB_PARTITIONS PART_TABLES LOG_GROUPS`) {
			code.Catalog[prefix+name] = true
		}
		for name, rows := range map[string]func(*schema.Table) []ddl.Row{
			"TABLES":      dialect.TableRows,
			"TAB_COLUMNS": dialect.ColumnRows(columnRow),
			"TAB_COLS":    dialect.ColumnRows(columnRow),
		} {
			code.Views[prefix+name] = ddl.View{Table: "TABLE_NAME", Schema: "OWNER", Rows: rows}
		}
	}
	return code
}

func columnRow(c *schema.Column) ddl.Row {
	if c.NotNull {
		return ddl.Row{"COLUMN_NAME": c.Name, "NULLABLE": "N"}
	}
	return ddl.Row{"COLUMN_NAME": c.Name, "NULLABLE": "Y"}
}

func readCodeStatement(p *ddl.Parser) bool {
	if p.Is("<", "<") { // a block with a label
		p.Block(p.Rest())
		return true
	}
	if !p.Is("CREATE") {
		return false
	}

	ahead := *p
	ahead.Next()
	ahead.Accept("OR", "REPLACE")
	ahead.AcceptAny("EDITIONABLE", "NONEDITIONABLE")
	if !ahead.Accept("PACKAGE", "BODY") {
		return false
	}
	ahead.CreatePackageBody()
	return true
}
