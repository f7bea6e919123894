package fix

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

const maxValue = "MAXVALUE"

// AddPartitions closes the target's gaps, with partitions that mirror the source's where it has some.
func (w *Writer) AddPartitions(f *finding.Finding, p *match.Pair) {
	source := p.Partitions.Source
	namer := w.namerFor(w.target, p.Target)
	for _, gap := range p.Partitions.Gaps {
		isInTemplate := gap.ParentLevel != nil && gap.Parent == nil
		if gap.Level.Partitioning.Method == schema.ByHash || isInTemplate {
			w.Advise(f, "give "+p.Target.Name+" the missing "+match.GapPlace(gap)+" by hand")
			continue
		}

		var parent string
		if gap.Parent != nil {
			parent = gap.Parent.Name
		}
		var ops []change.Op
		for _, part := range w.closeGap(gap, source) {
			if gap.Parent == nil && w.takesInterval(part, source) {
				ops = append(ops, change.SetInterval{Interval: source.Partitioning.Interval})
				continue
			}
			part.Name = namer.nameCopy(part, firstBound(part))
			ops = append(ops, change.AddPartition{Partition: part, Parent: parent})
		}
		w.Change(f, w.target, p.Target, finding.PhasePartitions, ops...)
	}
}

// takesInterval reports whether an open-ended partition stands for those that the source adds by an interval,
// which the target can do as well.
func (w *Writer) takesInterval(part schema.Partition, source *partition.Level) bool {
	isOpenEnded := part.Name == "" && len(part.To) > 0 && part.To[0] == maxValue
	return isOpenEnded && w.match.SameFamily() && source != nil && source.Partitioning.Interval != ""
}

// firstBound returns the first literal of a partition's bounds, if it has any.
func firstBound(part schema.Partition) []string {
	switch {
	case len(part.To) > 0:
		return part.To[:1]
	case len(part.Values) > 0:
		return part.Values[0][:1]
	}
	return nil
}

// closeGap returns partitions that accept a gap's keys.
func (w *Writer) closeGap(gap partition.Gap, source *partition.Level) []schema.Partition {
	if gap.Level.Partitioning.Method == schema.ByList {
		return w.closeListGap(gap, source)
	}
	return w.closeRangeGap(gap, source)
}

func (w *Writer) closeListGap(gap partition.Gap, source *partition.Level) []schema.Partition {
	level := gap.Level
	var parts []schema.Partition
	for _, piece := range gap.Pieces(source) {
		part := schema.Partition{Name: sourceName(piece)}
		for _, span := range piece.Spans {
			keys, areFew := level.Values(span)
			if !areFew {
				return append(parts, w.catchAll(level))
			}
			for _, key := range keys {
				part.Values = append(part.Values, level.Bound(key))
			}
		}
		if len(part.Values) > 0 {
			parts = append(parts, part)
		}
	}
	if gap.Keys.Null {
		parts = append(parts, schema.Partition{Values: [][]string{{"NULL"}}})
	}
	return parts
}

func (w *Writer) closeRangeGap(gap partition.Gap, source *partition.Level) []schema.Partition {
	level := gap.Level
	rangesHaveStart := w.target.Dialect.RangesHaveStart
	needsNull := gap.Keys.Null
	var parts []schema.Partition
	for _, piece := range gap.Pieces(source) {
		for _, span := range piece.Spans {
			span = level.Widen(span)
			// No bound can say "just past this key".
			if span.From.After || span.To.After {
				return append(parts, w.catchAll(level))
			}
			part := schema.Partition{Name: sourceName(piece), To: level.Bound(span.To)}
			if rangesHaveStart {
				part.From = level.Bound(span.From)
			} else if span.To.Open() {
				needsNull = false // it is the catch-all
			}
			parts = append(parts, part)
		}
	}
	if needsNull {
		parts = append(parts, w.catchAll(level))
	}
	return parts
}

func sourceName(piece partition.Piece) string {
	if piece.Partition == nil {
		return ""
	}
	return piece.Partition.Name
}

func (w *Writer) catchAll(level *partition.Level) schema.Partition {
	if level.Partitioning.Method == schema.ByList || w.target.Dialect.RangesHaveStart {
		return schema.Partition{Default: true}
	}
	return schema.Partition{To: slices.Repeat([]string{maxValue}, len(level.Partitioning.Key))}
}

// copyPartitions gives a new table the source's partitions, in the target's terms.
// It returns a note when it cannot; a table that is not partitioned accepts every row.
func (w *Writer) copyPartitions(draft *match.Pair) (note string) {
	const unpartitioned = "it is not partitioned, because the source's layout has no equivalent"
	source := draft.Table.ReadPartitions()
	switch {
	case source == nil:
		return ""
	case len(source.Partitioning.Key) == 0:
		return unpartitioned
	case w.match.SameFamily():
		w.clonePartitions(draft)
		return ""
	case !w.translatePartitions(draft, source):
		draft.Target.Partitioning = nil
		return unpartitioned
	}
	return ""
}

func (w *Writer) clonePartitions(draft *match.Pair) {
	t := draft.Target
	t.Partitioning = draft.Source.Clone().Partitioning
	needsNewNames := w.target.Dialect.Syntax.Behavior.PartitionsAreTables && t.Name != draft.Source.Name
	for level := range catalog.Levels(t.Partitioning) {
		for i := range level.Partitions {
			part := &level.Partitions[i]
			part.Schema = ""
			if needsNewNames {
				part.Name = w.newName(t.Name, strings.TrimPrefix(part.Name, draft.Source.Name+"_"))
			}
		}
	}
}

// translatePartitions reports whether it found partitions for another engine that accept all of the source's keys.
func (w *Writer) translatePartitions(draft *match.Pair, source *partition.Level) bool {
	method := source.Partitioning.Method
	columns := draft.TargetNames(source.Columns)
	isListOfTuples := method == schema.ByList && len(columns) > 1
	if len(columns) == 0 || source.Unknown != "" || isListOfTuples {
		return false
	}

	partitioning := &schema.Partitioning{Method: method, Key: catalog.Parts(columns, nil)}
	draft.Target.Partitioning = partitioning
	if method == schema.ByHash {
		partitioning.Count = max(source.Partitioning.Count, len(source.Partitioning.Partitions), 1)
		return true
	}

	// Start from a level that accepts nothing, and close its gap as for any target.
	empty := draft.ReadTargetPartitions()
	empty.Accepts = partition.Set{}
	namer := w.namerFor(w.target, draft.Target)
	for _, gap := range draft.PartitionGaps(source, empty) {
		for _, part := range w.closeGap(gap, source) {
			part.Name = namer.nameCopy(part, part.To)
			partitioning.Partitions = append(partitioning.Partitions, part)
		}
	}
	return len(partitioning.Partitions) > 0 && len(draft.PartitionGaps(source, draft.ReadTargetPartitions())) == 0
}
