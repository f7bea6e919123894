package rule

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match/matchtest"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// What each rule finds is tested by the cases in fixtures/cases, which need one that fires and a near miss for each.

func TestRulesDescribeThemselves(t *testing.T) {
	for _, r := range All {
		if Find(r.ID) != r {
			t.Errorf("%s is in the list twice", r.ID)
		}
		if r.Summary == "" || r.Problem == "" || r.Cure == "" {
			t.Errorf("%s lacks a part of its description", r.ID)
		}
		if r.Severity == "" || !strings.HasPrefix(r.SeverityText, string(r.Severity)) {
			t.Errorf("%s has the severity %q, and says %q", r.ID, r.Severity, r.SeverityText)
		}
		looksAtTarget := r.destination != nil || r.pair != nil || r.column != nil
		if looksAtTarget && !r.NeedsTarget {
			t.Errorf("%s looks at the target, and does not say that it needs one", r.ID)
		}
	}
}

func TestEachKindOfProblemHasOneRule(t *testing.T) {
	for kind := range pipeline.ProblemKinds {
		var ids []string
		for _, r := range All {
			if slices.Contains(r.problems, kind) {
				ids = append(ids, r.ID)
			}
		}
		if len(ids) != 1 {
			t.Errorf("problems of kind %d are reported by %q", kind, ids)
		}
	}
}

func rulesThatFire(t *testing.T, source, target string, off ...string) []string {
	t.Helper()
	options := Options{Off: map[string]bool{}}
	for _, id := range off {
		options.Off[id] = true
	}
	var ids []string
	for _, f := range Run(matchtest.Build(t, source, target, matchtest.Options("goldengate")), options).Findings {
		if f.Severity != finding.Info {
			ids = append(ids, f.Rule)
		}
	}
	return ids
}

func TestOneCauseIsNotPassedOnWhenItsRuleIsOff(t *testing.T) {
	const source = "oracle: CREATE TABLE t (id INT PRIMARY KEY, v INT NOT NULL);"
	const target = "oracle: CREATE TABLE t (id INT NOT NULL, v INT PRIMARY KEY);"
	if got := rulesThatFire(t, source, target); !slices.Equal(got, []string{"key-mismatch"}) {
		t.Errorf("a key that can repeat gives %q", got)
	}
	if got := rulesThatFire(t, source, target, "key-mismatch"); got != nil {
		t.Errorf("with its rule off, it gives %q", got)
	}
}
