package mysql

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

func TestGrammarOfTheClient(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("mysqldump: [Warning] it's\n/*M!999999\\- sandbox */ /*!40000 DROP TABLE `t` */; # it's\nsource next.sql;", "t DropTable{}", "include next.sql"),
		ddltest.Reads("DELIMITER $$\nCREATE PROCEDURE p() BEGIN ALTER TABLE t DROP a; END$$\nDELIMITER ;\nCALL p;", "t? DropColumn{Name:a}"),
		ddltest.Reads("SET @s = IF(1, 'ALTER TABLE t DROP a', 'DO 0'); PREPARE q FROM @s; EXECUTE q", "t? DropColumn{Name:a}"),
		ddltest.Reads("SET @s = CONCAT('ALTER TABLE t DROP ', a); PREPARE q FROM @s; EXECUTE q",
			"line 1: it builds DDL at run time, so the result cannot be known; write the statement out, or read the database live"),
		ddltest.Reads("SET binlog_format = MIXED; SET GLOBAL binlog_format = 'row'", "SetLogging{Logging:{BinlogFormat:ROW}}"),
		ddltest.Reads("USE d; ALTER DATABASE DEFAULT CHARSET gbk", "CreateSchema{Name:d Charset:gbk}"),
	)
}

func TestATemporaryTableHidesALastingOne(t *testing.T) {
	const create = "CREATE TEMPORARY TABLE t (a int); "
	ddltest.Run(t, Syntax,
		ddltest.Reads(create+"ALTER TABLE t DROP a; DROP TABLE t; TRUNCATE t", "t Declare{}", "t Truncate{}"),
		ddltest.Reads(create+"ALTER TABLE t RENAME u; TRUNCATE u; TRUNCATE t", "t Declare{}", "t Truncate{}"),
		ddltest.Reads(create+"DROP TEMPORARY TABLE t, u; TRUNCATE t", "t Declare{}", "t Truncate{}"),
	)
}

func TestGrammarOfActions(t *testing.T) {
	ddltest.Run(t, Syntax,
		ddltest.Reads("ALTER IGNORE TABLE t WAIT 5 ADD FULLTEXT KEY x (a(10)) COMMENT 'c', DROP KEY x",
			"t DropKey{Name:x Index}", "t AddIndex{Index:{Name:x Parts:[{Column:a Prefix:10}] Method:fulltext}}"),
		ddltest.Reads("ALTER TABLE t CHANGE a b datetime ON UPDATE now() FIRST",
			"t RenameColumn{From:a To:b}", "t AlterColumn{Name:b Replace:{Name:b Type:datetime Clauses:ON UPDATE now()} Position:{First}}"),
		ddltest.Reads("ALTER TABLE t ROW_FORMAT=DYNAMIC ENGINE=MyISAM, ORDER BY comment, b DESC", "t SetTable{Storage:MyISAM}"),
		ddltest.Reads("ALTER TABLE t CONVERT TO CHARACTER SET GBK", "t SetTable{Charset:gbk Convert}"),
		ddltest.Reads("ALTER TABLE t ADD PARTITION (PARTITION p VALUES LESS THAN (TO_DAYS('2007-10-07'), YEAR('2007-10-07'), UNIX_TIMESTAMP('1970-01-02')))",
			"t AddPartition{Partition:{Name:p To:[733321 2007 86400]}}"),
	)
}

func TestWhatATableImplies(t *testing.T) {
	table := ddltest.Table(t, Syntax, `CREATE TABLE t (id SERIAL, a char(1) BINARY, b text CHARSET binary, c text,
		j longtext CHECK (json_valid(j)), KEY (a), KEY (a, id)) ENGINE=InnoDB CHARSET=latin1`)

	ddltest.Expect(t, table.Columns[0].Type, "bigint unsigned")
	ddltest.Expect(t, table.Columns[1:], "[{Name:a Type:char(1) Charset:latin1 Collation:latin1_bin} {Name:b Type:blob} "+
		"{Name:c Type:text Charset:latin1 Collation:latin1_swedish_ci} {Name:j Type:json}]")
	ddltest.Expect(t, table.Constraints, "[]")
	ddltest.Expect(t, table.Indexes, "[{Name:id Parts:[{Column:id}] Unique} {Name:a Parts:[{Column:a}]} {Name:a_2 Parts:[{Column:a} {Column:id}]}]")
	ddltest.Expect(t, table.Storage, "")

	converted := ddltest.Table(t, Syntax, "CREATE TABLE t (a text) CHARSET=latin1; ALTER TABLE t CONVERT TO CHARSET utf8mb4")
	ddltest.Expect(t, converted.Columns[0].Type, "mediumtext")
}
