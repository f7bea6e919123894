package mysql

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

// The outcomes in this file are those of MySQL 8.4.2 and MariaDB 10.11. Random histories meet them too seldom for a short run.

func TestWhatAQueryCopiesOfAColumn(t *testing.T) {
	const (
		counter = "CREATE TABLE t (a int AUTO_INCREMENT KEY); "
		stamp   = "CREATE TABLE t (a datetime NOT NULL ON UPDATE now()); "
		copied  = "CREATE TABLE u SELECT * FROM t"
	)
	for script, want := range map[string]string{
		counter: "[{Name:a Type:int Default:0 NotNull}]",
		counter + "ALTER TABLE t ALTER a SET DEFAULT 7; ": "[{Name:a Type:int Default:7 NotNull}]",
		counter + "ALTER TABLE t ALTER a DROP DEFAULT; ":  "[{Name:a Type:int NotNull}]",
		stamp:                       "[{Name:a Type:datetime NotNull}]",
		"CREATE TABLE t (a json); ": "[{Name:a Type:json}]",
	} {
		ddltest.Expect(t, ddltest.Table(t, Syntax, script+copied).Columns, want)
	}

	inMariaDB := ddltest.Table(t, mariaDBSyntax, "CREATE TABLE t (a json); "+copied)
	ddltest.Expect(t, inMariaDB.Columns, "[{Name:a Type:longtext Charset:utf8mb4 Collation:utf8mb4_bin}]")
	ddltest.Expect(t, ddltest.Table(t, mariaDBSyntax, stamp+copied).Columns[0].Default, "'0000-00-00 00:00:00'")
}

func TestActionsThatBearOnEachOther(t *testing.T) {
	table := ddltest.Table(t, Syntax, "CREATE TABLE t (id int KEY); ALTER TABLE t ADD id int FIRST, CHANGE id old int")
	ddltest.Expect(t, table.Columns, "[{Name:id Type:int NotNull} {Name:old Type:int}]")

	table = ddltest.Table(t, Syntax, "CREATE TABLE t (a char(1)); ALTER TABLE t CONVERT TO CHARSET DEFAULT, CONVERT TO CHARSET utf8mb4 COLLATE utf8mb4_bin")
	ddltest.Expect(t, table.Columns[0].Collation, "utf8mb4_bin")

	table = ddltest.Table(t, Syntax, "CREATE TABLE t (a char(1)); ALTER TABLE t COLLATE utf8mb4_bin, CONVERT TO CHARSET utf8mb4")
	ddltest.Expect(t, table.Collation, "")

	table = ddltest.Table(t, mariaDBSyntax, "CREATE TABLE t (id int); ALTER TABLE t ADD a int CHECK (a > 0), MODIFY a bigint")
	ddltest.Expect(t, table.Constraints, "[]")

	ddltest.ExpectOutline(t, mariaDBSyntax, "CREATE TABLE t (id int); ALTER TABLE t MODIFY IF EXISTS a int, ADD IF NOT EXISTS a int", "t: id")
}

func TestAnIndexOnAGeometryIsSpatialInMySQL(t *testing.T) {
	table := ddltest.Table(t, Syntax, "CREATE TABLE t (a point NOT NULL, KEY (a))")
	ddltest.Expect(t, table.Indexes, "[{Name:a Parts:[{Column:a}] Method:spatial}]")
}

func TestADumpedForeignKeyMayHaveOnlyADescendingIndex(t *testing.T) {
	const dumped = "CREATE TABLE t (a int, b int, KEY a (a DESC), KEY f (b), CONSTRAINT f FOREIGN KEY (a) REFERENCES p (id))"
	ddltest.Expect(t, ddltest.Table(t, Syntax, dumped).Indexes, "[{Name:a Parts:[{Column:a}]} {Name:f Parts:[{Column:b}]}]")
}

func TestDropConstraintIfExistsMissesALongUniqueKey(t *testing.T) {
	table := ddltest.Table(t, mariaDBSyntax, `CREATE TABLE t (a text UNIQUE, b int UNIQUE);
		ALTER TABLE t DROP CONSTRAINT IF EXISTS a, DROP CONSTRAINT IF EXISTS b`)
	ddltest.Expect(t, table.Indexes, "[{Name:a Parts:[{Column:a}] Unique}]")
}

func TestWhatMariaDBMishandlesInACopyIsUnreadable(t *testing.T) {
	const start = "CREATE TABLE t (id int KEY, a int, CONSTRAINT f FOREIGN KEY (a) REFERENCES t (id)); ALTER TABLE t "
	for actions, want := range map[string]string{
		"DROP CONSTRAINT f, ADD b int":         "t: id a b",
		"DROP FOREIGN KEY f, MODIFY id bigint": "t: id a",
		"DROP CONSTRAINT f, ALGORITHM=COPY":    ".*write DROP FOREIGN KEY.*",
		"DROP CONSTRAINT f, DISABLE KEYS":      ".*write DROP FOREIGN KEY.*",
		"RENAME TO u, ADD b int":               "u: id a b",
		"RENAME TO u, ADD CHECK (a > 0)":       ".*rename it in a statement of its own.*",
	} {
		ddltest.ExpectOutline(t, mariaDBSyntax, start+actions, want)
	}
}

func TestATextThatMySQLResizesIsUnreadable(t *testing.T) {
	const start = "CREATE TABLE t (a varchar(10), b text) CHARSET latin1; ALTER TABLE t CONVERT TO CHARSET utf8mb4, "
	ddltest.ExpectOutline(t, Syntax, start+"MODIFY a text", ".*MySQL may size a by its old type.*")
	ddltest.ExpectOutline(t, Syntax, start+"MODIFY a longtext, MODIFY b mediumtext", "t: a b")
}
