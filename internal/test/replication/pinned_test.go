package replication

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

// pinnedMisses reads a run's lines of "pair: miss". A line that starts with # is a comment.
func pinnedMisses(t *testing.T, r run) map[string]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "misses", r.name+".txt"))
	if err != nil {
		t.Fatal(err)
	}

	pinned := map[string]string{}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		name, miss, found := strings.Cut(line, ": ")
		if !found {
			t.Fatalf("%s: %q does not read pair: miss", r.name, line)
		}
		pinned[name] = miss
	}
	return pinned
}

func allRuns() []run {
	runs := []run{postgresRun()}
	for _, r := range mysqlRuns() {
		runs = append(runs, r.run)
	}
	return runs
}

// A miss that is pinned under a wrong name, or under a name that two pairs share, would never be checked.
func TestEachPinnedMissNamesOnePair(t *testing.T) {
	for _, r := range allRuns() {
		names := map[string]bool{}
		for _, p := range slices.Concat(r.shapes, r.types) {
			if names[p.name] {
				t.Errorf("%s has two pairs named %q", r.name, p.name)
			}
			names[p.name] = true
		}

		for name := range pinnedMisses(t, r) {
			if !names[name] {
				t.Errorf("%s has no pair %q", r.name, name)
			}
		}
	}
}

func TestDriftsNameRealRules(t *testing.T) {
	known := map[string]bool{}
	for _, rule := range diff.Rules() {
		known[rule.ID] = true
	}

	for _, r := range allRuns() {
		for _, p := range r.shapes {
			for _, c := range p.drift {
				if at := slices.IndexFunc(c.rules, func(rule string) bool { return !known[rule] }); at >= 0 {
					t.Errorf("%s: there is no rule %s", p.name, c.rules[at])
				}
			}
		}
	}
}
