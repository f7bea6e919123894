package ddl

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// gapList holds the gaps of a script, and keeps each with its table while that is renamed or dropped.
type gapList struct {
	// defaultSchema holds the tables that name none.
	defaultSchema string
	all           []*trackedGap
	// byTable finds a table's gap by its schema, then its name.
	byTable map[string]map[string]*trackedGap
}

type trackedGap struct {
	schema.Gap
	// spread is set if the gap may concern other tables too, so that it outlasts its own.
	spread bool
	gone   bool
}

func (l *gapList) of(table schema.Name) *trackedGap {
	return l.byTable[cmp.Or(table.Schema, l.defaultSchema)][table.Name]
}

// add leaves out a further gap in a table that has one: one cause, one finding.
func (l *gapList) add(gap schema.Gap, spread bool) {
	if earlier := l.of(gap.Table); earlier != nil {
		earlier.spread = earlier.spread || spread
		return
	}
	tracked := &trackedGap{Gap: gap, spread: spread}
	l.all = append(l.all, tracked)
	if gap.Table.Name != "" {
		l.list(tracked)
	}
}

func (l *gapList) list(gap *trackedGap) {
	owner := cmp.Or(gap.Table.Schema, l.defaultSchema)
	if l.byTable == nil {
		l.byTable = map[string]map[string]*trackedGap{}
	}
	if l.byTable[owner] == nil {
		l.byTable[owner] = map[string]*trackedGap{}
	}
	l.byTable[owner][gap.Table.Name] = gap
}

func (l *gapList) unlist(gap *trackedGap) {
	delete(l.byTable[cmp.Or(gap.Table.Schema, l.defaultSchema)], gap.Table.Name)
}

func (l *gapList) drop(gap *trackedGap) {
	l.unlist(gap)
	gap.gone = !gap.spread
}

func (l *gapList) dropSchema(name string) {
	for _, gap := range l.byTable[name] {
		l.drop(gap)
	}
}

func (l *gapList) renameSchema(name, to string) {
	for _, gap := range l.byTable[name] {
		l.rename(gap, schema.Name{Schema: to})
	}
}

func (l *gapList) rename(gap *trackedGap, to schema.Name) {
	l.unlist(gap)
	gap.Table = schema.Name{Schema: cmp.Or(to.Schema, gap.Table.Schema), Name: cmp.Or(to.Name, gap.Table.Name)}
	l.list(gap)
}

// after returns the gaps that still stand, following the given ones.
func (l *gapList) after(given []schema.Gap) []schema.Gap {
	gaps := slices.Clone(given)
	for _, gap := range l.all {
		if !gap.gone {
			gaps = append(gaps, gap.Gap)
		}
	}
	return gaps
}
