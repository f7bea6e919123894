package clickhouse

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestRender(t *testing.T) {
	const alter = "ALTER TABLE `db`.`t` "
	cat := dialecttest.Read(t, Dialect, `CREATE TABLE db.t (
		id Int32, amount Int32 CODEC(T64), state Enum8('b' = 5), next Int32 MATERIALIZED id + 1
	) ENGINE = MergeTree ORDER BY id`)

	dialecttest.CheckRenderings(t, Dialect, cat, map[string]dialecttest.Rendering{
		"add a column": {
			Op: change.AddColumn{
				Column:   schema.Column{Name: "a`b", Type: "String", Default: "'x'", Comment: "left out"},
				Position: change.Position{First: true},
			},
			SQL: []string{alter + "ADD COLUMN IF NOT EXISTS `a``b` Nullable(String) DEFAULT 'x' FIRST"},
		},
		"add an array, which cannot be NULL": {
			Op:  change.AddColumn{Column: schema.Column{Name: "ids", Type: "Array(Int32)", Generated: "array(id)"}},
			SQL: []string{alter + "ADD COLUMN IF NOT EXISTS `ids` Array(Int32) ALIAS array(id)"},
		},
		"keep a codec": {
			Op:     dialecttest.Retype("amount", "Int64"),
			SQL:    []string{alter + "MODIFY COLUMN `amount` Int64"},
			Hazard: "system.mutations",
		},
		"outgrow a codec": {
			Op:     dialecttest.Retype("amount", "Decimal(20, 2)"),
			SQL:    []string{alter + "MODIFY COLUMN `amount` Decimal(20, 2) CODEC(Default)"},
			Hazard: "its CODEC(T64) may not suit",
		},
		"add a label": {
			Op:  dialecttest.Retype("state", "Enum8('a' = 1, 'b' = 2)"),
			SQL: []string{alter + "MODIFY COLUMN `state` Enum8('b' = 5, 'a' = 6)"},
		},
		"stop computing": {
			Op:  change.AlterColumn{Name: "next", Generated: new("")},
			SQL: []string{alter + "MODIFY COLUMN `next` REMOVE MATERIALIZED"},
		},
		"stop computing and allow NULL": {
			Op:  change.AlterColumn{Name: "next", Generated: new(""), NotNull: new(false)},
			SQL: []string{alter + "MODIFY COLUMN `next` REMOVE MATERIALIZED", alter + "MODIFY COLUMN `next` Nullable(Int32)"},
		},
		"rename the table": {
			Op:  change.RenameTable{To: schema.Name{Schema: "other", Name: "u"}},
			SQL: []string{"RENAME TABLE `db`.`t` TO `db`.`u`"},
		},
		"there are no constraints": {Op: change.AddConstraint{}},
	})
}

func TestCreateTable(t *testing.T) {
	const start = "CREATE TABLE `db`.`fresh` (\n  `id` Int32\n)\nENGINE = "
	const path = "('/clickhouse/tables/{shard}/db.fresh', '{replica}')"
	columns := []schema.Column{{Name: "id", Type: "Int32", NotNull: true}}
	keyed := dialecttest.Designed(Dialect, columns, "id")
	keyedInByteHouse := dialecttest.Designed(ByteHouse, columns, "id")
	const forChanges = "CREATE TABLE `db`.`fresh` (\n  `id` Int32,\n  `_version` UInt64,\n  `is_deleted` UInt8\n)\n" +
		"ENGINE = ReplacingMergeTree(`_version`, `is_deleted`)\nORDER BY (`id`)"
	keyless := dialecttest.Designed(Dialect, columns)
	beside := func(engine string) *schema.Catalog {
		return dialecttest.Read(t, Dialect, "CREATE TABLE db.t (id Int32) ENGINE = "+engine+" ORDER BY id")
	}

	dialecttest.CheckRenderings(t, Dialect, beside("MergeTree"), map[string]dialecttest.Rendering{
		"a key":  {Op: keyed, SQL: []string{forChanges}},
		"no key": {Op: keyless, SQL: []string{start + "MergeTree\nORDER BY tuple()"}},
	})
	dialecttest.CheckRenderings(t, ByteHouse, beside("CnchMergeTree"), map[string]dialecttest.Rendering{
		"a key in the cloud": {Op: keyedInByteHouse, SQL: []string{start + "CnchMergeTree\nORDER BY (`id`)\nUNIQUE KEY (`id`)"}},
	})
	dialecttest.CheckRenderings(t, ByteHouse, beside("HaMergeTree"), map[string]dialecttest.Rendering{
		"a key, replicated":  {Op: keyedInByteHouse, SQL: []string{start + "HaUniqueMergeTree" + path + "\nORDER BY (`id`)\nUNIQUE KEY (`id`)"}},
		"no key, replicated": {Op: keyless, SQL: []string{start + "HaMergeTree" + path + "\nORDER BY tuple()"}},
	})
}
