package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// findHarm returns the findings that only the course of a rehearsal shows. end is the comparison of its drafts.
//
// The fix of such a finding has one step. In PhaseServer it has to be done before the change; in PhaseLoading, after it.
func (pl *planner) findHarm(r *rehearsal, end *match.Comparison) []*finding.Finding {
	var found []*finding.Finding
	seen := map[string]bool{}
	for _, e := range r.events.all {
		for _, f := range r.harmOf(e) {
			e.place(f)
			if fingerprint := f.Fingerprint(); !seen[fingerprint] {
				seen[fingerprint] = true
				found = append(found, f)
			}
		}
	}
	return append(found, pl.findScriptHarm(r, end)...)
}

// place puts a finding on the event's table and statement. One that has no fact of its own is about the event itself.
func (e *event) place(f *finding.Finding) {
	name := e.edit.change.Table
	if t := e.table(); t != nil {
		name = t.ID()
	}
	f.Schema = name.Schema
	f.Table = name.Name
	f.Location = e.statement.Location
	if f.Source == "" {
		f.Source = string(e.kind)
		f.Column = e.columnName()
	}
}

func (r *rehearsal) harmOf(e *event) []*finding.Finding {
	found := []*finding.Finding{refusalOf(e), withheldColumn(e), r.refusalBySource(e), r.staleDefinition(e),
		drainOf(e), unboundedPartitions(e), r.staleLabel(e), unpublishedTable(e)}
	for _, pair := range e.pairs {
		found = append(found, r.unseenHarm(pair, e), r.replayHarm(pair, e), r.passingHarm(pair, e), r.movedTable(pair, e))
	}
	return slices.DeleteFunc(found, func(f *finding.Finding) bool { return f == nil })
}

// ignored is a finding on rows that differ after the change although the definitions agree.
func ignored(variant, message string, cure finding.Step) *finding.Finding {
	return &finding.Finding{
		Rule:     rule.ChangeIgnored.ID,
		Severity: finding.Error,
		Effect:   finding.Silent,
		Variant:  variant,
		Message:  message,
		Fix:      []finding.Step{cure},
	}
}

func doBeforehand(instruction string) finding.Step {
	return finding.Tell(finding.PhaseServer, instruction)
}

func doAfterwards(instruction string) finding.Step {
	return finding.Tell(finding.PhaseLoading, instruction)
}

func refusalOf(e *event) *finding.Finding {
	verdict := e.verdict
	if verdict.Handling != pipeline.Breaks {
		if verdict.Doubt == "" {
			return nil
		}
		return &finding.Finding{
			Rule:     rule.ChangeRefused.ID,
			Severity: finding.Warning,
			Effect:   finding.Unknown,
			Message:  sentence(verdict.Doubt),
		}
	}

	usualCure := "change the target so that it takes the statement at " + e.statement.Location.String() +
		", or make the pipeline pass it by; then plan again"
	cure := doBeforehand(cmp.Or(verdict.Cure, usualCure))
	cure.Why = verdict.Why
	cure.Undo = "put the setting or definition back"
	return &finding.Finding{
		Rule:     rule.ChangeRefused.ID,
		Severity: finding.Error,
		Effect:   finding.Stops,
		Variant:  string(e.refuser),
		Message:  sentence(verdict.Why),
		Fix:      []finding.Step{cure},
	}
}

func withheldColumn(e *event) *finding.Finding {
	if !e.verdict.Withholds {
		return nil
	}
	cure := doBeforehand(e.verdict.Cure)
	cure.Why = e.verdict.Why
	cure.Undo = "put the setting back"
	message := "The running pipeline keeps the table's old columns, so " + e.newColumn.Name +
		" never arrives, even if the target has it."
	return ignored("withheld", message, cure)
}

func unpublishedTable(e *event) *finding.Finding {
	if !e.verdict.Unpublishes {
		return nil
	}
	f := ignored("unpublished", sentence(e.verdict.Why)+" Its rows then stop arriving, with no error.", doBeforehand(e.verdict.Cure))
	f.Source = string(e.kind)
	return f
}

// movedTable finds a table that leaves its schema on the source alone. The rules cannot, where the target's DDL names no schemas.
func (r *rehearsal) movedTable(pair *match.Pair, e *event) *finding.Finding {
	if !r.leavesSchema(e) || e.isCarried() || pair.Target == nil || pair.Target.Schema != "" {
		return nil
	}
	if didAny[change.RenameTable](r.target, pair.Target.ID()) {
		return nil
	}
	return &finding.Finding{
		Rule:     rule.TableMissing.ID,
		Severity: finding.Error,
		Effect:   finding.Stops,
		Source:   finding.FactTable,
		Target:   finding.FactAbsent,
		Message:  fmt.Sprintf("%s is not on the target. Its first row %s.", e.after.ID(), pair.Outcome(dialect.NoTable).Text),
	}
}

