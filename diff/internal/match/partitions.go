package match

import (
	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/value"
)

// PartitionFacts compares the keys that the two tables' partitions accept.
type PartitionFacts struct {
	// Source and Target are nil for a table that is not partitioned. Target is read in the source's names and types.
	Source *partition.Level
	Target *partition.Level
	// Same is set when both have the same method, key and bounds.
	Same bool
	// Gaps are the source's keys that the target has no place for. Those that matter now come first.
	Gaps []partition.Gap
	// Urgent is set when a gap holds more than dates beyond the horizon.
	Urgent bool
	// Unknown is set when some key or bound could not be evaluated.
	Unknown bool
}

// ReadPartitions evaluates the source's partitioning. It returns nil if there is none.
func (t *Table) ReadPartitions() *partition.Level {
	if t.Source.Partitioning == nil {
		return nil
	}
	source := t.comparison.Source
	describe := func(name string) (string, value.Domain) {
		column := FindColumn(t.Source, name)
		if column == nil {
			return name, value.Domain{}
		}
		return column.Name, *source.Domain(column)
	}
	return partition.Read(t.Source.Partitioning, partition.Table{Dialect: source.Dialect, Column: describe})
}

// ReadTargetPartitions evaluates the target's partitioning in the source's names and types. It returns nil if there is none.
func (p *Pair) ReadTargetPartitions() *partition.Level {
	return partition.Read(p.Target.Partitioning, partition.Table{Dialect: p.comparison.Target.Dialect, Column: p.describeKeyColumn})
}

func (p *Pair) describeKeyColumn(name string) (string, value.Domain) {
	// An expression may spell the name in another case.
	target := FindColumn(p.Target, name)
	if target == nil {
		return name, value.Domain{}
	}
	targetDomain := p.comparison.Target.Domain(target)
	source := p.SourceOf(target.Name)
	if source == nil {
		return name, *targetDomain
	}
	if sourceDomain := p.comparison.Source.Domain(source); sourceDomain.Family == targetDomain.Family {
		return source.Name, *sourceDomain
	}
	return source.Name, *targetDomain
}

// PartitionGaps returns the keys that a source's level accepts and a target's does not.
func (p *Pair) PartitionGaps(source, target *partition.Level) []partition.Gap {
	if partition.Same(source, target) {
		return nil
	}
	canBeNull := func(name string) bool {
		column := p.BySource(name)
		if column == nil || column.Target == nil {
			return false
		}
		return !column.Source.NotNull && !column.Target.NotNull
	}
	return partition.Gaps(source, target, canBeNull)
}

func (p *Pair) judgePartitions(source *partition.Level) PartitionFacts {
	if p.Source.Partitioning == nil && p.Target.Partitioning == nil {
		return PartitionFacts{Same: true}
	}

	facts := PartitionFacts{Source: source, Target: p.ReadTargetPartitions()}
	facts.Same = partition.Same(facts.Source, facts.Target)
	var later []partition.Gap
	for _, gap := range p.PartitionGaps(facts.Source, facts.Target) {
		switch {
		case gap.Unknown:
			facts.Unknown = true
		case p.comparison.isBeyondHorizon(gap) && !p.comparison.options.ExtendedTables[p.Source.ID()]:
			later = append(later, gap)
		default:
			facts.Gaps = append(facts.Gaps, gap)
			facts.Urgent = true
		}
	}
	facts.Gaps = append(facts.Gaps, later...)
	return facts
}

// isBeyondHorizon reports whether a gap holds only dates that are far off.
func (c *Comparison) isBeyondHorizon(gap partition.Gap) bool {
	if !gap.Level.Dates || c.AsOf.IsZero() || gap.Keys.Null {
		return false
	}
	start := gap.Keys.Spans[0].From
	return !start.Open() && start.Time().After(c.Horizon)
}

// GapPlace says what the target lacks at a gap: a partition, or a subpartition of which partition.
func GapPlace(gap partition.Gap) string {
	switch {
	case gap.ParentLevel == nil:
		return "partition"
	case gap.Parent == nil:
		return "subpartition in its template"
	}
	return "subpartition in " + gap.Parent.Name
}
