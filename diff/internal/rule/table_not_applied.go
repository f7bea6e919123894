package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var tableNotApplied = &Rule{
	ID:           "table-not-applied",
	Summary:      "A table is captured but never mapped",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem:      "Its changes travel all the way, and the applying process passes over them with no message.",
	Cure:         "Map it and load it afresh; or exclude it by name.",

	problems: []pipeline.ProblemKind{pipeline.NeverApplied},
	route:    checkApplied,
}

func checkApplied(pass *Pass, t *match.Table) {
	if stage := t.BlockedAt(); stage != nil && stage.Role == pipeline.Applies && !t.Route.Excluded {
		reportBlocked(pass, t, stage)
	}
}
