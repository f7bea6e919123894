package clickhouse

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// distributed is the Storage of a Distributed table until it has been followed.
const distributed = "Distributed"

// followDistributed gives each Distributed table the engine and layout of the
// local table that holds its rows, and records a gap where that was not read.
func followDistributed(cat *schema.Catalog) {
	for _, table := range ResolveDistributed(cat, cat.Tables) {
		gap := schema.Gap{
			Kind:     schema.Unreadable,
			Table:    table.ID(),
			Location: table.Location,
			Reason:   "its rows are in " + table.Layout.Local.String() + ", which was not read; include that table",
		}
		// A snapshot has the gap from when it was taken.
		isSame := func(other schema.Gap) bool { return other.Table == gap.Table && other.Reason == gap.Reason }
		if !slices.ContainsFunc(cat.Gaps, isSame) {
			cat.Gaps = append(cat.Gaps, gap)
		}
	}
}

// ResolveDistributed looks among locals for the tables behind the catalog's Distributed
// ones, and returns the Distributed tables for which it found none.
func ResolveDistributed(cat *schema.Catalog, locals []*schema.Table) (unresolved []*schema.Table) {
	localsByName := map[string][]*schema.Table{}
	for _, table := range locals {
		if table.Layout != nil && table.Layout.Local.Name == "" {
			localsByName[table.Name] = append(localsByName[table.Name], table)
		}
	}

	for _, table := range cat.Tables {
		if table.Storage != distributed || table.Layout == nil || table.Layout.Local.Name == "" {
			continue
		}
		local := findLocal(table, localsByName[table.Layout.Local.Name])
		if local == nil {
			unresolved = append(unresolved, table)
			continue
		}
		mergeLocal(cat, table, local.Clone())
	}
	return unresolved
}

// findLocal picks, among the tables of the right name, the one in the right database.
func findLocal(front *schema.Table, namesakes []*schema.Table) *schema.Table {
	database := cmp.Or(front.Layout.Local.Schema, front.Schema)
	for _, local := range namesakes {
		if local.Schema == database || local.Schema == "" {
			return local
		}
	}
	return nil
}

// mergeLocal makes a Distributed table describe what a write through it meets:
// the columns that both tables have, each by the narrower of its two definitions.
func mergeLocal(cat *schema.Catalog, front, local *schema.Table) {
	layout := local.Layout
	layout.Local = local.ID()
	layout.Cluster = front.Layout.Cluster
	layout.BucketBy = append(layout.BucketBy, front.Layout.BucketBy...)
	front.Layout = layout
	front.Storage = local.Storage

	front.Columns = slices.DeleteFunc(front.Columns, func(column schema.Column) bool { return local.Column(column.Name) == nil })
	for i := range front.Columns {
		column := &front.Columns[i]
		stored := local.Column(column.Name)
		if !value.Holds(domain(cat, column), domain(cat, stored)) {
			column.Type = stored.Type
		}
		column.NotNull = column.NotNull || stored.NotNull
		column.Clauses = stored.Clauses
	}
}
