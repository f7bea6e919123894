package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// tableSet is the tables of a schema at one time.
type tableSet map[schema.Name]*schema.Table

func (tables tableSet) apply(e *entry) {
	for _, name := range e.Dropped {
		delete(tables, name)
	}
	for _, table := range slices.Concat(e.changed.Tables, e.rereadTables()) {
		tables[table.ID()] = table
	}
}

// tableCache remembers the tables at one entry, which makes a walk along a chain of entries linear.
type tableCache struct {
	entry  *entry
	tables tableSet
}

// at returns the tables after an entry, or none for nil. The set is good until the next call.
func (c *tableCache) at(e *entry) tableSet {
	var toApply []*entry
	start := e
	for start != nil && start != c.entry {
		toApply = append(toApply, start)
		start = start.base
	}
	if start == nil {
		c.tables = tableSet{}
	}

	for _, next := range slices.Backward(toApply) {
		c.tables.apply(next)
	}
	c.entry = e
	return c.tables
}

// sameJSON compares what would be stored. Either may be nil.
func sameJSON[T any](a, b *T) bool {
	if a == b {
		return true
	}
	first, _ := json.Marshal(a) // plain data always encodes
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

// sortedNames sorts in place, and removes repeats.
func sortedNames(names []schema.Name) []schema.Name {
	slices.SortFunc(names, func(a, b schema.Name) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(names)
}
