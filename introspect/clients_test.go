package introspect_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// clientScript would make other tables, such as no, if it were cut or followed wrongly.
type clientScript struct {
	name string
	// text is written with +x for CREATE TABLE x (id int), and ~ for a line break.
	text string
	// tables are those that it leaves.
	tables string
}

// includedScripts lie beside each script.
var includedScripts = map[string]string{
	"one.sql":       "+one;",
	"sub/two.sql":   `\ir three.sql`,
	"sub/three.sql": "+three;",
	"quits.sql":     `+before_quit;~\q~+no;`,
	"begins.sql":    "BEGIN;",
	"tenant.sql":    "CREATE TABLE :name (id int);",
}

var psqlScripts = []clientScript{
	{"if", `\if false~+no;~\elif on~+a;~\else~+no;~\endif`, "a"},
	{"nested if", `\if 0~\if 1~+no;~\else~+no;~\endif~\else~+a;~\endif`, "a"},
	{"if inside a statement", `CREATE TABLE~\if false~no~\else~a~\endif~(id int);`, "a"},
	{"a quote in a dead branch", `\if false~SELECT '~\endif~';~+no;~\endif~+a;`, "a"},
	{"variables", `\set x b~\set go yes~\if :go~CREATE TABLE :x (id int); CREATE TABLE a_:x (id int);~\endif`, "a_b b"},
	{"a quoted variable", `\set x 'A b'~CREATE TABLE :"x" (id int);`, "A b"},
	{"a guard before all DDL", `\if :{?DBNAME}~\else~\quit~\endif~+a;`, "a"},
	{"quit", `+a;~\q~+no;`, "a"},
	{"quit in an included file", `\i quits.sql~+a;`, "a before_quit"},
	{"includes", `\i one.sql~\include sub/two.sql`, "one three"},
	{"a file that runs twice", `\set name a~\i tenant.sql~\set name b~\i tenant.sql`, "a b"},
	{"another folder", `\cd sub~\i three.sql`, "three"},
	{"two commands on a line", `\echo x \\ +a;`, "a"},
	{"ways to end a statement", `+a \g~+b \; +c;~+no \gdesc`, "a b c"},
	{"reset", `+no \r~+a;`, "a"},
	{"commands that print", `\timing on~\pset pager off~\dt+ x~\echo it is; done~+a;`, "a"},
	{"rows", `+a; CREATE TABLE b (x text);~COPY b FROM stdin;~'; +no;~\.~\copy b from  stdin~+no;~\.~+c;`, "a b c"},
	{"rollback", `+a; BEGIN; +no; DROP TABLE a; ROLLBACK; START TRANSACTION; +no; ABORT; BEGIN; +b; END;`, "a b"},
	{"savepoints", `BEGIN; +a; SAVEPOINT s; +no; SAVEPOINT u; +no2; ROLLBACK TO s; +b; RELEASE s; COMMIT;`, "a b"},
	{"a savepoint's name twice", `BEGIN; SAVEPOINT s; +no; SAVEPOINT s; RELEASE s; ROLLBACK TO SAVEPOINT s; +a; COMMIT;`, "a"},
	{"a chain", `BEGIN; +a; COMMIT AND CHAIN; +no; ROLLBACK;`, "a"},
	{"no autocommit", `\set AUTOCOMMIT off~+no; ROLLBACK; +a; COMMIT;`, "a"},
	{"a transaction from an included file", `\i begins.sql~+no; ROLLBACK; +a;`, "a"},
	{"a new connection", `CREATE SCHEMA s; SET search_path = s;~\c~+a; DROP SCHEMA s CASCADE;`, "a"},
	{"a parameter named begin", `CREATE FUNCTION f(begin int) RETURNS int LANGUAGE sql RETURN begin; +a;`, "a"},
	{"an atomic body", `CREATE FUNCTION f() RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT CASE 1 WHEN 1 THEN 1 END; END; +a;`, "a"},
	{"a rule with two actions", `+a; CREATE RULE r AS ON UPDATE TO a DO (SELECT 1; SELECT 2); +b;`, "a b"},
	{"old strings", `SET standard_conforming_strings = off;~SELECT 'x\'; +no; --';~RESET ALL;~SELECT '\'; +a;`, "a"},
	{"nested comments", `/* /* */ +no; */ +a;`, "a"},
}

