package pipeline

import (
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// Tables answers whether a catalog has a table that a configuration names, in any letter case.
type Tables struct {
	// qualified holds schema.table, and bare the tables' names alone.
	qualified map[string]bool
	bare      map[string]bool
	schemas   map[string]bool
}

// TablesOf indexes a catalog's tables, partitions and unreadable tables.
func TablesOf(catalog *schema.Catalog) Tables {
	tables := Tables{
		qualified: map[string]bool{},
		bare:      map[string]bool{},
		schemas:   map[string]bool{},
	}

	for _, table := range catalog.Tables {
		tables.add(table.ID())
		if table.Partitioning == nil {
			continue
		}
		for _, partition := range table.Partitioning.Partitions {
			tables.add(schema.Name{Schema: table.Schema, Name: partition.Name})
		}
	}

	for _, gap := range catalog.Gaps {
		if gap.Table.Name != "" {
			tables.add(gap.Table)
		}
	}
	return tables
}

func (t Tables) add(name schema.Name) {
	t.qualified[qualifiedKey(name)] = true
	t.bare[strings.ToLower(name.Name)] = true
	t.schemas[strings.ToLower(name.Schema)] = true
}

func qualifiedKey(name schema.Name) string {
	return strings.ToLower(name.Schema + "." + name.Name)
}

// Has reports whether a table is there under this very schema.
func (t Tables) Has(name schema.Name) bool {
	return t.qualified[qualifiedKey(name)]
}

// Lacks reports whether a table is surely not there: its schema was read, and does not have it.
func (t Tables) Lacks(name schema.Name) bool {
	// A DDL file that names no schema could be any schema's.
	if name.Schema == "" || t.schemas[""] {
		return !t.bare[strings.ToLower(name.Name)]
	}
	return t.schemas[strings.ToLower(name.Schema)] && !t.Has(name)
}
