package lake

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

func TestGrammarOfSpark(t *testing.T) {
	table := ddltest.Table(t, sparkSyntax, `CREATE TABLE t (id bigint COMMENT "it's", at date) USING iceberg PARTITIONED BY (bucket(4, id), at);
		ALTER TABLE t SET IDENTIFIER FIELDS id, at; ALTER TABLE t SET TBLPROPERTIES ('a' = 'b')`)

	ddltest.Expect(t, table.Columns[0], "{Name:id Type:long Comment:it's NotNull}")
	ddltest.Expect(t, table.Layout, "{Rows:replace Key:[{Column:id} {Column:at}] PartitionBy:[{Expression:bucket(4, id)} {Expression:at}]}")
}

func TestGrammarOfFlink(t *testing.T) {
	table := ddltest.Table(t, flinkSyntax, "CREATE TABLE t (`id` INT, a INT NOT NULL, PRIMARY KEY (id) NOT ENFORCED) WITH ('bucket' = '1');"+
		"ALTER TABLE t MODIFY a BIGINT")

	ddltest.Expect(t, table.Columns, "[{Name:id Type:INT NotNull} {Name:a Type:BIGINT}]")
	ddltest.Expect(t, table.Layout, "{Rows:replace Key:[{Column:id}]}")
}

func TestPropertiesGiveTheKeyAndTheRowModel(t *testing.T) {
	table := ddltest.Table(t, flinkSyntax, `USE CATALOG c; USE c.d;
		CREATE TABLE t (a INT, b INT) WITH ('primary-key' = 'a, b', 'merge-engine' = 'first-row');
		ALTER TABLE t DROP PARTITION (b = 1)`)

	ddltest.Expect(t, table.ID(), "d.t")
	ddltest.Expect(t, table.Layout, "{Rows:first-row Key:[{Column:a} {Column:b}]}")

	iceberg := ddltest.Table(t, sparkSyntax, "CREATE TABLE t (a int) TBLPROPERTIES ('primary-key' = 'a')")
	ddltest.Expect(t, iceberg.Layout, "{Rows:append}")
}
