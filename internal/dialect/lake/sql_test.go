package lake

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	tableDDL = "CREATE TABLE db.t (id INT, amount INT NOT NULL COMMENT 'net')"
	alter    = "ALTER TABLE `db`.`t` "
	create   = "CREATE TABLE `db`.`fresh` (\n  "
)

func TestRenderSpark(t *testing.T) {
	const using = "\n)\nUSING iceberg\nTBLPROPERTIES ('format-version' = '2'"
	columns := []schema.Column{{Name: "id", Type: "long", Comment: "left out"}}

	dialecttest.CheckRenderings(t, Iceberg, dialecttest.Read(t, Iceberg, tableDDL), map[string]dialecttest.Rendering{
		"create with a key": {
			Op: dialecttest.Designed(Iceberg, columns, "id"),
			SQL: []string{
				create + "`id` bigint NOT NULL" + using + ", 'write.upsert.enabled' = 'true')",
				"ALTER TABLE `db`.`fresh` SET IDENTIFIER FIELDS `id`",
			},
		},
		"create with no key": {
			Op:  dialecttest.Designed(Iceberg, columns),
			SQL: []string{create + "`id` bigint" + using + ")"},
		},
		"add what Spark has no words for": {
			Op:  change.AddColumn{Column: schema.Column{Name: "s", Type: "struct<`a` uuid NOT NULL, `b` list<timestamp>>"}},
			SQL: []string{alter + "ADD COLUMN `s` struct<`a`: string, `b`: array<timestamp_ntz>>"},
		},
		"alter one property at a time": {
			Op: change.AlterColumn{
				Name:     "amount",
				Type:     &change.Type{Type: "long"},
				NotNull:  new(false),
				Position: change.Position{First: true},
			},
			SQL: []string{
				alter + "ALTER COLUMN `amount` TYPE bigint",
				alter + "ALTER COLUMN `amount` DROP NOT NULL",
				alter + "ALTER COLUMN `amount` FIRST",
			},
		},
		"alter nothing":        {Op: dialecttest.Retype("amount", "int")},
		"there are no indexes": {Op: change.AddIndex{}},
	})
}

func TestRenderFlink(t *testing.T) {
	columns := []schema.Column{{Name: "id", Type: "BIGINT"}}

	dialecttest.CheckRenderings(t, Paimon, dialecttest.Read(t, Paimon, tableDDL), map[string]dialecttest.Rendering{
		"create with a key": {
			Op:  dialecttest.Designed(Paimon, columns, "id"),
			SQL: []string{create + "`id` BIGINT NOT NULL,\n  PRIMARY KEY (`id`) NOT ENFORCED\n)"},
		},
		"create with no key": {
			Op:  dialecttest.Designed(Paimon, columns),
			SQL: []string{create + "`id` BIGINT\n)"},
		},
		"add": {
			Op: change.AddColumn{
				Column:   schema.Column{Name: "note", Type: "STRING", Comment: "it's", Default: "'left out'"},
				Position: change.Position{After: "id"},
			},
			SQL: []string{alter + "ADD `note` STRING COMMENT 'it''s' AFTER `id`"},
		},
		"modify restates the column": {
			Op:  dialecttest.Retype("amount", "BIGINT"),
			SQL: []string{alter + "MODIFY `amount` BIGINT NOT NULL COMMENT 'net'"},
		},
		"drop":                 {Op: change.DropColumn{Name: "amount"}, SQL: []string{alter + "DROP (`amount`)"}},
		"rename":               {Op: change.RenameColumn{From: "id", To: "n"}, SQL: []string{alter + "RENAME `id` TO `n`"}},
		"there are no indexes": {Op: change.AddIndex{}},
	})
}

func TestSparkLiteral(t *testing.T) {
	for text, want := range map[string]string{
		"":     `''`,
		"'":    `'\''`,
		"'a'":  `'\'a\''`,
		"it's": `'it\'s'`,
		`a\`:   `'a\\'`,
	} {
		if got := Iceberg.Literal(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
