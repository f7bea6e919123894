package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// namer names new partitions so that none clashes.
type namer struct {
	*run
	side  *side
	table *schema.Table
	taken map[string]bool
	// clashes counts the names that were tried for each base.
	clashes map[string]int
}

func (r *run) namerFor(s *side, t *schema.Table) namer {
	n := namer{r, s, t, map[string]bool{}, map[string]int{}}
	catalog.EachLevel(r.current(t).Partitioning, func(level *schema.Partitioning) {
		for _, p := range level.Partitions {
			n.taken[strings.ToLower(p.Name)] = true
		}
	})
	return n
}

var notInName = regexp.MustCompile(`[^\pL\pN_]+`)

func (n namer) name(wanted string, bound []string) string {
	if strings.HasPrefix(wanted, "SYS_") {
		wanted = ""
	}
	base := cmp.Or(wanted, "p"+strings.ToLower(notInName.ReplaceAllString(strings.Join(bound, "_"), "")))
	base = choose(n.side == n.tgt, n.targetName(base), base)
	// Where a partition is a table, its name has to be unique in the whole schema.
	if n.side.Syntax.Habits.PartitionsAreTables && !strings.HasPrefix(base, n.table.Name) {
		base = n.newName(n.table.Name, base)
	} else if n.table.Name == strings.ToUpper(n.table.Name) && wanted == "" {
		base = strings.ToUpper(base)
	}
	name := base
	for n.taken[strings.ToLower(name)] || n.side.Syntax.Habits.PartitionsAreTables && len(n.side.byName[strings.ToLower(name)]) > 0 {
		n.clashes[base]++
		name = n.newName(base, fmt.Sprint(n.clashes[base]+1))
	}
	n.taken[strings.ToLower(name)] = true
	return name
}

// addPartitions closes gaps with partitions that mirror the source's where it has some.
func (p *pair) addPartitions(f *Finding, source *partition.Level, gaps []partition.Gap) {
	names := p.namerFor(p.tgt, p.target())
	for _, gap := range gaps {
		level := gap.Level
		if level.Layout.Method == schema.ByHash || gap.ParentLevel != nil && gap.Parent == nil {
			p.advise(f, "give "+p.target().Name+" the missing "+gapPlace(gap)+" by hand")
			continue
		}
		var ops []change.Op
		for _, part := range p.closing(gap, source) {
			if part.Name == "" && len(part.To) > 0 && part.To[0] == "MAXVALUE" && p.src.Kin == p.tgt.Kin && gap.Parent == nil && source != nil && source.Layout.Interval != "" {
				ops = append(ops, change.SetInterval{Interval: source.Layout.Interval})
				continue
			}
			part.Name = names.name(part.Name, choose(part.Default, []string{"_default"}, slices.Concat(part.To, slices.Concat(part.Values...))[:min(1, len(part.To)+len(part.Values))]))
			ops = append(ops, change.AddPartition{Partition: part, Parent: cmp.Or(gap.Parent, &schema.Partition{}).Name})
		}
		p.fix(f, p.tgt, p.target(), onPartitions, ops...)
	}
}

// closing returns partitions that accept a gap's keys.
func (p *pair) closing(gap partition.Gap, source *partition.Level) (parts []schema.Partition) {
	level, needsNull := gap.Level, gap.Keys.Null
	for _, piece := range gap.Pieces(source) {
		part := schema.Partition{Name: cmp.Or(piece.Partition, &schema.Partition{}).Name}
		for _, span := range piece.Spans {
			values, few := level.Values(span)
			switch span = level.Widen(span); {
			case level.Layout.Method == schema.ByList && !few, level.Layout.Method != schema.ByList && (span.From.After || span.To.After):
				return append(parts, p.catchAll(level))
			case level.Layout.Method == schema.ByList:
				for _, v := range values {
					part.Values = append(part.Values, level.Bound(v))
				}
			default:
				parts = append(parts, schema.Partition{Name: part.Name, From: choose(p.tgt.RangesHaveStart, level.Bound(span.From), nil), To: level.Bound(span.To)})
				needsNull = needsNull && (p.tgt.RangesHaveStart || !span.To.Open())
			}
		}
		if len(part.Values) > 0 {
			parts = append(parts, part)
		}
	}
	switch {
	case !needsNull:
		return parts
	case level.Layout.Method == schema.ByList:
		return append(parts, schema.Partition{Values: [][]string{{"NULL"}}})
	}
	return append(parts, p.catchAll(level))
}

