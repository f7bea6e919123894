package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

const guessTold = "is a guess, so names and labels may be misread; give --encoding"

func encode(t *testing.T, encoding, text string) string {
	t.Helper()
	codec, err := htmlindex.Get(encoding)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := codec.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func wantNoText(t *testing.T, output, text string) {
	t.Helper()
	if strings.Contains(output, text) {
		t.Errorf("%q is in\n%s", text, output)
	}
}

func TestEveryKindOfFileIsReadInTheNamedEncoding(t *testing.T) {
	const table = "CREATE TABLE shop.заказы (id int PRIMARY KEY, n int);"
	transcript := strings.ReplaceAll(readFile(t, cases.Path("fixtures", "ggsci", "source.txt")), "dirdat", "заказы")
	t.Chdir(t.TempDir())
	writeFile(t, "utf8.sql", table)
	expect(t, "snapshot mysql:utf8.sql -o utf8.json", exitClean)
	for name, text := range map[string]string{
		"s.sql":                  table,
		"folder/V1__a.sql":       table,
		"outer.sql":              "source s.sql\n",
		"s.json":                 readFile(t, "utf8.json"),
		"list":                   "заказы\n",
		"change.sql":             "ALTER TABLE shop.заказы ADD сумма int;",
		"r.prm":                  "REPLICAT r\nMAP shop.заказы, TARGET shop.заказы, COLMAP (USEDEFAULTS, сумма = n);\n",
		"ggsci.txt":              transcript,
		"lake/t/schema/schema-0": `{"fields": [{"id": 0, "name": "заказы", "type": "INT"}]}`,
	} {
		writeFile(t, name, encode(t, "windows-1251", text))
	}
	writeFile(t, "c.toml", "encoding = 'windows-1251'")

	for _, line := range []string{
		"snapshot mysql:s.sql", "snapshot mysql:folder", "snapshot mysql:outer.sql", "snapshot s.json", "snapshot paimon:lake",
		"snapshot utf8.json --tables-from list",
		"plan utf8.json utf8.json change.sql -f json",
		"compare utf8.json utf8.json -p r.prm -f json",
		"checkpoint status ggsci.txt -f json",
		"checkpoint rebuild ggsci.txt --group ESHOP",
	} {
		for _, naming := range []string{" --encoding windows-1251", " -c c.toml"} {
			code, stdout, stderr := driftcheck(cases.Words(line + naming)...)
			if code == exitUnchecked || !strings.Contains(stdout, "заказы") || strings.Contains(stdout+stderr, "the encoding") {
				t.Errorf("%s%s: exit %d\n%s%s", line, naming, code, stdout, stderr)
			}
		}
		if _, stdout, stderr := driftcheck(cases.Words(line)...); !strings.Contains(stdout+stderr, guessTold) {
			t.Errorf("%s: the guess is not told\n%s%s", line, stdout, stderr)
		}
	}
}

func TestAnImportedHistoryIsReadInTheNamedEncoding(t *testing.T) {
	records := strings.ReplaceAll(readFile(t, cases.Path("fixtures", "history", "schema-history.jsonl")), "orders", "заказы")
	t.Chdir(t.TempDir())
	writeFile(t, "h.jsonl", encode(t, "windows-1251", records))
	writeFile(t, "c.toml", "encoding = 'windows-1251'")

	expect(t, "history import h.jsonl --dir guessed", exitClean, guessTold)
	wantNoText(t, expect(t, "history import h.jsonl --dir named -c c.toml", exitClean), "encoding")
	expect(t, "snapshot named@latest", exitClean, "заказы")
}

func TestEachSideCanHaveItsOwnEncoding(t *testing.T) {
	const table = "CREATE TABLE 注文 (id int PRIMARY KEY);"
	t.Chdir(t.TempDir())
	writeFile(t, "s.sql", encode(t, "shift_jis", table))
	writeFile(t, "t.sql", table)
	writeFile(t, "c.toml", "db.s = { url = 'mysql:s.sql', encoding = 'shift_jis' }")

	expect(t, "compare mysql:s.sql mysql:t.sql --source-encoding shift_jis", exitClean)
	expect(t, "compare s mysql:t.sql -c c.toml", exitClean)
	_, stdout, stderr := driftcheck("compare", "mysql:s.sql", "mysql:t.sql", "--encoding", "shift_jis", "-f", "json")
	if !strings.Contains(stdout+stderr, "give --source-encoding or --target-encoding") {
		t.Errorf("UTF-8 is read as Shift-JIS with no word:\n%s%s", stdout, stderr)
	}
}

func TestAnUnknownEncodingIsRefused(t *testing.T) {
	inFolderWithASchema(t)
	expect(t, "check s.sql --encoding klingon", exitUnchecked, `unknown encoding "klingon"`)
	writeFile(t, "c.toml", "db.unused = { url = 's.sql', encoding = 'klingon' }")
	expect(t, "check s.sql -c c.toml", exitUnchecked, `c.toml: unknown encoding "klingon"`)
}

func TestAGuessIsNeverWrittenIntoADatabase(t *testing.T) {
	const (
		comment = "COMMENT 'Größe des Pakets'"
		fix     = "\nALTER TABLE"
	)
	t.Chdir(t.TempDir())
	writeFile(t, "s.sql", "CREATE TABLE t (id int PRIMARY KEY, a varchar(9));")
	writeFile(t, "t.sql", encode(t, "windows-1252", "CREATE TABLE t (id int PRIMARY KEY, a varchar(5) "+comment+");"))
	writeFile(t, "c.sql", encode(t, "windows-1252", "ALTER TABLE t ADD b int "+comment+";"))
	expect(t, "snapshot mysql:t.sql -o t.json", exitClean)

	// The guess decided no name, so only a statement that repeats the comment has to tell of it.
	wantNoText(t, expect(t, "compare mysql:s.sql mysql:t.sql", exitFindings), "the encoding of t.sql")
	for _, line := range []string{"compare mysql:s.sql mysql:t.sql", "compare mysql:s.sql t.json", "plan mysql:s.sql mysql:s.sql c.sql --on source"} {
		wantNoText(t, expect(t, line+" -f sql --fail-on never", exitClean, "give --encoding"), fix)
	}
	if script := expect(t, "compare mysql:s.sql mysql:t.sql -f sql --encoding cp1252", exitFindings, comment); !strings.Contains(script, fix) {
		t.Errorf("the fix is held back:\n%s", script)
	}
}

func TestABaselineKeepsItsEncoding(t *testing.T) {
	const comment = "# согласовано\n"
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(9), b varchar(9)")
	saved := encode(t, "windows-1251", comment)
	writeFile(t, "b.toml", saved)

	expect(t, updateBaseline, exitUnchecked, "b.toml is left as it is", "--encoding")
	wantFile(t, "b.toml", saved)

	expect(t, updateBaseline+" --encoding windows-1251", exitClean, "3 accepted")
	if updated := readFile(t, "b.toml"); !strings.Contains(updated, saved) {
		t.Errorf("the comment is lost in %q", updated)
	}
	expect(t, compareWithBaseline, exitClean, "3 accepted")

	// The flag is mostly given for the DDL.
	writeFile(t, "b.toml", comment)
	expect(t, updateBaseline+" --encoding gbk", exitClean)
	if updated := readFile(t, "b.toml"); !strings.Contains(updated, comment) {
		t.Errorf("the comment is lost in %q", updated)
	}
}

func TestHowAFileWasReadIsNoChangeInAHistory(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "s.sql", encode(t, "windows-1252", "CREATE TABLE t (id int PRIMARY KEY, größe int);"))
	expect(t, "history record mysql:s.sql --dir h --encoding windows-1252", exitClean, "recorded a change")
	expect(t, "history record mysql:s.sql --dir h", exitClean, "unchanged", guessTold)
}
