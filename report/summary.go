package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/internal/timeline"
)

// The titles of a plan's sections.
const (
	changesTitle  = "What the pipeline does by itself"
	newTitle      = "New findings, if the change is run with no further steps"
	existingTitle = "Findings that the touched tables have already; they do not set the exit code"
)

// longestSummary is the characters of a statement that a plan's heading shows.
const longestSummary = 60

const (
	staleBaselineRule = "baseline-stale"
	objectDiffersRule = "object-differs"
)

// verdict is a report, or a fleet, in one line.
type verdict struct {
	failed bool
	// needsRunbook is set for a change that fails by itself, and that its runbook makes safe.
	needsRunbook bool
	detail       string
}

func (v verdict) word() string {
	switch {
	case v.needsRunbook:
		return "NEEDS RUNBOOK:"
	case v.failed:
		return "FAIL:"
	}
	return "PASS:"
}

func needsRunbook(r *diff.Report) bool {
	return r.Failed() && r.Runbook != nil && r.Runbook.Complete
}

func (v verdict) String() string {
	return v.word() + " " + v.detail
}

// verdictOf is for a format that has no info findings hidden.
func verdictOf(r *diff.Report) verdict {
	return verdictFor(r, Options{All: true})
}

// verdictFor also says how to see the info findings, if these options hide them.
func verdictFor(r *diff.Report, options Options) verdict {
	if r.Kind() == diff.KindUnchecked {
		return verdict{failed: true, detail: "it could not be checked: " + r.Error}
	}

	var silent, stale int
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Severity == diff.Error && f.Effect == diff.Silent {
			silent++
		}
		if f.Rule == staleBaselineRule {
			stale++
		}
	}

	var detail string
	if r.Kind() == diff.KindPlan {
		detail = "the change adds "
	}
	if needsRunbook(r) {
		detail = "without its " + counted(len(r.Steps), "step") + ", " + detail
	}
	detail += counted(r.Summary.Error, "error")
	if silent > 0 {
		detail += fmt.Sprintf(" (%d silent)", silent)
	}
	detail += ", " + counted(r.Summary.Warning, "warning")
	if r.Summary.Info > 0 {
		detail += fmt.Sprintf(", %d info", r.Summary.Info)
		if !options.All {
			detail += " (--all lists them)"
		}
	}
	if r.Summary.Accepted > 0 {
		detail += fmt.Sprintf(", %d accepted", r.Summary.Accepted)
	}
	if r.Summary.Tables > 0 {
		detail += " in " + counted(r.Summary.Tables, "table")
	}
	if stale > 0 {
		detail += fmt.Sprintf("; stale or expired in the baseline: %d", stale)
	}
	return verdict{failed: r.Failed(), needsRunbook: needsRunbook(r), detail: detail + "."}
}

// heading says what was read, and when.
func heading(r *diff.Report) []string {
	var lines []string
	if r.Name != "" {
		lines = append(lines, "Pair: "+plain.Line(r.Name))
	}
	if r.Source != nil {
		lines = append(lines, "Source: "+describeSide(r.Source))
	}
	if r.Target != nil {
		lines = append(lines, "Target: "+describeSide(r.Target))
	}
	if r.Settings.Pipeline != "" {
		lines = append(lines, "Pipeline: "+r.Settings.Pipeline)
	}
	for _, stop := range r.Stops {
		lines = append(lines, describeStop(stop)...)
	}
	return lines
}

// boardHeading is what a change board wants to know of a plan, beside whether writes stop.
func boardHeading(r *diff.Report) []string {
	if r.Runbook == nil {
		return nil
	}
	var statements []string
	for _, c := range r.Changes[:min(len(r.Changes), mostNamed)] {
		statements = append(statements, clipped(strings.Join(strings.Fields(c.Statement), " "), longestSummary))
	}
	if more := len(r.Changes) - len(statements); more > 0 {
		statements = append(statements, "and "+counted(more, "more statement"))
	}
	return []string{
		"Change: " + plain.Line(cmp.Or(strings.Join(statements, "; "), "no definition changes")),
		"Planned: " + r.Runbook.Date + ", by driftcheck " + r.ToolVersion,
	}
}

