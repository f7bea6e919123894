package clickhouse

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the references of ClickHouse and ByteHouse.
var noBearing = ddl.NoBearing{
	Statements: ddl.NewWords("BACKUP CHECK DESC DESCRIBE EXISTS KILL OPTIMIZE SHOW SYSTEM WATCH"),
	Objects:    ddl.NewWords("DICTIONARY POLICY PROFILE QUOTA RESOURCE WORKLOAD"),
	Clauses: ddl.ClauseLists{
		Statement:    ddl.NewClauses(statements),
		Column:       ddl.NewClauses("SETTINGS|STATISTICS (...)"),
		Table:        ddl.NewClauses("INTO <number> BUCKETS [SPLIT_NUMBER <number>] [WITH_RANGE]", "EMPTY"),
		Index:        ddl.NewClauses("TYPE <name> [(...)]", "GRANULARITY <number>"),
		Action:       ddl.NewClauses(rowActions, partActions, settingActions, viewActions),
		ColumnAction: ddl.NewClauses("CODEC (...)"),
		AfterTables:  ddl.NewClauses(afterNames),
		AfterDrop:    ddl.NewClauses(afterNames),
	},
}

const statements = `
	ATTACH|DETACH [MATERIALIZED] VIEW <rest>
	ATTACH|DETACH|RENAME DICTIONARY <rest>
	EXCHANGE DICTIONARIES <rest>
	CREATE [OR REPLACE] LIVE|WINDOW VIEW <rest>
	CREATE|ALTER|DROP [OR REPLACE] ROW|MASKING POLICY <rest>
	CREATE|ALTER|DROP [OR REPLACE] SETTINGS PROFILE <rest>
	CREATE|ALTER|DROP NAMED COLLECTION <rest>`

const afterNames = `
	ON CLUSTER <value>
	SYNC
	NO DELAY
	SETTINGS|FORMAT <rest>`

// rowActions change rows, or what is worked out from them.
const rowActions = `
	DELETE WHERE <item>
	DELETE IN PARTITION <item>
	UPDATE <name> = <item> {, <name> = <item>}
	CLEAR COLUMN|INDEX|PROJECTION|STATISTICS [IF EXISTS] <name> [IN PARTITION <item>]
	MATERIALIZE COLUMN|INDEX|PROJECTION|STATISTICS [IF EXISTS] <name> [IN PARTITION <item>]
	MATERIALIZE TTL [IN PARTITION <item>]
	APPLY DELETED MASK [IN PARTITION <item>]
	APPLY PATCHES [IN PARTITION <item>]
	DROP PROJECTION|STATISTICS [IF EXISTS] <name>
	ADD|MODIFY STATISTICS [IF NOT EXISTS] <name> {, <name>} TYPE <name> {, <label>}`

// partActions are on partitions, which come and go with the rows and are no part of a definition.
const partActions = `
	DROP|ATTACH|DETACH|FETCH|MOVE|REPLACE|FORGET [DETACHED] PARTITION|PART <item>
	FREEZE|UNFREEZE [PARTITION <item>] [WITH NAME <string>]
	COMPACT [PARTITION <item>]`

const settingActions = `
	SETTINGS <name> = <value> {, <name> = <value>}
	MODIFY [COLUMN [IF EXISTS] <name> MODIFY] SETTING <name> = <item> {, <name> = <item>}
	MODIFY COLUMN [IF EXISTS] <name> RESET SETTING <name> {, <label>}
	RESET SETTING <name> {, <label>}
	MODIFY SAMPLE BY <item>
	REMOVE SAMPLE BY`

// viewActions are on a materialized view, which ALTER TABLE also changes.
const viewActions = `
	MODIFY QUERY SELECT|WITH <rest>
	MODIFY REFRESH EVERY|AFTER <rest>
	MODIFY SQL SECURITY <rest>`
