package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

func TestSARIFPointsAtTheStatement(t *testing.T) {
	var log sarifLog
	if err := json.Unmarshal([]byte(written(t, awkwardPlan(t), Options{Format: "sarif"})), &log); err != nil {
		t.Fatal(err)
	}

	result := log.Runs[0].Results[5]
	want := sarifPhysical{Artifact: sarifArtifact{URI: "db%20dir/v1.sql"}, Region: sarifRegion{StartLine: 6}}
	if got := *result.Locations[0].Physical; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	expectText(t, result.Level, "error")
	expectInOrder(t, result.Message.Text, `{{noformat}}\[a|b\]`)
}

func TestSARIFHoldsTheWorstNewFindings(t *testing.T) {
	r := narrowed(t, 1)
	r.Accepted = []diff.Accepted{{Finding: r.Findings[0]}}
	r.Findings = append(slices.Repeat([]diff.Finding{{Severity: diff.Info}}, mostResults), r.Findings...)

	text := written(t, r, Options{Format: "sarif"})
	expectInOrder(t, text, "the last 1 finding")
	if results := strings.Count(text, `"ruleId"`); results != mostResults {
		t.Errorf("%d results", results)
	}
	if errors := strings.Count(text, `"ruleId": "type-loss"`); errors != 1 {
		t.Errorf("the error is there %d times", errors)
	}
}
