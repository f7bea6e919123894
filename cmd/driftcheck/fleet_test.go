package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/report"
)

func writeFleetOfThree(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, config.FileName, fmt.Sprintf(`baseline = "b.toml"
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
	writeFleetOfThree(t)
	expect(t, "compare", exitUnchecked, "1 passed, 1 failed and 1 could not be checked", "pair down:")
	expect(t, "compare -f sql", exitUnchecked, "choose its pair")

	for _, format := range report.Formats() {
		if format == "sql" {
			continue
		}
		code, stdout, stderr := driftcheck("compare", "-f", format)
		namesBoth := strings.Contains(stdout, "down") && strings.Contains(stdout, "drifted")
		if code != exitUnchecked || !namesBoth || strings.Contains(stdout+stderr, "hunter2") {
			t.Errorf("%s: exit %d\n%s%s", format, code, stdout, stderr)
		}
	}

	_, stdout, _ := driftcheck("compare", "-f", "json")
	if err := cases.MeetsSchema("report", stdout); err != nil {
		t.Error(err)
	}
}

func TestChoosingPairs(t *testing.T) {
	writeFleetOfThree(t)
	expect(t, "compare --pair clean", exitClean)
	expect(t, "compare --pair drifted -f sql", exitFindings, "ALTER TABLE")
	expect(t, "check --pair drifted", exitClean, "Pair: drifted")
	expect(t, "compare --pair claen", exitUnchecked, "did you mean clean")

	expect(t, "compare --update-baseline", exitUnchecked, "2 passed")
	expect(t, "compare --pair clean --pair dr* --update-baseline", exitClean, "4 accepted")
	if text := readFile(t, "b.toml"); strings.Count(text, `pair = "drifted"`) != 4 {
		t.Error(text)
	}
}

func TestPairsAreReadFromTheFilesFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SIDE", "target")
	writeDriftedPair(t, "a varchar(5), b varchar(5)")
	writeFile(t, "only.txt", "u\n")
	writeFile(t, config.FileName, `exclude = ["u"]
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

	expect(t, "compare --pair all", exitFindings, "u.n")
	expect(t, "compare --pair all --table t", exitClean)
	if output := expect(t, "compare --pair secret", exitUnchecked, "neither a file nor a URL"); strings.Contains(output, "hunter2") {
		t.Error(output)
	}
}

func TestAnEntryHoldsOnlyForItsPairs(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDriftedPair(t, "a varchar(5), b varchar(5)")
	const pair = `{ source = 'postgres:source.sql', target = 'postgres:target.sql', rules.type-loss = 'error' }`
	writeFile(t, config.FileName, "baseline = 'b.toml'\nrules.type-loss = 'warning'\npair.eu = "+pair+"\npair.us = "+pair)

	// The entry that is shared accepts a warning, and each pair makes that an error.
	expect(t, compareWithBaseline+" --update-baseline", exitClean, "1 accepted")
	expect(t, "compare --pair eu --update-baseline", exitClean)
	expect(t, "compare --pair us", exitFindings, "u.n")

	writeFile(t, "b.toml", "[[accept]]\npair = 'e*'\nrule = 'type-loss'")
	expect(t, "compare", exitFindings, "1 passed, 1 failed")
}

func TestMetricsTellOfADatabaseThatCannotBeReached(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "m.prom", "driftcheck_failed 0\n")
	address := "127.0.0.1:" + cases.HangUpPort(t) + "/shop"
	expect(t, "compare postgres://app:hunter2@"+address+" "+shopTarget+" -o m.prom", exitUnchecked, "cannot connect")

	metrics := readFile(t, "m.prom")
	pair := `{pair="postgres://app@` + address + " → " + shopTarget + `"}`
	for _, want := range []string{"driftcheck_checked" + pair + " 0", "driftcheck_failed" + pair + " 1", "cannot connect"} {
		if !strings.Contains(metrics, want) || strings.Contains(metrics, "hunter2") {
			t.Errorf("want %s, and no password, in:\n%s", want, metrics)
		}
	}
}
