package rule

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

var sequenceBehind = &Rule{
	ID:           "sequence-behind",
	Summary:      "A sequence is not replicated, or is behind the target's rows",
	Severity:     finding.Info,
	SeverityText: "info; error with --cutover",
	Problem: "Replicated rows bring their own numbers, and the target's sequence stays where it was. " +
		"Its first own insert is a duplicate.",
	Cure:        "Once the writes on the source have stopped and the pipeline has caught up, advance each sequence.",
	Errors:      []string{"ORA-00001", "SQLSTATE 23505"},
	NeedsTarget: true,

	problems: []pipeline.ProblemKind{pipeline.LeavesSequence},
	column:   checkColumnSequence,
	whole:    checkLoneSequences,
}

func checkColumnSequence(pass *Pass, column *match.ColumnPair) {
	target := column.Target
	mayDraw := target.Identity != "" || target.Default != ""
	if !mayDraw || pass.Target.Dialect.AdvanceSequence == nil || !pass.Target.DrawsFromSequence(target) {
		return
	}
	if pass.IsCutover(column.Pair) {
		checkAtCutover(pass, column)
		return
	}
	if pass.Pipeline.Kind == "" || !pass.First(finding.FactSequence) {
		return
	}
	pass.NotChecked("whether the target's sequences are ahead of its rows", "that matters when it takes over; give --cutover")
	pass.Report(finding.Finding{
		Severity: finding.Info,
		Variant:  "not-replicated",
		Object:   finding.FactSequence,
		Target:   finding.FactNotReplicated,
		Message: fmt.Sprintf("Rows arrive without moving the target's sequences, such as that of %s.%s. "+
			"They have to be advanced before it takes over.",
			column.Pair.Target.Name, target.Name),
	})
}

func checkAtCutover(pass *Pass, column *match.ColumnPair) {
	pair := column.Pair
	target := pass.Target.SequenceOf(pair.Target, column.Target)
	lag := dialect.SequenceLag{Column: column.Target}
	if source := pass.Source.SequenceOf(pair.Source, column.Source); source != nil {
		lag.SourceNext = source.Next
	}
	if target != nil {
		lag.Name = target.Name
		lag.Descends = target.Descends
	} else if pass.Target.HasReadSequences() && column.Target.Identity == "" {
		return // its default does more than draw a number, and its sequence is judged by itself
	}

	subject := "The target's sequence for " + column.Source.Name
	f, isBehind := judgeSequence(pass, subject, target, lag.SourceNext)
	if isBehind {
		pass.Fix.AdvanceSequence(pass.ReportColumn(column, f), pair.Target, lag)
	}
}

// judgeSequence holds a target's sequence, which is nil if it was not read, against its rows or else against the source's.
func judgeSequence(
	pass *Pass, subject string, target *schema.Sequence, sourceNext *big.Int,
) (f finding.Finding, mayBeBehind bool) {
	f = finding.Finding{
		Severity: finding.Error,
		Effect:   finding.Stops,
		Variant:  "behind",
		Source:   finding.FactSequence,
		Target:   finding.FactBehind,
	}
	isKnown := target != nil && target.Next != nil
	switch {
	case isKnown && target.RowsRead:
		if target.Furthest == nil || isPast(target, target.Furthest) {
			return f, false
		}
		f.Message = fmt.Sprintf("%s gives %s next, and the rows reach %s. The first insert there can be a duplicate.",
			subject, target.Next, target.Furthest)
	case isKnown && sourceNext != nil:
		if target.Next.Cmp(sourceNext) == 0 || isPast(target, sourceNext) {
			return f, false
		}
		f.Message = fmt.Sprintf("%s gives %s next, and the source's %s. Numbers would be given twice.", subject, target.Next, sourceNext)
	default:
		f.Variant = "not-read"
		f.Target = finding.FactNotKnown
		f.Message = subject + " is not moved by replicated rows, and nothing that was read shows it to be ahead of them."
		// No fix could clear an error here, since the next read would know as little.
		f.Severity = finding.ErrorUnless(pass.Target.Catalog.Server != nil)
		pass.NotChecked("how far the sequences have come", whySequencesUnread(pass))
	}
	return f, true
}

func isPast(sequence *schema.Sequence, used *big.Int) bool {
	if sequence.Descends {
		return sequence.Next.Cmp(used) < 0
	}
	return sequence.Next.Cmp(used) > 0
}

func whySequencesUnread(pass *Pass) string {
	for _, side := range slices.Backward(pass.Match.Sides()) {
		if server := side.Catalog.Server; server != nil {
			if refusal := serverstate.RefusalOf(server, serverstate.Sequences); refusal != nil {
				return fmt.Sprintf("on the %s, %s", side.Place, serverstate.WhyRefused(refusal))
			}
		}
	}
	return "that takes a live read of both sides, or snapshots taken with --cutover"
}

// checkLoneSequences looks at the source's sequences that no column draws from as they are. Applications call those themselves.
func checkLoneSequences(pass *Pass) {
	if pass.Target == nil || pass.Target.Dialect.AdvanceSequence == nil || !pass.Match.Wishes().Cutover {
		return
	}
	for _, source := range pass.Source.Sequences() {
		if source.Column != "" || !pass.Match.InScope(source.Name) {
			continue
		}
		target := pass.Match.TargetSequence(source.Name)
		if target == nil && pass.Target.HasReadSequences() {
			reportAbsentSequence(pass, source.Name)
			continue
		}
		f, isBehind := judgeSequence(pass, "The target's sequence "+source.Name.Name, target, source.Next)
		if !isBehind {
			continue
		}
		f.Schema = source.Schema
		f.Object = source.Name.Name
		reported := pass.Report(f)
		if target != nil {
			lag := dialect.SequenceLag{Name: target.Name, Descends: target.Descends, SourceNext: source.Next}
			pass.Fix.AdvanceSequence(reported, nil, lag)
		}
	}
}

func reportAbsentSequence(pass *Pass, name schema.Name) {
	f := pass.Report(finding.Finding{
		Variant: "absent",
		Schema:  name.Schema,
		Object:  name.Name,
		Source:  finding.FactSequence,
		Target:  finding.FactAbsent,
		Message: "Sequence " + name.Name + " is only on the source.",
	})
	raiseForCutover(f, finding.Stops, "whatever calls it fails")
	pass.Fix.Advise(f, "create sequence "+name.Name+" on the target, and check again")
}
