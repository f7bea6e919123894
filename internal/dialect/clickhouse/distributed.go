package clickhouse

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// distributed is the Storage of a Distributed table until it has been followed.
const distributed = "Distributed"

// followDistributed gives each Distributed table the engine and layout of the table that holds its rows.
func followDistributed(cat *schema.Catalog) {
	for _, t := range Follow(cat, cat.Tables) {
		gap := schema.Gap{Kind: schema.Unreadable, Table: t.ID(), Location: t.Location, Reason: "its rows are in " + t.Layout.Local.String() + ", which was not read; include that table"}
		if !slices.ContainsFunc(cat.Gaps, func(g schema.Gap) bool { return g.Table == gap.Table && g.Reason == gap.Reason }) {
			cat.Gaps = append(cat.Gaps, gap)
		}
	}
}

// Follow looks among locals for the tables behind the catalog's Distributed ones, and returns those that it could not follow.
func Follow(cat *schema.Catalog, locals []*schema.Table) (left []*schema.Table) {
	byName := map[string][]*schema.Table{}
	for _, t := range locals {
		if t.Layout != nil && t.Layout.Local.Name == "" {
			byName[t.Name] = append(byName[t.Name], t)
		}
	}
	for _, t := range cat.Tables {
		if t.Storage != distributed || t.Layout == nil || t.Layout.Local.Name == "" {
			continue
		}
		wanted := t.Layout.Local
		at := slices.IndexFunc(byName[wanted.Name], func(local *schema.Table) bool {
			return local.Schema == wanted.Schema || local.Schema == "" || wanted.Schema == "" && local.Schema == t.Schema
		})
		if at < 0 {
			left = append(left, t)
			continue
		}
		merge(cat, t, byName[wanted.Name][at].Clone())
	}
	return left
}

// merge keeps the columns that both tables have, each by the narrower of its two definitions.
func merge(cat *schema.Catalog, t, local *schema.Table) {
	l := local.Layout
	l.Local, l.Cluster, l.BucketBy = local.ID(), t.Layout.Cluster, append(l.BucketBy, t.Layout.BucketBy...)
	t.Storage, t.Layout = local.Storage, l
	t.Columns = slices.DeleteFunc(t.Columns, func(c schema.Column) bool { return local.Column(c.Name) == nil })
	for i := range t.Columns {
		c := &t.Columns[i]
		stored := local.Column(c.Name)
		if !value.Holds(domain(cat, c), domain(cat, stored)) {
			c.Type = stored.Type
		}
		c.NotNull, c.Clauses = c.NotNull || stored.NotNull, stored.Clauses
	}
}
