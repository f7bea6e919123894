package starrocks

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the references of StarRocks and Doris.
var clausesOfNoBearing = ddl.ClauseLists{
	Table: ddl.NewClauses(`
		DISTRIBUTED BY RANDOM
		BUCKETS [<number>] [AUTO]
		ROLLUP (...)
		BROKER PROPERTIES (...)`),
	Index: ddl.NewClauses(`
		USING <name> [(...)]
		PROPERTIES (...)
		COMMENT <string>`),
	Partition: ddl.NewClauses(`
		(...)
		PROPERTIES (...)
		DISTRIBUTED BY [HASH (...)] [RANDOM] [BUCKETS <value>]`),
	Action: ddl.NewClauses(`
		PROPERTIES (...)
		ENABLE FEATURE <string> [WITH PROPERTIES (...)]
		MODIFY PARTITION [<name>] [(...)] SET (...)
		REPLACE PARTITION (...) WITH TEMPORARY PARTITION (...) [FORCE]`),
	AfterPartition: ddl.NewClauses("FORCE"),
}

// temporaryPartitionActions are on partitions that take no rows but those that are sent to them by name.
var temporaryPartitionActions = ddl.NewClauses("ADD|DROP TEMPORARY PARTITION|PARTITIONS <rest>")

// statementsOfNoBearing are those whose first word does not tell.
var statementsOfNoBearing = ddl.NewClauses(`
	BUILD INDEX <rest>
	PAUSE|RESUME ROUTINE LOAD <rest>
	CANCEL LOAD|EXPORT|BACKUP|REFRESH <rest>
	SUBMIT TASK <rest>
	CREATE|ALTER|DROP STORAGE VOLUME|VAULT|POLICY <rest>
	CREATE|ALTER|DROP WORKLOAD GROUP|POLICY <rest>
	CREATE|ALTER|DROP [OR REPLACE] PIPE|JOB|TASK|FILE|REPOSITORY|ANALYZE|STATS|SQL_BLOCK_RULE <rest>
	CREATE|DROP ROW POLICY <rest>
	BACKUP|EXPORT|SYNC <rest>`)
