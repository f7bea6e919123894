package mysql

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

const ordersDDL = `
CREATE TABLE db.customers (id int PRIMARY KEY);
CREATE TABLE db.orders (
  id int NOT NULL AUTO_INCREMENT PRIMARY KEY,
  customer int,
  weight float,
  seen datetime DEFAULT now() ON UPDATE CURRENT_TIMESTAMP COMMENT 'last seen',
  KEY by_weight (weight),
  CONSTRAINT placed_by FOREIGN KEY (customer) REFERENCES db.customers (id),
  CONSTRAINT positive CHECK (id > 0)
);
CREATE TRIGGER db.stamp BEFORE INSERT ON db.orders FOR EACH ROW SET NEW.seen = now();
`

const alterOrders = "ALTER TABLE `db`.`orders` "

func TestRenderColumns(t *testing.T) {
	dialecttest.CheckRenderings(t, Dialect, dialecttest.Read(t, Dialect, ordersDDL), map[string]dialecttest.Rendering{
		"add a LOB with a default": {
			Op: change.AddColumn{
				Column:   schema.Column{Name: "a`b", Type: "text", Charset: "latin1", Default: "'x'"},
				Position: change.Position{After: "id"},
			},
			SQL: []string{alterOrders + "ADD COLUMN `a``b` text CHARACTER SET latin1 DEFAULT ('x') AFTER `id`"},
		},
		"add a nullable timestamp": {
			Op:  change.AddColumn{Column: schema.Column{Name: "at", Type: "timestamp", Invisible: true}},
			SQL: []string{alterOrders + "ADD COLUMN `at` timestamp NULL INVISIBLE"},
		},
		"add a generated column": {
			Op:  change.AddColumn{Column: schema.Column{Name: "next", Type: "int", Generated: "id + 1", Stored: true}},
			SQL: []string{alterOrders + "ADD COLUMN `next` int GENERATED ALWAYS AS (id + 1) STORED"},
		},
		"modify restates the column": {
			Op:  dialecttest.Retype("id", "bigint"),
			SQL: []string{alterOrders + "MODIFY COLUMN `id` bigint NOT NULL AUTO_INCREMENT"},
		},
		"the clock takes the new precision": {
			Op: dialecttest.Retype("seen", "timestamp(3)"),
			SQL: []string{alterOrders + "MODIFY COLUMN `seen` timestamp(3) NULL " +
				"DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3) COMMENT 'last seen'"},
			Hazard: "as UTC",
		},
		"text cannot keep ON UPDATE": {
			Op:  dialecttest.Retype("seen", "varchar(30)"),
			SQL: []string{alterOrders + "MODIFY COLUMN `seen` varchar(30) DEFAULT (CURRENT_TIMESTAMP) COMMENT 'last seen'"},
		},
		"widen a float": {
			Op:     dialecttest.Retype("weight", "double"),
			SQL:    []string{alterOrders + "MODIFY COLUMN `weight` double"},
			Hazard: "print more digits",
		},
		"rename": {
			Op:  change.RenameColumn{From: "weight", To: "mass"},
			SQL: []string{alterOrders + "RENAME COLUMN `weight` TO `mass`"},
		},
	})
}

func TestRenameAColumnInVersion5(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, ordersDDL)
	cat.Version = "5.7.44"
	dialecttest.CheckRenderings(t, Dialect, cat, map[string]dialecttest.Rendering{
		"rename": {
			Op:  change.RenameColumn{From: "weight", To: "mass"},
			SQL: []string{alterOrders + "CHANGE COLUMN `weight` `mass` float"},
		},
	})
}

