package cases

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Report is the part of a JSON report that checks look at.
type Report struct {
	Findings []Finding
	Changes  []Change
	Steps    []Step
}

// Finding is what identifies a finding, without its wording.
type Finding struct {
	Rule     string
	Severity string
	Effect   string
	Table    string
	Column   string
}

// Change is a statement of a plan.
type Change struct {
	Handling string
}

// Step is a step of a runbook.
type Step struct {
	On  string
	Run string
}

const (
	severityInfo = "info"
	effectSilent = "silent"
	effectStops  = "stops"
)

var (
	severities = []string{"error", "warning", severityInfo}
	effects    = []string{effectSilent, effectStops, "unknown", "slow", "none"}
)

// ParseReport reads the output of --format json.
func ParseReport(text string) (Report, error) {
	var report Report
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		return Report{}, fmt.Errorf("not a JSON report: %w", err)
	}
	// Other JSON, such as a fleet's report, would seem to lack every finding.
	if report.Findings == nil {
		return Report{}, errors.New("not the JSON report of one source: it has no list of findings")
	}
	return report, nil
}

func (f Finding) String() string {
	object := strings.TrimSuffix(f.Table+"."+f.Column, ".")
	if object == "" {
		object = anyObject
	}
	return strings.Join([]string{f.Rule, object, f.Severity, f.Effect}, " ")
}

// isHarmful reports whether the finding is an error or a warning.
func (f Finding) isHarmful() bool { return f.Severity != severityInfo }