func describeStop(stop diff.Stop) []string {
	where := stop.Process
	if stop.Time != "" {
		where += ", at " + stop.Time
	}
	if subject := (&diff.Finding{Schema: stop.Schema, Table: stop.Table, Column: stop.Column}).Subject(); subject != "" {
		where += ", on " + subject
	}
	if stop.Position != "" {
		where += ", at " + stop.Position
	}
	cause := stop.Cause
	if stop.Error != "" {
		cause = stop.Error + ": " + cause
	}
	if stop.Wrapper != "" {
		cause += " (behind " + stop.Wrapper + ")"
	}
	return []string{"Stopped: " + plain.Line(where), "Error: " + plain.Line(cause+"; see "+stop.Location.String())}
}

func describeSide(side *diff.Side) string {
	about := strings.TrimSpace(string(side.Engine) + " " + side.Version)
	if !side.ReadAt.IsZero() {
		about += ", read " + side.ReadAt.UTC().Format(time.RFC3339)
	}
	return plain.Line(side.Name + " (" + about + ")")
}

// reportName tells a report from others.
func reportName(r *diff.Report) string {
	if r.Name != "" {
		return r.Name
	}

	var sides []string
	if r.Source != nil {
		sides = append(sides, r.Source.Name)
	}
	if r.Target != nil {
		sides = append(sides, r.Target.Name)
	}
	name := strings.Join(sides, " → ")
	if name == "" && r.Stops != nil {
		return "logs"
	}
	if name == "" {
		return "checkpoints"
	}
	return name
}

// findingsTitle is empty where a report has only one list of findings.
func findingsTitle(r *diff.Report) string {
	if r.Kind() == diff.KindPlan {
		return newTitle
	}
	return ""
}

// answer is the reply to the question of a replay or a checkpoint status, or "".
func answer(r *diff.Report) string {
	if r.Restart != nil {
		point := timeline.Stamp(r.Restart.SafeFrom)
		if r.Restart.SafePosition != "" {
			point += ", at " + r.Restart.SafePosition
		}
		return "The earliest safe starting point is " + point + "."
	}
	if r.Verified != nil {
		return describeVerified(r.Verified)
	}
	if r.Stops != nil && len(r.Stops) == 0 {
		return "These logs show no stop that still stands."
	}
	if r.Chain == nil {
		return outageOf(r)
	}

	switch r.Chain.Drained {
	case diff.DrainedYes:
		return "The chain is drained: every trail has been read to its end."
	case diff.DrainedNo:
		return "The chain is not drained."
	case diff.DrainedUnknown:
		return "These transcripts do not show whether the trails have been read to their ends."
	}
	return ""
}

// caveats words what was not checked, joining the things that share a reason.
func caveats(r *diff.Report) []string {
	var reasons []string
	thingsByReason := map[string][]string{}
	for _, caveat := range r.NotChecked {
		if thingsByReason[caveat.Why] == nil {
			reasons = append(reasons, caveat.Why)
		}
		thingsByReason[caveat.Why] = append(thingsByReason[caveat.Why], caveat.What)
	}

	var lines []string
	for _, reason := range reasons {
		things := thingsByReason[reason]
		if len(things) > mostNamed {
			named := slices.Clone(things[:mostNamed-1])
			things = append(named, fmt.Sprintf("%d more", len(things)-len(named)))
		}
		lines = append(lines, strings.Join(things, "; ")+": "+reason)
	}
	if len(r.Settings.RulesOff) > 0 {
		lines = append(lines, strings.Join(r.Settings.RulesOff, ", ")+": switched off")
	}
	return lines
}
