package oracle

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

// These spools were written after SQL*Plus's manual; none is from a real client.

const (
	spooledQuery   = "SQL> select dbms_metadata.get_ddl('TABLE', table_name)\n  2  from user_tables;\n\n"
	spooledHeading = "DBMS_METADATA.GET_DDL('TABLE',TABLE_NAME)\n" +
		"--------------------------------------------------------------------------------\n"
	spooledStart = "\n  CREATE TABLE \"SHOP\".\"A\"\n   (\t\"ID\" NUMBER(9,0),\n"
	spooledEnd   = "\t\"N\" DATE\n   ) TABLESPACE \"USERS\"\n\n"
	spooledA     = spooledStart + spooledEnd
	spooledB     = "\n  CREATE TABLE \"SHOP\".\"B\"\n   (\t\"ID\" NUMBER(9,0)\n   ) TABLESPACE \"USERS\"\n\n"
	spooledBoth  = spooledQuery + spooledHeading + spooledA + spooledB + "2 rows selected.\n\nSQL> spool off\n"
)

func TestSpoolsAreRead(t *testing.T) {
	for name, spool := range map[string]string{
		"prompts and a heading":    spooledBoth,
		"Windows line ends":        strings.ReplaceAll(spooledBoth, "\n", "\r\n"),
		"padded lines":             strings.ReplaceAll(spooledBoth, "\n", "      \n"),
		"another prompt":           strings.ReplaceAll(spooledBoth, "SQL> ", "SHOP@PROD> "),
		"terminators":              strings.ReplaceAll(spooledBoth, `"USERS"`, `"USERS" ;`),
		"no prompt":                spooledHeading + spooledA + spooledB,
		"no prompt and no heading": spooledA + spooledB,
		"a new page in a table":    spooledQuery + spooledHeading + spooledStart + "\n" + spooledHeading + spooledEnd + spooledB,
		"a result that is data":    "SQL> select privilege from session_privs;\n\nPRIVILEGE\n---------\nCREATE TABLE\n\n" + spooledBoth,
		"typed statements": "SQL> create table a (\n  2  id number);\n\nTable created.\n\nSQL> alter table a add n date;\n\n" +
			"Table altered.\n\nSQL> create table b (id number)\n  2  /\n\nTable created.\n",
	} {
		t.Run(name, func(t *testing.T) { ddltest.ExpectOutline(t, Syntax, spool, "A: ID N; B: ID") })
	}
}

func TestDamagedSpoolsNameTheCause(t *testing.T) {
	const (
		advice  = "; spool it again after SET LONG .* LINESIZE 32767 .*"
		wrapped = `CREATE TABLE "SHOP"."T" ("ID" NUMBER(9,0) PRIMARY KEY) TABLESPACE "USERS" PARTIT` + "\n" +
			`ION BY RANGE ("ID") (PARTITION "P1" VALUES LESS THAN (10));` + "\n"
	)
	for name, c := range map[string]struct{ spool, want string }{
		"cut by LONG":        {spooledQuery + spooledHeading + spooledStart + "\n" + spooledB, "B: ID; line 7: this DDL is cut short.*" + advice},
		"wrapped in a word":  {spooledQuery + wrapped, "line 4: the spool wraps this line.*" + advice},
		"with no other sign": {wrapped, "line 1: the spool wraps this line.*" + advice},
		"wrapped in a name":  {strings.Replace(spooledBoth, `"N"`, "\"NA\nME\"", 1), "B: ID; line 9: the spool wraps this line.*" + advice},
		"a failed statement": {
			"SQL> create table a (id number);\ncreate table a (id number)\n             *\nERROR at line 1:\nORA-00955: name is already used\n",
			"line 5: the spool has the error ORA-00955,.*",
		},
		"no echo": {"SQL> @make\n\nTable created.\n\nTable created.\n", "line 3: .*SET ECHO ON"},
	} {
		t.Run(name, func(t *testing.T) { ddltest.ExpectOutline(t, Syntax, c.spool, c.want) })
	}
}

func TestScriptsAreNotTakenForSpools(t *testing.T) {
	const fullLine = `CREATE TABLE "SHOP"."A" ("ID" NUMBER(9,0) PRIMARY KEY, "N" DATE)     PCTFREE  10`
	for _, script := range []string{
		"/* Run it so:\nSQL> @make\n*/\ncreate table a (id number,\n\nn date);",
		fullLine + "\n  TABLESPACE users;",
		fullLine + "\nTABLESPACE users; -- " + strings.Repeat("long ", 20),
	} {
		ddltest.ExpectOutline(t, Syntax, script, "A: ID N")
	}
}
