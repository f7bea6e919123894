package main

import (
	"strings"
	"testing"
)

const accepting = "compare postgres:source.sql postgres:target.sql --baseline b.toml"

func drifted(t *testing.T, columns string) {
	writeFile(t, "source.sql", "CREATE TABLE t (id int PRIMARY KEY, "+columns+"); CREATE TABLE u (id int PRIMARY KEY, n bigint);")
	writeFile(t, "target.sql", "CREATE TABLE t (id int PRIMARY KEY, a varchar(5), b varchar(5)); CREATE TABLE u (id int PRIMARY KEY, n int);")
}

func TestUpdateKeepsWhatPeopleAdded(t *testing.T) {
	t.Chdir(t.TempDir())
	drifted(t, "a varchar(9), b varchar(9)")
	expect(t, accepting, 2, "write it with --update-baseline")
	if output := expect(t, accepting+" --update-baseline", 0, "3 accepted"); strings.Contains(output, "type-loss") {
		t.Errorf("an accepted finding is listed:\n%s", output)
	}
	first := readFile(t, "b.toml")
	if expect(t, accepting+" --update-baseline", 0); readFile(t, "b.toml") != first {
		t.Error("a second update changed the file")
	}
	added := []string{"# Agreed with the shop team.\n[[accept]]", "reason = \"\"\"\nTwo\nlines\"\"\"", "owner = 'reports' # until June", "expires = 2999-01-01"}
	writeFile(t, "b.toml", strings.Replace(strings.Replace(first, `reason = ""`+"\n", strings.Join(added[1:], "\n")+"\n", 1), "[[accept]]", added[0], 1))

	// The annotated finding worsens, and the other one is mended.
	drifted(t, "a varchar(99), b varchar(5)")
	expect(t, accepting, 1, "t.a", "stale or expired in the baseline: 2")
	expect(t, accepting+" --update-baseline --table t", 0, "1 accepted")
	updated := readFile(t, "b.toml")
	for _, text := range append(added, `source = "varchar(99)"`, `table = "u"`) {
		if !strings.Contains(updated, text) || strings.Contains(updated, `column = "b"`) {
			t.Fatalf("no %q in\n%s", text, updated)
		}
	}
	drifted(t, "a varchar(5), b varchar(5)")
	if expect(t, accepting+" --update-baseline", 0, "stale or expired in the baseline: 1"); readFile(t, "b.toml") != updated {
		t.Error("an annotated entry was removed")
	}
	if expect(t, "check postgres:source.sql --baseline b.toml --update-baseline --fail-on info", 0); readFile(t, "b.toml") != updated {
		t.Error("check removed what only compare can find")
	}
}

func TestCausesExpiryAndMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	drifted(t, "a varchar(9), b varchar(9)")
	const cause = "[[accept]]\nrule = 'type-loss'\nsource = 'VARCHAR(*)'\ntarget = 'varchar(5)'\ntable = 't*'\n"
	for _, c := range []struct {
		file, flags string
		code        int
		want        string
	}{
		{cause, "", 1, "1 error, 0 warnings, 2 accepted"},
		{cause + "expires = 2026-03-01", "--table t --as-of 2026-03-01T23:00:00Z", 0, "2 accepted"},
		{cause + "expires = '2026-03-01'", "--table t --as-of 2026-03-02 --all", 1, "expired after 2026-03-01"},
		{cause + "severity = 'warning'", "--table t", 1, "2 errors"},
		{cause + "expirs = 2026-03-01", "", 2, "did you mean expires"},
		{cause + "expires = 'soon'", "", 2, "b.toml:6"},
		{"[[accept]]\nrule = 'type-los'", "", 2, "b.toml:1: unknown rule"},
		{"[[accept]]\ntable = 't'", "", 2, "names no rule"},
		{"format_version = 2", "--update-baseline", 2, "newer than this release"},
	} {
		writeFile(t, "b.toml", c.file)
		if expect(t, accepting+" "+c.flags, c.code, c.want); readFile(t, "b.toml") != c.file {
			t.Errorf("the file was changed: %s", c.file)
		}
	}
}

func TestWhatWasNotReadIsNotAccepted(t *testing.T) {
	t.Chdir(t.TempDir())
	drifted(t, "a varchar(9) WHATEVER")
	expect(t, accepting+" --update-baseline", 1, "unreadable")
}

func TestUpdateKeepsTextThatLooksLikeFacts(t *testing.T) {
	t.Chdir(t.TempDir())
	drifted(t, "a varchar(9), b varchar(9)")
	expect(t, accepting+" --update-baseline", 0)
	const note = "reason = '''\ntable = \"old\"\n[[accept]]\n# 1'''\nseen = [\n  ['May'],\n]\n[accept.review]\nsource = \"mail\"\n"
	text := strings.Replace(readFile(t, "b.toml"), `reason = ""`+"\n\n", "'rows_at_risk' = 1_000\n"+note, 1)
	writeFile(t, "b.toml", strings.Replace(text, `column = "a"`, `"column" = """a"""`, 1))
	drifted(t, "a varchar(99), b varchar(9)")
	expect(t, accepting+" --update-baseline", 0)
	if expect(t, accepting, 0, "3 accepted"); !strings.Contains(readFile(t, "b.toml"), note) {
		t.Error(readFile(t, "b.toml"))
	}
}

func TestFindingThatTurnsSilentComesBack(t *testing.T) {
	t.Chdir(t.TempDir())
	drifted(t, "a varchar(5), b varchar(5), c int")
	expect(t, accepting+" --update-baseline", 0)
	writeFile(t, "b.toml", strings.ReplaceAll(readFile(t, "b.toml"), `"silent"`, `"stops"`))
	expect(t, accepting, 1, "t.c")
	expect(t, accepting+" --update-baseline", 0, "2 accepted")
	writeFile(t, "b.toml", strings.ReplaceAll(readFile(t, "b.toml"), `"silent"`, `"silnet"`))
	expect(t, accepting, 2, "effect cannot be")
}

func TestReportNeverReplacesTheBaseline(t *testing.T) {
	t.Chdir(t.TempDir())
	drifted(t, "a varchar(9)")
	writeFile(t, "b.toml", "# Ours.\n")
	if expect(t, accepting+" --update-baseline -o ./b.toml", 2, "over the baseline"); readFile(t, "b.toml") != "# Ours.\n" {
		t.Error("the baseline was changed")
	}
}
