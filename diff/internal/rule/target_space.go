package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var targetSpace = &Rule{
	ID:           "target-space",
	Summary:      "The target's tablespace is nearly full and cannot extend, or its quota is",
	Severity:     finding.Warning,
	SeverityText: "warning",
	Problem: "At 90% of the most that its data files can reach, a tablespace that holds replicated tables is about to " +
		"refuse rows. Only a live read shows this.",
	Cure:        "Add a data file, let one extend, or raise the quota.",
	Errors:      []string{"ORA-01653", "ORA-01688", "ORA-01536"},
	NeedsTarget: true,

	whole: checkTargetSpace,
}

// fullTenths is how many tenths of its room a tablespace has used when it is nearly full.
const fullTenths = 9

func checkTargetSpace(pass *Pass) {
	if pass.Target == nil {
		return
	}
	for _, space := range pass.Target.Catalog.Tablespaces {
		isNearlyFull := space.MaxBytes > 0 && space.UsedBytes >= space.MaxBytes/10*fullTenths
		if isNearlyFull && holdsReplicatedTable(pass, space) {
			reportFullSpace(pass, space)
		}
	}
}

func holdsReplicatedTable(pass *Pass, space schema.Tablespace) bool {
	return slices.ContainsFunc(pass.Target.Catalog.Tables, func(t *schema.Table) bool {
		countsAgainstIt := space.Owner == "" || space.Owner == t.Schema
		return countsAgainstIt && slices.Contains(t.Tablespaces, space.Name) && len(pass.Match.Feeders(t)) > 0
	})
}

func reportFullSpace(pass *Pass, space schema.Tablespace) {
	const mebibyte = 1 << 20
	subject := "Tablespace " + space.Name
	stops := pass.Match.StopsWith(pass.Target.Dialect.React(dialect.NoSpace, value.Domain{}).Code)
	advice := "add a data file to " + space.Name + ", or let one extend"
	if isQuota := space.Owner != ""; isQuota {
		subject = space.Owner + "'s quota on " + space.Name
		stops = pass.Match.Stops()
		advice = "raise " + subject
	}

	percent := space.UsedBytes * 100 / space.MaxBytes
	left := max(space.MaxBytes-space.UsedBytes, 0) / mebibyte
	f := pass.Report(finding.Finding{
		Severity: finding.Warning,
		Effect:   finding.Stops,
		Object:   schema.Name{Schema: space.Owner, Name: space.Name}.String(),
		Target:   finding.FactNearlyFull,
		Message: fmt.Sprintf("%s is %d%% full, with %d MiB left to grow into. When that is gone, the next row %s.",
			subject, percent, left, stops),
	})
	pass.Fix.Advise(f, advice)
}
