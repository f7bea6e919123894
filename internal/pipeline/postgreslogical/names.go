package postgreslogical

import (
	"cmp"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// qualify puts a name without a schema into the default one.
func qualify(name schema.Name) schema.Name {
	return schema.Name{Schema: cmp.Or(name.Schema, "public"), Name: name.Name}
}

// partition is a partition at any depth, which in PostgreSQL is a table with a name of its own.
type partition struct {
	name   schema.Name
	isLeaf bool
}

func partitionsOf(table *schema.Table) []partition {
	var partitions []partition
	for level := range catalog.Levels(table.Partitioning) {
		for _, p := range level.Partitions {
			name := schema.Name{Schema: cmp.Or(p.Schema, table.Schema), Name: p.Name}
			partitions = append(partitions, partition{name: qualify(name), isLeaf: p.Sub == nil})
		}
	}
	return partitions
}

// leavesOf names the partitions that hold rows.
func leavesOf(table *schema.Table) []schema.Name {
	var leaves []schema.Name
	for _, leaf := range catalog.Leaves(table) {
		leaves = append(leaves, qualify(leaf))
	}
	return leaves
}
