package starrocks

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestOrderBy(t *testing.T) {
	const columns = "CREATE TABLE t (a int, b int, c int) "
	for script, want := range map[string]string{
		"DUPLICATE KEY (a, b); ALTER TABLE t ORDER BY (b, a, c)":      "[b a c b a]",
		"DUPLICATE KEY (a, b); ALTER TABLE t ORDER BY (C)":            "[a b c a b]",
		"DUPLICATE KEY (a, b); ALTER TABLE t ORDER BY (b, a) FROM up": "[a b c a b]",
		"UNIQUE KEY (a, b); ALTER TABLE t ORDER BY (B, a)":            "[a b c b a]",
		"PRIMARY KEY (a); ALTER TABLE t ORDER BY (c, b, a)":           "[a b c c b a]",
	} {
		table := ddltest.Table(t, newSyntax(schema.StarRocks), columns+script)
		ddltest.Expect(t, append(catalog.ColumnNames(table), catalog.PlainColumns(table.Layout.SortBy)...), want)
	}
}

func TestActionsOnPartitions(t *testing.T) {
	ddltest.Run(t, newSyntax(schema.StarRocks),
		ddltest.Reads(`ALTER TABLE t MODIFY PARTITION (*) SET ("replication_num" = "1")`),
		ddltest.Reads(`ALTER TABLE t ADD TEMPORARY PARTITION p VALUES LESS THAN ("5")`),
		ddltest.Reads(`ALTER TABLE t SET ("a" = "b", "dynamic_partition.enable" = "true")`, "t SetInterval{Interval:dynamic}"),
		ddltest.Reads(`ALTER TABLE t ADD PARTITIONS START ("1") END ("5") EVERY (1)`, "t AddPartition{Partition:{From:['1'] To:['5']}}"),
		ddltest.Reads(`ALTER TABLE t ADD PARTITION p VALUES LESS THAN ("5") ("a" = "b") DISTRIBUTED BY HASH (a) BUCKETS 2`,
			"t AddPartition{Partition:{Name:p To:['5']}}"),
	)
}

func TestLaterChangesOfTheLayout(t *testing.T) {
	table := ddltest.Table(t, StarRocks.Syntax, `CREATE TABLE t (a int, d date) PARTITION BY date_trunc('day', d) DISTRIBUTED BY HASH (a);
		ALTER TABLE t DISTRIBUTED BY HASH (D) BUCKETS 4; ALTER TABLE t DROP PARTITION p20240101;
		ALTER TABLE t DROP COLUMN a FROM up`)
	ddltest.Expect(t, table.Layout.BucketBy, "[{Column:d}]")
	ddltest.Expect(t, catalog.ColumnNames(table), "[a d]")
}
