package lake

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the references of Spark SQL, Iceberg's extensions to it, and Flink SQL.
var noBearing = ddl.NoBearing{Clauses: ddl.ClauseLists{
	Table: ddl.NewClauses(`
		USING <name>
		OPTIONS|TBLPROPERTIES|WITH (...)
		LOCATION <string>
		STORED AS|BY <value>
		CLUSTER|CLUSTERED|SORTED BY (...)
		DISTRIBUTED [BY [HASH|RANGE] (...)]
		INTO <number> BUCKETS`),
	Action: ddl.NewClauses(`
		SET|RESET (...)
		SET|UNSET TBLPROPERTIES [IF EXISTS] (...)
		SET LOCATION <string>
		WRITE [DISTRIBUTED BY PARTITION] [LOCALLY] ORDERED BY <rest>
		WRITE DISTRIBUTED BY PARTITION
		WRITE UNORDERED`),
}}
