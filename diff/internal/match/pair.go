package match

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// Pair is a source table and one of its destinations, with their columns matched.
type Pair struct {
	Table       *Table
	Destination *Destination
	Source      *schema.Table
	// Target is nil when the destination has no table. The pair then has no columns and no facts.
	Target *schema.Table
	// Columns has the source's columns in their order, then those that only the target has.
	Columns []ColumnPair

	// These are set by Table.Examine.
	TargetKeys []UniqueKey
	TargetKey  RowKey
	KeyFault   KeyFault
	Partitions PartitionFacts

	comparison *Comparison
	// byTarget finds the columns of a wide table. It is built on first use.
	byTarget map[string]*ColumnPair
}

// ColumnPair is a column of either side, with its partner if it has one.
type ColumnPair struct {
	Pair   *Pair
	Source *schema.Column
	Target *schema.Column
	// Index is its place in Pair.Columns.
	Index int
	// Position is the target column's index, or -1.
	Position int
	// Omitted is a source column that is left out on purpose, or only feeds an expression.
	Omitted bool
	// Computed is a target column that the pipeline fills from an expression.
	Computed bool
	// Mapped is set when a setting, and not the name, joins the two.
	Mapped bool
	// Rivals are the target columns that the source's name could equally mean.
	Rivals []string
	// Types is set by Table.Examine, for a column that both sides have.
	Types *TypeFacts
}

// wideTable is the number of columns from which an index is faster than a search.
const wideTable = 65

// Pairs matches the table's columns with those of each destination. It works out no further facts.
func (t *Table) Pairs() []*Pair {
	pairs := make([]*Pair, len(t.Destinations))
	for i := range t.Destinations {
		destination := &t.Destinations[i]
		p := &Pair{Table: t, Destination: destination, Source: t.Source, Target: destination.Target, comparison: t.comparison}
		if p.Target != nil {
			p.matchColumns()
		}
		pairs[i] = p
	}
	return pairs
}

// PairWith pairs the table with a target table that is being designed for it.
// positions gives the target's index of each source column, or -1.
func (t *Table) PairWith(target *schema.Table, positions []int) *Pair {
	p := &Pair{Table: t, Destination: &Destination{Target: target}, Source: t.Source, Target: target, comparison: t.comparison}
	for i, position := range positions {
		column := ColumnPair{Pair: p, Index: i, Source: &t.Source.Columns[i], Position: position}
		if position >= 0 {
			column.Target = &target.Columns[position]
		}
		p.Columns = append(p.Columns, column)
	}
	return p
}

func (p *Pair) indexTargets() {
	p.byTarget = make(map[string]*ColumnPair, len(p.Columns))
	for i := range p.Columns {
		if column := &p.Columns[i]; column.Target != nil {
			p.byTarget[column.Target.Name] = column
		}
	}
}

// SourceColumns returns the pairs of the source's columns, in its order.
func (p *Pair) SourceColumns() []ColumnPair {
	return p.Columns[:len(p.Source.Columns)]
}

// TargetOnlyColumns returns the target's columns that no source column feeds.
func (p *Pair) TargetOnlyColumns() []ColumnPair {
	return p.Columns[len(p.Source.Columns):]
}

// OnBothSides reports whether the column has a partner.
func (c *ColumnPair) OnBothSides() bool {
	return c.Source != nil && c.Target != nil
}

// ByTarget returns the pair of a target column, or nil.
func (p *Pair) ByTarget(name string) *ColumnPair {
	if len(p.Columns) >= wideTable {
		if p.byTarget == nil {
			p.indexTargets()
		}
		return p.byTarget[name]
	}
	for i := range p.Columns {
		if column := &p.Columns[i]; column.Target != nil && column.Target.Name == name {
			return column
		}
	}
	return nil
}

// BySource returns the pair of a source column, or nil.
func (p *Pair) BySource(name string) *ColumnPair {
	for i := range p.Source.Columns {
		if p.Source.Columns[i].Name == name {
			return &p.Columns[i]
		}
	}
	return nil
}

// SourceOf returns the source column that feeds a target column, or nil.
func (p *Pair) SourceOf(target string) *schema.Column {
	if column := p.ByTarget(target); column != nil {
		return column.Source
	}
	return nil
}

// SourceNames gives target columns the source's names. It also lists those that get no value.
func (p *Pair) SourceNames(targets []string) (names, unsent []string) {
	for _, target := range targets {
		column := p.ByTarget(target)
		switch {
		case column != nil && column.Source != nil:
			names = append(names, column.Source.Name)
		case column == nil, !column.Computed:
			unsent = append(unsent, target)
		}
	}
	return names, unsent
}

// TargetNames gives source columns the target's names. It returns nil if one has no place there.
func (p *Pair) TargetNames(sources []string) []string {
	var names []string
	for _, source := range sources {
		column := p.BySource(source)
		if column == nil || column.Target == nil {
			return nil
		}
		names = append(names, column.Target.Name)
	}
	return names
}

// IsWarehouse reports whether the target is a warehouse or lake table, which has a row model in place of constraints.
func (p *Pair) IsWarehouse() bool {
	return p.Target != nil && p.Target.Layout != nil
}

// IsControlColumn reports whether a target column is one that a sink keeps for itself, such as a version or a sign.
func (p *Pair) IsControlColumn(name string) bool {
	return p.IsWarehouse() && list.HasFold(p.Target.Layout.Control, name)
}

// LeadingKeys counts the target's first columns that its engine keeps there.
func (p *Pair) LeadingKeys() int {
	if !p.comparison.Target.Dialect.KeysComeFirst {
		return 0
	}
	return catalog.LeadingKeys(p.Target)
}

// KeysFirst returns the nearest order to the given one in which the target's leading key columns stay where they are.
func (p *Pair) KeysFirst(columns []*ColumnPair) []*ColumnPair {
	keys := p.LeadingKeys()
	if keys == 0 {
		return columns
	}
	rank := func(column *ColumnPair) int {
		if column.Target == nil {
			return keys
		}
		return min(column.Position, keys)
	}
	return slices.SortedStableFunc(slices.Values(columns), func(a, b *ColumnPair) int { return rank(a) - rank(b) })
}

// Staying returns the positions of the most target columns that need not move to reach an order.
func Staying(order []*ColumnPair) map[int]bool {
	var positions []int
	for _, column := range order {
		if column.Target != nil {
			positions = append(positions, column.Position)
		}
	}
	return list.InOrder(positions)
}
