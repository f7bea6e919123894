package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
)

// TableExtra is the rule table-extra.
var TableExtra = &Rule{
	ID:           "table-extra",
	Summary:      "A target table has no source table",
	Severity:     finding.Info,
	SeverityText: "info",
	Problem:      "Nothing writes to it, so it does no harm; but if its source was dropped or renamed, its rows are stale.",
	Cure:         "Drop it when nothing reads it any more. driftcheck never does.",
	NeedsTarget:  true,

	whole: checkExtraTables,
}

func checkExtraTables(pass *Pass) {
	if pass.Target == nil {
		return
	}
	// The local table behind a distributed one is fed through it.
	isLocal := map[string]bool{}
	for _, t := range pass.Target.Catalog.Tables {
		if t.Layout != nil {
			isLocal[t.Layout.Local.Name] = true
		}
	}

	for _, t := range pass.Target.Catalog.Tables {
		mayBeFed := len(pass.Match.Feeders(t)) > 0 || isLocal[t.Name] || pass.Source.IsUnread(t.Name)
		if mayBeFed || !pass.Match.TargetInScope(t.ID()) || pass.Pipeline.OwnsTable(t) {
			continue
		}
		pass.ReportTargetTable(t, finding.Finding{
			Severity: finding.Info,
			Source:   finding.FactAbsent,
			Target:   finding.FactTable,
			Message:  t.Name + " is only on the target.",
		})
	}
}
