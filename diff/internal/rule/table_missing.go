package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

// TableMissing is the rule table-missing.
var TableMissing = &Rule{
	ID:           "table-missing",
	Summary:      "A source table has no target table",
	Severity:     finding.Error,
	SeverityText: "error; info if the sink creates it by itself",
	Problem:      "The first row written to it has nowhere to go.",
	Cure: "Create the table, load its rows from a consistent copy, and compare the row counts. " +
		"If it is not meant to be replicated, exclude it.",
	Errors:      []string{"OGG-00199", "OGG-00424", "ORA-00942", "MySQL 1146", "SQLSTATE 42P01"},
	NeedsTarget: true,

	destination: checkTableMissing,
}

func checkTableMissing(pass *Pass, pair *match.Pair) {
	if !pair.TargetIsMissing() {
		return
	}
	if pair.Destination.Delivery.CreatesTable {
		pass.ReportPair(pair, finding.Finding{
			Severity: finding.Info,
			Variant:  "created-by-sink",
			Source:   finding.FactTable,
			Target:   finding.FactAbsent,
			Message:  pair.Destination.Name.Name + " is not on the target. The sink creates it; compare again once it has.",
		})
		return
	}

	outcome := pair.Outcome(dialect.NoTable)
	f := pass.ReportPair(pair, finding.Finding{
		Severity: finding.Error,
		Effect:   outcome.Effect,
		Source:   finding.FactTable,
		Target:   finding.FactAbsent,
		Message:  fmt.Sprintf("%s is not on the target. Its first row %s.", pair.Destination.Name.Name, outcome.Text),
	})
	pass.Fix.CreateTable(f, pair)
}
