package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
)

var charsetLoss = &Rule{
	ID:           "charset-loss",
	Summary:      "The target cannot encode some source characters",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem:      "A character outside the target's character set stops the pipeline, or is stored as a question mark.",
	Cure: "Convert the column to Unicode. " +
		"Where the character set belongs to the database, use a national type or a Unicode database.",
	Errors:      []string{"OGG-03517", "MySQL 1366", "SQLSTATE 22P05"},
	NeedsTarget: true,

	column: checkCharsetLoss,
}

func checkCharsetLoss(pass *Pass, column *match.ColumnPair) {
	types := column.Types
	// A refusal is one cause, and belongs to the types if they lose something too.
	isTypeRefused := types.IsRefused() && len(types.TypeLosses) > 0
	if len(types.CharsetLosses) == 0 || isTypeRefused {
		return
	}
	facts := finding.Finding{Source: pass.Source.CharsetName(types.Source), Target: pass.Target.CharsetName(types.Target)}
	reportLosses(pass, column, facts, types.CharsetLosses)
}
