package fix

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/schema"
)

// Load says how to fill a target table that has no rows, and how to check the result.
func (w *Writer) Load(source, target schema.Name) finding.Step {
	step := w.copyRows(finding.Load, "load "+target.Name)
	step.Verify = w.SameCount(source, target)
	return step
}

// Reload is Load for a table that has rows. first says which of them to remove.
func (w *Writer) Reload(first string, source, target schema.Name) finding.Step {
	step := w.copyRows(finding.Reload, first+", then reload "+target.Name)
	step.Verify = w.SameCount(source, target)
	return step
}

// Backfill says how to fill a column in the rows that the target has, and how to check the result.
func (w *Writer) Backfill(source schema.Name, sourceColumn string, target schema.Name, targetColumn string) finding.Step {
	step := w.copyRows(finding.Backfill, "backfill "+target.Name+"."+targetColumn)
	step.Verify = w.sameValueCount(source, sourceColumn, target, targetColumn)
	return step
}

// SameCount words the check that two tables have as many rows.
func (w *Writer) SameCount(source, target schema.Name) string {
	return w.sameValueCount(source, "", target, "")
}

func (w *Writer) sameValueCount(source schema.Name, sourceColumn string, target schema.Name, targetColumn string) string {
	return fmt.Sprintf("%s on the source equals %s on the target",
		w.source.Dialect.CountValues(source, sourceColumn), w.target.Dialect.CountValues(target, targetColumn))
}

func (w *Writer) copyRows(kind finding.StepKind, what string) finding.Step {
	how := cmp.Or(w.source.Dialect.Load, "copy the rows as of one position in the log, and apply changes from there on")
	step := w.instruction(finding.PhaseLoading, what+": "+how)
	step.Kind = kind
	return step
}
