package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/baseline"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

var baselineStale = &rule{
	Rule: Rule{ID: "baseline-stale", Default: "info",
		Summary: "An accepted finding is gone, or its acceptance has expired",
		Problem: "An entry that accepts nothing would hide the finding if it came back. When an entry expires, its findings return.",
		Cure:    "Remove the entry, or mend the drift; or give the entry a later date."},
}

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
	for _, e := range file.Entries {
		if err := (Options{Rules: map[string]Severity{e.Rule: Severity(cmp.Or(e.Severity, string(Error)))}}).validate(); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, e.Line, err)
		}
		if e.Effect != "" && Effect(e.Effect).rank() < 0 {
			return nil, fmt.Errorf("%s:%d: effect cannot be %q; use silent, stops, unknown, slow or none", name, e.Line, e.Effect)
		}
	}
	return &Baseline{file}, nil
}

// String is the text of the file.
func (b *Baseline) String() string { return b.file.String() }

// entryIndex finds the entries that hold for one report.
type entryIndex struct {
	byFingerprint map[string][]*baseline.Entry
	causes        []*baseline.Entry
}

func (b *Baseline) index(r *Report) entryIndex {
	x := entryIndex{byFingerprint: map[string][]*baseline.Entry{}}
	for _, e := range b.file.Entries {
		switch {
		case e.Pair != "" && e.Pair != r.Name && (e.Fingerprint != "" || r.Name == "" || !glob.Match(e.Pair, r.Name)):
		case e.Fingerprint == "":
			x.causes = append(x.causes, e)
		default:
			x.byFingerprint[e.Fingerprint] = append(x.byFingerprint[e.Fingerprint], e)
		}
	}
	return x
}

// about returns the entries that name a finding, whatever it has come to.
func (x entryIndex) about(f *Finding) []*baseline.Entry {
	entries := slices.Clip(x.byFingerprint[f.Fingerprint])
	like := func(pattern, text string) bool {
		return pattern == "" || glob.Match(strings.ToLower(pattern), strings.ToLower(text))
	}
	for _, e := range x.causes {
		if e.Rule == f.Rule && like(e.Schema, f.Schema) && (like(e.Table, f.Table) || like(e.Table, f.Schema+"."+f.Table)) &&
			like(e.Column, f.Column) && like(e.Object, f.Object) && like(e.Source, f.Source) && like(e.Target, f.Target) {
			entries = append(entries, e)
		}
	}
	return entries
}

// worsened reports whether a finding is graver than it was when the entry accepted it.
func worsened(f *Finding, e *baseline.Entry) bool {
	return e.Severity != "" && f.Severity.rank() < Severity(e.Severity).rank() || f.Effect.rank() < Effect(e.Effect).rank() ||
		e.RowsAtRisk != nil && f.RowsAtRisk != nil && *f.RowsAtRisk > *e.RowsAtRisk
}

// Accept moves the findings that the baseline accepts to the report's Accepted, and adds findings for stale entries.
func (b *Baseline) Accept(r *Report, today time.Time) {
	x, used := b.index(r), map[*baseline.Entry]bool{}
	accepts := func(f Finding) bool {
		entries := x.about(&f)
		for _, e := range entries {
			used[e] = true
		}
		at := slices.IndexFunc(entries, func(e *baseline.Entry) bool { return !e.Expired(today) && !worsened(&f, e) })
		if at >= 0 {
			r.Accepted = append(r.Accepted, Accepted{f, entries[at].Reason, entries[at].Ticket, string(entries[at].Expires)})
		}
		return at >= 0
	}
	r.Findings, r.Existing = slices.DeleteFunc(r.Findings, accepts), slices.DeleteFunc(r.Existing, accepts)
	for _, e := range b.file.Entries {
		f := Finding{Rule: baselineStale.ID, Severity: cmp.Or(r.severities[baselineStale.ID], Info), Effect: None, Schema: e.Schema, Table: e.Table, Column: e.Column,
			Object: e.Rule, Source: cmp.Or(e.Fingerprint, e.Source), Location: schema.Location{File: b.file.Name, Line: e.Line}}
		switch {
		case f.Severity == Off:
			continue
		case used[e] && e.Expired(today):
			f.Message = fmt.Sprintf("The acceptance of %s at %s expired after %s.", e.Rule, f.Location, e.Expires)
		case !used[e] && r.wouldFind(e):
			f.Message = fmt.Sprintf("The %s that %s accepts is gone, or its facts have changed.", e.Rule, f.Location)
		default:
			continue
		}
		f.Fingerprint = f.fingerprint()
		r.Findings = append(r.Findings, f)
	}
	r.Summary.Accepted, r.Settings.Baseline = len(r.Accepted), b.file.Name
	r.settle()
}

