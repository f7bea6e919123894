package fix

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// OfferKeys gives a keyless source table its choices. Which is right depends on the data, so none runs by itself.
func (w *Writer) OfferKeys(f *finding.Finding, t *match.Table) {
	source := w.source.Dialect
	if source.Probes == nil {
		return
	}

	candidate, isDeclared := w.candidateKey(t)
	if probe := t.CountRepeats(candidate); probe != nil {
		count := dialect.Statement{SQL: source.CountQuery(*probe, 0)}
		w.offer(f, count, "counts the rows that repeat in "+list.Few(candidate))
	}

	primary := t.Source.PrimaryKey()
	if primary == nil {
		if isDeclared {
			promote := change.AddConstraint{Constraint: schema.Constraint{Kind: schema.PrimaryKey, Columns: candidate}}
			w.Suggest(f, w.source, t.Source, "choice: promote the unique key, if that count is 0 and it has no NULL", promote)
		}
		w.offer(f, w.source.Writer(t.Source).AddSurrogate(), "choice: add a key that the database fills")
	} else if primary.Name != "" && (primary.Disabled || primary.NotValidated) {
		enable := change.AlterKey{Key: change.Key{Name: primary.Name}, Disabled: new(false)}
		w.Suggest(f, w.source, t.Source, "choice: enable and validate the primary key, if that count is 0", enable)
	}

	if source.Log.Ensure != nil && !t.Logged.All {
		w.Suggest(f, w.source, t.Source, "choice: log all columns, and accept the scans", source.Log.Ensure(t.Source, nil)...)
	}
}

func (w *Writer) offer(f *finding.Finding, statement dialect.Statement, why string) {
	step := w.statement(w.source, finding.PhaseKeys, statement)
	step.Manual = true
	step.Why = why
	f.AddFix(step)
}

// candidateKey returns the columns of a key that the pipeline passed over, or else all that can be compared.
func (w *Writer) candidateKey(t *match.Table) (columns []string, isDeclared bool) {
	for _, key := range match.UniqueKeys(t.Source) {
		if plain := key.PlainColumns(); len(plain) > 0 {
			return plain, true
		}
	}
	if disabled := match.PrimaryKeyColumns(t.Source); len(disabled) > 0 {
		return disabled, true
	}
	return t.SentColumns(func(d *value.Domain) bool {
		isUnloggedLOB := d.Large && w.source.Dialect.LargeIsUnlogged
		return !d.NoEquality && !isUnloggedLOB
	}), false
}

// LogColumns gets the missing columns logged, by SQL and by the pipeline's own commands where it has them.
func (w *Writer) LogColumns(f *finding.Finding, t *match.Table, missing []string) {
	// No columns stands for all of them.
	var columns []string
	if !t.NeedsWholeRow() {
		columns = slices.Concat(t.Key.Columns, list.Without(missing, t.Key.Columns))
	}
	if log := w.source.Dialect.Log; log != nil {
		w.Change(f, w.source, t.Source, finding.PhaseLogging, log.Ensure(t.Source, columns)...)
	}
	if relog := w.match.Pipeline.Relog; relog != nil {
		w.Follow(f, t.Source, relog(t.Source, t.Logged, columns))
	}
}
