package clickhouse

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

func TestGrammarOfEngines(t *testing.T) {
	for clauses, want := range map[string]string{
		"MergeTree ORDER BY tuple() TTL v + 1":                   "{Rows:append KeyPerPartition SortBy:[] ExpiresBy:[v] DeletesOldRows}",
		"ReplicatedReplacingMergeTree('/p', 'r', v) ORDER BY id": "{Rows:replace Key:[{Column:id}] KeyPerPartition SortBy:[{Column:id}] Control:[v]}",
		"SummingMergeTree PRIMARY KEY (id + 1) * 2":              "{Rows:aggregate Key:[{Expression:(id + 1) * 2}] KeyPerPartition SortBy:[{Expression:(id + 1) * 2}]}",
		"Distributed(main, currentDatabase(), 'local', id)":      "{Rows:append KeyPerPartition BucketBy:[{Column:id}] Local:local Cluster:main}",

		"CnchMergeTree UNIQUE KEY id SETTINGS partition_level_unique_keys = 0": "{Rows:replace Key:[{Column:id}]}",
	} {
		table := ddltest.Table(t, Syntax, "CREATE TABLE t ON CLUSTER main (id Int32, v Int32) ENGINE = "+clauses)
		ddltest.Expect(t, table.Layout, want)
	}
}

func TestGrammarOfColumns(t *testing.T) {
	table := ddltest.Table(t, Syntax, `CREATE TABLE t (index Int32 DEFAULT 1 CODEC(Delta, ZSTD), a Int32 ALIAS index, n Nested(x Int8),
		INDEX i a TYPE minmax, PROJECTION p (SELECT a),) ENGINE = Log`)
	ddltest.Expect(t, table.Columns,
		"[{Name:index Type:Int32 Default:1 Clauses:CODEC(Delta) NotNull} {Name:a Type:Int32 Generated:index NotNull} {Name:n.x Type:Array(Int8) NotNull}]")
}

func TestGrammarOfActions(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("ALTER TABLE t (MODIFY COLUMN a Nullable(Int8)), (MODIFY COLUMN b REMOVE DEFAULT)",
			"t AlterColumn{Name:a Type:{Type:Int8} NotNull:false}", "t AlterColumn{Name:b Default:}"),
		ddltest.Reads("ALTER TABLE t MODIFY SETTING a = 1, b = 2, DROP INDEX x, DROP PARTITION 202401", "t? DropKey{Name:x Index}"),
		ddltest.Reads("ALTER TABLE t MODIFY TTL d + 1, e TO DISK 'x', DROP COLUMN c",
			"t SetExpiry{Names:[d e TO DISK] Deletes}", "t DropColumn{Name:c}"),
		ddltest.Reads("ALTER TABLE t ADD COLUMN a Int8 DEFAULT 0 SETTINGS x = 1, y = 2",
			"t AddColumn{Column:{Name:a Type:Int8 Default:0 NotNull}}"),
		ddltest.Reads("ALTER TABLE t DELETE WHERE comment = '', ADD PROJECTION IF NOT EXISTS p (SELECT a)"),
		ddltest.Reads("ALTER TABLE t MODIFY ORDER BY (a, b)", "t SetTable{SortBy:[{Column:a} {Column:b}]}"),
		ddltest.Reads("EXCHANGE TABLES a AND b", "a RenameTable{To:a_swapped}", "b RenameTable{To:a}", "a_swapped RenameTable{To:b}"),
	)

	copied := ddltest.Table(t, Syntax, "CREATE TABLE a (id Int32) ENGINE = Log; CREATE TABLE b AS a")
	ddltest.Expect(t, copied.Columns, "[{Name:id Type:Int32 NotNull}]")
}

func TestALaterTTLReplacesTheFirst(t *testing.T) {
	const create = "CREATE TABLE t (a Date, b Date) ENGINE = MergeTree ORDER BY a TTL a + 1;"
	ddltest.Expect(t, ddltest.Table(t, Syntax, create+"ALTER TABLE t MODIFY TTL b + INTERVAL 1 DAY").Layout.ExpiresBy, "[b]")
	ddltest.Expect(t, ddltest.Table(t, Syntax, create+"ALTER TABLE t REMOVE TTL").Layout.ExpiresBy, "[]")
}
