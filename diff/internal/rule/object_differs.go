package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
)

// ObjectDiffers is the rule object-differs, which package exact reports.
var ObjectDiffers = &Rule{
	ID:           "object-differs",
	Summary:      "With --exact: an object is on only one side, or has other attributes on the other",
	Severity:     finding.Error,
	SeverityText: "error; info for a comment, an owner or a grant",
	Problem:      "What was tried on one copy of the schema may fail, or run otherwise, on the other.",
	Cure:         "Run the script, which makes the target equal to the source; or accept the difference in a baseline.",
	NeedsTarget:  true,
}
