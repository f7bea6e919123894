package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/schema"
)

// MissingGrant is the rule missing-grant.
var MissingGrant = &Rule{
	ID:           "missing-grant",
	Summary:      "A live read was refused something that the rules need",
	Severity:     finding.Error,
	SeverityText: "error if tables or columns may be hidden, else warning",
	Problem: "Catalog views leave out what the login has no privilege on, without a word. " +
		"A hidden table looks like one that does not exist.",
	Cure:   "Ask for the GRANT that the finding gives. None of them allows a write.",
	Errors: []string{"ORA-00942", "ORA-01031"},

	server: checkGrants,
}

func checkGrants(pass *Pass) {
	for _, side := range pass.Match.Sides() {
		for _, gap := range side.Catalog.Gaps {
			if !refusalMatters(pass, side, gap) {
				continue
			}
			f := pass.Report(finding.Finding{
				Severity: finding.ErrorUnless(gap.Kind != schema.Hidden),
				Effect:   finding.Unknown,
				Object:   gap.Object,
				Message:  fmt.Sprintf("On the %s, %s. Ask for: %s", side.Place, gap.Reason, gap.Grant),
			})
			f.SetFact(side.Place, finding.FactRefused)
			pass.Fix.Grant(f, side, gap.Grant)
			pass.NotChecked(fmt.Sprintf("%s on the %s", gap.Object, side.Place), "the login may not read all of it")
		}
	}
}

// refusalMatters reports whether a gap is a refusal of something that this run needs from this side.
func refusalMatters(pass *Pass, side *match.Side, gap schema.Gap) bool {
	switch gap.Kind {
	case schema.Unreadable:
		return false
	case schema.LoggingRefused:
		return side.IsSource()
	case schema.SpaceRefused:
		return !side.IsSource()
	case schema.ConstraintsRefused:
		return pass.Target != nil
	}
	return true
}
