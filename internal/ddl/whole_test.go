package ddl_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/schema"
)

// faultCase is a script, and how each of its gaps and caveats starts.
type faultCase struct {
	text string
	want []string
}

func gives(text string, want ...string) faultCase { return faultCase{text: text, want: want} }

var besideScript = fstest.MapFS{
	"install.sql": {Data: []byte("CREATE TABLE installed (a int);")},
	"cut.sql":     {Data: []byte("-- PostgreSQL database dump\n--\nCREATE TABLE c (a int);")},
	"commit.sql":  {Data: []byte("COMMIT;")},
	"exit.sql":    {Data: []byte("EXIT")},
	"named.sql":   {Data: []byte("ALTER TABLE &1 ADD b int;")},
}

// expectFaults reads each text after a line that makes the table t.
func expectFaults(t *testing.T, engine schema.Engine, cases ...faultCase) {
	t.Helper()
	d, err := dialects.For(engine)
	if err != nil {
		t.Fatal(err)
	}

	for _, c := range cases {
		builder := ddl.NewBuilder(d.Syntax, besideScript, &schema.Catalog{Engine: engine})
		if err := builder.Read("f", strings.NewReader("CREATE TABLE t (a int);\n"+c.text)); err != nil {
			t.Fatal(err)
		}

		got := describeFaults(builder.Catalog())
		if !slices.EqualFunc(got, c.want, strings.HasPrefix) {
			t.Errorf("%s\n got: %q\nwant: %q", c.text, got, c.want)
		}
	}
}

func describeFaults(catalog *schema.Catalog) []string {
	var faults []string
	for _, gap := range catalog.Gaps {
		faults = append(faults, fmt.Sprintf("%s: %s", gap.Location, gap.Reason))
	}
	for _, caveat := range catalog.Caveats {
		faults = append(faults, caveat.What)
	}
	return faults
}

func TestWhatIsOpenAtTheEnd(t *testing.T) {
	expectFaults(t, schema.Postgres,
		gives("SELECT 'a;", "f:2: a quote starts here"),
		gives("SELECT $x$ a;", "f:2: a quote starts here"),
		gives("/* /* */", "f:2: a comment starts here"),
		gives("COPY t FROM stdin;\n1\n", "f:2: a block of COPY rows starts here"),
		gives("COPY (SELECT a FROM stdin) TO STDOUT;"),
		gives("INSERT INTO t VALUES (1", "f:2: a bracket in this statement"),
		gives("SELECT f(1;\nDROP TABLE t;", "f:2: a bracket in this statement"),
		gives("CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1;\nDROP TABLE t;", "f:2: a block of code"),
		gives("\\if true\n", "f:2: a conditional starts here"),
		gives("BEGIN;\nALTER TABLE t ADD b int;", "f:2: a transaction starts here"),
		gives("BEGIN;\nALTER TABLE t ADD b int;\n\\c", "f:2: a transaction starts here"),
		gives("\\set AUTOCOMMIT off\nALTER TABLE t ADD b int;", "f:3: a transaction starts here"),
		gives("\\set AUTOCOMMIT off\nSELECT 1;"),
		gives("BEGIN;\n\\i commit.sql"),
		gives("ALTER TABLE t ADD b int"),
	)
	expectFaults(t, schema.MySQL,
		gives("/*!40101 SET a = 1", "f:2: a comment starts here"),
		gives("INSERT INTO t VALUES (1),(2", "f:2: a bracket in this statement"),
		gives("CREATE PROCEDURE p() BEGIN SELECT 1;\nDROP TABLE t;", "f:2: a block of code"),
		gives("START TRANSACTION;\nINSERT INTO t VALUES (1);", "f:2: a transaction starts here"),
		gives("BEGIN; SAVEPOINT s; ROLLBACK TO s;", "f:2: a transaction starts here"),
		gives("BEGIN;\nsource commit.sql"),
		gives("BEGIN; BEGIN; COMMIT"),
		gives("CREATE FUNCTION f(begin int) RETURNS int RETURN 1 DIV begin DIV 2;"),
	)
	expectFaults(t, schema.Oracle,
		gives("BEGIN\n  NULL;\n", "f:2: a block of code"),
		gives("BEGIN\n  NULL;\nEND;"),
		gives("CREATE ROLE library;\nRENAME t TO u;\nALTER TABLE u ADD b int;"),
	)
}

