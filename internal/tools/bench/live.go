//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// floors fetch tables, columns, constraints and indexes, and nothing else.
var floors = map[schema.Engine]string{
	schema.Postgres: `
SELECT oid, relname, relkind, relreplident, relpersistence, pg_get_expr(relpartbound, oid) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p');
SELECT attrelid, attnum, attname, format_type(atttypid, atttypmod), attnotnull, attcollation, attidentity, attgenerated, pg_get_expr(adbin, adrelid)
  FROM pg_attribute JOIN pg_class t ON t.oid = attrelid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
  WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped;
SELECT conrelid, conname, contype, conkey, confrelid, confkey, pg_get_expr(conbin, conrelid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace;
SELECT indrelid, relname, indkey, indisunique, indisprimary, indisvalid, indisreplident, pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid)
  FROM pg_index JOIN pg_class x ON x.oid = indexrelid WHERE relnamespace = 'public'::regnamespace;`,
	schema.MySQL: `
SELECT table_name, engine, table_collation FROM information_schema.tables WHERE table_schema = DATABASE();
SELECT table_name, ordinal_position, column_name, column_type, is_nullable, column_default, character_set_name, collation_name, extra
  FROM information_schema.columns WHERE table_schema = DATABASE();
SELECT table_name, constraint_name, constraint_type FROM information_schema.table_constraints WHERE table_schema = DATABASE();
SELECT table_name, index_name, non_unique, seq_in_index, column_name, sub_part FROM information_schema.statistics WHERE table_schema = DATABASE();`,
}

// livePair is a source and a target on one new server.
type livePair [2]dbtest.Database

func startPair(l workload) (pair livePair) {
	bin, install := dbtest.Locate(l.engine)
	if bin == "" {
		check(errors.New(install))
	}
	// pg_dump locks every table.
	options, analyze := []string{"--max_locks_per_transaction=4096"}, "VACUUM ANALYZE"
	if l.engine == schema.MySQL {
		options, analyze = []string{"--skip-innodb-file-per-table"}, "SELECT 1"
	}
	server := must(dbtest.New(l.engine, bin, options...))
	for i, name := range []string{"source", "target"} {
		must(server.Admin().Run("CREATE DATABASE " + name))
		pair[i] = dbtest.Database{Server: server, Name: name}
	}
	paths := l.files()
	check(pair.both(func(i int, db dbtest.Database) *exec.Cmd {
		client := db.Client()
		client.Stdin = io.MultiReader(must(os.Open(paths[i])), strings.NewReader(analyze))
		return client
	}))
	must(server.Admin().Run(map[bool]string{true: "CHECKPOINT", false: "FLUSH LOGS"}[l.engine == schema.Postgres]))
	return pair
}

// both runs a program on the two sides at once.
func (p livePair) both(command func(int, dbtest.Database) *exec.Cmd) error {
	var sides errgroup.Group
	for i, db := range p {
		sides.Go(command(i, db).Run)
	}
	return sides.Wait()
}

func (p livePair) floor() sample {
	return timed(func() {
		check(p.both(func(_ int, db dbtest.Database) *exec.Cmd {
			client := db.Client()
			client.Stdin = strings.NewReader(floors[db.Engine])
			return client
		}))
	})
}

// dumpAndDiff gives up after two minutes.
func (p livePair) dumpAndDiff() sample {
	return timed(func() {
		err := p.both(func(_ int, db dbtest.Database) *exec.Cmd {
			dump := db.Dumper(map[bool]string{true: "--schema-only", false: "--no-data"}[db.Engine == schema.Postgres])
			limited := exec.Command("timeout", append([]string{"120"}, dump.Args...)...)
			limited.Stdout = must(os.Create(db.Name + ".dump"))
			return limited
		})
		if failure, ok := errors.AsType[*exec.ExitError](err); !ok || failure.ExitCode() != 124 {
			check(err)
		}
		_ = exec.Command("diff", "source.dump", "target.dump").Run() // they differ
	})
}

func liveName(engine schema.Engine, tables int) string {
	return fmt.Sprintf("live %s, %d tables", engine, tables)
}

func (b *bench) live(engine schema.Engine) {
	pair, name := startPair(usual(engine, b.tables)), liveName(engine, b.tables)
	b.hold(pair[0].URL(), pair[1].URL())
	compare := b.compare(pair[0].URL(), pair[1].URL())
	b.group(row{name + ": the floor", pair.floor}, row{name, compare})
	rivals := []row{{name + ", again", compare}, {name + ", --table naming two", b.compare(pair[0].URL(), pair[1].URL(), "--table", "t000000", "--table", "t000100")}}
	if engine == schema.Postgres {
		rivals = append(rivals, row{"the same as two DDL files", b.compare(usual(engine, b.tables).sources()...)}, row{"the same as two snapshots", b.compare(b.snapshots(b.tables)...)})
	}
	b.group(rivals...)
	var far livePair
	for i, db := range pair {
		far[i] = must((&dbtest.Proxy{Latency: 50 * time.Millisecond}).Before(db))
	}
	b.group(row{name + ", 50 ms away: the floor", far.floor}, row{name + ", 50 ms away", b.compare(far[0].URL(), far[1].URL())})
	b.print(name+": dump both, then diff; one run, cut off at 120 s", pair.dumpAndDiff(), 0)
}

// liveScaled keeps a server of each size, so that the sizes take turns: a shared machine's speed drifts while the large one loads.
func (b *bench) liveScaled(engine schema.Engine) {
	var floorRuns, compareRuns []row
	for _, tables := range []int{b.tables, 10 * b.tables} {
		pair, name := startPair(usual(engine, tables)), liveName(engine, tables)
		b.hold(pair[0].URL(), pair[1].URL())
		floorRuns = append(floorRuns, row{name + ": the floor", pair.floor})
		compareRuns = append(compareRuns, row{name, b.compare(pair[0].URL(), pair[1].URL())})
	}
	b.group(floorRuns...)
	b.group(compareRuns...)
}
