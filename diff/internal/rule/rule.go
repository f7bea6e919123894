package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// Rule is a description and its checks.
type Rule struct {
	ID string
	// Summary says when it fires.
	Summary string
	// Severity is the usual one when no pipeline is named. SeverityText says so in words, with the exceptions.
	Severity     finding.Severity
	SeverityText string
	// Problem says what goes wrong, and Cure what to do.
	Problem string
	Cure    string
	// Errors are the errors that its findings predict.
	Errors []string
	// NeedsTarget is set when a check of the source alone cannot show that one of its findings is gone.
	NeedsTarget bool

	// problems are the kinds of a pipeline's own problems that it reports.
	problems []pipeline.ProblemKind

	// The checks run in this order, and any may be nil.

	// server runs once, before the tables.
	server func(*Pass)
	// route sees every source table in scope. The other checks see only those that get through the pipeline.
	route func(*Pass, *match.Table)
	// destination sees every delivery, even one that reaches no table.
	destination func(*Pass, *match.Pair)
	// pair sees a source table with each of its target tables, and column the columns that both have.
	pair   func(*Pass, *match.Pair)
	column func(*Pass, *match.ColumnPair)
	// table sees a source table, whether or not there is a target.
	table func(*Pass, *match.Facts)
	// whole runs once, after the tables.
	whole func(*Pass)
}

// Find returns the rule with an id, or nil.
func Find(id string) *Rule {
	for _, r := range All {
		if r.ID == id {
			return r
		}
	}
	return nil
}
