//go:build linux

// Command bench times whole runs of driftcheck on generated schemas. Run it in the project's root, on a quiet machine.
package main

import (
	"bufio"
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

type bench struct {
	program      string
	tables, runs int
	holds        bool
}

var parts = map[string]func(*bench){
	"files":        (*bench).files,
	"shapes":       (*bench).shapes,
	"postgres":     func(b *bench) { b.live(schema.Postgres) },
	"mysql":        func(b *bench) { b.live(schema.MySQL) },
	"postgres-10x": func(b *bench) { b.liveScaled(schema.Postgres) },
	"mysql-10x":    func(b *bench) { b.liveScaled(schema.MySQL) },
}

func main() {
	b := &bench{}
	flag.IntVar(&b.tables, "tables", 10_000, "tables a side")
	flag.IntVar(&b.runs, "runs", 5, "runs that a median is taken of")
	flag.BoolVar(&b.holds, "hold", false, "print each live pair's URLs and wait for a line of input, to profile against them")
	chosen := flag.String("parts", "postgres mysql files shapes", "what to measure; postgres-10x and mysql-10x are live with ten times the tables")
	flag.Parse()
	folder := must(os.MkdirTemp("", "driftcheck-bench"))
	defer os.RemoveAll(folder)
	defer dbtest.Stop()
	b.program = filepath.Join(folder, "driftcheck")
	must(exec.Command("go", "build", "-o", b.program, "./cmd/driftcheck").Output())
	check(os.Chdir(folder))
	fmt.Println("| Run | Seconds | Against the last row without a ratio | Peak MiB |\n|---|---|---|---|")
	for part := range strings.FieldsSeq(*chosen) {
		if parts[part] == nil {
			check(fmt.Errorf("there is no part %s", part))
		}
		parts[part](b)
		dbtest.Stop()
	}
}

// check panics, so that the servers are stopped on the way out.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) hold(urls ...string) {
	if b.holds {
		fmt.Fprintln(os.Stderr, strings.Join(urls, " "))
		bufio.NewScanner(os.Stdin).Scan()
	}
}

type sample struct {
	time.Duration
	peakMiB int64
}

func timed(work func()) sample {
	started := time.Now()
	work()
	return sample{Duration: time.Since(started)}
}

// compare is a run that must find the planted drift.
func (b *bench) compare(args ...string) func() sample {
	return func() sample {
		command := exec.Command(b.program, append([]string{"compare"}, args...)...)
		command.Stderr = os.Stderr
		s := timed(func() { _ = command.Run() }) // its exit code is judged below
		if code := command.ProcessState.ExitCode(); code != 1 {
			check(fmt.Errorf("%q exited with %d", args, code))
		}
		s.peakMiB = command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
		return s
	}
}

type row struct {
	name string
	run  func() sample
}

// group takes its rows in turn, so that a busy moment hits them alike. The first round only warms the caches.
func (b *bench) group(rows ...row) {
	samples := make([][]sample, len(rows))
	for range b.runs + 1 {
		for i, r := range rows {
			samples[i] = append(samples[i], r.run())
		}
	}
	var first time.Duration
	for i, r := range rows {
		taken := slices.SortedFunc(slices.Values(samples[i][1:]), func(x, y sample) int { return cmp.Compare(x.Duration, y.Duration) })
		median := sample{taken[len(taken)/2].Duration, slices.MaxFunc(taken, func(x, y sample) int { return cmp.Compare(x.peakMiB, y.peakMiB) }).peakMiB}
		b.print(r.name, median, first)
		first = cmp.Or(first, median.Duration)
	}
}

func (b *bench) print(name string, s sample, against time.Duration) {
	ratio, peak := "", ""
	if against > 0 {
		ratio = fmt.Sprintf("%.2f", s.Seconds()/against.Seconds())
	}
	if s.peakMiB > 0 {
		peak = fmt.Sprint(s.peakMiB)
	}
	fmt.Printf("| %s | %.2f | %s | %s |\n", name, s.Seconds(), ratio, peak)
}

// scaled measures a run at one size and at ten times that.
func (b *bench) scaled(name string, size int, args func(size int) []string) {
	b.group(row{fmt.Sprintf(name, size), b.compare(args(size)...)}, row{fmt.Sprintf(name, 10*size), b.compare(args(10 * size)...)})
}

func (b *bench) files() {
	b.scaled("two DDL files, %d tables", b.tables, func(n int) []string { return usual(schema.Postgres, n).sources() })
	b.scaled("two snapshots, %d tables", b.tables, b.snapshots)
}

func (b *bench) snapshots(tables int) (paths []string) {
	for i, source := range usual(schema.Postgres, tables).sources() {
		paths = append(paths, fmt.Sprintf("%d-%d.json", tables, i))
		must(exec.Command(b.program, "snapshot", source, "-o", paths[i]).Output())
	}
	return paths
}

func (b *bench) shapes() {
	for _, format := range []string{"sql", "html"} {
		b.scaled("%d tables, all drifted, as "+format, b.tables/10, func(n int) []string {
			return append(workload{schema.Postgres, n, 20, 1}.sources(), "--format", format)
		})
	}
	b.scaled("200 tables of %d columns, all drifted", 100, func(n int) []string { return workload{schema.Postgres, 200, n, 1}.sources() })
	b.scaled("%d partitions", b.tables, partitioned)
	b.scaled("%d tables, each with a TABLE and a MAP line", b.tables/10, func(n int) []string { return append(usual(schema.Oracle, n).sources(), parameterFiles(n)...) })
	for _, engine := range []schema.Engine{schema.Postgres, schema.MySQL} {
		b.scaled(string(engine)+" dump with %d MB of rows", b.tables/100, func(n int) []string { return []string{dumpWithRows(engine, n), usual(engine, 100).sources()[1]} })
	}
}
