package main

import (
	"fmt"
	"strings"
	"testing"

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
`, shopSource, shopTarget, rudePort(t)))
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
		if faults := schemaFaults("report", stdout); format == "json" && faults != nil {
			t.Error(faults)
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
