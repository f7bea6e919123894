package partition

import (
	"cmp"
	"math/big"
	"slices"
	"sort"
	"time"
)

// scalar is one column's value in a key: an end of the line, a number, or else a text.
type scalar struct {
	// infinite is -1 for MINVALUE and 1 for MAXVALUE.
	infinite int
	// number is a date's seconds since 1970.
	number *big.Rat
	text   string
}

var (
	minValue = scalar{infinite: -1}
	maxValue = scalar{infinite: 1}
)

func wholeNumber(n int64) scalar {
	return scalar{number: big.NewRat(n, 1)}
}

func (s scalar) compare(other scalar) int {
	switch {
	case s.infinite != 0 || other.infinite != 0:
		return cmp.Compare(s.infinite, other.infinite)
	case s.number == nil || other.number == nil:
		return cmp.Compare(s.text, other.text)
	case s.number.IsInt() && other.number.IsInt():
		return s.number.Num().Cmp(other.number.Num()) // unlike Rat.Cmp, this does not allocate
	}
	return s.number.Cmp(other.number)
}

func (s scalar) time() time.Time {
	var seconds float64
	if s.number != nil {
		seconds, _ = s.number.Float64()
	}
	return time.Unix(int64(seconds), 0).UTC()
}

// Point is a place among the keys: at a key, or with After set just past it.
type Point struct {
	key   []scalar
	After bool
}

var (
	lowest  = pointAt(minValue)
	highest = pointAt(maxValue)
)

// pointAt is a point of a key with one column.
func pointAt(key scalar) Point {
	return Point{key: []scalar{key}}
}

// At is the point of a moment.
func At(moment time.Time) Point {
	return pointAt(wholeNumber(moment.Unix()))
}

// Time returns the moment that a point of a date key stands for.
func (p Point) Time() time.Time {
	return p.key[0].time()
}

// Open reports whether the point is MINVALUE or MAXVALUE.
func (p Point) Open() bool {
	return p.key[0].infinite != 0
}

func (p Point) compare(other Point) int {
	for i := range min(len(p.key), len(other.key)) {
		order := p.key[i].compare(other.key[i])
		// The columns after a MINVALUE or MAXVALUE do not count.
		if order != 0 || p.key[i].infinite != 0 {
			return order
		}
	}
	switch {
	case p.After == other.After:
		return 0
	case p.After:
		return 1
	}
	return -1
}

func (p Point) before(other Point) bool {
	return p.compare(other) < 0
}

func (p Point) equal(other Point) bool {
	return p.compare(other) == 0
}

// Span is the keys from From up to, but not including, To.
type Span struct{ From, To Point }

// clip returns the part of a span that lies in another, which must overlap it.
func (s Span) clip(other Span) Span {
	if s.From.before(other.From) {
		s.From = other.From
	}
	if other.To.before(s.To) {
		s.To = other.To
	}
	return s
}

// Set is sorted spans that do not touch, and perhaps NULL.
type Set struct {
	Spans []Span
	Null  bool
}

func everything() Set {
	return Set{Spans: []Span{{From: lowest, To: highest}}, Null: true}
}

func (s Set) isEmpty() bool {
	return len(s.Spans) == 0 && !s.Null
}

// union also takes sets whose spans are out of order, overlap or are empty.
func union(sets ...Set) Set {
	var all Set
	spans := make([]Span, 0, len(sets))
	for _, set := range sets {
		spans = append(spans, set.Spans...)
		all.Null = all.Null || set.Null
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.From.compare(b.From) })

	for _, span := range spans {
		if !span.From.before(span.To) {
			continue
		}
		last := len(all.Spans) - 1
		if last < 0 || all.Spans[last].To.before(span.From) {
			all.Spans = append(all.Spans, span)
		} else if all.Spans[last].To.before(span.To) {
			all.Spans[last].To = span.To
		}
	}
	return all
}

func (s Set) complement() Set {
	rest := Set{Null: !s.Null}
	from := lowest
	for _, span := range s.Spans {
		if from.before(span.From) {
			rest.Spans = append(rest.Spans, Span{From: from, To: span.From})
		}
		from = span.To
	}
	if from.before(highest) {
		rest.Spans = append(rest.Spans, Span{From: from, To: highest})
	}
	return rest
}

func (s Set) intersect(other Set) Set {
	both := Set{Null: s.Null && other.Null}
	for _, span := range s.Spans {
		first := sort.Search(len(other.Spans), func(i int) bool { return span.From.before(other.Spans[i].To) })
		for _, candidate := range other.Spans[first:] {
			if !candidate.From.before(span.To) {
				break
			}
			both.Spans = append(both.Spans, span.clip(candidate))
		}
	}
	return both
}
