package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
)

// BaselineStale is the rule baseline-stale.
var BaselineStale = &Rule{
	ID:           "baseline-stale",
	Summary:      "An accepted finding is gone, or its acceptance has expired",
	Severity:     finding.Info,
	SeverityText: "info",
	Problem: "An entry that accepts nothing would hide the finding if it came back. " +
		"When an entry expires, its findings return.",
	Cure: "Remove the entry, or mend the drift; or give the entry a later date.",
}
