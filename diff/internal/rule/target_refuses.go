package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var targetRefuses = &Rule{
	ID: "target-refuses",
	Summary: "A target refuses or discards writes: it is read-only, keeps no rows, " +
		"has row security or an unusable key, or expires rows",
	Severity:     finding.Error,
	SeverityText: "error; warning if only some rows are hit",
	Problem:      "The columns fit, but the state of the table or its server stops each write, or throws its rows away.",
	Cure:         "End that state, and copy again the rows that were discarded.",
	NeedsTarget:  true,

	problems: []pipeline.ProblemKind{pipeline.RefusesWrites},
	Errors: []string{
		"ORA-12081", "ORA-25128", "ORA-01502", "ORA-14402", "ORA-16000", "MySQL 1290", "MySQL 1031", "SQLSTATE 25006",
	},
	pair: func(pass *Pass, pair *match.Pair) {
		checkObstacles(pass, pair)
		checkParents(pass, pair)
	},
}

func checkObstacles(pass *Pass, pair *match.Pair) {
	obstacles := pass.Target.Dialect.Obstacles
	if obstacles == nil {
		return
	}
	write := dialect.Write{
		Catalog:     pass.Target.Catalog,
		Table:       pair.Target,
		IsNative:    pass.Pipeline.IsNative,
		Login:       pass.Pipeline.ApplyUser,
		ActsAsOwner: pass.Pipeline.ActsAsTableOwner,
		InsertsOnly: pair.Table.Route.InsertsOnly,
	}
	if pair.Target.RowSecurity {
		write.Owner = pass.Target.OwnerOf(pair.Target)
	}
	if pass.Match.SameFamily() {
		write.Origin = pair.Source
	}

	for _, obstacle := range obstacles(write) {
		f := finding.Finding{
			Severity: finding.ErrorUnless(obstacle.SomeRows),
			Effect:   finding.Stops,
			Variant:  obstacle.Variant,
			Object:   obstacle.Object,
			Target:   obstacle.State,
			Message:  obstacle.Message,
		}
		if obstacle.Discards {
			f.Effect = finding.Silent
		}
		if obstacle.IsNote {
			f.Severity = finding.Info
			f.Effect = finding.Unknown
		}
		reported := pass.ReportPair(pair, f)
		if obstacle.Fix != nil {
			pass.Fix.Suggest(reported, pass.Target, pair.Target, obstacle.Advice, obstacle.Fix)
		} else {
			pass.Fix.Advise(reported, obstacle.Advice)
		}
	}
}

// checkParents looks at the foreign keys that applied rows are held to, and whose parent rows may not be there.
func checkParents(pass *Pass, pair *match.Pair) {
	if pass.Pipeline.Cascades == schema.Off {
		return
	}
	for i := range pair.Target.Constraints {
		k := &pair.Target.Constraints[i]
		if k.Kind != schema.ForeignKey || k.Disabled {
			continue
		}
		parent := pair.TargetParent(k)
		feeders := pass.Match.Feeders(parent)
		isWanted := func(feeder *match.Table) bool { return !feeder.Route.Excluded }
		switch {
		case len(feeders) == 0, parent == pair.Target:
		case !slices.ContainsFunc(feeders, isWanted):
			reportExcludedParent(pass, pair, k)
		case pass.Pipeline.OrdersPerTable && pass.First("order"):
			reportOrder(pass, pair, k)
		}
	}
}

func reportExcludedParent(pass *Pass, pair *match.Pair, k *schema.Constraint) {
	if pair.SourceConstraint(k) == nil {
		return // that is the finding of a constraint which only the target has
	}
	outcome := pair.Outcome(dialect.NoParent)
	f := pass.ReportPair(pair, finding.Finding{
		Severity: finding.Warning,
		Effect:   outcome.Effect,
		Variant:  "parent-excluded",
		Object:   k.Name,
		Source:   finding.FactLeftOut,
		Target:   constraintFact(k),
		Message: fmt.Sprintf("%s refers to %s, which the pipeline leaves out. A row for a new parent %s.",
			pair.Source.Name, k.References.Table.Name, outcome.Text),
	})
	pass.Fix.Advise(f, fmt.Sprintf("replicate %s too, or drop %s from the target's %s",
		k.References.Table.Name, constraintFact(k), pair.Target.Name))
}

// reportOrder speaks once for all the foreign keys of the target.
func reportOrder(pass *Pass, pair *match.Pair, k *schema.Constraint) {
	f := pass.Report(finding.Finding{
		Severity: finding.Info,
		Effect:   finding.Stops,
		Variant:  "order",
		Object:   "foreign keys",
		Target:   "in force",
		Message: fmt.Sprintf("The target enforces foreign keys, such as that of %s to %s, and the pipeline keeps the order of changes "+
			"only within a table. A row that arrives before its parent fails.", pair.Target.Name, k.References.Table.Name),
	})
	pass.Fix.Advise(f, "have the pipeline's sessions skip foreign keys, or drop them from the target until it takes over")
}
