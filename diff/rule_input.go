package diff

import (
	"github.com/driftcheck/driftcheck/schema"
)

var unreadable = &rule{
	Rule: Rule{ID: "unreadable", Default: "error",
		Summary: "A statement or catalog entry of a table in scope was not understood",
		Problem: "What was not understood may be the very change that matters, so the table cannot be called clean. The other tables are still compared.",
		Cure:    "Correct the statement at the file and line given, read the database live, or leave the table out with --exclude."},
	server: func(r *run) {
		r.eachGap(func(s *side, gap schema.Gap) {
			inScope := gap.Table.Name == "" || choose(s == r.src, r.inScope, r.targetInScope)(gap.Table)
			if gap.Kind != schema.Unreadable || !inScope {
				return
			}
			f := r.add(Finding{Severity: Error, Effect: Unknown, Schema: gap.Table.Schema, Table: gap.Table.Name, Object: gap.Object, Location: gap.Location,
				Message: choose(gap.Location.File != "", gap.Location.String(), "The "+string(s.place)) + ": " + gap.Reason + "."})
			*choose(s == r.src, &f.Source, &f.Target) = "not understood"
		})
	},
}

var missingGrant = &rule{
	Rule: Rule{ID: "missing-grant", Default: "error if tables or columns may be hidden, else warning",
		Summary: "A live read was refused something that the rules need",
		Problem: "Catalog views leave out what the login has no privilege on, without a word. A hidden table looks like one that does not exist.",
		Cure:    "Ask for the GRANT that the finding gives. None of them allows a write.",
		Errors:  []string{"ORA-00942", "ORA-01031"}},
	server: func(r *run) {
		r.eachGap(func(s *side, gap schema.Gap) {
			irrelevant := choose(s == r.src, schema.SpaceRefused, schema.LoggingRefused)
			if gap.Kind == schema.Unreadable || gap.Kind == irrelevant || gap.Kind == schema.ConstraintsRefused && r.tgt == nil {
				return
			}
			f := r.add(Finding{Severity: choose(gap.Kind == schema.Hidden, Error, Warning), Effect: Unknown, Object: gap.Object,
				Message: "On the " + string(s.place) + ", " + gap.Reason + ". Ask for: " + gap.Grant,
				Fix:     []Step{r.fixes.number(Step{On: string(s.place), Run: gap.Grant, Manual: true, Hazard: "for an administrator to run", phase: onServer})}})
			*choose(s == r.src, &f.Source, &f.Target) = "refused"
			r.report.notChecked(gap.Object+" on the "+string(s.place), "the login may not read all of it")
		})
	},
}

func (r *run) eachGap(visit func(*side, schema.Gap)) {
	for _, s := range []*side{r.src, r.tgt} {
		for i := 0; s != nil && i < len(s.catalog.Gaps); i++ {
			visit(s, s.catalog.Gaps[i])
		}
	}
}
