//go:build linux

package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

const dumpLimitSeconds = 120

// serverProfile is what differs between the engines that are measured live.
type serverProfile struct {
	options []string
	// afterLoad runs in each database, and flush on the server, so that no upkeep is left for the timed runs.
	afterLoad string
	flush     string
	// schemaOnly is the dump program's option for leaving the rows out.
	schemaOnly string
	// floor fetches tables, columns, constraints and indexes, and nothing else.
	floor string
}

var profiles = map[schema.Engine]serverProfile{
	schema.Postgres: {
		options:    []string{"--max_locks_per_transaction=4096"}, // pg_dump locks every table
		afterLoad:  "VACUUM ANALYZE",
		flush:      "CHECKPOINT",
		schemaOnly: "--schema-only",
		floor:      postgresFloor,
	},
	schema.MySQL: {
		options:    []string{"--skip-innodb-file-per-table"},
		flush:      "FLUSH LOGS",
		schemaOnly: "--no-data",
		floor:      mysqlFloor,
	},
}

const postgresFloor = `
SELECT oid, relname, relkind, relreplident, relpersistence, pg_get_expr(relpartbound, oid)
  FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p');
SELECT attrelid, attnum, attname, format_type(atttypid, atttypmod), attnotnull, attcollation, attidentity, attgenerated,
    pg_get_expr(adbin, adrelid)
  FROM pg_attribute JOIN pg_class t ON t.oid = attrelid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
  WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped;
SELECT conrelid, conname, contype, conkey, confrelid, confkey, pg_get_expr(conbin, conrelid)
  FROM pg_constraint WHERE connamespace = 'public'::regnamespace;
SELECT indrelid, relname, indkey, indisunique, indisprimary, indisvalid, indisreplident,
    pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid)
  FROM pg_index JOIN pg_class x ON x.oid = indexrelid WHERE relnamespace = 'public'::regnamespace;`

const mysqlFloor = `
SELECT table_name, engine, table_collation FROM information_schema.tables WHERE table_schema = DATABASE();
SELECT table_name, ordinal_position, column_name, column_type, is_nullable, column_default,
    character_set_name, collation_name, extra
  FROM information_schema.columns WHERE table_schema = DATABASE();
SELECT table_name, constraint_name, constraint_type FROM information_schema.table_constraints WHERE table_schema = DATABASE();
SELECT table_name, index_name, non_unique, seq_in_index, column_name, sub_part
  FROM information_schema.statistics WHERE table_schema = DATABASE();`

// livePair is a source and a target on one server.
type livePair struct {
	profile serverProfile
	source  dbtest.Database
	target  dbtest.Database
}

// startPair loads a workload into a new server.
func startPair(w workload) livePair {
	return startPairFrom(w.engine, w.file)
}

func startPairFrom(engine schema.Engine, file func(side) string) livePair {
	bin, install := dbtest.Locate(engine)
	if bin == "" {
		panic(install)
	}
	profile := profiles[engine]
	server := must(dbtest.New(engine, bin, profile.options...))

	pair := livePair{
		profile: profile,
		source:  createDatabase(server, sourceSide),
		target:  createDatabase(server, targetSide),
	}
	sourceDDL := must(os.Open(file(sourceSide)))
	defer sourceDDL.Close()
	targetDDL := must(os.Open(file(targetSide)))
	defer targetDDL.Close()

	check(runTogether(
		client(pair.source, io.MultiReader(sourceDDL, strings.NewReader(profile.afterLoad))),
		client(pair.target, io.MultiReader(targetDDL, strings.NewReader(profile.afterLoad))),
	))
	must(server.Admin().Run(profile.flush))
	return pair
}

func createDatabase(server *dbtest.Server, s side) dbtest.Database {
	must(server.Admin().Run("CREATE DATABASE " + string(s)))
	return dbtest.Database{Server: server, Name: string(s)}
}

func client(db dbtest.Database, script io.Reader) *exec.Cmd {
	command := db.Client()
	command.Stdin = script
	return command
}

func runTogether(commands ...*exec.Cmd) error {
	var running errgroup.Group
	for _, command := range commands {
		running.Go(command.Run)
	}
	return running.Wait()
}

func (p livePair) urls() []string { return []string{p.source.URL(), p.target.URL()} }

// withLatency is the same pair behind proxies.
func (p livePair) withLatency(latency time.Duration) livePair {
	p.source = must((&dbtest.Proxy{Latency: latency}).Before(p.source))
	p.target = must((&dbtest.Proxy{Latency: latency}).Before(p.target))
	return p
}

// floor is the time that the engine's own client takes to fetch both catalogs.
func (p livePair) floor() sample {
	return timed(func() {
		check(runTogether(
			client(p.source, strings.NewReader(p.profile.floor)),
			client(p.target, strings.NewReader(p.profile.floor)),
		))
	})
}

// dumpAndDiff is what one would do without driftcheck.
func (p livePair) dumpAndDiff() sample {
	const (
		timedOut    = 124 // of timeout(1)
		filesDiffer = 1   // of diff(1)
	)
	sourceDump := must(os.Create("source.dump"))
	defer sourceDump.Close()
	targetDump := must(os.Create("target.dump"))
	defer targetDump.Close()

	return timed(func() {
		err := runTogether(p.dumper(p.source, sourceDump), p.dumper(p.target, targetDump))
		check(allowExit(err, timedOut))
		err = exec.Command("diff", sourceDump.Name(), targetDump.Name()).Run()
		check(allowExit(err, filesDiffer))
	})
}

func (p livePair) dumper(db dbtest.Database, out *os.File) *exec.Cmd {
	dump := db.Dumper(p.profile.schemaOnly)
	limited := exec.Command("timeout", append([]string{strconv.Itoa(dumpLimitSeconds)}, dump.Args...)...)
	limited.Stdout = out
	return limited
}

// allowExit drops the error of a program that exited with an expected code.
func allowExit(err error, code int) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	if exited && exit.ExitCode() == code {
		return nil
	}
	return err
}
