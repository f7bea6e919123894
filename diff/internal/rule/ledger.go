package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/ddl/migration"
)

// quietLedger lowers to info the findings on a migration tool's own table, unless its rows are known to meet the fault.
// Such a table says what was run on its own side, so it is seldom meant to be replicated, or to be the same on both.
func quietLedger(c *match.Comparison, t *match.Table, findings []*finding.Finding) {
	if !migration.IsLedger(t.Source.Name) {
		return
	}
	isNotInFiles := c.Target != nil && c.Target.IsFromMigrations() && !t.HasTarget()
	isReplicated := c.Pipeline.Kind != "" && t.Flows() && !isNotInFiles
	for _, f := range findings {
		if f.Severity == finding.Info || isReplicated && f.Severity == finding.Error {
			continue
		}
		f.Severity = finding.Info
		f.Message += " The table is a migration tool's own record."
	}
}
