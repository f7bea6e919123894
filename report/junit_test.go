package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

func TestJUnitCountsItsFailures(t *testing.T) {
	r := awkwardPlan(t)
	for failOn, want := range map[diff.Severity]int{diff.Error: len(awkwardNames), diff.Never: 0} {
		r.Settings.FailOn = failOn
		text := written(t, r, Options{Format: "junit"})
		var document junitDocument
		if err := xml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}

		suite := document.Suites[0]
		if suite.Failures != want || strings.Count(text, "<failure ") != want || suite.Tests != len(suite.Cases) {
			t.Errorf("failing on %s, want %d failures: %+v", failOn, want, suite)
		}
		expectText(t, suite.Cases[5].Name, "column-missing t."+awkwardNames[4])
	}
}

func TestJUnitNamesEachCaseOnce(t *testing.T) {
	r := narrowed(t, 1)
	r.Accepted = []diff.Accepted{{Finding: r.Findings[0], Reason: "known"}}
	expectInOrder(t, written(t, r, Options{Format: "junit"}),
		`"type-loss t0.n"`, "<failure", `"type-loss t0.n (2)"`, `<skipped message="accepted: known"`)
}
