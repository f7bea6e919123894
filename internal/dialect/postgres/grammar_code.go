package postgres

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// plpgsql describes the code in DO blocks and routines.
var plpgsql = ddl.Code{
	Statement:       readCodeStatement,
	WritesRows:      refuseCatalogWrite,
	DeclareSections: true,
	FunctionsRunDDL: true,
	PathSetting:     "SEARCH_PATH",
	Languages:       ddl.NewWords("PLPGSQL SQL"),
	Catalog: ddl.NewWords(`INFORMATION_SCHEMA PG_CLASS PG_TABLES PG_ATTRIBUTE PG_ATTRDEF PG_CONSTRAINT PG_INDEX PG_INDEXES
		PG_TRIGGER PG_TYPE PG_ENUM PG_NAMESPACE PG_INHERITS PG_PARTITIONED_TABLE PG_PUBLICATION PG_PUBLICATION_TABLES
		PG_PUBLICATION_REL PG_CATALOG TO_REGTYPE TO_REGNAMESPACE`),
	Views: codeViews(),
	Builtins: map[string]ddl.Builtin{
		"ADDGEOMETRYCOLUMN":        {Effect: ddl.ReadByGrammar},
		"CREATE_PARENT":            {Effect: ddl.ReadByGrammar},
		"TO_REGCLASS":              {Effect: ddl.FindsTable},
		"PG_NOTIFY":                {Effect: ddl.KeepsText},
		"SET_CONFIG":               {Effect: ddl.ReadByGrammar},
		"REPLICATE_DDL_COMMAND":    {Effect: ddl.RunsArgument, Parameter: "COMMAND"},
		"CREATE_HYPERTABLE":        {Effect: ddl.ReshapesTable, Parameter: "RELATION"},
		"CREATE_SUB_PARENT":        {Effect: ddl.ReshapesTable, Parameter: "P_TOP_PARENT"},
		"CREATE_RANGE_PARTITIONS":  {Effect: ddl.ReshapesTable, Parameter: "PARENT_RELID"},
		"CREATE_HASH_PARTITIONS":   {Effect: ddl.ReshapesTable, Parameter: "PARENT_RELID"},
		"CREATE_TIME_PARTITIONS":   {Effect: ddl.ReshapesTable, Parameter: "TABLE_NAME"},
		"CREATE_DISTRIBUTED_TABLE": {Effect: ddl.ReshapesTable, Parameter: "TABLE_NAME"},
		// The place of the table among these functions' arguments varies.
		"DROPGEOMETRYCOLUMN": {Effect: ddl.ReshapesTable, Position: -1},
		"DROPGEOMETRYTABLE":  {Effect: ddl.ReshapesTable, Position: -1},
		"UPDATEGEOMETRYSRID": {Effect: ddl.ReshapesTable, Position: -1},
	},
}

func codeViews() map[string]ddl.View {
	standard := func(rows func(*schema.Table) []ddl.Row) ddl.View {
		return ddl.View{Table: "TABLE_NAME", Schema: "TABLE_SCHEMA", Rows: rows}
	}
	views := map[string]ddl.View{
		"INFORMATION_SCHEMA.TABLES":            standard(dialect.TableRows),
		"INFORMATION_SCHEMA.COLUMNS":           standard(dialect.ColumnRows(columnRow)),
		"INFORMATION_SCHEMA.TABLE_CONSTRAINTS": standard(dialect.ConstraintRows("CONSTRAINT_NAME")),
	}
	for name, view := range map[string]ddl.View{
		"PG_TABLES":     {Table: "TABLENAME", Schema: "SCHEMANAME", Rows: dialect.TableRows},
		"PG_INDEXES":    {Table: "TABLENAME", Schema: "SCHEMANAME", Rows: dialect.IndexRows("INDEXNAME")},
		"PG_CONSTRAINT": {Table: "CONRELID", TableIsPath: true, Rows: constraintRows},
		"PG_ATTRIBUTE":  {Table: "ATTRELID", TableIsPath: true, Rows: dialect.ColumnRows(attributeRow)},
	} {
		views[name] = view
		views["PG_CATALOG."+name] = view
	}
	return views
}

// standardNames gives the information schema's name for the commonest types.
var standardNames = map[string]string{
	"smallint": "smallint", "integer": "integer", "bigint": "bigint", "numeric": "numeric",
	"real": "real", "double precision": "double precision", "boolean": "boolean",
	"text": "text", "varchar": "character varying", "char": "character",
	"bytea": "bytea", "uuid": "uuid", "json": "json", "jsonb": "jsonb",
	"date": "date", "timestamp": "timestamp without time zone", "timestamptz": "timestamp with time zone",
}

var typeArguments = regexp.MustCompile(`\([\d,]+\)`)

func columnRow(c *schema.Column) ddl.Row {
	row := dialect.StandardColumnRow(c)
	if name, known := standardNames[typeArguments.ReplaceAllString(c.Type, "")]; known {
		row["DATA_TYPE"] = name
		row["CHARACTER_MAXIMUM_LENGTH"] = cmp.Or(row["CHARACTER_MAXIMUM_LENGTH"], ddl.Null)
	}
	return row
}

