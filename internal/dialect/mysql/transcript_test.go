package mysql

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

// The forms that the clients print without a terminal are tested on the real ones, in introspect.

const (
	boxStart = "+---+---+\n| Table | Create Table |\n+---+---+\n| a     | CREATE TABLE `a` (\n  `id` int NOT NULL\n"
	boxed    = "mysql> show create table a;\n" + boxStart + ") ENGINE=InnoDB |\n+---+---+\n1 row in set (0.00 sec)\n\n"
	vertical = "mysql> show create table b\\G\n*************************** 1. row ***************************\n" +
		"       Table: b\nCreate Table: CREATE TABLE `b` (\n  `n` int\n) ENGINE=InnoDB\n1 row in set (0.00 sec)\n\n"
)

func TestSessionsAreRead(t *testing.T) {
	for name, c := range map[string]struct{ session, want string }{
		"both forms":        {boxed + vertical + "mysql> exit\nBye\n", "a: id; b: n"},
		"Windows line ends": {strings.ReplaceAll(boxed+vertical, "\n", "\r\n"), "a: id; b: n"},
		"MariaDB's prompt":  {strings.ReplaceAll(boxed+vertical, "mysql> ", "MariaDB [shop]> "), "a: id; b: n"},
		"a greeting":        {"Welcome to the MySQL monitor.  Commands end with ; or \\g.\nServer version: 8.4.2\n\n" + boxed, "a: id"},
		"another result":    {"mysql> show tables;\n+---+\n| Tables_in_shop |\n+---+\n| a |\n+---+\n" + boxed, "a: id"},
		"typed DDL":         {boxed + "mysql> alter table a\n    -> add n int;\nQuery OK, 0 rows affected (0.01 sec)\n", "a: id n"},
		"cancelled DDL":     {boxed + "mysql> alter table a\n    -> add n int\\c\n", "a: id"},
		"pasted DDL":        {boxed + "ALTER TABLE a\nADD n int;\n", "a: id n"},

		"an error":        {boxed + "mysql> show create table c;\nERROR 1146 (42S02): Table 'shop.c' doesn't exist\n", "a: id; line 12: .*error 1146.*"},
		"an unclosed box": {boxStart + ") ENGINE=InnoDB\n", "line 4: the box .* is never closed.*"},
		"XML":             {"<?xml version=\"1.0\"?>\n/*!50100 PARTITION BY</field>\n", "line 1: .*without --xml and --html, [^;]*"},
		"DDL in another result": {
			"+---+\n| t | STRICT_ALL_TABLES | CREATE DEFINER=`root`@`%` TRIGGER t BEFORE INSERT ON a FOR EACH ROW SET @x = 1 |\n+---+\n",
			"line 2: .*use mysqldump --no-data",
		},
	} {
		t.Run(name, func(t *testing.T) { ddltest.ExpectOutline(t, Syntax, c.session, c.want) })
	}
}
