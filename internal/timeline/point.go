// Package timeline finds a moment in a schema's history, and tells how rows were stored then.
package timeline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/catalog"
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

// position is a place in a log. Only those of one kind compare.
type position struct {
	// kind is the form, and for a binlog its name, which tells one server's from another's.
	kind      string
	high, low uint64
}

var positionForms = []struct {
	form *regexp.Regexp
	base int
}{
	{regexp.MustCompile(`^(?i:scn[:= ]?)?()()(\d+)$`), 10},
	{regexp.MustCompile(`^()([0-9A-Fa-f]+)/([0-9A-Fa-f]+)$`), 16},
	{regexp.MustCompile(`^(?:.*[/\\])?(.*)\.(\d+):(\d+)$`), 10},
}

func parsePosition(text string) (p position, ok bool) {
	for i, known := range positionForms {
		if m := known.form.FindStringSubmatch(text); m != nil {
			high, highErr := strconv.ParseUint("0"+m[2], known.base, 64)
			low, lowErr := strconv.ParseUint(m[3], known.base, 64)
			return position{fmt.Sprint(i, m[1]), high, low}, highErr == nil && lowErr == nil
		}
	}
	return p, false
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.high, other.high), cmp.Compare(p.low, other.low))
}

// Precedes reports whether two positions are of one log, and the first is the earlier.
func Precedes(a, b string) bool {
	first, ok := parsePosition(a)
	second, _ := parsePosition(b)
	return ok && first.kind == second.kind && first.compare(second) < 0
}

// Locate places "latest", a time or a position.
func Locate(h *schema.History, text string) (Point, error) {
	first := h.Revisions[0]
	if text == "latest" || text == "now" {
		return Point{Revision: len(h.Revisions) - 1}, nil
	}
	// Digits alone can be a date or an SCN, so the history's own positions decide.
	wanted, isPosition := parsePosition(text)
	moment, isTime := value.ParseTime(text)
	if isPosition && slices.ContainsFunc(h.Revisions, func(r schema.Revision) bool { p, _ := parsePosition(r.Position); return p.kind == wanted.kind }) {
		if isTime && moment.Year() >= first.At.Year() && moment.Year() <= h.Latest.ReadAt.Year()+1 {
			return Point{}, fmt.Errorf("%s can be a date or an SCN; write %s or scn:%[1]s", text, moment.Format(time.DateOnly))
		}
		return locatePosition(h, wanted, text)
	}
	switch {
	case !isTime && isPosition:
		return Point{}, fmt.Errorf("%s has no position like %s; give a time", h.Name, text)
	case !isTime:
		return Point{}, fmt.Errorf("%q is neither a time nor a position; write it like 2026-03-01T10:00:00Z, 8589935592, 0/16B3748 or binlog.000042:157", text)
	case moment.Before(first.At):
		return Point{}, fmt.Errorf("%s begins at %s, so it knows nothing of %s", h.Name, Stamp(first.At), Stamp(moment))
	}
	next := slices.IndexFunc(h.Revisions, func(r schema.Revision) bool { return r.At.After(moment) })
	if next < 0 {
		return Point{Revision: len(h.Revisions) - 1, Time: moment}, nil
	}
	return Point{Revision: next - 1, Unsure: moment.After(h.Revisions[next].Since), Time: moment}, nil
}

func locatePosition(h *schema.History, wanted position, text string) (Point, error) {
	point, earliest := Point{Revision: -1}, ""
	for i, r := range h.Revisions {
		if p, _ := parsePosition(r.Position); p.kind == wanted.kind {
			if earliest = cmp.Or(earliest, r.Position); p.compare(wanted) > 0 {
				break
			}
			point.Revision = i
		}
	}
	if point.Revision < 0 {
		return point, fmt.Errorf("%s begins at %s, so it knows nothing of %s", h.Name, earliest, text)
	}
	if next := point.Revision + 1; next < len(h.Revisions) {
		point.Unsure = !h.Revisions[next].Since.Equal(h.Revisions[next].At)
	}
	return point, nil
}

// Stamp writes a time as the history's commands take it.
func Stamp(moment time.Time) string { return moment.UTC().Format(time.RFC3339) }

// When words the moment of a revision's change, as far as it is known.
func When(r schema.Revision) string {
	if r.Since.Equal(r.At) || r.Since.IsZero() {
		return "at " + Stamp(r.At)
	}
	return "between " + Stamp(r.Since) + " and " + Stamp(r.At)
}

// StoredColumns lists a table's columns as rows store them. An unused one has no type.
func StoredColumns(t *schema.Table) []schema.Column {
	if len(t.StoredOrder) == 0 {
		return t.Columns
	}
	columns := make([]schema.Column, len(t.StoredOrder))
	for i, name := range t.StoredOrder {
		columns[i] = *cmp.Or(t.Column(name), &schema.Column{Name: name})
	}
	return columns
}

// SameLayout reports whether two definitions store rows alike.
func SameLayout(a, b *schema.Table) bool {
	return slices.EqualFunc(StoredColumns(a), StoredColumns(b), func(x, y schema.Column) bool { return x.Name == y.Name && x.Type == y.Type && x.Charset == y.Charset })
}

// Renames reports whether a revision is known to have renamed a column.
func Renames(r schema.Revision, from, to string) bool {
	return slices.ContainsFunc(r.Statements, func(text string) bool {
		return (catalog.Mentions(text, "RENAME") || catalog.Mentions(text, "CHANGE")) && catalog.Mentions(text, from) && catalog.Mentions(text, to) && !strings.Contains(strings.ToUpper(text), "DROP")
	})
}
