//go:build linux

package main

import (
	"fmt"
	"os/exec"

	"github.com/driftcheck/driftcheck/schema"
)

// The smaller size of each shape, as a share of the benchmark's tables.
const (
	tablesPerTenant = 20
	tablesPerColumn = 100
)

// fewShards is about a tenth of 4,096, the most that sharded systems commonly have.
const fewShards = 410

// manyObjects measures inputs in which one name stands in many schemas, or many statements are about one object.
func (b *bench) manyObjects() {
	tenants := b.tables / tablesPerTenant

	b.scaled("%d tenant schemas, as dumps", tenants, func(count int) []string {
		return tenantSources(count, usualDriftEvery)
	})
	b.scaled("%d tenant schemas, as snapshots", tenants, tenantSnapshots(b.program))
	b.scaled("%d tenant schemas, all drifted, as sql", tenants, func(count int) []string {
		return append(tenantSources(count, 1), "--format", "sql")
	})
	b.scaledPlan("plan: a new column in each of %d tenant schemas", tenants, func(count int) []string {
		return tenantPlan(count, "column", "ALTER TABLE %[1]s.orders ADD COLUMN coupon varchar(20);\n")
	})
	b.scaledPlan("plan: a label, a rename and a drop in each of %d tenant schemas", tenants, func(count int) []string {
		return tenantPlan(count, "several", "ALTER TYPE %[1]s.status ADD VALUE 'held';\n"+
			"ALTER TABLE %[1]s.orders RENAME COLUMN note TO remark;\n"+
			"ALTER TABLE %[1]s.orders DROP COLUMN remark;\n")
	})
	b.scaledPlan("plan: a new column in each of %d shards of one table", fewShards, shardPlan)

	b.scaled("%d user types", tenants, typeSources)
	b.scaled("%d renames of a table with a foreign key", tenants, renameSources)
	b.scaled("20 tables, with an ALTER for each of %d columns", b.tables/tablesPerColumn, wideSources)
}

// scaledPlan is scaled for `driftcheck plan`.
func (b *bench) scaledPlan(name string, size int, args func(size int) []string) {
	small := b.commandRow(fmt.Sprintf(name, size), "plan", args(size))
	large := b.commandRow(fmt.Sprintf(name, growth*size), "plan", args(growth*size))
	b.group(small, large)
}

func tenantSnapshots(program string) func(tenants int) []string {
	return func(tenants int) []string {
		var paths []string
		for i, source := range tenantSources(tenants, usualDriftEvery) {
			path := fmt.Sprintf("tenants-%d-%s.json", tenants, sides[i])
			mustRun(exec.Command(program, "snapshot", source, "-o", path))
			paths = append(paths, path)
		}
		return paths
	}
}

// liveTenants keeps a server of each size, so that the sizes take turns.
func (b *bench) liveTenants() {
	var rows []row
	few := b.tables / tablesPerTenant
	for _, tenants := range []int{few, growth * few} {
		pair := startPairFrom(schema.Postgres, func(s side) string { return tenantFile(tenants, usualDriftEvery, s) })
		b.hold(pair)
		rows = append(rows, b.compareRow(fmt.Sprintf("%d tenant schemas, live", tenants), pair.urls()...))
	}
	b.group(rows...)
}