// leavesSchema reports whether an event moves its table, under a pipeline that looks for it in the same schema on the target.
func (r *rehearsal) leavesSchema(e *event) bool {
	return e.kind == pipeline.RenameTable && r.pipeline.ExactNames && e.before.Schema != e.after.Schema
}

// sentence punctuates a clause. Only a plain first word gets a capital, since any other may be a name.
func sentence(clause string) string {
	switch first, _, _ := strings.Cut(clause, " "); first {
	case "the", "a", "this", "into":
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return clause + "."
}

func drainOf(e *event) *finding.Finding {
	if e.verdict.Drain == "" {
		return nil
	}
	f := &finding.Finding{
		Rule:     rule.ChangeNeedsDrain.ID,
		Severity: finding.Error,
		Effect:   finding.Silent,
		Source:   finding.FactNewLayout,
		Message:  "Unless the pipeline is drained first: " + e.verdict.Drain + ".",
	}
	if e.verdict.DrainDoubtful {
		f.Severity = finding.Warning
		f.Effect = finding.Unknown
	}
	return f
}

func unboundedPartitions(e *event) *finding.Finding {
	if len(e.statement.Unbounded) == 0 || e.kind != pipeline.CreateTable {
		return nil
	}
	names := list.Few(e.statement.Unbounded)
	cure := doBeforehand("give the request a partition_key, and each partition its bounds as less_than; then plan again")
	return &finding.Finding{
		Rule:     rule.PartitionMissing.ID,
		Severity: finding.Warning,
		Effect:   finding.Unknown,
		Object:   names,
		Source:   finding.FactNoBounds,
		Message:  "The request names the partitions " + names + " without bounds or a key, so the table is planned without them.",
		Fix:      []finding.Step{cure},
	}
}

// staleLabel finds an enum's label that is renamed on the source alone.
func (r *rehearsal) staleLabel(e *event) *finding.Finding {
	rename := e.renamedLabel()
	if rename.OldLabel == "" {
		return nil
	}
	for _, onTarget := range r.target.edits.all {
		if op, _ := onTarget.change.Op.(change.AlterType); op.OldLabel == rename.OldLabel && op.Label == rename.Label {
			return nil
		}
	}

	message := fmt.Sprintf("Rows with the label %s read %s on the source afterwards, and the target's keep the old one.",
		rename.OldLabel, rename.Label)
	cure := doAfterwards("on the target, update the rows that have the label " + rename.OldLabel + " to " + rename.Label)
	f := ignored("label", message, cure)
	f.Object = rename.Name.Name
	f.Source = finding.FactRenamedLabel
	return f
}

// passingHarm finds a table or column that is gone again at the end, and stops the pipeline while it lasts.
func (r *rehearsal) passingHarm(pair *match.Pair, e *event) *finding.Finding {
	if e.isCarried() || e.after == nil {
		return nil
	}
	var name string
	var outcome match.Outcome
	switch {
	case e.kind == pipeline.CreateTable && r.isPassingTable(pair, e):
		name = e.after.Name
		outcome = pair.Outcome(dialect.NoTable)
	case e.kind == pipeline.AddColumn && r.isPassingColumn(pair, e):
		name = e.newColumn.Name
		outcome = pair.Outcome(dialect.NoColumn)
	}
	if outcome.Effect != finding.Stops {
		return nil
	}

	isWritten := r.source.copiedRows(e.after.Name) || r.source.wrote("UPDATE", e.after.Name)
	return &finding.Finding{
		Rule:     rule.ChangeRefused.ID,
		Severity: finding.ErrorUnless(!isWritten),
		Effect:   finding.Stops,
		Variant:  "passing",
		Message: name + " exists only for a part of the script, and never on the target. " +
			"A row that is written meanwhile " + outcome.Text + ".",
		Fix: []finding.Step{doBeforehand("let the target have " + name + " for as long as the source does")},
	}
}

func (r *rehearsal) isPassingTable(pair *match.Pair, e *event) bool {
	isGone := r.source.table(e.after.ID()) == nil
	return isGone && pair.Target == nil && !didAny[change.CreateTable](r.target, pair.Destination.Name)
}

func (r *rehearsal) isPassingColumn(pair *match.Pair, e *event) bool {
	name := e.newColumn.Name
	end := r.source.table(e.after.ID())
	if end == nil || pair.Target == nil || match.FindColumn(end, name) != nil {
		return false
	}
	isSent := r.now().IsSent(e.newColumn) && !pair.Table.Route.Omitted(name)
	addsIt := func(op change.AddColumn) bool { return strings.EqualFold(op.Column.Name, name) }
	targetHasIt := match.FindColumn(pair.Target, name) != nil || did(r.target, pair.Target.ID(), addsIt)
	return isSent && !targetHasIt
}
