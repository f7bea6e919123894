package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestTheOutputIsNoFileThatWasRead(t *testing.T) {
	const table = "CREATE TABLE shop.t (id int PRIMARY KEY);\n"
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"s.sql":                  table,
		"outer.sql":              "\\i inner.txt\n",
		"inner.txt":              table,
		"dirprm/e.prm":           "EXTRACT e\nEXTTRAIL ./dirdat/aa\nOBEY ./tables.txt\n",
		"tables.txt":             "TABLE shop.t;\n",
		"list":                   "t\n",
		"c.toml":                 "[db.d]\nurl = 'postgres:s.sql'\npassword_file = 'password'\n",
		"password":               "x",
		"lake/t/schema/schema-0": `{"fields": [{"id": 0, "name": "id", "type": "INT"}]}`,
		"ggsci.txt":              readFile(t, cases.Path("fixtures", "ggsci", "source.txt")),
		"changes/b.sql":          "ALTER TABLE shop.t ADD c int;",
	} {
		writeFile(t, name, text)
	}
	expect(t, "history record postgres:s.sql --dir h", exitClean)
	entries, _ := filepath.Glob("h/2*.json")

	for _, test := range []struct{ line, input string }{
		{"check postgres:outer.sql", "inner.txt"},
		{"check oracle:s.sql -p dirprm", "dirprm/e.prm"},
		{"check oracle:s.sql -p dirprm", "tables.txt"},
		{"snapshot h@latest", entries[0]},
		{"history replay h --from latest", entries[0]},
		{"snapshot paimon:lake", "lake/t/schema/schema-0"},
		{"checkpoint status ggsci.txt", "ggsci.txt"},
		{"checkpoint rebuild ggsci.txt --group ESHOP", "ggsci.txt"},
		{"snapshot postgres:s.sql --tables-from list", "list"},
		{"check d -c c.toml", "c.toml"},
		{"check d -c c.toml", "password"},
		{"plan postgres:s.sql postgres:s.sql changes", "changes/b.sql"},
		{"check postgres:outer.sql --baseline new.toml --update-baseline", "inner.txt"},
	} {
		before := readFile(t, test.input)
		os.Remove("link")
		if err := os.Link(test.input, "link"); err != nil {
			t.Fatal(err)
		}
		for _, output := range []string{test.input, "link"} {
			expect(t, test.line+" -o "+output, exitUnchecked, "written over the input")
		}
		wantFile(t, test.input, before)
	}

	if exists("new.toml") {
		t.Error("a run that was refused wrote its baseline")
	}
	// A file that only lies beside the inputs may be written again and again.
	for range 2 {
		expect(t, "snapshot h@latest -o h/copy.txt", exitClean)
	}
}

func TestTheOutputIsNotStandardInput(t *testing.T) {
	inFolderWithASchema(t)
	stdin, err := os.Open("s.sql")
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()

	var output strings.Builder
	if code := run(t.Context(), []string{"snapshot", "-", "-o", "s.sql"}, stdin, &output, &output); code != exitUnchecked {
		t.Errorf("exit %d: %s", code, &output)
	}
}

func TestTheOutputIsNoOptionFile(t *testing.T) {
	const options = "[client]\nconnect-timeout = 5\n"
	db := dbtest.Start(t, schema.MariaDB).Create(t, "CREATE TABLE t (id int PRIMARY KEY)")
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("HOME", home)
	writeFile(t, ".my.cnf", options)

	expect(t, "snapshot "+db.URL()+" -o .my.cnf", exitUnchecked, "written over the input")
	wantFile(t, ".my.cnf", options)
}
