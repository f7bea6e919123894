package report

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

func TestVerdict(t *testing.T) {
	r := &diff.Report{
		Settings: diff.Settings{FailOn: diff.Error},
		Summary:  diff.Summary{Tables: 1, Error: 1, Warning: 2, Info: 3, Accepted: 4},
		Changes:  []diff.Change{},
		Findings: []diff.Finding{
			{Severity: diff.Error, Effect: diff.Silent},
			{Severity: diff.Warning, Effect: diff.Silent, Rule: staleBaselineRule},
		},
	}
	expectText(t, verdictFor(r, Options{}).String(), "FAIL: the change adds 1 error (1 silent), 2 warnings, 3 info (--all lists them), "+
		"4 accepted in 1 table; stale or expired in the baseline: 1.")
	expectText(t, verdictOf(&diff.Report{Summary: diff.Summary{Info: 1}}).String(), "PASS: 0 errors, 0 warnings, 1 info.")
}

func TestCaveatsShareTheirReason(t *testing.T) {
	r := &diff.Report{Settings: diff.Settings{RulesOff: []string{"x", "y"}}}
	for _, what := range strings.Fields("a b c d e f") {
		r.NotChecked = append(r.NotChecked, schema.Caveat{What: what, Why: "no right"})
	}
	expectText(t, strings.Join(caveats(r), "\n"), "a; b; c; d; 2 more: no right\nx, y: switched off")
}

func TestProcessesFollowTheirTrails(t *testing.T) {
	expectInOrder(t, written(t, chainReport(), Options{Format: "markdown"}),
		"The chain is not drained.",
		"| extract E | RUNNING | 2h |  | aa 1; bb 2 |\n| -&gt; pump P | - | - |  |  |\n| --&gt; replicat R |")
}
