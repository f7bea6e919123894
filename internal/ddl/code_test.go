package ddl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// No server runs these, so each script that is followed ends with the outline that it should give, which is model-labelled.
func TestOracleCodeIsFollowedOrReported(t *testing.T) {
	_, scripts := codeScripts(t, "oracle")
	for _, script := range scripts {
		t.Run(script.name, func(t *testing.T) {
			text, want, _ := strings.Cut(script.text, "\n=> ")
			read := loadText(t, schema.Oracle, text)
			if script.reported != "" {
				expectReported(t, read, script.reported)
			} else if got := outline(read); got != strings.TrimSpace(want) || len(read.Gaps) > 0 {
				t.Errorf("\n got: %s\nwant: %s\ngaps: %v", got, want, read.Gaps)
			}
		})
	}
}

// doublingCalls defines routines of which each calls the next twice, and calls the first.
func doublingCalls(last string) string {
	const levels = 40

	var script strings.Builder
	for i := range levels {
		fmt.Fprintf(&script, "CREATE PROCEDURE p%d() LANGUAGE plpgsql AS $$ BEGIN CALL p%d(); CALL p%[2]d(); END $$;\n", i, i+1)
	}
	fmt.Fprintf(&script, "CREATE PROCEDURE p%d() LANGUAGE plpgsql AS $$ BEGIN %s; END $$; CALL p0();", levels, last)
	return script.String()
}

func TestCodeComesToAnEnd(t *testing.T) {
	block := func(code string) string { return "DO $$ DECLARE s text := 'x'; BEGIN " + code + " END $$;" }
	loops := func(body string) string {
		return block("FOR i IN 1..9000 LOOP FOR j IN 1..9000 LOOP " + body + " END LOOP; END LOOP;")
	}
	tests := []codeScript{
		{name: "endless loop", text: block("LOOP s := s || s; END LOOP;")},
		{name: "nested loops on rows", text: loops("INSERT INTO t VALUES (i);")},
		{name: "a text that doubles", text: loops("s := s || s;")},
		{name: "calls that double", text: doublingCalls("NULL")},
		{name: "nested loops on DDL", text: loops("ALTER TABLE t ALTER a TYPE int;"), reported: "runs too long"},
		{name: "DDL in a late round", text: loops("IF i = 8999 THEN DROP TABLE t; END IF;"), reported: "only the server"},
		{name: "deep blocks", text: block(strings.Repeat("BEGIN ", 5000)), reported: "nested deeper"},
		{name: "a procedure that is not defined", text: "CALL upgrade();", reported: "not defined"},
		{name: "another language", text: "DO $$ print(1) $$ LANGUAGE plpython3u;", reported: "language"},
		{name: "DDL for another connection", text: "SELECT dblink_exec('c', 'DROP TABLE t');", reported: "gives DDL to"},
		{name: "an extension's function", text: "SELECT partman.create_parent('t', 'a', '10', p_default_table => false);", reported: "create_parent"},
		{name: "an error after DDL", text: block("DROP TABLE t; RAISE EXCEPTION 'dry run';"), reported: "raises an error"},
		{name: "DDL that the server refuses", text: block("ALTER TABLE t ADD a int;"), reported: "already exists"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			read := loadText(t, schema.Postgres, "CREATE TABLE t (a int);\n"+test.text)
			if test.reported != "" {
				expectReported(t, read, test.reported)
			} else if len(read.Gaps) > 0 {
				t.Error(read.Gaps)
			}
		})
	}
}

func TestATextThatExecutesItselfComesToAnEnd(t *testing.T) {
	read := loadText(t, schema.MariaDB, "CREATE TABLE t (a int); SET @s = 'EXECUTE IMMEDIATE @s'; EXECUTE IMMEDIATE @s;")
	expectReported(t, read, "nested deeper")
}
