package starrocks

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the references of StarRocks and Doris.
var noBearing = ddl.NoBearing{
	Statements: ddl.NewWords(`ADMIN ANALYZE BACKUP CLEAN COPY DEALLOCATE DESC DESCRIBE EXECUTE EXPORT INSTALL KILL LOAD LOCK
		REFRESH SHOW SWITCH SYNC UNINSTALL UNLOCK UNSET WARM`),
	Objects: ddl.NewWords(`AGGREGATE ALIAS ANALYZE CATALOG DICTIONARY ENCRYPTKEY FILE JOB PIPE REPOSITORY RESOURCE ROUTINE
		SQL_BLOCK_RULE STATS SYSTEM TASK WAREHOUSE`),
	Clauses: ddl.ClauseLists{
		Statement:      ddl.NewClauses(statements),
		Item:           ddl.NewClauses(index),
		Table:          ddl.NewClauses(tableClauses),
		Index:          ddl.NewClauses("USING <name> [(...)]", "PROPERTIES (...)", "COMMENT <string>"),
		Partition:      ddl.NewClauses("(...)", "PROPERTIES (...)", distribution),
		Action:         ddl.NewClauses(storageActions, rollupActions, partitionActions),
		AfterPartition: ddl.NewClauses("FORCE"),
		AfterTables:    ddl.NewClauses("FORCE", "PARTITION|PARTITIONS [<name>] [(...)]"),
		AfterDrop:      ddl.NewClauses("FORCE"),
	},
}

const statements = `
	BUILD INDEX <rest>
	PAUSE|RESUME|STOP ROUTINE LOAD <rest>
	CANCEL LOAD|EXPORT|BACKUP|REFRESH <rest>
	SUBMIT TASK <rest>
	CREATE|ALTER|DROP STORAGE VOLUME|VAULT|POLICY <rest>
	CREATE|ALTER|DROP WORKLOAD GROUP|POLICY <rest>
	CREATE|DROP ROW POLICY <rest>
	DROP GLOBAL FUNCTION <rest>`

// index only speeds up queries.
const index = "INDEX [IF NOT EXISTS] <name> (...) [USING <name> [(...)]] [PROPERTIES (...)] [COMMENT <string>]"

const distribution = "DISTRIBUTED BY [HASH (...)] [RANDOM] [BUCKETS <value>]"

const tableClauses = `
	DISTRIBUTED BY RANDOM
	BUCKETS [<number>] [AUTO]
	ROLLUP (...)
	BROKER PROPERTIES (...)`

const storageActions = `
	PROPERTIES (...)
	BUCKETS <value>
	DEFAULT BUCKETS <number>
	AUTO_INCREMENT = <number>
	ENABLE FEATURE <string> [WITH PROPERTIES (...)]
	COMPACT [<name>] [(...)]
	BASE|CUMULATIVE COMPACT [<name>] [(...)]
	SPLIT|MERGE TABLET|TABLETS [PARTITION|PARTITIONS] {(...)}
	DROP PERSISTENT INDEX ON TABLETS (...)
	MODIFY DISTRIBUTION ` + distribution

const rollup = "<label> (...) [DUPLICATE KEY (...)] [ORDER BY (...)] [FROM <name>] [PROPERTIES (...)]"

// rollupActions end with what follows a column that is added to a rollup as well as to its table.
const rollupActions = `
	ADD ROLLUP ` + rollup + ` {, ` + rollup + `}
	DROP ROLLUP <name> {, <label>}
	RENAME ROLLUP <name> <name>
	TO <name>`

// partitionActions include those on temporary partitions, which take only the rows that are sent to them by name.
const partitionActions = `
	MODIFY PARTITION [<name>] [(...)] SET (...)
	PARTITION|PARTITIONS (...) ` + distribution + `
	ADD|DROP TEMPORARY PARTITION|PARTITIONS <rest>
	REPLACE PARTITION (...) WITH TEMPORARY PARTITION (...) [FORCE]`
