// Package partition works out which keys a partitioned table accepts, so that
// two layouts are compared by what they take and not by their names.
package partition

import (
	"cmp"
	"math/big"
	"slices"
	"sort"
)

// Scalar is one value of a key. A date is its number of seconds since 1970.
type Scalar struct {
	// Infinite is -1 for MINVALUE and 1 for MAXVALUE.
	Infinite int
	Number   *big.Rat
	Text     string
}

func (s Scalar) compare(o Scalar) int {
	switch {
	case s.Infinite != 0 || o.Infinite != 0:
		return cmp.Compare(s.Infinite, o.Infinite)
	case s.Number != nil && o.Number != nil:
		if s.Number.IsInt() && o.Number.IsInt() {
			return s.Number.Num().Cmp(o.Number.Num())
		}
		return s.Number.Cmp(o.Number)
	}
	return cmp.Compare(s.Text, o.Text)
}

// Point is a place among the keys: at a key, or with After set just past it.
type Point struct {
	Key   []Scalar
	After bool
}

var (
	lowest  = Point{Key: []Scalar{{Infinite: -1}}}
	highest = Point{Key: []Scalar{{Infinite: 1}}}
)

// Open reports whether the point is MINVALUE or MAXVALUE.
func (p Point) Open() bool { return p.Key[0].Infinite != 0 }

func (p Point) compare(o Point) int {
	for i := range min(len(p.Key), len(o.Key)) {
		if order := p.Key[i].compare(o.Key[i]); order != 0 || p.Key[i].Infinite != 0 {
			return order
		}
	}
	switch {
	case p.After == o.After:
		return 0
	case p.After:
		return 1
	}
	return -1
}

// Span is the keys from From up to, but not including, To.
type Span struct{ From, To Point }

// Set is sorted spans that do not touch, and perhaps NULL.
type Set struct {
	Spans []Span
	Null  bool
}

func everything() Set { return Set{Spans: []Span{{lowest, highest}}, Null: true} }

// Empty reports whether the set has no key.
func (s Set) Empty() bool { return len(s.Spans) == 0 && !s.Null }

func union(sets ...Set) (all Set) {
	spans := make([]Span, 0, len(sets))
	for _, s := range sets {
		spans, all.Null = append(spans, s.Spans...), all.Null || s.Null
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.From.compare(b.From) })
	for _, span := range spans {
		switch last := len(all.Spans) - 1; {
		case span.From.compare(span.To) >= 0:
		case last < 0 || all.Spans[last].To.compare(span.From) < 0:
			all.Spans = append(all.Spans, span)
		case all.Spans[last].To.compare(span.To) < 0:
			all.Spans[last].To = span.To
		}
	}
	return all
}

func (s Set) complement() Set {
	rest, from := Set{Null: !s.Null}, lowest
	for _, span := range append(slices.Clip(s.Spans), Span{highest, highest}) {
		if from.compare(span.From) < 0 {
			rest.Spans = append(rest.Spans, Span{from, span.From})
		}
		from = span.To
	}
	return rest
}

func (s Set) intersect(o Set) Set {
	both := Set{Null: s.Null && o.Null}
	for _, span := range s.Spans {
		first := sort.Search(len(o.Spans), func(i int) bool { return o.Spans[i].To.compare(span.From) > 0 })
		for _, other := range o.Spans[first:] {
			if other.From.compare(span.To) >= 0 {
				break
			}
			both.Spans = append(both.Spans, Span{slices.MaxFunc([]Point{span.From, other.From}, Point.compare), slices.MinFunc([]Point{span.To, other.To}, Point.compare)})
		}
	}
	return both
}
