package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/schema"
)

// Unreadable is the rule unreadable.
var Unreadable = &Rule{
	ID:           "unreadable",
	Summary:      "A statement or catalog entry of a table in scope was not understood",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem: "What was not understood may be the very change that matters, so the table cannot be called clean. " +
		"The other tables are still compared.",
	Cure: "Correct the statement at the file and line given, read the database live, or leave the table out with --exclude.",

	server: checkUnreadable,
}

func checkUnreadable(pass *Pass) {
	for _, side := range pass.Match.Sides() {
		for _, gap := range side.Catalog.Gaps {
			if gap.Kind != schema.Unreadable || !isGapInScope(pass, side, gap) {
				continue
			}
			where := "The " + string(side.Place)
			if gap.Location.File != "" {
				where = gap.Location.String()
			}
			f := pass.Report(finding.Finding{
				Severity: finding.Error,
				Effect:   finding.Unknown,
				Schema:   gap.Table.Schema,
				Table:    gap.Table.Name,
				Object:   gap.Object,
				Message:  where + ": " + gap.Reason + ".",
				Location: gap.Location,
			})
			f.SetFact(side.Place, finding.FactNotUnderstood)
		}
	}
}

func isGapInScope(pass *Pass, side *match.Side, gap schema.Gap) bool {
	switch {
	case gap.Table.Name == "":
		return true // it may concern any table
	case side.IsSource():
		return pass.Match.InScope(gap.Table)
	}
	return pass.Match.TargetInScope(gap.Table)
}
