//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os/exec"

	"github.com/driftcheck/driftcheck/schema"
)

// growth is how many times larger the second size of an input is.
const growth = 10

// scaled measures a comparison at two sizes. The name has a %d for the size.
func (b *bench) scaled(name string, size int, args func(size int) []string) {
	small := b.compareRow(fmt.Sprintf(name, size), args(size)...)
	large := b.compareRow(fmt.Sprintf(name, growth*size), args(growth*size)...)
	b.group(small, large)
}

func (b *bench) files() {
	b.scaled("two DDL files, %d tables", b.tables, func(tables int) []string {
		return usualWorkload(schema.Postgres, tables).sources()
	})
	b.scaled("two snapshots, %d tables", b.tables, b.snapshots)
}

// snapshots are taken by the other program if there is one: it may be too old to read this tree's.
func (b *bench) snapshots(tables int) []string {
	program := cmp.Or(b.other, b.program)

	var paths []string
	for _, side := range sides {
		path := fmt.Sprintf("%d-%s.json", tables, side)
		mustRun(exec.Command(program, "snapshot", usualWorkload(schema.Postgres, tables).source(side), "-o", path))
		paths = append(paths, path)
	}
	return paths
}

// shapes measures inputs that grow in other ways than by sound tables.
func (b *bench) shapes() {
	for _, format := range []string{"sql", "html"} {
		b.scaled("%d tables, all drifted, as "+format, b.tables/10, func(tables int) []string {
			return append(driftedWorkload(tables, usualColumns).sources(), "--format", format)
		})
	}
	b.scaled("200 tables of %d columns, all drifted", 100, func(columns int) []string {
		return driftedWorkload(200, columns).sources()
	})
	b.scaled("%d partitions", b.tables, partitionedSources)
	b.scaled("%d tables, each with a TABLE and a MAP line", b.tables/10, func(tables int) []string {
		return append(usualWorkload(schema.Oracle, tables).sources(), goldenGateFlags(tables)...)
	})
	for _, engine := range []schema.Engine{schema.Postgres, schema.MySQL} {
		b.scaled(string(engine)+" dump with %d MB of rows", b.tables/100, func(megabytes int) []string {
			return []string{dumpWithRows(engine, megabytes), usualWorkload(engine, tablesInDump).source(targetSide)}
		})
	}
}