var mysqlScripts = []clientScript{
	{"minus minus", `SELECT 1--1; +a; -- +no;~#+no;`, "a"},
	{"quit", `+a;~quit~+no;`, "a"},
	{"exit", `+a;~exit~+no;`, "a"},
	{"quit in an included file", `source quits.sql~+a;`, "a before_quit"},
	{"includes", `source one.sql;~\. sub/three.sql`, "one three"},
	{"ways to end a statement", `+a\g +b\G~+no\c~+c`, "a b c"},
	{"a delimiter", `DELIMITER $$~CREATE PROCEDURE p() BEGIN SELECT 1; +no; END$$~+a; +b$$~delimiter ;~+c;`, "a b c"},
	{"a definer named user", `DELIMITER $$~CREATE DEFINER=user@localhost PROCEDURE p() BEGIN SELECT 1; +no; END$$~+a$$`, "a"},
	{"a column named begin", `CREATE TABLE a (begin date); CREATE TRIGGER g BEFORE INSERT ON a FOR EACH ROW SET NEW.begin = NULL; +b;`,
		"a b"},
	{"no escapes", `SET sql_mode = 'NO_BACKSLASH_ESCAPES';~SELECT '\';~+a;~SET sql_mode = '';~SELECT '\'; +no;';`, "a"},
	{"a rollback undoes no DDL", `BEGIN; +a; ROLLBACK;`, "a"},
	{"DDL commits by itself", `START TRANSACTION; +a;`, "a"},
	{"commands that print", `warnings~\W~charset utf8mb4~nowarning~+a;`, "a"},
}

const versionedComments = `/*! +a */; /*!40101 +b */; /*!80000 +mysql */; /*M! +maria */; /*M!100100 +maria10 */; /*!90000 +no */;`

func clientScripts(engine schema.Engine) []clientScript {
	switch engine {
	case schema.Postgres:
		return psqlScripts
	case schema.MySQL:
		return append([]clientScript{{"versions", versionedComments, "a b mysql"}}, mysqlScripts...)
	}
	return append([]clientScript{{"versions", versionedComments, "a b maria maria10"}}, mysqlScripts...)
}

func writeClientScript(t *testing.T, script clientScript) (path string) {
	spellOut := func(text string) string {
		return shortCreate.ReplaceAllString(strings.ReplaceAll(text, "~", "\n"), "CREATE TABLE $1 (id int)") + "\n"
	}
	folder := t.TempDir()
	for name, text := range includedScripts {
		writeFile(t, filepath.Join(folder, name), spellOut(text))
	}
	path = filepath.Join(folder, "main.sql")
	writeFile(t, path, spellOut(script.text))
	return path
}

var shortCreate = regexp.MustCompile(`\+(\w+)`)

func expectTableNames(t *testing.T, catalog *schema.Catalog, want string) {
	t.Helper()
	var names []string
	for _, table := range catalog.Tables {
		names = append(names, table.Name)
	}
	if got := strings.Join(names, " "); got != want || len(catalog.Gaps) > 0 {
		t.Errorf("got the tables %q and the gaps %v, want %q", got, catalog.Gaps, want)
	}
}

func TestScriptsAreReadAsTheirClientsRunThem(t *testing.T) {
	for _, engine := range dbtest.Engines {
		for _, script := range clientScripts(engine) {
			t.Run(string(engine)+"/"+script.name, func(t *testing.T) {
				expectTableNames(t, loadFrom(t, string(engine)+":"+writeClientScript(t, script)), script.tables)
			})
		}
	}
}

// The expectations of the test above are what the real clients do.
func TestClientsRunTheScriptsAsExpected(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		for _, script := range clientScripts(server.Engine) {
			t.Run(script.name, func(t *testing.T) {
				if script.text == versionedComments && isMySQL5(t, server) {
					t.Skip("a script is read as release 8 runs it")
				}
				path := writeClientScript(t, script)
				db := server.Create(t, "")
				client := db.Client()
				client.Dir = filepath.Dir(path)
				client.Stdin = strings.NewReader(readFile(t, path))
				if output, err := client.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, output)
				}
				expectTableNames(t, loadFrom(t, db.URL()), script.tables)
			})
		}
	})
}
