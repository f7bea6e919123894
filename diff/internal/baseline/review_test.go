package baseline

import (
	"testing"
	"time"
)

func TestReviewAcceptsNoWorseThanWasAccepted(t *testing.T) {
	file, err := Parse("b.toml", `
[[accept]]
rule = "type-loss"
table = "ord*"
severity = "warning"
effect = "stops"
expires = 2026-06-30
`)
	if err != nil {
		t.Fatal(err)
	}
	june := time.Date(2026, 6, 30, 12, 0, 0, 0, time.UTC)
	tests := []struct {
		found    Facts
		today    time.Time
		accepted bool
	}{
		{Facts{Rule: "type-loss", Table: "ORDERS", Severity: "warning", Effect: "stops"}, june, true},
		{Facts{Rule: "type-loss", Table: "ORDERS", Severity: "warning", Effect: "stops"}, june.AddDate(0, 0, 1), false},
		{Facts{Rule: "type-loss", Table: "ORDERS", Severity: "error", Effect: "stops"}, june, false},
		{Facts{Rule: "type-loss", Table: "ORDERS", Severity: "warning", Effect: "silent"}, june, false},
		{Facts{Rule: "type-loss", Table: "ITEMS", Severity: "warning", Effect: "stops"}, june, false},
	}
	for _, test := range tests {
		if accepted := file.Review("").Accepting(test.found, test.today) != nil; accepted != test.accepted {
			t.Errorf("%+v on %s: accepted is %v", test.found, test.today.Format(time.DateOnly), accepted)
		}
	}
}
