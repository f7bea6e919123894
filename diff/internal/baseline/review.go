package baseline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/text/glob"
)

// Review holds one report's findings against the entries of a file.
type Review struct {
	file *File
	pair string
	// byFingerprint and causes hold the entries that apply to the pair.
	byFingerprint map[string][]*Entry
	causes        []*Entry
	// met holds the entries that have named a finding.
	met map[*Entry]bool
	// additions are the findings that Apply writes down.
	additions []Facts
}

// Review starts on the report of a pair. Its name is empty outside a fleet.
func (f *File) Review(pair string) *Review {
	r := &Review{file: f, pair: pair, byFingerprint: map[string][]*Entry{}, met: map[*Entry]bool{}}
	for _, entry := range f.Entries {
		switch {
		case !entry.appliesTo(pair):
		case entry.Fingerprint == "":
			r.causes = append(r.causes, entry)
		default:
			r.byFingerprint[entry.Fingerprint] = append(r.byFingerprint[entry.Fingerprint], entry)
		}
	}
	return r
}

func (e *Entry) appliesTo(pair string) bool {
	if e.Pair == "" || e.Pair == pair {
		return true
	}
	// Only a cause's fields are globs.
	return e.Fingerprint == "" && pair != "" && glob.Match(e.Pair, pair)
}

// Met reports whether an entry has named one of the findings so far.
func (r *Review) Met(entry *Entry) bool {
	return r.met[entry]
}

// meet returns the entries that name a finding, whatever it has come to.
func (r *Review) meet(found Facts) []*Entry {
	entries := slices.Clip(r.byFingerprint[found.Fingerprint])
	for _, cause := range r.causes {
		if cause.namesCauseOf(found) {
			entries = append(entries, cause)
		}
	}
	for _, entry := range entries {
		r.met[entry] = true
	}
	return entries
}

func (e *Entry) namesCauseOf(found Facts) bool {
	if e.Rule != found.Rule {
		return false
	}
	like := func(pattern, text string) bool {
		return pattern == "" || glob.Match(strings.ToLower(pattern), strings.ToLower(text))
	}
	namesTable := like(e.Schema, found.Schema) && (like(e.Table, found.Table) || like(e.Table, found.Schema+"."+found.Table))
	namesPart := like(e.Column, found.Column) && like(e.Object, found.Object)
	namesFacts := like(e.Source, found.Source) && like(e.Target, found.Target)
	return namesTable && namesPart && namesFacts
}

// covers reports whether a finding is no graver than it was when the entry accepted it.
func (e *Entry) covers(found Facts) bool {
	isGraver := e.Severity != "" && finding.Severity(found.Severity).Compare(finding.Severity(e.Severity)) < 0
	hasWorseEffect := e.Effect != "" && finding.Effect(found.Effect).Compare(finding.Effect(e.Effect)) < 0
	hasMoreRows := e.RowsAtRisk != nil && found.RowsAtRisk != nil && *found.RowsAtRisk > *e.RowsAtRisk
	return !isGraver && !hasWorseEffect && !hasMoreRows
}

// Accepting returns the first entry that accepts a finding today, or nil.
func (r *Review) Accepting(found Facts, today time.Time) *Entry {
	for _, entry := range r.meet(found) {
		if !entry.Expired(today) && entry.covers(found) {
			return entry
		}
	}
	return nil
}

// Record brings the file up to date with a finding. Unless mayAccept is set, it only keeps the finding's entries alive.
func (r *Review) Record(found Facts, mayAccept bool) {
	// An entry that pairs share is left as it is, or one pair's worsening would be accepted for all.
	var own *Entry
	isCovered := false
	for _, entry := range r.meet(found) {
		if own == nil && entry.Fingerprint != "" && entry.Pair == r.pair {
			own = entry
		}
		isCovered = isCovered || entry.covers(found)
	}

	switch {
	case own != nil && own.RowsAtRisk == nil && found.RowsAtRisk != nil:
		own.Set(found) // the first count, which later ones are held to
	case isCovered, !mayAccept:
	case own != nil:
		found.RowsAtRisk = cmp.Or(found.RowsAtRisk, own.RowsAtRisk)
		own.Set(found)
	default:
		r.additions = append(r.additions, found)
	}
}

// subject is what a finding is about, whatever its facts.
type subject struct {
	rule, schema, table, column, object string
}

func (f Facts) subject() subject {
	return subject{rule: f.Rule, schema: f.Schema, table: f.Table, column: f.Column, object: f.Object}
}

// Apply adds the recorded findings that have no entry. It removes the entries whose finding was looked for and is gone,
// unless someone has added to them.
func (r *Review) Apply(lookedFor func(*Entry) bool) {
	var kept []*Entry
	orphans := map[subject][]*Entry{}
	for _, entry := range r.file.Entries {
		isGone := entry.Fingerprint != "" && !r.met[entry] && lookedFor(entry)
		switch {
		case !isGone:
			kept = append(kept, entry)
		case entry.Annotated():
			kept = append(kept, entry)
			orphans[entry.subject()] = append(orphans[entry.subject()], entry)
		}
	}

	for _, found := range r.additions {
		// A finding whose facts have changed takes over what was written about it.
		if earlier := orphans[found.subject()]; len(earlier) > 0 {
			earlier[0].Set(found)
			orphans[found.subject()] = earlier[1:]
			continue
		}
		entry := &Entry{}
		entry.Set(found)
		kept = append(kept, entry)
	}
	r.file.Entries = kept
}
