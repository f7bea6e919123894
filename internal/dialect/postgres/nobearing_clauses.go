package postgres

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the reference pages of CREATE TABLE, CREATE INDEX, ALTER TABLE and ALTER INDEX.
var clausesOfNoBearing = ddl.ClauseLists{
	Table: ddl.NewClauses(`
		USING <name>
		WITH (...)
		WITH|WITHOUT OIDS
		TABLESPACE <name>
		ON COMMIT PRESERVE ROWS`),
	Index: ddl.NewClauses(`
		INCLUDE|WITH (...)
		TABLESPACE <name>`),
	Action: ddl.NewClauses(`
		OWNER TO <value>
		OWNER TO : <value>
		SET|RESET|OPTIONS (...)
		SET TABLESPACE <name> [NOWAIT]
		SET ACCESS METHOD <name>
		SET WITHOUT CLUSTER|OIDS
		SET WITH OIDS
		CLUSTER ON <name>
		OF <name>
		NOT OF
		ENABLE [REPLICA|ALWAYS] RULE <name>
		DISABLE RULE <name>`),
	ColumnAction: ddl.NewClauses(`
		SET|RESET|OPTIONS (...)
		SET STATISTICS|STORAGE|COMPRESSION <value>
		SET INCREMENT [BY] <number>
		SET START [WITH] <number>
		SET MINVALUE|MAXVALUE|CACHE <number>
		SET NO MINVALUE|MAXVALUE|CYCLE
		SET CYCLE|LOGGED|UNLOGGED
		RESTART [[WITH] <number>]`),
	AfterKey: ddl.NewClauses("INHERIT", "NO INHERIT"),
	IndexAction: ddl.NewClauses(`
		OWNER TO <value>
		OWNER TO : <value>
		SET|RESET (...)
		SET TABLESPACE <name> [NOWAIT]
		IN TABLESPACE <name> [OWNED BY <name> {, <name>}]
		ATTACH PARTITION <name>
		DEPENDS ON EXTENSION <name>
		NO DEPENDS ON EXTENSION <name>
		ALTER [COLUMN] <value> SET STATISTICS <value>
		,`),
	AfterTables: ddl.NewClauses("CASCADE|RESTRICT|*", "RESTART|CONTINUE IDENTITY"),
	AfterDrop:   ddl.NewClauses("(...)", "WITH (...)"),
}
