// Package timeline finds a moment in a schema's history, and tells how rows were stored then.
//
// A history learns of a change when it next looks, so a revision was made somewhere between its
// Since and its At. A point that falls into that stretch is placed before the revision, and marked Unsure.
package timeline

import (
	"fmt"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Point is a time or a log position, placed in a history.
type Point struct {
	// Revision is the index of the last revision at or before it.
	Revision int
	// Unsure is set when the next revision's change may have been made by then.
	Unsure bool
	// Time is zero for a position.
	Time time.Time
}

// Locate places "latest", a time or a position.
func Locate(history *schema.History, text string) (Point, error) {
	if text == "latest" || text == "now" {
		return Point{Revision: len(history.Revisions) - 1}, nil
	}

	wanted, isPosition := parsePosition(text)
	moment, isTime := value.ParseTime(text)
	// Digits alone can be a date or an SCN, so the history's own positions and years decide.
	fitsAsPosition := isPosition && hasPositionsOf(history, wanted.log)
	switch {
	case fitsAsPosition && isTime && spansYear(history, moment.Year()):
		return Point{}, fmt.Errorf("%s can be a date or an SCN; write %s or scn:%[1]s", text, moment.Format(time.DateOnly))
	case fitsAsPosition:
		return locatePosition(history, wanted, text)
	case isTime:
		return locateTime(history, moment)
	case isPosition:
		return Point{}, fmt.Errorf("%s has no position like %s; give a time", history.Name, text)
	}
	const examples = "2026-03-01T10:00:00Z, 8589935592, 0/16B3748 or binlog.000042:157"
	return Point{}, fmt.Errorf("%q is neither a time nor a position; write it like %s", text, examples)
}

func hasPositionsOf(history *schema.History, log logID) bool {
	return slices.ContainsFunc(history.Revisions, func(revision schema.Revision) bool {
		at, _ := parsePosition(revision.Position)
		return at.log == log
	})
}

// spansYear reports whether a year is one of the history's, or the next.
func spansYear(history *schema.History, year int) bool {
	return year >= history.Revisions[0].At.Year() && year <= history.Latest.ReadAt.Year()+1
}

func locateTime(history *schema.History, moment time.Time) (Point, error) {
	revisions := history.Revisions
	if moment.Before(revisions[0].At) {
		return Point{}, tooEarly(history, Stamp(revisions[0].At), Stamp(moment))
	}

	next := slices.IndexFunc(revisions, func(revision schema.Revision) bool { return revision.At.After(moment) })
	if next < 0 {
		return Point{Revision: len(revisions) - 1, Time: moment}, nil
	}
	return Point{Revision: next - 1, Unsure: moment.After(revisions[next].Since), Time: moment}, nil
}

// locatePosition needs a history that has a position in the same log.
func locatePosition(history *schema.History, wanted position, text string) (Point, error) {
	found := -1
	for i, revision := range history.Revisions {
		at, _ := parsePosition(revision.Position)
		if at.log != wanted.log {
			continue
		}
		if at.compare(wanted) <= 0 {
			found = i
			continue
		}
		if found < 0 {
			return Point{}, tooEarly(history, revision.Position, text)
		}
		break
	}

	point := Point{Revision: found}
	// No position is kept for Since, so the next change may lie anywhere unless its moment is exact.
	if found+1 < len(history.Revisions) {
		next := history.Revisions[found+1]
		point.Unsure = !next.Since.Equal(next.At)
	}
	return point, nil
}

func tooEarly(history *schema.History, start, wanted string) error {
	return fmt.Errorf("%s begins at %s, so it knows nothing of %s", history.Name, start, wanted)
}

// Stamp writes a time as the history's commands take it.
func Stamp(moment time.Time) string {
	return moment.UTC().Format(time.RFC3339)
}
