package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var targetRefuses = &Rule{
	ID:           "target-refuses",
	Summary:      "A target refuses or discards writes: it is read-only, keeps no rows, has row security or an unusable key, or expires rows",
	Severity:     finding.Error,
	SeverityText: "error; warning if only some rows are hit",
	Problem:      "The columns fit, but the state of the table or its server stops each write, or throws its rows away.",
	Cure:         "End that state, and copy again the rows that were discarded.",
	NeedsTarget:  true,

	problems: []pipeline.ProblemKind{pipeline.RefusesWrites},
	pair:     checkObstacles,
}

func checkObstacles(pass *Pass, pair *match.Pair) {
	obstacles := pass.Target.Dialect.Obstacles
	if obstacles == nil {
		return
	}
	write := dialect.Write{Catalog: pass.Target.Catalog, Table: pair.Target, IsNative: pass.Pipeline.IsNative}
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
		reported := pass.ReportPair(pair, f)
		if obstacle.Fix != nil {
			pass.Fix.Suggest(reported, pass.Target, pair.Target, obstacle.Advice, obstacle.Fix)
		} else {
			pass.Fix.Advise(reported, obstacle.Advice)
		}
	}
}