var constraintLetters = map[string]string{"PRIMARY KEY": "p", "UNIQUE": "u", "FOREIGN KEY": "f", "CHECK": "c", "EXCLUSION": "x"}

func constraintRows(t *schema.Table) []ddl.Row {
	rows := dialect.ConstraintRows("CONNAME")(t)
	for _, row := range rows {
		row["CONTYPE"] = constraintLetters[row["CONSTRAINT_TYPE"]]
	}
	return rows
}

func attributeRow(c *schema.Column) ddl.Row { return ddl.Row{"ATTNAME": c.Name, "ATTISDROPPED": "0"} }

func readCodeStatement(p *ddl.Parser) bool {
	switch {
	case p.Accept("DO"):
		readAnonymousCode(p)
	case p.Accept("CREATE", "EVENT", "TRIGGER"):
		name := p.Name()
		p.Watch(name, "", triggerCall(p.Rest()))
	case p.Accept("DROP", "EVENT", "TRIGGER"):
		p.Accept("IF", "EXISTS")
		p.Each(func() { p.Watch(p.Name(), "", nil) })
	case p.IsAny("CREATE", "DROP"):
		watchRowTrigger(*p)
		return false
	default:
		return false
	}
	return true
}

// watchRowTrigger notes a trigger that is made or dropped, and leaves its statement to the grammar.
func watchRowTrigger(ahead ddl.Parser) {
	ahead.Next()
	ahead.Accept("OR", "REPLACE")
	ahead.Accept("CONSTRAINT")
	if !ahead.Accept("TRIGGER") {
		return
	}
	ahead.Accept("IF", "EXISTS")
	name := ahead.Name()
	ahead.Advance(ddl.IndexOf(ahead.Rest(), "ON") + 1)
	path := ahead.Path()
	ahead.Watch(name, path[len(path)-1], triggerCall(ahead.Rest()))
}

// triggerCall is what follows EXECUTE FUNCTION, or nil.
func triggerCall(definition []ddl.Token) []ddl.Token {
	at := ddl.IndexOf(definition, "FUNCTION", "PROCEDURE")
	if at < 0 {
		return nil
	}
	return definition[at+1:]
}

// readAnonymousCode follows DO, whose language may be named before or after the code.
func readAnonymousCode(p *ddl.Parser) {
	if !p.ReadsLanguage(p.Rest()) {
		p.Fail("driftcheck cannot read the language of this block, which may run DDL; read the database live or from a dump")
	}
	if p.Accept("LANGUAGE") {
		p.Next()
	}
	if p.Peek().Kind != ddl.String {
		p.Expected("the code, as a string")
	}
	p.Block(p.TokensIn(p.Peek()))
}

var (
	// shapeCatalogs are the system catalogs that hold what the model does.
	shapeCatalogs = ddl.NewWords(`PG_CLASS PG_ATTRIBUTE PG_ATTRDEF PG_CONSTRAINT PG_INDEX PG_TRIGGER PG_TYPE PG_ENUM
		PG_NAMESPACE PG_INHERITS PG_PARTITIONED_TABLE PG_PUBLICATION PG_PUBLICATION_REL PG_COLLATION PG_DATABASE`)
	// fieldsOfNoBearing are set for the planner, for an upgrade, or to hold an index still during a load.
	fieldsOfNoBearing = ddl.NewWords(`INDISREADY INDISCLUSTERED RELTUPLES RELPAGES RELALLVISIBLE RELFROZENXID RELMINMXID
		RELOWNER RELACL ATTSTATTARGET ATTSTORAGE ATTISLOCAL CONISLOCAL DATISTEMPLATE DATALLOWCONN DATCONNLIMIT
		DATFROZENXID DATMINMXID`)
)

// refuseCatalogWrite fails at a statement that changes a table by writing to the system catalogs.
func refuseCatalogWrite(p *ddl.Parser) {
	updates := p.Next().Is("UPDATE")
	p.AcceptAny("INTO", "FROM")
	p.Accept("ONLY")
	if p.Ahead(1).Is(".") && strings.EqualFold(p.Peek().Text, "pg_catalog") {
		p.Advance(2)
	}
	catalog := p.Next()
	if !shapeCatalogs[strings.ToUpper(catalog.Text)] || p.Is(".") {
		return
	}
	if updates && !slices.ContainsFunc(assignedFields(p), func(field string) bool { return !fieldsOfNoBearing[field] }) {
		return
	}
	p.Fail("it writes to %s, which changes tables without DDL; use ALTER, or read the database live", strings.ToLower(catalog.Text))
}

func assignedFields(p *ddl.Parser) []string {
	for !p.Done() && !p.Accept("SET") {
		p.Next()
	}
	var fields []string
	p.Each(func() {
		fields = append(fields, strings.ToUpper(p.Peek().Text))
		for !p.AtItemEnd() && !p.IsAny("FROM", "WHERE") {
			p.Skip()
		}
	})
	return fields
}
