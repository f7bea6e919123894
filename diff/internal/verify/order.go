package verify

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/schema"
)

// referredTo holds the names of the target's tables that some foreign key refers to.
func (r *repair) referredTo() map[string]bool {
	names := map[string]bool{}
	for _, t := range r.match.Target.Catalog.Tables {
		for _, k := range t.Constraints {
			if k.References != nil {
				names[k.References.Table.Name] = true
			}
		}
	}
	return names
}

// parentsFirst orders the tables by their foreign keys. In a cycle, any of them may come first.
func (r *repair) parentsFirst() []*tableRepair {
	byName := map[string][]*tableRepair{}
	for _, t := range r.tables {
		byName[t.target().Name] = append(byName[t.target().Name], t)
	}
	return inOrder(r.tables, func(t *tableRepair) []*tableRepair {
		var parents []*tableRepair
		for _, k := range t.target().Constraints {
			if k.References != nil {
				parents = append(parents, byName[k.References.Table.Name]...)
			}
		}
		return parents
	})
}

// inOrder puts each item after those that it needs, and otherwise keeps their order.
func inOrder[T comparable](items []T, needs func(T) []T) []T {
	var ordered []T
	isPlaced := map[T]bool{}
	var place func(item T)
	place = func(item T) {
		if isPlaced[item] {
			return
		}
		isPlaced[item] = true
		for _, needed := range needs(item) {
			place(needed)
		}
		ordered = append(ordered, item)
	}
	for _, item := range items {
		place(item)
	}
	return ordered
}

// sortRows puts the differences in the order of their keys, and each after the rows of its own table that it refers to.
func (t *tableRepair) sortRows() {
	differences := t.result.Differences
	slices.SortStableFunc(differences, func(a, b rowcheck.Difference) int {
		byLengthThenBytes := func(x, y []byte) int { return cmp.Or(len(x)-len(y), bytes.Compare(x, y)) }
		byKey := slices.CompareFunc(seenRow(a)[:t.Keys], seenRow(b)[:t.Keys], byLengthThenBytes)
		// Of the copies of one row, inserts count up, and so do deletes, which are written backwards.
		return cmp.Or(byKey, a.Copies-b.Copies)
	})

	for _, k := range t.target().Constraints {
		if k.References != nil && k.References.Table.Name == t.target().Name {
			t.sortBy(k)
		}
	}
}

func seenRow(difference rowcheck.Difference) rowcheck.Row {
	if difference.Source != nil {
		return difference.Source
	}
	return difference.Target
}

// sortBy follows a foreign key from a table to itself.
func (t *tableRepair) sortBy(key schema.Constraint) {
	differences := t.result.Differences
	valuesOf := func(difference rowcheck.Difference, names []string) string {
		side := t.source
		if difference.Source == nil {
			side = &t.Target
		}
		var values []byte
		for _, name := range names {
			if i := slices.IndexFunc(t.Target.Columns, func(c rowcheck.Column) bool { return c.Name == name }); i >= 0 {
				values = side.AppendNormal(values, seenRow(difference), i, i+1)
			}
		}
		return string(values)
	}

	numbers := make([]int, len(differences))
	having := map[string][]int{}
	for i, difference := range differences {
		numbers[i] = i
		referred := valuesOf(difference, key.References.Columns)
		having[referred] = append(having[referred], i)
	}

	t.result.Differences = nil
	for _, i := range inOrder(numbers, func(i int) []int { return having[valuesOf(differences[i], key.Columns)] }) {
		t.result.Differences = append(t.result.Differences, differences[i])
	}
}
