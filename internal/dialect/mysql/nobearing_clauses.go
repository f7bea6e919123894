package mysql

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the references of MySQL and MariaDB, with the options of the storage engines that they ship.
var clausesOfNoBearing = ddl.ClauseLists{
	Statement:      statementsOfNoBearing,
	Table:          ddl.NewClauses(tableOptions, createTableClauses),
	Index:          ddl.NewClauses(indexOptions, lockClauses),
	Partition:      ddl.NewClauses(partitionOptions),
	Action:         ddl.NewClauses(tableOptions, lockClauses, tableActions, partitionActions),
	AfterKey:       ddl.NewClauses("IGNORED", "NOT IGNORED", "VISIBLE|INVISIBLE"),
	AfterPartition: ddl.NewClauses(lockClauses, "WITH|WITHOUT VALIDATION", ","),
	AfterTables:    ddl.NewClauses("CASCADE|RESTRICT|NOWAIT", "WAIT <number>"),
	AfterDrop:      ddl.NewClauses(lockClauses),
}

// tableOptions end with the form in which MariaDB prints an option that a storage engine defines.
const tableOptions = `
	AUTO_INCREMENT|AUTOEXTEND_SIZE|AVG_ROW_LENGTH|MAX_ROWS|MIN_ROWS|KEY_BLOCK_SIZE|PACK_KEYS|ROW_FORMAT <value>
	CHECKSUM|TABLE_CHECKSUM|PAGE_CHECKSUM|DELAY_KEY_WRITE|TRANSACTIONAL|INSERT_METHOD|CONNECTION|PASSWORD <value>
	STATS_AUTO_RECALC|STATS_PERSISTENT|STATS_SAMPLE_PAGES <value>
	COMPRESSION|PAGE_COMPRESSED|PAGE_COMPRESSION_LEVEL|ENCRYPTION|ENCRYPTED|ENCRYPTION_KEY_ID|IETF_QUOTES <value>
	ENGINE_ATTRIBUTE|SECONDARY_ENGINE|SECONDARY_ENGINE_ATTRIBUTE|TABLESPACE <value>
	DATA|INDEX DIRECTORY <value>
	STORAGE DISK|MEMORY
	UNION [=] (...)
	WITH SYSTEM VERSIONING
	<quoted> = <value>`

// createTableClauses start with the comma that may part a table's options. TYPE is the old word for ENGINE.
const createTableClauses = `
	,
	TYPE|SEQUENCE <value>
	IGNORE|REPLACE
	START TRANSACTION`

const indexOptions = `
	USING|TYPE BTREE|HASH|RTREE
	KEY_BLOCK_SIZE|COMMENT|ENGINE_ATTRIBUTE|SECONDARY_ENGINE_ATTRIBUTE|CLUSTERING|DISTANCE|M <value>
	WITH PARSER <name>
	VISIBLE|INVISIBLE|IGNORED
	NOT IGNORED
	<quoted> = <value>`

const lockClauses = `
	ALGORITHM|LOCK <value>
	WAIT <number>
	NOWAIT`

const partitionOptions = `
	ENGINE|COMMENT|MAX_ROWS|MIN_ROWS|TABLESPACE|NODEGROUP|CONNECTION <value>
	STORAGE ENGINE <value>
	DATA|INDEX DIRECTORY <value>
	<quoted> = <value>`

const tableActions = `
	FORCE|SECONDARY_LOAD|SECONDARY_UNLOAD
	ENABLE|DISABLE KEYS
	DISCARD|IMPORT TABLESPACE
	WITH|WITHOUT VALIDATION
	UPGRADE PARTITIONING`

const partitionActions = `
	ANALYZE|CHECK|OPTIMIZE|REBUILD|REPAIR PARTITION [NO_WRITE_TO_BINLOG|LOCAL] <name> {, <name>} ` +
	`{QUICK|FAST|MEDIUM|EXTENDED|CHANGED|USE_FRM} [FOR UPGRADE]
	DISCARD|IMPORT PARTITION <name> {, <name>} TABLESPACE`
