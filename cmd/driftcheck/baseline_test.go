package main

import (
	"strings"
	"testing"
)

const (
	compareWithBaseline = "compare postgres:source.sql postgres:target.sql --baseline b.toml"
	updateBaseline      = compareWithBaseline + " --update-baseline"
	emptyReason         = `reason = ""` + "\n"
)

// writeDriftedPair gives the source's t these columns, and the target's t two of varchar(5). u.n is always a loss.
func writeDriftedPair(t *testing.T, columns string) {
	writeFile(t, "source.sql", "CREATE TABLE t (id int PRIMARY KEY, "+columns+"); CREATE TABLE u (id int PRIMARY KEY, n bigint);")
	writeFile(t, "target.sql", "CREATE TABLE t (id int PRIMARY KEY, a varchar(5), b varchar(5)); CREATE TABLE u (id int PRIMARY KEY, n int);")
}

// editBaseline replaces the first place where the file has a text, as a person would.
func editBaseline(t *testing.T, old, replacement string) {
	t.Helper()
	text := readFile(t, "b.toml")
	if !strings.Contains(text, old) {
		t.Fatalf("no %q in\n%s", old, text)
	}
	writeFile(t, "b.toml", strings.Replace(text, old, replacement, 1))
}

func TestUpdateAcceptsAllAndThenChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(9), b varchar(9)")
	expect(t, compareWithBaseline, exitUnchecked, "write it with --update-baseline")
	if output := expect(t, updateBaseline, exitClean, "3 accepted"); strings.Contains(output, "type-loss") {
		t.Errorf("an accepted finding is listed:\n%s", output)
	}

	first := readFile(t, "b.toml")
	expect(t, updateBaseline, exitClean)
	wantFile(t, "b.toml", first)
}

func TestUpdateKeepsWhatPeopleAdded(t *testing.T) {
	const (
		comment = "# Agreed with the shop team.\n[[accept]]"
		keys    = "reason = \"\"\"\nTwo\nlines\"\"\"\nowner = 'reports' # until June\nexpires = 2999-01-01\n"
	)
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(9), b varchar(9)")
	expect(t, updateBaseline, exitClean)
	editBaseline(t, emptyReason, keys)
	editBaseline(t, "[[accept]]", comment)

	// The annotated finding worsens, and the other one is mended.
	writeDriftedPair(t, "a varchar(99), b varchar(5)")
	expect(t, compareWithBaseline, exitFindings, "t.a", "stale or expired in the baseline: 2")
	expect(t, updateBaseline+" --table t", exitClean, "1 accepted")
	updated := readFile(t, "b.toml")
	for _, text := range []string{comment, keys, `source = "varchar(99)"`, `table = "u"`} {
		if !strings.Contains(updated, text) {
			t.Errorf("no %q in\n%s", text, updated)
		}
	}
	if strings.Contains(updated, `column = "b"`) {
		t.Errorf("the entry of a mended finding is left in\n%s", updated)
	}

	// An annotated entry stays when its finding is gone.
	writeDriftedPair(t, "a varchar(5), b varchar(5)")
	expect(t, updateBaseline, exitClean, "stale or expired in the baseline: 1")
	wantFile(t, "b.toml", updated)

	// check removes nothing that only compare can find.
	expect(t, "check postgres:source.sql --baseline b.toml --update-baseline --fail-on info", exitClean)
	wantFile(t, "b.toml", updated)
}

func TestCausesExpiryAndMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(9), b varchar(9)")
	const cause = "[[accept]]\nrule = 'type-loss'\nsource = 'VARCHAR(*)'\ntarget = 'varchar(5)'\ntable = 't*'\n"

	tests := []struct {
		file, flags string
		code        int
		want        string
	}{
		{cause, "", exitFindings, "1 error, 0 warnings, 2 accepted"},
		{cause + "expires = 2026-03-01", "--table t --as-of 2026-03-01T23:00:00Z", exitClean, "2 accepted"},
		{cause + "expires = '2026-03-01'", "--table t --as-of 2026-03-02 --all", exitFindings, "expired after 2026-03-01"},
		{cause + "severity = 'warning'", "--table t", exitFindings, "2 errors"},
		{cause + "expirs = 2026-03-01", "", exitUnchecked, "did you mean expires"},
		{cause + "expires = 'soon'", "", exitUnchecked, "b.toml:6"},
		{"[[accept]]\nrule = 'type-los'", "", exitUnchecked, "b.toml:1: unknown rule"},
		{"[[accept]]\ntable = 't'", "", exitUnchecked, "names no rule"},
		{"format_version = 2", "--update-baseline", exitUnchecked, "newer than this release"},
		{"# Ours.\n", "--update-baseline -o ./b.toml", exitUnchecked, "over the baseline"},
	}
	for _, test := range tests {
		writeFile(t, "b.toml", test.file)
		expect(t, compareWithBaseline+" "+test.flags, test.code, test.want)
		wantFile(t, "b.toml", test.file)
	}
}

func TestWhatWasNotReadIsNotAccepted(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(9) WHATEVER")
	expect(t, updateBaseline, exitFindings, "unreadable")
}

func TestUpdateKeepsTextThatLooksLikeFacts(t *testing.T) {
	const note = "reason = '''\ntable = \"old\"\n[[accept]]\n# 1'''\nseen = [\n  ['May'],\n]\n[accept.review]\nsource = \"mail\"\n"
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(9), b varchar(9)")
	expect(t, updateBaseline, exitClean)
	editBaseline(t, emptyReason+"\n", "'rows_at_risk' = 1_000\n"+note)
	editBaseline(t, `column = "a"`, `"column" = """a"""`)

	writeDriftedPair(t, "a varchar(99), b varchar(9)")
	expect(t, updateBaseline, exitClean)
	expect(t, compareWithBaseline, exitClean, "3 accepted")
	if text := readFile(t, "b.toml"); !strings.Contains(text, note) {
		t.Error(text)
	}
}

func TestFindingThatTurnsSilentComesBack(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(5), b varchar(5), c int")
	expect(t, updateBaseline, exitClean)

	editBaseline(t, `"silent"`, `"stops"`)
	expect(t, compareWithBaseline, exitFindings, "t.c")
	expect(t, updateBaseline, exitClean, "2 accepted")

	editBaseline(t, `"silent"`, `"silnet"`)
	expect(t, compareWithBaseline, exitUnchecked, "effect cannot be")
}
