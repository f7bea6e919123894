package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
)

// The rules on what only the course of a change shows, which packages plan and replay report.

// ChangeIgnored is the rule change-ignored.
var ChangeIgnored = &Rule{
	ID:           "change-ignored",
	Summary:      "A planned change does harm that the schemas will not show",
	Severity:     finding.Error,
	SeverityText: "error; warning if it depends on the rows",
	Problem: "A truncate, a dropped partition, a new column's default and a converted value change rows without logging them. " +
		"A rename that arrives as a new column or table leaves the old values behind.",
	Cure: "Make the same change on the target, in the runbook's order, or load the rows again.",
}

// ChangeRefused is the rule change-refused.
var ChangeRefused = &Rule{
	ID:           "change-refused",
	Summary:      "The pipeline or the target fails on a planned statement",
	Severity:     finding.Error,
	SeverityText: "error; warning if it only may fail",
	Problem:      "The statement has run on the source by then, so the pipeline stays down until the target is mended by hand.",
	Cure:         "Reword the statement, or make the pipeline pass it by and change the target yourself.",
}

// ChangeNeedsDrain is the rule change-needs-drain.
var ChangeNeedsDrain = &Rule{
	ID:           "change-needs-drain",
	Summary:      "Log that is unread when a planned change runs would be misdecoded",
	Severity:     finding.Error,
	SeverityText: "error; warning if the pipeline's settings are not known",
	Problem: "A record has column numbers. " +
		"One that was written before the change and is read after it gets the wrong names, or none.",
	Cure:   "Stop the writes and let the pipeline read all of the log first.",
	Errors: []string{"OGG-01028", "OGG-01161", "OGG-01163"},
}

// HistoryShifted is the rule history-shifted.
var HistoryShifted = &Rule{
	ID:           "history-shifted",
	Summary:      "Log records from that time do not decode with today's definition",
	Severity:     finding.Error,
	SeverityText: "error; warning or info if the values still land in their columns",
	Problem: "A log records column numbers, not names. " +
		"A reader that takes the names from today's dictionary puts old values into the wrong columns, or fails.",
	Cure: "Start from the earliest safe point and load the table afresh, or use a reader that keeps its own history of " +
		"the schema.",
}
