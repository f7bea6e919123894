package match

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// Facts is all that the rules share about one source table.
type Facts struct {
	Table *Table
	// Pairs has an item for each destination of a table that flows.
	Pairs   []*Pair
	Logging LoggingFault
	// Partitions is the source's partitioning with its bounds evaluated, or nil.
	Partitions *partition.Level
}

// Examine works out the facts of a table.
func (t *Table) Examine() *Facts {
	facts := &Facts{Table: t}
	if !t.Flows() {
		return facts
	}

	facts.Partitions = t.ReadPartitions()
	if len(t.Destinations) > 0 {
		facts.Pairs = t.Pairs()
	}
	var lookupColumns []string
	for _, p := range facts.Pairs {
		if p.Target == nil {
			continue
		}
		p.judgeTypes()
		p.TargetKeys = UniqueKeys(p.Target)
		p.TargetKey = p.findTargetKey()
		p.KeyFault = p.judgeKey()
		p.Partitions = p.judgePartitions(facts.Partitions)
		lookupColumns = append(lookupColumns, p.lookupColumnsToLog()...)
	}
	facts.Logging = t.judgeLogging(lookupColumns)
	return facts
}

// Release says that the facts will not be read again. Column pairs would otherwise be most of a comparison's garbage.
func (f *Facts) Release() {
	if len(f.Pairs) > 0 && f.Pairs[0].Columns != nil {
		f.Table.comparison.released = f.Pairs[0].Columns
	}
	f.Pairs = nil
}

// takeColumnPairs returns pairs that the caller has to overwrite.
func (c *Comparison) takeColumnPairs(count int) []ColumnPair {
	pairs := slices.Grow(c.released[:0], count)[:count]
	c.released = nil
	return pairs
}

// Answer is a cell of the health table.
type Answer uint8

// The answers.
const (
	NotChecked Answer = iota
	Yes
	No
	Excluded
)

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

// Health says how far one source table gets.
type Health struct {
	Captured Answer
	Pumped   Answer
	Mapped   Answer
	InTarget Answer
	Logged   Answer
}

// Health returns the table's row of the health table. It is nil unless the pipeline has something to say of the table.
func (f *Facts) Health() *Health {
	t := f.Table
	if t.Route.Excluded {
		return &Health{Captured: Excluded}
	}
	if len(t.Route.Stages) == 0 {
		return nil
	}

	health := &Health{}
	for _, stage := range t.Route.Stages {
		switch stage.Role {
		case pipeline.Captures:
			health.Captured = answer(stage.Passes && !t.unsupported)
		case pipeline.Relays:
			health.Pumped = answer(stage.Passes)
		case pipeline.Applies:
			health.Mapped = answer(stage.Passes)
		}
	}
	if t.comparison.Target != nil {
		lacksTarget := slices.ContainsFunc(t.Destinations, func(d Destination) bool { return d.Target == nil })
		health.InTarget = answer(!lacksTarget)
	}
	switch {
	case !t.Logged.Known:
	case t.Flows():
		health.Logged = answer(f.Logging.Kind == LogsEnough)
	default:
		health.Logged = answer(len(t.unloggedColumns(nil)) == 0)
	}
	return health
}