func TestDumpsThatLackTheirEnd(t *testing.T) {
	const (
		cut     = "f:2: the dump that starts here lacks its closing line"
		heading = "-- MySQL dump 10.13  Distrib 8.4.2, for Linux (x86_64)\n"
		saves   = "/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;\n"
		compact = "/*!40101 SET @saved_cs_client = @@character_set_client */;\n"
		export  = "SET SQL_MODE = \"NO_AUTO_VALUE_ON_ZERO\"; START TRANSACTION; CREATE TABLE u (a int);"
	)
	expectFaults(t, schema.MySQL,
		gives(heading, cut),
		gives("-- MariaDB dump 10.19-11.4.2-MariaDB, for debian-linux-gnu (x86_64)\n", cut),
		gives("-- MySQL dump 10.13\nSELECT 1;"),
		gives(heading+saves+compact+"-- Dump completed\n"),
		gives(heading+"-- Dump completed on 2026-01-02  3:04:05"),
		gives(heading+"-- Dump completed on 2026-01", cut),
		gives(heading+heading+"-- Dump completed\n", cut),
		gives(heading+"SELECT '\n-- Dump completed\n';", cut),
		gives("-- Dump created by MySQL pump utility, version: 8.0.30\n", cut),
		gives(saves+compact, cut),
		gives(saves+compact+"/*!40111 SET SQL_NOTES=IFNULL(@OLD_SQL_NOTES, 1) */;"),
		gives(compact, "whether f is whole"),
		gives(compact+"INSERT INTO t VALUES (1),", "f:3: the dump ends inside this statement"),
		gives(export, "f:2: a transaction starts here"),
		gives(export+"COMMIT;"),
	)
	expectFaults(t, schema.Postgres,
		gives("-- PostgreSQL database cluster dump\n-- PostgreSQL database dump\n-- PostgreSQL database dump complete\n", cut),
		gives("-- PostgreSQL database dump\n--\n\\i install.sql\n-- PostgreSQL database dump complete"),
		gives("\\i cut.sql\n\\q", "cut.sql:1: the dump that starts here"),
		gives("-- PostgreSQL database dump\r\n--\r\nSELECT 1;", cut),
		gives("-- PostgreSQL database dump\n\nSELECT 1;", cut),
		gives("-- PostgreSQL database dump\nSELECT 1;"),
		gives("\\restrict key\n\\unrestrict ke", cut),
		gives("\\restrict key\n\\unrestrict key"),
	)
}

func TestCommandsThatCannotBeFollowed(t *testing.T) {
	expectFaults(t, schema.Postgres,
		gives("\\nonsense", "f:2: this is not a command of the client"),
		gives("\\e", "f:2: the client's command \\e may run DDL"),
		gives("\\! time psql -f x.sql", "f:2: it runs a program"),
		gives("\\! echo done"),
		gives("\\o install.sql\n\\o\n\\i install.sql", "f:4: it runs install.sql, which the script itself writes"),
		gives("\\endif", "f:2: this command belongs to a conditional"),
		gives("\\if :x\nALTER TABLE t ADD b int;\n\\endif", "f:3: whether this DDL runs depends"),
		gives("\\if :x\nGRANT ALL ON t TO u;\n\\endif"),
		gives("\\if :x\n\\q\n\\endif\nCREATE TABLE u (a int); CREATE TABLE v (a int);", "f:3: whether the script ends here"),
		gives("\\if :x\nCREATE DATABASE d;\n\\endif"),
		gives("\\q\nDROP TABLE t;", "the text after f:2"),
		gives("ALTER TABLE t ADD b :type;", "f:2: it uses the variable type"),
		gives("\\set n 1\nSELECT 2 AS n \\gset\nALTER TABLE t ADD b char(:n);", "f:4: it uses the variable n"),
		gives("SET search_path = :s;", "f:2: it uses the variable s"),
		gives("ALTER TABLE t OWNER TO :owner; CREATE DATABASE :name OWNER :owner;"),
		gives("\\c other\nCREATE TABLE u (a int); CREATE TABLE v (a int);", "f:3: this DDL runs in the database other"),
		gives("BEGIN; DROP TABLE t; PREPARE TRANSACTION 'x';", "f:2: it leaves DDL to a two-phase commit"),
		gives("BEGIN; ROLLBACK TO s; COMMIT;", "f:2: its transaction has no savepoint"),
	)
	expectFaults(t, schema.MySQL,
		gives("\\y", "f:2: this is not a command of the client"),
		gives("system mysql shop < x.sql", "f:2: it runs a program"),
		gives("source gone.sql", "f:2: it runs gone.sql, which was not found"),
	)
	expectFaults(t, schema.ClickHouse,
		gives("\\y", "f:2: this is not a command of the client"),
		gives("exit;\nDROP TABLE t;", "the text after f:2"),
	)
}

