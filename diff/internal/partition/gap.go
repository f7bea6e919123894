package partition

import (
	"math/big"
	"slices"
	"sort"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Gap is the keys that a source accepts and one level of a target does not.
type Gap struct {
	Level *Level
	// Parent is the target's partition that Level divides; nil at the top.
	Parent      *schema.Partition
	ParentLevel *Level
	Keys        Set
	// Unknown is set in place of Keys when the two cannot be compared.
	Unknown bool
}

// Gaps compares a source, which may not be partitioned, with a target. The
// target's levels were read with the source's domains, which bound the keys.
func Gaps(source, target *Level, nullable func(column string) bool) []Gap {
	return gapsUnder([]*Level{source}, target, nullable)
}

func gapsUnder(sources []*Level, target *Level, nullable func(string) bool) (gaps []Gap) {
	if target == nil || len(sources) == 0 {
		return nil
	}
	if refused := target.Accepts.complement(); !refused.Empty() {
		wanted, sameKey, unknown := accepted(sources, target)
		wanted = wanted.intersect(target.possible())
		wanted.Null = wanted.Null && len(target.Columns) == 1 && nullable(target.Columns[0])
		switch keys := wanted.intersect(refused); {
		case keys.Empty():
		case unknown || target.Unknown != "" || !sameKey && len(target.Columns) == 0:
			gaps = append(gaps, Gap{Level: target, Unknown: true})
		default:
			gaps = append(gaps, Gap{Level: target, Keys: keys})
		}
	}
	var index []placed
	for _, part := range target.Parts {
		if part.Sub == nil {
			continue
		}
		if index == nil {
			index = place(sources, target.key)
		}
		for _, gap := range gapsUnder(below(sources, index, target.key, part.Set), part.Sub, nullable) {
			if gap.ParentLevel == nil {
				gap.Parent, gap.ParentLevel = part.Partition, target
			}
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// accepted is what the sources let through on the target's key.
func accepted(sources []*Level, target *Level) (set Set, sameKey, unknown bool) {
	var sets []Set
	for _, source := range sources {
		switch {
		case source == nil:
			return everything(), false, false
		case source.key == target.key:
			sets, sameKey, unknown = append(sets, source.Accepts), true, unknown || source.Unknown != ""
		case len(source.Parts) == 0:
			return everything(), false, false
		default:
			var subs []*Level
			for _, part := range source.Parts {
				subs = append(subs, part.Sub)
			}
			inner, same, doubt := accepted(subs, target)
			sets, sameKey, unknown = append(sets, inner), sameKey || same, unknown || doubt
		}
	}
	return union(sets...), sameKey, unknown
}

// possible is the keys that the column's type allows.
func (l *Level) possible() Set {
	all := everything()
	if len(l.domains) != 1 {
		return all
	}
	switch d := l.domains[0].AsNumber(); {
	case d.Family == value.Enum:
		all.Spans = nil
		for _, label := range d.Labels {
			at := Point{Key: []Scalar{{Text: label}}}
			all.Spans = append(all.Spans, Span{at, l.past(at)})
		}
		return union(all)
	case d.Family == value.Number && d.Max != nil:
		all.Spans[0] = Span{Point{Key: []Scalar{{Number: new(big.Rat).Set(d.Min)}}}, l.past(Point{Key: []Scalar{{Number: d.Max}}})}
	}
	return all
}

// placed is one span of a source's partition, in a list sorted for searching.
type placed struct {
	Span
	part *Part
}

func place(sources []*Level, key string) []placed {
	index := []placed{}
	for _, source := range sources {
		for i := 0; source != nil && source.key == key && i < len(source.Parts); i++ {
			for _, span := range source.Parts[i].Set.Spans {
				index = append(index, placed{span, &source.Parts[i]})
			}
		}
	}
	slices.SortFunc(index, func(a, b placed) int { return a.From.compare(b.From) })
	return index
}

func overlapping(index []placed, span Span) []placed {
	first := sort.Search(len(index), func(i int) bool { return index[i].To.compare(span.From) > 0 })
	return index[first:max(first, sort.Search(len(index), func(i int) bool { return index[i].From.compare(span.To) >= 0 }))]
}

// below returns how the sources divide the rows that go to one target partition.
func below(sources []*Level, index []placed, key string, keys Set) (subs []*Level) {
	for _, source := range sources {
		if source == nil || source.key != key {
			subs = append(subs, source)
		}
	}
	for _, span := range keys.Spans {
		for _, p := range overlapping(index, span) {
			subs = append(subs, p.part.Sub)
		}
	}
	return subs
}

// Piece is a part of a gap, with the source's partition that holds it, if any.
type Piece struct {
	Spans     []Span
	Partition *schema.Partition
}

// Pieces cuts a gap where the source's partitions do, so that a fix can mirror them.
func (g Gap) Pieces(source *Level) (pieces []Piece) {
	index := place([]*Level{source}, g.Level.key)
	places := map[*Part]int{}
	for _, span := range g.Keys.Spans {
		parts := overlapping(index, span)
		if len(parts) == 0 {
			pieces = append(pieces, Piece{Spans: []Span{span}})
		}
		for _, p := range parts {
			at, seen := places[p.part]
			if !seen {
				at, places[p.part] = len(pieces), len(pieces)
				pieces = append(pieces, Piece{Partition: p.part.Partition})
			}
			pieces[at].Spans = append(pieces[at].Spans, Set{Spans: []Span{span}}.intersect(Set{Spans: []Span{p.Span}}).Spans...)
		}
	}
	return pieces
}

// Widen takes a span that ends where the column's type does to be open at that end.
func (l *Level) Widen(span Span) Span {
	if all := l.possible().Spans; len(all) == 1 {
		if span.From.compare(all[0].From) == 0 {
			span.From = lowest
		}
		if span.To.compare(all[0].To) == 0 {
			span.To = highest
		}
	}
	return span
}

// Same reports whether two layouts have the same method, key and bounds.
func Same(a, b *Level) bool {
	if a == nil || b == nil {
		return a == b
	}
	count := func(l *Level) int { return max(l.Layout.Count, len(l.Parts), 1) }
	if a.key != b.key || a.Layout.Method != b.Layout.Method || count(a) != count(b) {
		return false
	}
	if a.Layout.Method != schema.ByRange && a.Layout.Method != schema.ByList {
		return true
	}
	return slices.EqualFunc(place([]*Level{a}, a.key), place([]*Level{b}, b.key), func(x, y placed) bool {
		return x.From.compare(y.From) == 0 && x.To.compare(y.To) == 0 && Same(x.part.Sub, y.part.Sub)
	})
}
