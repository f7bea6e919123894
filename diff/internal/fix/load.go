package fix

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/schema"
)

// Load says how to fill a target table that has no rows, and how to check the result.
func (w *Writer) Load(source, target schema.Name) finding.Step {
	step := w.copyRows(finding.Load, "load "+target.Name, w.howToLoad(source, target))
	step.Verify = w.SameRows(source, target)
	return step
}

// Reload is Load for a table that has rows. first says which of them to remove.
func (w *Writer) Reload(first string, source, target schema.Name) finding.Step {
	step := w.copyRows(finding.Reload, first+", then reload "+target.Name, w.howToLoad(source, target))
	step.Verify = w.SameRows(source, target)
	return step
}

// Backfill says how to fill a column in the rows that the target has, and how to check the result.
func (w *Writer) Backfill(source *schema.Table, sourceColumn string, target *schema.Table, targetColumn string) finding.Step {
	how := ""
	if rows := w.target.Dialect.Rows; rows != nil && rows.Repair != nil {
		how = "run the script of driftcheck verify --format sql, which also says if there are too many rows for that"
	}
	if own := w.match.Pipeline.HowToBackfill; own != nil {
		how = cmp.Or(own(source, target, sourceColumn, targetColumn), how)
	}
	step := w.copyRows(finding.Backfill, "backfill "+target.Name+"."+targetColumn, how)
	step.Verify = w.sameValues(source.ID(), sourceColumn, target.ID(), targetColumn)
	return step
}

// Recopy says that a new type does not bring back what the old one has lost.
func (w *Writer) Recopy(f *finding.Finding, column *match.ColumnPair) {
	step := w.Backfill(column.Pair.Source, column.Source.Name, column.Pair.Target, column.Target.Name)
	step.Why = "the rows that the target has stored are still wrong"
	if w.target.Dialect.Rows == nil {
		step.Verify = "" // a count would be equal before too
	}
	f.AddFix(step)
}

func (w *Writer) howToLoad(source, target schema.Name) string {
	if own := w.match.Pipeline.HowToLoad; own != nil {
		return own(source, target)
	}
	return ""
}

// SameRows words the check that two tables have the same rows.
func (w *Writer) SameRows(source, target schema.Name) string {
	return w.sameValues(source, "", target, "")
}

// sameValues falls back on counting where verify cannot read the target.
func (w *Writer) sameValues(source schema.Name, sourceColumn string, target schema.Name, targetColumn string) string {
	if w.target.Dialect.Rows != nil {
		return "driftcheck verify finds no wrong row in " + source.Name
	}
	return fmt.Sprintf("%s on the source equals %s on the target",
		w.source.Dialect.CountValues(source, sourceColumn), w.target.Dialect.CountValues(target, targetColumn))
}

func (w *Writer) copyRows(kind finding.StepKind, what, pipelinesWay string) finding.Step {
	how := cmp.Or(pipelinesWay, w.source.Dialect.Load, "copy the rows as of one position in the log, and apply changes from there on")
	step := w.instruction(finding.PhaseLoading, what+": "+how)
	step.Kind = kind
	return step
}
