package diff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var historyShifted = &rule{
	Rule: Rule{ID: "history-shifted", Default: "error; warning or info if the values still land in their columns",
		Summary: "Log records from that time do not decode with today's definition",
		Problem: "A log records column numbers, not names. A reader that takes the names from today's dictionary puts old values into the wrong columns, or fails.",
		Cure:    "Start from the earliest safe point and load the table afresh, or use a reader that keeps its own history of the schema."},
}

// Restart answers whether a log can be read again from a given point.
type Restart struct {
	From string `json:"from"`
	// SafeFrom is the earliest time from which every table in scope decodes, and SafePosition the position then, if known.
	SafeFrom     time.Time `json:"safe_from"`
	SafePosition string    `json:"safe_position,omitempty"`
}

// layoutEnd is a definition of a table, with the revision that replaced it.
type layoutEnd struct {
	table    *schema.Table
	revision int
}

// Replay reports the tables whose log records, from a time or a log position on,
// do not decode with the history's latest definitions.
func Replay(h *schema.History, from string, options Options) (*Report, error) {
	if h == nil || h.Latest == nil || len(h.Revisions) == 0 {
		return nil, errors.New("a replay needs a history")
	}
	point, err := timeline.Locate(h, from)
	if err != nil {
		return nil, err
	}
	r, err := newRun(h.Latest, nil, options)
	if err != nil {
		return nil, err
	}
	today, ends := map[schema.Name]*schema.Table{}, r.layoutEnds(h)
	for _, t := range h.Latest.Tables {
		if today[t.ID()] = t; r.inScope(t.ID()) {
			r.captures = append(r.captures, &capture{run: r, table: t})
		}
	}
	if len(r.captures)+len(ends) == 0 {
		return nil, r.checkTableNames(false)
	}
	safe := 0
	r.rule = historyShifted
	for _, name := range slices.SortedFunc(maps.Keys(ends), func(a, b schema.Name) int { return cmp.Compare(a.String(), b.String()) }) {
		safe = max(safe, r.replayTable(h, point, ends[name], today[name]))
	}
	if r.rule = unreadable; slices.Contains(r.active, unreadable) {
		unreadable.server(r)
	}
	if next := point.Revision + 1; point.Unsure {
		r.report.notChecked("the moment of the next change", "it was made %s, so it is taken to be after %s", timeline.When(h.Revisions[next]), from)
	}
	r.report.notChecked("changes after "+timeline.Stamp(h.Latest.ReadAt), "the history was last brought up to date then")
	r.fillReport()
	r.report.Source, r.report.Restart = describeSide(h.Latest), &Restart{From: from, SafeFrom: h.Revisions[safe].At, SafePosition: h.Revisions[safe].Position}
	return r.report, nil
}

func (r *run) layoutEnds(h *schema.History) map[schema.Name][]layoutEnd {
	ends := map[schema.Name][]layoutEnd{}
	for i, revision := range h.Revisions {
		for _, c := range revision.Changes {
			if c.Before != nil && r.inScope(c.Before.ID()) && (c.After == nil || !timeline.SameLayout(c.Before, c.After)) {
				ends[c.Before.ID()] = append(ends[c.Before.ID()], layoutEnd{c.Before, i})
			}
		}
	}
	return ends
}

// replayTable reports the worst of a table's layouts since the point. It returns the revision from which all decode.
func (r *run) replayTable(h *schema.History, point timeline.Point, ends []layoutEnd, today *schema.Table) (safe int) {
	var worst Finding
	var old layoutEnd
	for _, end := range ends {
		f := r.decode(end.table, today, h.Revisions[end.revision:])
		if f.Severity == Error || f.Severity == Warning {
			safe = end.revision
		}
		if end.revision > point.Revision && f.Message != "" &&
			(worst.Message == "" || cmp.Or(f.Severity.rank()-worst.Severity.rank(), f.Effect.rank()-worst.Effect.rank()) < 0) {
			worst, old = f, end
		}
	}
	if worst.Message == "" || !slices.Contains(r.active, historyShifted) {
		return safe
	}
	worst.Schema, worst.Table = old.table.Schema, old.table.Name
	worst.Message = fmt.Sprintf("%s was changed %s. %s", old.table.Name, timeline.When(h.Revisions[old.revision]), worst.Message)
	if f := r.add(worst); f.Severity != Info {
		start := timeline.Stamp(h.Revisions[safe].At) + dialect.When(h.Revisions[safe].Position != "", " ("+h.Revisions[safe].Position+")")
		f.Message += " Its records are safe from " + start + "."
		r.advise(f, "start from "+start+" and load "+old.table.Name+" afresh, or read with a schema history that covers the time")
		r.report.Drifted = append(r.report.Drifted, Match{Source: old.table, Target: today})
	}
	return safe
}

