package rule

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// reportProblem hands a problem that a pipeline found in its own files to the rule for its kind.
// facts is nil for a problem of the whole pipeline.
func (r *runner) reportProblem(facts *match.Facts, problem pipeline.Problem) {
	at := slices.IndexFunc(r.passes, func(pass *Pass) bool { return slices.Contains(pass.rule.problems, problem.Kind) })
	if at < 0 {
		return // its rule is off
	}
	pass := r.passes[at]
	if problem.Table.Name != "" && !pass.Match.MatchesTableGlobs(problem.Table) {
		return
	}

	f := findingOf(problem)
	if facts == nil {
		pass.Fix.Follow(pass.Report(f), nil, problem.Fix)
		return
	}
	if problem.Kind == pipeline.NeedsPartition && slices.ContainsFunc(facts.Pairs, lacksPartitions) {
		return // it is the same cause
	}
	if problem.Kind == pipeline.NeverApplied && problem.OfRunningState && facts.Table.IsNew {
		return // the state was read before the table had this name, and a runbook lets it through
	}
	source := facts.Table.Source
	if column := source.Column(problem.Column); column != nil {
		f.Location = cmp.Or(f.Location, column.Location)
	}
	pass.Fix.Follow(pass.ReportTable(facts.Table, f), source, problem.Fix)
}

// reportObjections reports what a sink has against the table that it reaches.
func (r *runner) reportObjections(facts *match.Facts, pair *match.Pair) {
	inspect := pair.Destination.Delivery.Inspect
	if inspect == nil || pair.Target == nil {
		return
	}
	for _, problem := range inspect(pair.Target) {
		r.reportProblem(facts, problem)
	}
}

func lacksPartitions(pair *match.Pair) bool {
	return pair.TargetIsMissing() || pair.Partitions.Urgent
}

func findingOf(problem pipeline.Problem) finding.Finding {
	f := finding.Finding{
		Severity: finding.ErrorUnless(problem.Doubtful),
		Effect:   finding.Silent,
		Variant:  problem.Variant,
		Schema:   problem.Table.Schema,
		Table:    problem.Table.Name,
		Column:   problem.Column,
		Object:   problem.Object,
		Source:   problem.Source,
		Target:   problem.Target,
		Message:  problem.Message,
		Location: problem.Location,
	}
	switch {
	case problem.Kind == pipeline.CannotEvaluate, problem.Kind == pipeline.UnknownSetting && !problem.Stops:
		f.Effect = finding.Unknown
	case problem.Stops:
		f.Effect = finding.Stops
	case problem.Slows:
		f.Effect = finding.Slow
	case problem.IsAdvice:
		f.Effect = finding.None
	}
	if problem.IsAdvice {
		f.Severity = finding.Info
	}
	return f
}

var definitionsStale = &Rule{
	ID:           "definitions-stale",
	Summary:      "A definitions file that is in force differs from the source",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem: "Records carry column numbers. " +
		"Read with an old definitions file, a new column is out of range and a moved one lands under the wrong name.",
	Cure:   "Drain the pipeline, make the file again, copy it over and restart.",
	Errors: []string{"OGG-01161", "OGG-01163", "OGG-00423"},

	problems: []pipeline.ProblemKind{pipeline.StaleDefinition},
}

var captureUnsupported = &Rule{
	ID:           "capture-unsupported",
	Summary:      "The connector skips this table or column: long names, types, or its support mode",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem:      "The first load works, so all looks well. Later changes are skipped, with at most a line in a log.",
	Cure:         "Shorten the name, change the type or turn on the connector's option; or exclude the table or column by name.",

	problems: []pipeline.ProblemKind{pipeline.CannotCapture},
}

var errorsSuppressed = &Rule{
	ID:           "errors-suppressed",
	Summary:      "A setting turns stops into silence",
	Severity:     finding.Warning,
	SeverityText: "warning",
	Problem: "Settings that handle collisions or discard failed rows are meant for the first load. " +
		"Left on, they let the two sides part while the process looks healthy.",
	Cure: "Remove the setting once the first load has caught up, and read the discard file.",

	problems: []pipeline.ProblemKind{pipeline.HidesErrors},
}

// RestartPending is the rule restart-pending.
var RestartPending = &Rule{
	ID:           "restart-pending",
	Summary:      "A table changed after its Extract or Replicat last started, and that process does not track DDL",
	Severity:     finding.Warning,
	SeverityText: "warning; error in plan",
	Problem: "A process keeps the definitions that it read at its start. " +
		"Until it restarts, a new column arrives empty although both sides have it.",
	Cure:   "Restart the process, then backfill the column for the rows that were written meanwhile.",
	Errors: []string{"OGG-01028", "OGG-01161"},

	problems: []pipeline.ProblemKind{pipeline.NeedsRestart},
}
