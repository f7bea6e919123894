package clickhouse

import "github.com/driftcheck/driftcheck/internal/ddl"

// These lists follow the references of ClickHouse and ByteHouse.
var clausesOfNoBearing = ddl.ClauseLists{
	Table: ddl.NewClauses(`
		INTO <number> BUCKETS [SPLIT_NUMBER <number>] [WITH_RANGE]
		EMPTY`),
	Index: ddl.NewClauses(`
		TYPE <name> [(...)]
		GRANULARITY <number>`),
	Action: ddl.NewClauses(`
		MATERIALIZE INDEX|PROJECTION|COLUMN|TTL|STATISTICS [<item>]
		SETTINGS <name> = <item> {, <name> = <item>}`),
	ColumnAction: ddl.NewClauses("CODEC (...)"),
}

// statementsOfNoBearing are those whose first word does not tell.
var statementsOfNoBearing = ddl.NewClauses(`
	ATTACH|DETACH [MATERIALIZED] VIEW <rest>
	ATTACH|DETACH|RENAME DICTIONARY <rest>
	EXCHANGE DICTIONARIES <rest>
	CREATE [OR REPLACE] LIVE|WINDOW VIEW <rest>
	CREATE|ALTER|DROP [OR REPLACE] QUOTA|WORKLOAD <rest>
	CREATE|ALTER|DROP [OR REPLACE] ROW|MASKING POLICY <rest>
	CREATE|ALTER|DROP [OR REPLACE] SETTINGS PROFILE <rest>
	CREATE|ALTER|DROP NAMED COLLECTION <rest>
	KILL QUERY|MUTATION <rest>
	BACKUP|EXISTS|WATCH <rest>`)