func (p *pair) catchAll(level *partition.Level) schema.Partition {
	if level.Layout.Method == schema.ByList || p.tgt.RangesHaveStart {
		return schema.Partition{Default: true}
	}
	return schema.Partition{To: slices.Repeat([]string{"MAXVALUE"}, len(level.Layout.Key))}
}

// extendPartitions carries on in the step of the last partition until past the horizon.
func (c *capture) extendPartitions(f *Finding, e ending, end time.Time) {
	next := func(from time.Time) time.Time { return from.AddDate(0, 1, 0) }
	for _, part := range e.level.Parts {
		if spans := part.Set.Spans; len(spans) > 0 && spans[0].To.Time().Equal(end) && !spans[0].From.Open() {
			start := spans[0].From.Time()
			months := (end.Year()-start.Year())*12 + int(end.Month()-start.Month())
			if next = func(from time.Time) time.Time { return from.Add(end.Sub(start)) }; start.AddDate(0, months, 0).Equal(end) && months > 0 {
				next = func(from time.Time) time.Time { return from.AddDate(0, months, 0) }
			}
		}
	}
	names := c.namerFor(e.side, e.table)
	// A table that ran out long ago gets one partition for the past, not hundreds.
	for from, added := end, 0; !from.After(c.horizon); added++ {
		to := next(from)
		for added == 0 && to.Before(c.asOf.AddDate(0, -1, 0)) && to.After(from) {
			to = next(to)
		}
		if !to.After(from) || added == 400 {
			to = c.horizon.AddDate(0, 0, 1).Truncate(24 * time.Hour)
		}
		bound := e.level.Bound(partition.At(to))
		part := schema.Partition{Name: names.name("", e.level.Literals(partition.At(from))), To: bound, From: choose(e.side.RangesHaveStart, e.level.Bound(partition.At(from)), nil)}
		c.fix(f, e.side, e.table, onPartitions, change.AddPartition{Partition: part})
		from = to
	}
}

// copyPartitions gives a new table the source's partitions, in the target's terms.
// It returns a note when it cannot; an unpartitioned table accepts every row.
func (p *pair) copyPartitions() (note string) {
	t, source := p.target(), p.sourceLayout()
	const unpartitioned = "it is not partitioned, because the source's layout has no equivalent"
	switch {
	case source == nil:
		return ""
	case len(source.Layout.Key) == 0:
		return unpartitioned
	case p.src.Kin == p.tgt.Kin:
		t.Partitioning = p.table.Clone().Partitioning
		catalog.EachLevel(t.Partitioning, func(level *schema.Partitioning) {
			for i := range level.Partitions {
				if part := &level.Partitions[i]; p.tgt.Syntax.Habits.PartitionsAreTables && t.Name != p.table.Name {
					part.Name = p.newName(t.Name, strings.TrimPrefix(part.Name, p.table.Name+"_"))
				}
				level.Partitions[i].Schema = ""
			}
		})
		return ""
	}
	columns := p.asTarget(source.Columns)
	layout := &schema.Partitioning{Method: source.Layout.Method, Key: catalog.Parts(columns, nil)}
	if len(columns) == 0 || source.Unknown != "" || layout.Method == schema.ByList && len(columns) > 1 {
		return unpartitioned
	}
	if t.Partitioning = layout; layout.Method == schema.ByHash {
		layout.Count = max(source.Layout.Count, len(source.Layout.Partitions), 1)
		return ""
	}
	// Start from one that accepts nothing, and close its gap as for any target.
	empty := p.targetLayout(t)
	empty.Accepts = partition.Set{}
	names := p.namerFor(p.tgt, t)
	for _, gap := range p.partitionGaps(source, empty) {
		for _, part := range p.closing(gap, source) {
			part.Name = names.name(part.Name, choose(part.Default, []string{"_default"}, part.To))
			layout.Partitions = append(layout.Partitions, part)
		}
	}
	if len(layout.Partitions) == 0 || len(p.partitionGaps(source, p.targetLayout(t))) > 0 {
		t.Partitioning = nil
		return unpartitioned
	}
	return ""
}