// logged lists the columns that a record has a place for.
func (r *run) logged(t *schema.Table) (columns []schema.Column, names []string) {
	for _, c := range timeline.StoredColumns(t) {
		if c.Generated == "" || c.Stored || r.src.LogsGenerated {
			columns, names = append(columns, c), append(names, c.Name)
		}
	}
	return columns, names
}

// decode says what becomes of a record of the old layout. Its Message is empty if nothing does.
func (r *run) decode(old, today *schema.Table, since []schema.Revision) Finding {
	was, oldNames := r.logged(old)
	if today == nil {
		return Finding{Severity: choose(r.src.LogNamesColumns, Warning, Error), Effect: Stops, Source: "table", Target: "absent",
			Message: "It is gone, so its records " + choose(r.src.LogNamesColumns, "have no table to go to.", "have no definition, and decoding fails.")}
	}
	is, names := r.logged(today)
	f := Finding{Severity: Info, Effect: None, Source: orderOf(oldNames), Target: orderOf(names)}
	found := func(severity Severity, effect Effect, message string) Finding {
		f.Severity, f.Effect, f.Message = severity, effect, message
		return f
	}
	if gone := without(oldNames, names); r.src.LogNamesColumns && len(gone) > 0 {
		return found(Warning, Stops, "Its records name their own columns, so nothing shifts. They have "+someOf(gone)+", which a target of today's shape lacks.")
	} else if r.src.LogNamesColumns {
		return found(Info, None, "Its records name their own columns, so they still decode.")
	}
	var shifts, replaced, retyped, widened []string
	for i := range min(len(was), len(is)) {
		from, to := &was[i], &is[i]
		renamed := slices.ContainsFunc(since, func(revision schema.Revision) bool { return timeline.Renames(revision, from.Name, to.Name) })
		switch {
		case from.Type == "" || to.Type == "" && today.Column(from.Name) == nil: // an unused column keeps its place
			shifts = append(shifts, choose(from.Type == "" && to.Type != "", []string{"an unused value in " + to.Name}, nil)...)
		case from.Name != to.Name && (slices.Contains(names, from.Name) || slices.Contains(oldNames, to.Name)):
			shifts = append(shifts, from.Name+" in "+to.Name)
		case from.Name != to.Name && !renamed:
			replaced = append(replaced, from.Name+" in "+to.Name)
		case from.Type == to.Type && from.Charset == to.Charset:
		case r.readsAlike(from, to):
			widened = append(widened, to.Name)
		default:
			retyped = append(retyped, fmt.Sprintf("%s (%s as %s)", to.Name, strings.TrimSpace(from.Type+" "+from.Charset), strings.TrimSpace(to.Type+" "+to.Charset)))
		}
	}
	width := dialect.When(len(was) != len(is), fmt.Sprintf("Old records have %d values for today's %d columns, so a reader that counts them fails.", len(was), len(is)))
	switch {
	case len(shifts) > 0:
		return found(Error, Silent, strings.TrimSpace("With today's definition, old values land wrongly: "+someOf(slices.Concat(shifts, replaced))+". "+width))
	case len(retyped) > 0:
		f.Target = someOf(retyped)
		return found(Error, Silent, "Old values are read by another type, which alters them or fails: "+someOf(retyped)+".")
	case width != "":
		return found(Error, Stops, width)
	case len(replaced) > 0:
		return found(Warning, Silent, "Old values land under another name: "+someOf(replaced)+". That is right after a rename, and wrong if the column was dropped and another added.")
	case len(widened) > 0:
		return found(Info, None, "It only widened "+someOf(widened)+", so old values still decode.")
	}
	return Finding{}
}

// readsAlike reports whether a stored value means the same under a wider type.
func (r *run) readsAlike(old, wider *schema.Column) bool {
	from, to := r.src.domain(old), r.src.domain(wider)
	// Labels are stored as their numbers.
	return from.Family == to.Family && from.Charset == to.Charset && value.Holds(*from, *to) && slices.Equal(from.Labels, to.Labels[:min(len(from.Labels), len(to.Labels))]) &&
		(from.Family != value.Number || (from.Min == nil || from.Min.Sign() < 0) == (to.Min == nil || to.Min.Sign() < 0))
}