func TestCommandsOfSQLPlus(t *testing.T) {
	expectFaults(t, schema.Oracle,
		gives(`@C:\export\Tables\LOAN.sql;`, `f:2: it runs C:\export\Tables\LOAN.sql, which was not found`),
		gives("@?/rdbms/admin/utlrp\n@$ORACLE_HOME/rdbms/admin/utlrp.sql"),
		gives("SPOOL install\n@install\nALTER TABLE installed ADD b int;"),
		gives("SPOOL install.sql\nSPOOL OFF\n@install", "f:4: it runs install, which the script itself writes"),
		gives("@exit\nDROP TABLE t;", "the text after f:2"),
		gives("@named t\nALTER TABLE t DROP COLUMN b;"),
		gives("DEFINE n = t\nALTER TABLE &&n ADD b int;\nUNDEFINE n\nALTER TABLE &n ADD c int;", "f:5: it uses the variable N"),
		gives("CREATE TABLE u (a char(3) DEFAULT 'R&D') TABLESPACE &space;"),
		gives("PROMPT it's -\nALTER TABLE t ADD b int;\nCOL a FORMAT -\n a10\nALTER TABLE t DROP COLUMN b;"),
		gives(`@C:\export\install.sql`, `f:2: it runs C:\export\install.sql, which was not found; this script's folder has`),
		gives("DECLARE\n n int;\n rem int;\nBEGIN\n NULL;\n rem := 1;\nEND;\nREM it's over\nDROP TABLE t;"),
		gives("SET TRANSACTION\n READ ONLY;"),
		gives("HOST sqlplus @x", "f:2: it runs a program"),
		gives("GET x.sql", "f:2: the client's command GET may run DDL"),
	)
}

func TestAMasterScriptInItsFolder(t *testing.T) {
	files := fstest.MapFS{
		"export/master.sql":      {Data: []byte(`@C:\out\Tables\LOAN.sql` + "\n" + `@C:\out\Tables\GONE.sql`)},
		"export/Tables/LOAN.sql": {Data: []byte("CREATE TABLE loan (a int);")},
	}
	builder := ddl.NewBuilder(oracle.Syntax, files, &schema.Catalog{})
	if err := errors.Join(builder.ReadFile("export/master.sql"), builder.ReadFile("export/Tables/LOAN.sql")); err != nil {
		t.Fatal(err)
	}

	built := builder.Catalog()
	if len(built.Tables) != 1 || len(built.Gaps) != 1 || built.Gaps[0].Location.Line != 2 {
		t.Errorf("got %d tables and %q, want one table and a gap at line 2", len(built.Tables), describeFaults(built))
	}
}

func TestAGapFollowsItsTable(t *testing.T) {
	const fault = "ALTER TABLE t NONSENSE;\n"
	expectFaults(t, schema.Postgres,
		gives(fault, "f:2: "),
		gives(fault+"DROP TABLE t;"),
		gives(fault+"ALTER TABLE t RENAME TO u; DROP TABLE u;"),
		gives(fault+"DROP SCHEMA public CASCADE;"),
		gives(fault+"ALTER TABLE t RENAME TO u; CREATE TABLE t (a int); DROP TABLE t;", "f:2: "),
		gives(fault+"CREATE TABLE u (LIKE t); DROP TABLE t;", "f:2: "),
		gives(fault+"BEGIN; DROP TABLE t; ROLLBACK;", "f:2: "),
		gives(fault+"DROP TABLE t; CREATE TABLE t (a int);\n"+fault, "f:4: "),
	)
}
