package partition

import (
	"math/big"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Level is one level of partitioning, with bounds as values.
type Level struct {
	// Partitioning is the partitioning that the level was read from.
	Partitioning *schema.Partitioning
	// Columns are the source's names for the key; empty if it is another expression.
	Columns []string
	// Dates is set when the key is one date column.
	Dates bool
	// Unknown is a bound that could not be evaluated.
	Unknown string
	Parts   []Part
	// Accepts is the keys of all the parts.
	Accepts Set

	// key is the same for two levels that divide rows by the same columns or expression.
	key string
	// domains has the values of each part of the key.
	domains []value.Domain
	// dateFunction is set where the bounds are numbers that a function makes of a date.
	dateFunction dateFunction
}

// Part is a partition with the keys that it accepts.
type Part struct {
	// Partition is nil for those that the engine will add by itself.
	Partition *schema.Partition
	Set       Set
	Sub       *Level
}

// hasBounds reports whether partitions name the keys that they accept, as hash partitions do not.
func (l *Level) hasBounds() bool {
	return l.Partitioning.Method == schema.ByRange || l.Partitioning.Method == schema.ByList
}

// step is the distance between neighbouring keys, or 0 if there is always another between two.
func (l *Level) step() int64 {
	if len(l.domains) != 1 {
		return 0
	}
	domain := &l.domains[0]
	switch {
	case domain.Family == value.Number && domain.Scale == 0, domain.Family == value.Bool:
		return 1
	case l.Dates && !domain.Clock:
		return secondsPerDay
	}
	return 0
}

// past is the point just after a key. Among whole numbers that is the next one,
// so that the list 1, 2, 3 equals the range from 1 to 4.
func (l *Level) past(at Point) Point {
	step := l.step()
	if step == 0 || at.key[0].number == nil {
		return Point{key: at.key, After: true}
	}
	next := big.NewRat(step, 1)
	return pointAt(scalar{number: next.Add(next, at.key[0].number)})
}

// only is the span of a single key.
func (l *Level) only(at Point) Span {
	return Span{From: at, To: l.past(at)}
}

// possible is the keys that the column's type allows.
func (l *Level) possible() Set {
	if len(l.domains) != 1 {
		return everything()
	}
	domain := l.domains[0].AsNumber()
	switch {
	case domain.Family == value.Enum:
		labels := Set{Null: true}
		for _, label := range domain.Labels {
			labels.Spans = append(labels.Spans, l.only(pointAt(scalar{text: label})))
		}
		return union(labels)
	case domain.Family == value.Number && domain.Max != nil:
		least := pointAt(scalar{number: new(big.Rat).Set(domain.Min)})
		greatest := pointAt(scalar{number: domain.Max})
		return Set{Spans: []Span{{From: least, To: l.past(greatest)}}, Null: true}
	}
	return everything()
}

// Widen takes a span that ends where the column's type does to be open at that end.
func (l *Level) Widen(span Span) Span {
	possible := l.possible().Spans
	if len(possible) != 1 {
		return span
	}
	if span.From.equal(possible[0].From) {
		span.From = lowest
	}
	if span.To.equal(possible[0].To) {
		span.To = highest
	}
	return span
}

// Values lists the keys in a span if they are few, as they are in a list partition.
func (l *Level) Values(span Span) (keys []Point, few bool) {
	const mostKeys = 1000
	for at := span.From; at.before(span.To); at = l.past(at) {
		if at.Open() || at.After || len(keys) == mostKeys {
			return nil, false
		}
		keys = append(keys, at)
	}
	return keys, true
}

// End is when a date key's last partition ends, if it does. The level may be nil.
func (l *Level) End() (end time.Time, ends bool) {
	hasDateRanges := l != nil && l.Dates && l.Partitioning.Method == schema.ByRange
	if !hasDateRanges || l.Unknown != "" || len(l.Accepts.Spans) == 0 {
		return time.Time{}, false
	}
	last := l.Accepts.Spans[len(l.Accepts.Spans)-1].To
	return last.Time(), !last.Open()
}

// Same reports whether two levels, which may be nil, have the same method, key and bounds all the way down.
func Same(a, b *Level) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.key != b.key || a.Partitioning.Method != b.Partitioning.Method || a.count() != b.count() {
		return false
	}
	if !a.hasBounds() {
		return true
	}
	return slices.EqualFunc(indexSpans(a.key, a), indexSpans(b.key, b), func(x, y partSpan) bool {
		return x.From.equal(y.From) && x.To.equal(y.To) && Same(x.part.Sub, y.part.Sub)
	})
}

// count is the number of partitions, whether they are listed or only counted.
func (l *Level) count() int {
	return max(l.Partitioning.Count, len(l.Parts), 1)
}