func TestRenderKeysAndSettings(t *testing.T) {
	dropPrimary := change.DropKey{Key: change.Key{Name: "PRIMARY", Kind: schema.PrimaryKey}}
	widerKey := schema.Constraint{Kind: schema.PrimaryKey, Columns: []string{"id", "customer"}}
	hashIndex := schema.Index{Name: "once", Unique: true, Method: "hash", Parts: []schema.IndexPart{{Column: "seen"}}}

	dialecttest.CheckRenderings(t, Dialect, dialecttest.Read(t, Dialect, ordersDDL), map[string]dialecttest.Rendering{
		"add an index": {
			Op:  change.AddIndex{Index: hashIndex},
			SQL: []string{alterOrders + "ADD UNIQUE KEY `once` (`seen`)"},
		},
		"add an index on an expression": {
			Op:  change.AddIndex{Index: schema.Index{Unique: true, Parts: []schema.IndexPart{{Expression: "id + 1"}}}},
			SQL: []string{alterOrders + "ADD UNIQUE KEY ((id + 1))"},
		},
		"replace the key at once": {
			Op:  dialect.ReplaceKey{DropKey: dropPrimary, With: widerKey},
			SQL: []string{alterOrders + "DROP PRIMARY KEY, ADD PRIMARY KEY (`id`, `customer`)"},
		},
		"drop a foreign key": {
			Op:  change.DropKey{Key: change.Key{Name: "placed_by", Kind: schema.ForeignKey}},
			SQL: []string{alterOrders + "DROP FOREIGN KEY `placed_by`"},
		},
		"drop an index": {
			Op:  change.DropKey{Key: change.Key{Name: "by_weight"}, Index: true},
			SQL: []string{alterOrders + "DROP INDEX `by_weight`"},
		},
		"drop a check": {
			Op:  change.DropKey{Key: change.Key{Name: "positive", Kind: schema.Check}},
			SQL: []string{alterOrders + "DROP CONSTRAINT `positive`"},
		},
		"disable a trigger": {
			Op:     change.AlterTrigger{Name: "stamp", Fires: schema.FiresNever},
			SQL:    []string{"DROP TRIGGER `db`.`stamp`"},
			Hazard: "cannot disable",
		},
		"rename the table": {
			Op:  change.RenameTable{To: schema.Name{Name: "sales"}},
			SQL: []string{"RENAME TABLE `db`.`orders` TO `db`.`sales`"},
		},
		"comment": {
			Op:  change.SetTable{Comment: new("it's a\\b\n")},
			SQL: []string{alterOrders + `COMMENT 'it''s a\\b\n'`},
		},
		"log rows": {
			Op:  change.SetLogging{Logging: schema.Logging{BinlogFormat: "ROW"}},
			SQL: []string{"SET GLOBAL binlog_format = 'ROW'"},
		},
		"log whole rows": {
			Op:  change.SetLogging{Logging: schema.Logging{BinlogRowImage: "FULL"}},
			SQL: []string{"SET GLOBAL binlog_row_image = 'FULL'"},
		},
	})
}

func TestRenderPartitionedTables(t *testing.T) {
	create := func(definition string) change.CreateTable {
		return change.CreateTable{Table: dialecttest.Read(t, MariaDB, "CREATE TABLE n "+definition).Tables[0]}
	}
	const start = "CREATE TABLE `n` (\n  `a` int\n)"
	cat := dialecttest.Read(t, MariaDB, "CREATE TABLE t (a int) PARTITION BY RANGE (a) (PARTITION p VALUES LESS THAN (5))")

	dialecttest.CheckRenderings(t, MariaDB, cat, map[string]dialecttest.Rendering{
		"add a range": {
			Op:  change.AddPartition{Partition: schema.Partition{Name: "q", From: []string{"5"}, To: []string{"MAXVALUE"}}},
			SQL: []string{"ALTER TABLE `t` ADD PARTITION (PARTITION `q` VALUES LESS THAN (MAXVALUE))"},
		},
		"by hash": {
			Op:  create("(a int) CHARSET latin1 COMMENT 'left out' PARTITION BY HASH (a) PARTITIONS 4"),
			SQL: []string{start + " DEFAULT CHARSET=latin1\nPARTITION BY KEY (`a`) PARTITIONS 4"},
		},
		"by list": {
			Op:  create("(a int) PARTITION BY LIST (a) (PARTITION p VALUES IN (1, 2), PARTITION q DEFAULT)"),
			SQL: []string{start + "\nPARTITION BY LIST COLUMNS (`a`) (\n  PARTITION `p` VALUES IN (1, 2),\n  PARTITION `q` DEFAULT\n)"},
		},
		"by an expression, with subpartitions": {
			Op: create("(a int) PARTITION BY RANGE (abs(a)) SUBPARTITION BY KEY (a) SUBPARTITIONS 2 (PARTITION p VALUES LESS THAN (5))"),
			SQL: []string{start + "\nPARTITION BY RANGE (abs(a)) SUBPARTITION BY KEY (`a`) SUBPARTITIONS 2 " +
				"(\n  PARTITION `p` VALUES LESS THAN (5)\n)"},
		},
		"with an index": {
			Op:  create("(a text, FULLTEXT words (a))"),
			SQL: []string{"CREATE TABLE `n` (\n  `a` text,\n  FULLTEXT KEY `words` (`a`)\n)"},
		},
	})
}
