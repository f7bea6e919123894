package starrocks

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

func TestGrammarOfModels(t *testing.T) {
	for definition, want := range map[string]string{
		"(id int, v int) PRIMARY KEY (ID) DISTRIBUTED BY HASH (Id)": "{Rows:replace Key:[{Column:id}] BucketBy:[{Column:id}]}",
		"(id int, v int SUM)":                                     "{Rows:aggregate Key:[{Column:id}]}",
		"(id int, v int REPLACE) AGGREGATE KEY (id)":              "{Rows:replace Key:[{Column:id}]}",
		"(id int, s varchar(5), v int, INDEX x (v) USING BITMAP)": "{Rows:append SortBy:[{Column:id} {Column:s}]}",
		"(d date) PARTITION BY date_trunc('day', d)":              "{Rows:append PartitionBy:[{Expression:date_trunc('day', d)}] SortBy:[{Column:d}]}",

		"(id int) UNIQUE KEY (id); ALTER TABLE t ADD COLUMN k int KEY": "{Rows:replace Key:[{Column:id} {Column:k}]}",
	} {
		ddltest.Expect(t, ddltest.Table(t, Doris.Syntax, "CREATE TABLE t "+definition).Layout, want)
	}
}

func TestGrammarOfPartitions(t *testing.T) {
	const unit = `RANGE (a) () PROPERTIES ("dynamic_partition.time_unit" = "DAY"`
	for clause, want := range map[string]string{
		`RANGE (a) (PARTITION p VALUES [(MIN_VALUE), ("5")), START ("5") END ("9") EVERY (1))`: "{Method:range Key:[{Column:a}] Partitions:[{Name:p From:[MINVALUE] To:['5']} {From:['5'] To:['9']}]}",

		"LIST (a) (PARTITION p)": "{Method:list Key:[{Column:a}] Partitions:[{Name:p Default}]}",
		unit + ")":               "{Method:range Key:[{Column:a}] Interval:dynamic}",
		unit + `, "dynamic_partition.enable" = "false")`: "{Method:range Key:[{Column:a}]}",
	} {
		ddltest.Expect(t, ddltest.Table(t, Doris.Syntax, "CREATE TABLE t (a int) PARTITION BY "+clause).Partitioning, want)
	}
}

func TestGrammarOfActions(t *testing.T) {
	ddltest.Run(t, StarRocks.Syntax,
		ddltest.Reads("ALTER TABLE d.a SWAP WITH b", "d.a RenameTable{To:d.a_swapped}", "d.b RenameTable{To:d.a}", "d.a_swapped RenameTable{To:d.b}"),
		ddltest.Reads("ALTER TABLE a REPLACE WITH TABLE b PROPERTIES ('swap' = 'false')", "a DropTable{}", "b RenameTable{To:a}"),
		ddltest.Reads(`ALTER TABLE t MODIFY COLUMN a COMMENT "c"`, "t AlterColumn{Name:a Comment:c}"),
		ddltest.Reads("ALTER TABLE t ADD ROLLUP r (a), s (b); BUILD INDEX x ON t"),
		ddltest.Reads("ALTER TABLE t DROP rollup", "t DropColumn{Name:rollup}"),
	)
}
