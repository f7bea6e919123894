package report

import (
	"strings"

	"github.com/driftcheck/driftcheck/diff"
)

// status says which list of a report a finding is in. Only a new one counts towards the exit code.
type status string

const (
	statusNew      status = "new"
	statusExisting status = "existing"
	statusAccepted status = "accepted"
)

// listedFinding is a finding in a format that has one list for all of them.
type listedFinding struct {
	finding *diff.Finding
	status  status
	// reason says why a finding that is not new does not count.
	reason string
}

func listFindings(r *diff.Report) []listedFinding {
	list := make([]listedFinding, 0, len(r.Findings)+len(r.Existing)+len(r.Accepted))
	for i := range r.Findings {
		list = append(list, listedFinding{finding: &r.Findings[i], status: statusNew})
	}
	for i := range r.Existing {
		list = append(list, listedFinding{
			finding: &r.Existing[i],
			status:  statusExisting,
			reason:  "it was there before the change",
		})
	}
	for i := range r.Accepted {
		accepted := &r.Accepted[i]
		list = append(list, listedFinding{
			finding: &accepted.Finding,
			status:  statusAccepted,
			reason:  strings.TrimSpace(accepted.Reason + " " + accepted.Ticket),
		})
	}
	return list
}

// fails reports whether the finding alone would fail a report with these settings.
func (l listedFinding) fails(settings diff.Settings) bool {
	alone := diff.Report{Settings: settings, Findings: []diff.Finding{{Severity: l.finding.Severity}}}
	return l.status == statusNew && alone.Failed()
}
