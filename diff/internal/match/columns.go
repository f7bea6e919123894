package match

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// columnMatcher pairs the columns of two tables: first as settings map them, then by name, then by position.
type columnMatcher struct {
	pair *Pair
	// taken and computed are by the target column's index.
	taken    []bool
	computed []bool
	// targets is built on first use, since most tables match column for column.
	targets *ColumnIndex
}

func (p *Pair) matchColumns() {
	p.Columns = p.comparison.takeColumnPairs(len(p.Source.Columns))
	for i := range p.Source.Columns {
		source := &p.Source.Columns[i]
		p.Columns[i] = ColumnPair{Pair: p, Index: i, Source: source, Position: -1, Omitted: p.Table.Route.Omitted(source.Name)}
	}

	m := columnMatcher{pair: p, taken: make([]bool, len(p.Target.Columns)), computed: make([]bool, len(p.Target.Columns))}
	delivery := &p.Destination.Delivery
	if len(delivery.Columns) > 0 {
		m.followMaps(delivery.Columns)
	}
	if !delivery.OnlyListed {
		// Exact names go first, so that a column is not taken by one that matches it only ignoring case.
		m.matchExactNames()
		m.matchOtherNames()
	}
	if delivery.Binding == pipeline.ByPosition && p.comparison.Pipeline.IgnoresColumnNames {
		m.matchPositions()
	}

	for position := range p.Target.Columns {
		if !m.taken[position] || m.computed[position] {
			p.Columns = append(p.Columns, ColumnPair{
				Pair:     p,
				Index:    len(p.Columns),
				Target:   &p.Target.Columns[position],
				Position: position,
				Computed: m.computed[position],
			})
		}
	}
}

func (m *columnMatcher) join(column *ColumnPair, position int) {
	column.Target = &m.pair.Target.Columns[position]
	column.Position = position
	m.taken[position] = true
}

func (m *columnMatcher) findTargets(name string) []int {
	if m.targets == nil {
		m.targets = IndexColumns(m.pair.Target)
	}
	return m.targets.Find(name)
}

// followMaps joins the columns that a setting maps, and marks those that it computes.
func (m *columnMatcher) followMaps(columnMaps []pipeline.ColumnMap) {
	columns := m.pair.Columns
	sources := IndexColumns(m.pair.Source)
	for _, columnMap := range columnMaps {
		for _, used := range columnMap.Uses {
			for _, i := range sources.Find(used) {
				columns[i].Omitted = true
				columns[i].Mapped = true
			}
		}

		to := m.findTargets(columnMap.Target)
		if len(to) == 0 || m.taken[to[0]] {
			continue
		}
		from := sources.Find(columnMap.Source)
		if len(from) > 0 && columns[from[0]].Target == nil {
			m.join(&columns[from[0]], to[0])
			columns[from[0]].Mapped = true
		} else {
			m.taken[to[0]] = true
			m.computed[to[0]] = true
		}
	}
}

// seeksPartner reports whether a column is still to be matched by name. One that feeds an expression may be sent as well.
func seeksPartner(column *ColumnPair) bool {
	return column.Target == nil && (!column.Omitted || column.Mapped)
}

func (m *columnMatcher) matchExactNames() {
	targets := m.pair.Target.Columns
	for i := range m.pair.Columns {
		column := &m.pair.Columns[i]
		if !seeksPartner(column) {
			continue
		}
		if i < len(targets) && !m.taken[i] && targets[i].Name == column.Source.Name {
			m.join(column, i)
			continue
		}
		free := m.freeNamesakes(column)
		if len(free) == 1 && targets[free[0]].Name == column.Source.Name {
			m.join(column, free[0])
		}
	}
}

func (m *columnMatcher) matchOtherNames() {
	for i := range m.pair.Columns {
		column := &m.pair.Columns[i]
		if !seeksPartner(column) {
			continue
		}
		free := m.freeNamesakes(column)
		if len(free) == 1 {
			m.join(column, free[0])
			continue
		}
		for _, position := range free {
			column.Rivals = append(column.Rivals, m.pair.Target.Columns[position].Name)
		}
	}
}

// freeNamesakes returns the free target columns that have a source column's name, or else the name that the pipeline gives it.
func (m *columnMatcher) freeNamesakes(column *ColumnPair) []int {
	found := m.findTargets(column.Source.Name)
	if rename := m.pair.Destination.Delivery.Rename; len(found) == 0 && rename != nil {
		found = m.findTargets(rename(column.Source.Name))
		if len(found) > 0 {
			column.Mapped = true
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(position int) bool { return m.taken[position] })
}

// matchPositions gives a column that is merely named otherwise the values of its position.
func (m *columnMatcher) matchPositions() {
	for i := range min(len(m.pair.Columns), len(m.taken)) {
		if column := &m.pair.Columns[i]; column.Target == nil && !m.taken[i] {
			m.join(column, i)
		}
	}
}