// wouldFind reports whether the run looked for what an entry accepts.
func (r *Report) wouldFind(e *baseline.Entry) bool {
	at := slices.IndexFunc(rules, func(known *rule) bool { return known.ID == e.Rule })
	needsTarget := rules[at].arrival != nil || rules[at].pair != nil || rules[at].column != nil || rules[at].whole != nil
	return e.Pair == r.Name && r.Changes == nil && r.covers != nil && r.severities[e.Rule] != Off && (r.Target != nil || !needsTarget) &&
		r.covers(schema.Name{Schema: e.Schema, Name: e.Table})
}

// Update makes the baseline accept a report's errors and warnings, and any other finding that fails it.
// An entry whose finding is gone is removed, unless someone has added to it. What could not be read is never added.
func (b *Baseline) Update(r *Report) {
	x, used := b.index(r), map[*baseline.Entry]bool{}
	var fresh []baseline.Facts
	for i := range r.Findings {
		f := &r.Findings[i]
		entries := x.about(f)
		for _, e := range entries {
			used[e] = true
		}
		facts := baseline.Facts{Pair: r.Name, Rule: f.Rule, Schema: f.Schema, Table: f.Table, Column: f.Column, Object: f.Object, Source: f.Source, Target: f.Target,
			Severity: string(f.Severity), Effect: string(f.Effect), RowsAtRisk: f.RowsAtRisk, Fingerprint: f.Fingerprint}
		// An entry that pairs share is left as it is, or one pair's worsening would be accepted for all.
		own := slices.IndexFunc(entries, func(e *baseline.Entry) bool { return e.Fingerprint != "" && e.Pair == r.Name })
		switch {
		case own >= 0 && entries[own].RowsAtRisk == nil && f.RowsAtRisk != nil:
			entries[own].Set(facts) // the first count, which later ones are held to
		case slices.ContainsFunc(entries, func(e *baseline.Entry) bool { return !worsened(f, e) }):
		case f.Severity == Info && r.Settings.FailOn != Info, f.Rule == unreadable.ID, f.Rule == missingGrant.ID && f.Severity == Error:
		case own >= 0:
			facts.RowsAtRisk = cmp.Or(facts.RowsAtRisk, entries[own].RowsAtRisk)
			entries[own].Set(facts)
		default:
			fresh = append(fresh, facts)
		}
	}
	subject := func(f baseline.Facts) string {
		return strings.Join([]string{f.Rule, f.Schema, f.Table, f.Column, f.Object}, "\x00")
	}
	gone := map[string][]*baseline.Entry{}
	b.file.Entries = slices.DeleteFunc(b.file.Entries, func(e *baseline.Entry) bool {
		if used[e] || e.Fingerprint == "" || !r.wouldFind(e) {
			return false
		}
		if e.Annotated() {
			gone[subject(e.Facts)] = append(gone[subject(e.Facts)], e)
		}
		return !e.Annotated()
	})
	for _, facts := range fresh {
		// A finding whose facts have changed takes over what was written about it.
		if heirs := gone[subject(facts)]; len(heirs) > 0 {
			heirs[0].Set(facts)
			gone[subject(facts)] = heirs[1:]
			continue
		}
		e := &baseline.Entry{}
		e.Set(facts)
		b.file.Entries = append(b.file.Entries, e)
	}
	// Reading it back gives each entry its new line.
	if file, err := baseline.Parse(b.file.Name, b.String()); err == nil {
		b.file = file
	}
}
