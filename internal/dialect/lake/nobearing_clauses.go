package lake

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the references of Spark SQL, Iceberg's extensions to it, and Flink SQL.
var noBearing = ddl.NoBearing{
	Statements: ddl.NewWords("ANALYZE CACHE DESC DESCRIBE END EXECUTE LIST LOAD MSCK REFRESH REPAIR RESET SHOW STOP UNCACHE UNLOAD"),
	Objects:    ddl.NewWords("CATALOG MODEL"),
	Clauses: ddl.ClauseLists{
		Statement:   ddl.NewClauses(statements),
		Item:        ddl.NewClauses("WATERMARK FOR <name> AS <item>"),
		Table:       ddl.NewClauses(tableClauses),
		Action:      ddl.NewClauses(actions),
		AfterTables: ddl.NewClauses("PURGE"),
	},
}

const statements = `
	ADD|REMOVE JAR|JARS|FILE|FILES|ARCHIVE|ARCHIVES <rest>
	CLEAR CACHE
	USE CATALOG <name>
	USE MODULES <name> {, <name>}
	CREATE|ALTER NAMESPACE <rest>
	CREATE|ALTER|DROP TEMPORARY SYSTEM FUNCTION <rest>`

const tableClauses = `
	USING <name>
	OPTIONS|TBLPROPERTIES|WITH (...)
	LOCATION <string>
	STORED AS|BY <value>
	CLUSTER|CLUSTERED|SORTED BY (...)
	CLUSTER BY NONE
	DISTRIBUTED [BY [HASH|RANGE] (...)]
	INTO <number> BUCKETS`

const actions = `
	SET|RESET (...)
	SET|UNSET TBLPROPERTIES [IF EXISTS] (...)
	SET LOCATION <string>
	WRITE [DISTRIBUTED BY PARTITION] [LOCALLY] ORDERED BY <rest>
	WRITE DISTRIBUTED BY PARTITION
	WRITE UNORDERED
	RECOVER PARTITIONS
	ADD|DROP [IF [NOT] EXISTS] PARTITION (...) {[,] PARTITION (...)} [PURGE]
	MODIFY WATERMARK FOR <name> AS <item>
	DROP WATERMARK
	CREATE [OR REPLACE] BRANCH|TAG <rest>
	REPLACE|DROP BRANCH|TAG [IF EXISTS] <name> <rest>`
