package starrocks

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	totalsDDL = `CREATE TABLE db.t (id int NOT NULL, total int SUM DEFAULT '0' COMMENT 'so far') AGGREGATE KEY (id)
		PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN ('5')) DISTRIBUTED BY HASH (id)`
	alter = "ALTER TABLE `db`.`t` "
)

func TestRender(t *testing.T) {
	addRange := func(from, to string) change.Op {
		return change.AddPartition{Partition: schema.Partition{Name: "q", From: []string{from}, To: []string{to}}}
	}
	rename := change.RenameColumn{From: "total", To: "sum"}
	addStruct := change.AddColumn{Column: schema.Column{Name: "s", Type: "struct<`a` int>"}}

	dialecttest.CheckRenderings(t, StarRocks, dialecttest.Read(t, StarRocks, totalsDDL), map[string]dialecttest.Rendering{
		"add a value column": {
			Op:     addStruct,
			SQL:    []string{alter + "ADD COLUMN `s` struct<`a` int> REPLACE NULL"},
			Hazard: "in the background",
		},
		"modify a key column": {
			Op:  dialecttest.Retype("id", "bigint"),
			SQL: []string{alter + "MODIFY COLUMN `id` bigint KEY NOT NULL"},
		},
		"modify a value column": {
			Op:  dialecttest.Retype("total", "bigint"),
			SQL: []string{alter + "MODIFY COLUMN `total` bigint SUM NULL DEFAULT '0' COMMENT 'so far'"},
		},
		"rename a column":          {Op: rename, SQL: []string{alter + "RENAME COLUMN `total` TO `sum`"}},
		"rename the table":         {Op: change.RenameTable{To: schema.Name{Name: "u"}}, SQL: []string{alter + "RENAME `u`"}},
		"add a range":              {Op: addRange("5", "MAXVALUE"), SQL: []string{alter + "ADD PARTITION `q` VALUES [('5'), (MAXVALUE))"}},
		"add an open range":        {Op: addRange("MINVALUE", "9"), SQL: []string{alter + "ADD PARTITION `q` VALUES LESS THAN ('9')"}},
		"there are no constraints": {Op: change.AddConstraint{}},
	})
	dialecttest.CheckRenderings(t, Doris, dialecttest.Read(t, Doris, totalsDDL), map[string]dialecttest.Rendering{
		"add a struct in Doris":    {Op: addStruct, SQL: []string{alter + "ADD COLUMN `s` struct<`a`:int> REPLACE NULL"}},
		"rename a column in Doris": {Op: rename, SQL: []string{alter + "RENAME COLUMN `total` `sum`"}},
	})
}

func TestAddAListPartition(t *testing.T) {
	cat := dialecttest.Read(t, Doris, "CREATE TABLE db.t (id int) PARTITION BY LIST (id) (PARTITION p VALUES IN ('1'))")
	dialecttest.CheckRenderings(t, Doris, cat, map[string]dialecttest.Rendering{
		"numbers are quoted": {
			Op:  change.AddPartition{Partition: schema.Partition{Name: "q", Values: [][]string{{"2"}, {"NULL"}}}},
			SQL: []string{alter + "ADD PARTITION `q` VALUES IN ('2', NULL)"},
		},
	})
}

func TestOnlyChangesOfColumnsAreJoined(t *testing.T) {
	cat := dialecttest.Read(t, StarRocks, totalsDDL)
	w := StarRocks.On(cat, cat.Tables[0])

	if modify := w.Render(dialecttest.Retype("total", "bigint"))[0]; modify.Head != alter || modify.Head+modify.Action != modify.SQL {
		t.Errorf("got %+v", modify)
	}
	if rename := w.Render(change.RenameColumn{From: "total", To: "sum"})[0]; rename.Head != "" {
		t.Errorf("got %+v", rename)
	}
}

func TestCreateTable(t *testing.T) {
	const (
		start     = "CREATE TABLE `db`.`fresh` (\n  "
		withKey   = start + "`id` int NOT NULL,\n  `ratio` double NULL\n)\n"
		onlyRatio = start + "`ratio` double NULL\n)\n"
	)
	// The key's column has to move to the front, and what an old table's model added has to go.
	columns := []schema.Column{
		{Name: "ratio", Type: "double", Clauses: "MAX"},
		{Name: "id", Type: "int", NotNull: true},
		{Name: "__DORIS_DELETE_SIGN__", Type: "tinyint"},
	}
	keyed := dialecttest.Designed(StarRocks, columns, "id")
	keyless := dialecttest.Designed(StarRocks, columns)
	unsortable := dialecttest.Designed(StarRocks, columns[:1])

	dialecttest.CheckRenderings(t, StarRocks, dialecttest.Read(t, StarRocks, totalsDDL), map[string]dialecttest.Rendering{
		"a key":              {Op: keyed, SQL: []string{withKey + "PRIMARY KEY (`id`)\nDISTRIBUTED BY HASH (`id`)"}},
		"no key":             {Op: keyless, SQL: []string{withKey + "DUPLICATE KEY (`id`)\nDISTRIBUTED BY RANDOM"}},
		"nothing to sort by": {Op: unsortable, SQL: []string{onlyRatio + "DISTRIBUTED BY RANDOM"}, Hazard: "put one first"},
	})
	dialecttest.CheckRenderings(t, Doris, dialecttest.Read(t, Doris, totalsDDL), map[string]dialecttest.Rendering{
		"a key in Doris": {
			Op: keyed,
			SQL: []string{withKey + "UNIQUE KEY (`id`)\nDISTRIBUTED BY HASH (`id`) BUCKETS AUTO\n" +
				`PROPERTIES ("enable_unique_key_merge_on_write" = "true", "light_schema_change" = "true")`},
		},
		"nothing to sort by in Doris": {
			Op:  unsortable,
			SQL: []string{onlyRatio + "DISTRIBUTED BY RANDOM\n" + `PROPERTIES ("enable_duplicate_without_keys_by_default" = "true")`},
		},
	})
}
