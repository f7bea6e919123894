package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var tableNotCaptured = &Rule{
	ID:           "table-not-captured",
	Summary:      "The capture side leaves a table out, without an explicit exclusion",
	Severity:     finding.Error,
	SeverityText: "error if the target or a later stage expects the table, or plan creates it; else warning",
	Problem:      "A table, partition or operation that no list names is skipped with no message. The target just stops changing.",
	Cure:         "Add it to the list and load it afresh; or exclude it by name, so that the intent is on record.",

	problems: []pipeline.ProblemKind{pipeline.LeavesOut},
	route:    checkCaptured,
	table:    checkUnloggedCascades,
}

// checkUnloggedCascades is for a source alone. With a target, constraint-missing knows whether that cascades too.
func checkUnloggedCascades(pass *Pass, facts *match.Facts) {
	if pass.Target != nil || pass.Pipeline.UnloggedCascades != pipeline.CascadesLost {
		return
	}
	for i := range facts.Table.Source.Constraints {
		k := &facts.Table.Source.Constraints[i]
		if k.Disabled || !losesCascadedRows(pass, k, nil) {
			continue
		}
		fact := constraintFact(k) + " " + match.Actions(k)
		f := pass.ReportTable(facts.Table, finding.Finding{
			Severity: finding.Warning,
			Effect:   finding.Silent,
			Variant:  "cascade",
			Object:   k.Name,
			Source:   fact,
			Message:  "The source does not log the rows that " + fact + " changes, so no consumer hears of them.",
		})
		pass.Fix.Advise(f, "have the application change the child rows itself, or have each consumer cascade")
	}
}

func checkCaptured(pass *Pass, t *match.Table) {
	if stage := t.BlockedAt(); stage != nil && stage.Role != pipeline.Applies && !t.Route.Excluded {
		reportBlocked(pass, t, stage)
	}
}

func reportBlocked(pass *Pass, t *match.Table, blocking *pipeline.Stage) {
	severity := finding.Warning
	situation := t.Source.Name + " is left out by " + blocking.Name
	if why := whyExpected(t, blocking); why != "" {
		severity = finding.Error
		situation += ", though " + why
	}

	f := pass.ReportTable(t, finding.Finding{
		Severity: severity,
		Effect:   finding.Silent,
		Object:   blocking.Name,
		Source:   finding.FactLeftOut,
		Message:  situation + ". Its changes never arrive, and nothing reports that.",
		Location: blocking.Location,
	})
	for _, stage := range t.Route.Stages {
		if !stage.Passes {
			pass.Fix.Follow(f, t.Source, stage.Fix)
		}
	}
}

// whyExpected says what shows that a table is meant to pass a stage, or "".
func whyExpected(t *match.Table, blocking *pipeline.Stage) string {
	for _, stage := range t.Route.Stages {
		switch {
		case !stage.Passes:
		case stage.Role < blocking.Role:
			return stage.Name + " sends it"
		case stage.Expects:
			return stage.Name + " names it"
		}
	}
	switch {
	case t.HasTarget():
		return "the target has it"
	case t.IsNew:
		return "it is new"
	}
	return ""
}
