//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

const latency = 50 * time.Millisecond

func liveName(engine schema.Engine, tables int) string {
	return fmt.Sprintf("live %s, %d tables", engine, tables)
}

func floorRow(name string, pair livePair) row {
	return row{name: name + ": the floor", run: pair.floor}
}

// hold waits for a line of input under -hold.
func (b *bench) hold(pair livePair) {
	if b.holds {
		fmt.Fprintln(os.Stderr, strings.Join(pair.urls(), " "))
		bufio.NewScanner(os.Stdin).Scan()
	}
}

func (b *bench) liveWorkload(engine schema.Engine, tables int) workload {
	load := usualWorkload(engine, tables)
	load.areUnlike = b.areUnlike
	return load
}

func (b *bench) live(engine schema.Engine) {
	name := liveName(engine, b.tables)
	load := b.liveWorkload(engine, b.tables)
	pair := startPair(load)
	b.hold(pair)

	b.group(floorRow(name, pair), b.compareRow(name, pair.urls()...))

	twoTables := append(pair.urls(), "--table", tableName(0), "--table", tableName(usualDriftEvery))
	otherWays := []row{
		b.compareRow(name+", again", pair.urls()...),
		b.compareRow(name+", --table naming two", twoTables...),
	}
	if engine == schema.Postgres {
		otherWays = append(otherWays,
			b.compareRow("the same as two DDL files", load.sources()...),
			b.compareRow("the same as two snapshots", b.snapshots(b.tables)...),
		)
	}
	b.group(otherWays...)

	distant := pair.withLatency(latency)
	distantName := fmt.Sprintf("%s, %d ms away", name, latency.Milliseconds())
	b.group(floorRow(distantName, distant), b.compareRow(distantName, distant.urls()...))

	exact := b.compareRow(name+", --exact", append(pair.urls(), "--exact")...)
	dump := row{name: name + ": dump both, then diff", run: pair.dumpAndDiff}
	if engine == schema.Postgres {
		b.group(exact, dump)
		return
	}
	b.group(exact)
	dumpName := fmt.Sprintf("%s; one run, cut off at %d s", dump.name, dumpLimitSeconds)
	b.printResult(result{name: dumpName, own: dump.run()}, 0)
}

// liveScaled keeps a server of each size, so that the sizes take turns:
// a shared machine's speed drifts while the large one loads.
func (b *bench) liveScaled(engine schema.Engine) {
	var floors, comparisons []row
	for _, tables := range []int{b.tables, growth * b.tables} {
		name := liveName(engine, tables)
		pair := startPair(b.liveWorkload(engine, tables))
		b.hold(pair)

		floors = append(floors, floorRow(name, pair))
		comparisons = append(comparisons, b.compareRow(name, pair.urls()...))
	}
	b.group(floors...)
	b.group(comparisons...)
}
