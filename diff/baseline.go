package diff

import (
	"cmp"
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/baseline"
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/schema"
)

// Baseline is a file of accepted findings.
type Baseline struct{ file *baseline.File }

// Accepted is a finding that a baseline accepts.
type Accepted struct {
	Finding
	Reason  string `json:"reason,omitempty"`
	Ticket  string `json:"ticket,omitempty"`
	Expires string `json:"expires,omitempty"`
}

// ParseBaseline reads the text of a baseline file. An empty text is an empty baseline.
func ParseBaseline(name, text string) (*Baseline, error) {
	file, err := baseline.Parse(name, text)
	if err != nil {
		return nil, err
	}
	for _, entry := range file.Entries {
		if err := validateEntry(entry); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, entry.Line, err)
		}
	}
	return &Baseline{file: file}, nil
}

func validateEntry(entry *baseline.Entry) error {
	if err := validateRule(entry.Rule, cmp.Or(Severity(entry.Severity), Error)); err != nil {
		return err
	}
	switch Effect(entry.Effect) {
	case "", Silent, Stops, Unknown, Slow, None:
		return nil
	}
	return fmt.Errorf("effect cannot be %q; use silent, stops, unknown, slow or none", entry.Effect)
}

// String is the text of the file.
func (b *Baseline) String() string {
	return b.file.String()
}

// Accept moves the findings that the baseline accepts to the report's Accepted, and adds findings for stale entries.
func (b *Baseline) Accept(r *Report, today time.Time) {
	review := b.file.Review(r.Name)
	r.Findings = r.moveAccepted(r.Findings, review, today)
	r.Existing = r.moveAccepted(r.Existing, review, today)

	if severity := cmp.Or(r.severities[rule.BaselineStale.ID], Info); severity != Off {
		for _, entry := range b.file.Entries {
			if f := b.staleFinding(r, review, entry, today); f != nil {
				f.Severity = finding.Severity(severity)
				r.Findings = append(r.Findings, exportFinding(f))
			}
		}
	}
	r.Summary.Accepted = len(r.Accepted)
	r.Settings.Baseline = b.file.Name
	r.rankAndCount()
}

// moveAccepted returns the findings that are left.
func (r *Report) moveAccepted(findings []Finding, review *baseline.Review, today time.Time) []Finding {
	left := findings[:0]
	for _, f := range findings {
		entry := review.Accepting(r.factsOf(&f), today)
		if entry == nil {
			left = append(left, f)
			continue
		}
		r.Accepted = append(r.Accepted, Accepted{Finding: f, Reason: entry.Reason, Ticket: entry.Ticket, Expires: string(entry.Expires)})
	}
	return left
}

// staleFinding reports on an entry that has expired or that names nothing. It returns nil for any other.
func (b *Baseline) staleFinding(r *Report, review *baseline.Review, entry *baseline.Entry, today time.Time) *finding.Finding {
	f := &finding.Finding{
		Rule:     rule.BaselineStale.ID,
		Effect:   finding.None,
		Schema:   entry.Schema,
		Table:    entry.Table,
		Column:   entry.Column,
		Object:   entry.Rule,
		Source:   cmp.Or(entry.Fingerprint, entry.Source),
		Location: schema.Location{File: b.file.Name, Line: entry.Line},
	}
	switch {
	case review.Met(entry) && entry.Expired(today):
		f.Variant = "expired"
		f.Message = fmt.Sprintf("The acceptance of %s at %s expired after %s.", entry.Rule, f.Location, entry.Expires)
	case !review.Met(entry) && r.lookedFor(entry):
		f.Variant = "gone"
		f.Message = fmt.Sprintf("The %s that %s accepts is gone, or its facts have changed.", entry.Rule, f.Location)
	default:
		return nil
	}
	return f
}

// lookedFor reports whether the run would have found what an entry accepts, if it were still there.
func (r *Report) lookedFor(entry *baseline.Entry) bool {
	// Only a comparison or a check that ran in this process says what it looked at.
	if r.lookedAt == nil || entry.Pair != r.Name || r.severities[entry.Rule] == Off {
		return false
	}
	if isOfExact := entry.Rule == rule.ObjectDiffers.ID; isOfExact != r.Settings.Exact || rule.IsOnRows(entry.Rule) {
		return false
	}
	if rule.Find(entry.Rule).NeedsTarget && r.Target == nil {
		return false
	}
	return r.lookedAt(schema.Name{Schema: entry.Schema, Name: entry.Table})
}

// Update makes the baseline accept a report's errors and warnings, and any other finding that fails it.
// An entry whose finding is gone is removed, unless someone has added to it. What could not be read is never added.
func (b *Baseline) Update(r *Report) {
	review := b.file.Review(r.Name)
	for i := range r.Findings {
		f := &r.Findings[i]
		review.Record(r.factsOf(f), r.mayAccept(f))
	}
	review.Apply(r.lookedFor)

	// Reading it back gives each entry its new line.
	if file, err := baseline.Parse(b.file.Name, b.String()); err == nil {
		b.file = file
	}
}

func (r *Report) mayAccept(f *Finding) bool {
	hidesTables := f.Rule == rule.Unreadable.ID || f.Rule == rule.MissingGrant.ID && f.Severity == Error
	needsAcceptance := f.Severity != Info || r.Settings.FailOn == Info
	return needsAcceptance && !hidesTables
}

func (r *Report) factsOf(f *Finding) baseline.Facts {
	// An entry accepts only as many wrong rows as there were.
	rows := f.RowsAtRisk
	if f.Rows > 0 {
		rows = &f.Rows
	}
	return baseline.Facts{
		Pair:        r.Name,
		Rule:        f.Rule,
		Schema:      f.Schema,
		Table:       f.Table,
		Column:      f.Column,
		Object:      f.Object,
		Source:      f.Source,
		Target:      f.Target,
		Severity:    string(f.Severity),
		Effect:      string(f.Effect),
		RowsAtRisk:  rows,
		Fingerprint: f.Fingerprint,
	}
}
