package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/report"
)

func fleetOfThree(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, configName, fmt.Sprintf(`baseline = "b.toml"
[pair.clean]
source = '%[1]s'
target = '%[2]s'
tables = ["customers"]
[pair.down]
source = "postgres://app:hunter2@127.0.0.1:%[3]s/shop"
target = '%[2]s'
[pair.drifted]
source = '%[1]s'
target = '%[2]s'
`, shopSource, shopTarget, cases.HangUpPort(t)))
	writeFile(t, "b.toml", "")
}

func TestOnePairHidesNoOther(t *testing.T) {
	fleetOfThree(t)
	expect(t, "compare", 2, "1 passed, 1 failed and 1 could not be checked", "pair down:")
	for _, format := range report.Formats() {
		if format == "sql" {
			expect(t, "compare -f sql", 2, "choose its pair")
			continue
		}
		code, stdout, stderr := driftcheck("compare", "-f", format)
		if code != 2 || !strings.Contains(stdout, "down") || !strings.Contains(stdout, "drifted") || strings.Contains(stdout+stderr, "hunter2") {
			t.Errorf("%s: exit %d\n%s%s", format, code, stdout, stderr)
		}
		if err := cases.MeetsSchema("report", stdout); format == "json" && err != nil {
			t.Error(err)
		}
	}
}

func TestChoosingPairs(t *testing.T) {
	fleetOfThree(t)
	expect(t, "compare --pair clean", 0)
	expect(t, "compare --pair drifted -f sql", 1, "ALTER TABLE")
	expect(t, "check --pair drifted", 0, "Pair: drifted")
	expect(t, "compare --pair claen", 2, "did you mean clean")
	expect(t, "compare --update-baseline", 2, "2 passed")
	expect(t, "compare --pair clean --pair dr* --update-baseline", 0, "4 accepted")
	if text := readFile(t, "b.toml"); strings.Count(text, `pair = "drifted"`) != 4 {
		t.Error(text)
	}
}

func TestPairsAreReadFromTheFilesFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SIDE", "target")
	drifted(t, "a varchar(5), b varchar(5)")
	writeFile(t, "only.txt", "u\n")
	writeFile(t, configName, `exclude = ["u"]
[pair.all]
source = "postgres:source.sql"
target = "postgres:${SIDE}.sql"
exclude = []
tables_from = ["only.txt"]
[pair.secret]
source = "scott/hunter2@orcl"
`)
	if err := os.Mkdir("below", 0o777); err != nil {
		t.Fatal(err)
	}
	t.Chdir("below")
	expect(t, "compare --pair all", 1, "u.n")
	expect(t, "compare --pair all --table t", 0)
	if output := expect(t, "compare --pair secret", 2, "neither a file nor a URL"); strings.Contains(output, "hunter2") {
		t.Error(output)
	}
}

func TestSharedEntries(t *testing.T) {
	t.Chdir(t.TempDir())
	drifted(t, "a varchar(5), b varchar(5)")
	const sides = "source = 'postgres:source.sql'\ntarget = 'postgres:target.sql'\n"
	writeFile(t, configName, "baseline = 'b.toml'\nrules.type-loss = 'warning'\n[pair.eu]\nrules.type-loss = 'error'\n"+sides+"[pair.us]\nrules.type-loss = 'error'\n"+sides)
	expect(t, accepting+" --update-baseline", 0, "1 accepted")
	expect(t, "compare --pair eu --update-baseline", 0)
	expect(t, "compare --pair us", 1, "u.n")
	writeFile(t, "b.toml", "[[accept]]\npair = 'e*'\nrule = 'type-loss'")
	expect(t, "compare", 1, "1 passed, 1 failed")
}

func TestSlipsAreRefusedAndNotRepeated(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, configName, "[db.a]\nurl = 'a.sql'\npassword_env = 'hunter2!'")
	writeFile(t, "set.toml", "[pair.set]\nsource = 'a.sql'\nexclud = ['a']")
	for line, want := range map[string]string{"check a": "just the name", "check a --set password:hunter2": "--set password has", "check -c set.toml": "did you mean exclude", "completion bsah": "did you mean bash", "help compar": "compare"} {
		if output := expect(t, line, 2, want); strings.Contains(output, "hunter2") {
			t.Error(output)
		}
	}
}
