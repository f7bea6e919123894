package partition

import (
	"slices"
	"sort"

	"github.com/driftcheck/driftcheck/schema"
)

// Gap is the keys that a source accepts and one level of a target does not.
type Gap struct {
	Level *Level
	// ParentLevel is the level above, and nil at the top. Parent is the partition there
	// that Level divides; it is also nil for those that the engine has yet to add.
	ParentLevel *Level
	Parent      *schema.Partition
	Keys        Set
	// Unknown is set in place of Keys when the two cannot be compared.
	Unknown bool
}

// Gaps compares a source, which is nil if it is not partitioned, with a target. The
// target's levels were read with the source's domains, which bound the keys.
func Gaps(source, target *Level, nullable func(column string) bool) []Gap {
	return gapsUnder([]*Level{source}, target, nullable)
}

// gapsUnder compares a level of the target with all the source's levels that may send it rows.
func gapsUnder(sources []*Level, target *Level, nullable func(column string) bool) []Gap {
	if target == nil || len(sources) == 0 {
		return nil
	}
	var gaps []Gap
	if gap, found := gapAt(sources, target, nullable); found {
		gaps = append(gaps, gap)
	}
	if !slices.ContainsFunc(target.Parts, func(part Part) bool { return part.Sub != nil }) {
		return gaps
	}

	index := indexSpans(target.key, sources...)
	for _, part := range target.Parts {
		if part.Sub == nil {
			continue
		}
		senders := narrow(sources, index, target.key, part.Set)
		for _, gap := range gapsUnder(senders, part.Sub, nullable) {
			if gap.ParentLevel == nil {
				gap.ParentLevel = target
				gap.Parent = part.Partition
			}
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// gapAt looks at one level of the target, and not at those below it.
func gapAt(sources []*Level, target *Level, nullable func(column string) bool) (gap Gap, found bool) {
	refused := target.Accepts.complement()
	if refused.isEmpty() {
		return Gap{}, false
	}

	sent := sentOn(target.key, sources)
	arriving := sent.keys.intersect(target.possible())
	arriving.Null = arriving.Null && len(target.Columns) == 1 && nullable(target.Columns[0])
	missing := arriving.intersect(refused)
	if missing.isEmpty() {
		return Gap{}, false
	}

	// What an expression can give is not known, unless the source is partitioned by it too.
	isTargetsOwnExpression := len(target.Columns) == 0 && !sent.limited
	if sent.unknown || target.Unknown != "" || isTargetsOwnExpression {
		return Gap{Level: target, Unknown: true}, true
	}
	return Gap{Level: target, Keys: missing}, true
}

// sentKeys is the values of one key that a source's partitions let through.
type sentKeys struct {
	keys Set
	// limited is set when some level of the source is partitioned by the key.
	limited bool
	// unknown is set when such a level has a bound that could not be evaluated.
	unknown bool
}

// sentOn looks for the key at every depth of the sources.
func sentOn(key string, sources []*Level) sentKeys {
	var sent sentKeys
	var sets []Set
	for _, source := range sources {
		var one sentKeys
		switch {
		case source.dividesBy(key):
			one = sentKeys{keys: source.Accepts, limited: true, unknown: source.Unknown != ""}
		case source == nil || len(source.Parts) == 0:
			return sentKeys{keys: everything()}
		default:
			one = sentOn(key, source.subLevels())
		}
		sets = append(sets, one.keys)
		sent.limited = sent.limited || one.limited
		sent.unknown = sent.unknown || one.unknown
	}
	sent.keys = union(sets...)
	return sent
}

// dividesBy reports whether a level, which may be nil, has this key.
func (l *Level) dividesBy(key string) bool {
	return l != nil && l.key == key
}

// subLevels has nil for a part that is not divided.
func (l *Level) subLevels() []*Level {
	levels := make([]*Level, len(l.Parts))
	for i := range l.Parts {
		levels[i] = l.Parts[i].Sub
	}
	return levels
}

// narrow returns how the sources divide the rows that have some values of a key.
// A source that has another key stays whole, since any of its partitions may hold such rows.
func narrow(sources []*Level, index spanIndex, key string, values Set) []*Level {
	var narrowed []*Level
	for _, source := range sources {
		if !source.dividesBy(key) {
			narrowed = append(narrowed, source)
		}
	}
	for _, span := range values.Spans {
		for _, overlap := range index.overlapping(span) {
			narrowed = append(narrowed, overlap.part.Sub)
		}
	}
	return narrowed
}

// partSpan is one span of a part.
type partSpan struct {
	Span
	part *Part
}

// spanIndex is spans in order of their starts.
type spanIndex []partSpan

// indexSpans takes the spans of those levels that have the key.
func indexSpans(key string, levels ...*Level) spanIndex {
	var index spanIndex
	for _, level := range levels {
		if !level.dividesBy(key) {
			continue
		}
		for i := range level.Parts {
			part := &level.Parts[i]
			for _, span := range part.Set.Spans {
				index = append(index, partSpan{Span: span, part: part})
			}
		}
	}
	slices.SortFunc(index, func(a, b partSpan) int { return a.From.compare(b.From) })
	return index
}

func (x spanIndex) overlapping(span Span) []partSpan {
	first := sort.Search(len(x), func(i int) bool { return span.From.before(x[i].To) })
	end := sort.Search(len(x), func(i int) bool { return !x[i].From.before(span.To) })
	return x[first:max(first, end)]
}

// Piece is a part of a gap, with the source's partition that holds it, if any.
type Piece struct {
	Spans     []Span
	Partition *schema.Partition
}

// Pieces cuts a gap where the source's partitions do, so that a fix can mirror them.
func (g Gap) Pieces(source *Level) []Piece {
	index := indexSpans(g.Level.key, source)
	var pieces []Piece
	pieceOf := map[*Part]int{}
	for _, span := range g.Keys.Spans {
		overlaps := index.overlapping(span)
		if len(overlaps) == 0 {
			pieces = append(pieces, Piece{Spans: []Span{span}})
		}
		for _, overlap := range overlaps {
			at, started := pieceOf[overlap.part]
			if !started {
				at = len(pieces)
				pieceOf[overlap.part] = at
				pieces = append(pieces, Piece{Partition: overlap.part.Partition})
			}
			shared := Set{Spans: []Span{span}}.intersect(Set{Spans: []Span{overlap.Span}})
			pieces[at].Spans = append(pieces[at].Spans, shared.Spans...)
		}
	}
	return pieces
}
