//go:build linux

// Command bench times whole runs of driftcheck on generated schemas. Run it in the project's root, on a quiet machine.
//
// It builds this tree, writes its inputs into a temporary folder, and prints a Markdown table. Rows that are set
// against each other form a group and take turns, so that a busy moment hits them alike. With -against, another
// driftcheck program takes a turn on each row too.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

type bench struct {
	// program is this tree's driftcheck.
	program string
	// other is the program that -against names, or empty.
	other     string
	tables    int
	rows      int
	runs      int
	holds     bool
	areUnlike bool
	out       io.Writer
}

var parts = map[string]func(*bench){
	"files":        (*bench).files,
	"shapes":       (*bench).shapes,
	"objects":      (*bench).manyObjects,
	"tenants":      (*bench).liveTenants,
	"postgres":     func(b *bench) { b.live(schema.Postgres) },
	"mysql":        func(b *bench) { b.live(schema.MySQL) },
	"rows":         (*bench).verifyRows,
	"rows-10x":     (*bench).verifyManyRows,
	"postgres-10x": func(b *bench) { b.liveScaled(schema.Postgres) },
	"mysql-10x":    func(b *bench) { b.liveScaled(schema.MySQL) },
}

func main() {
	b := &bench{out: os.Stdout}
	flag.IntVar(&b.tables, "tables", 10_000, "tables a side")
	flag.IntVar(&b.rows, "rows", 2_000_000, "rows a side, for verify; a multiple of 1000")
	flag.IntVar(&b.runs, "runs", 5, "runs that a median is taken of")
	flag.BoolVar(&b.holds, "hold", false, "print each live pair's URLs and wait for a line of input, to profile against them")
	flag.BoolVar(&b.areUnlike, "unlike", false, "give each live table columns that are unlike every other's")
	flag.StringVar(&b.other, "against", "", "the `path` of another driftcheck program, which takes turns with this tree's")
	partList := flag.String("parts", "postgres mysql files shapes objects tenants",
		"what to measure; postgres-10x and mysql-10x are live with ten times the tables, and rows and rows-10x time verify")
	flag.Parse()

	chosen := strings.Fields(*partList)
	if err := b.validate(chosen); err != nil {
		log.Fatal(err)
	}
	b.run(chosen)
}

// validate finds a wrong flag now, and not after minutes of measuring.
func (b *bench) validate(chosen []string) error {
	for _, part := range chosen {
		if parts[part] == nil {
			return fmt.Errorf("there is no part %s", part)
		}
	}
	if b.runs < 1 {
		return fmt.Errorf("-runs is %d, and must be at least 1", b.runs)
	}
	if b.other != "" {
		if _, err := exec.LookPath(must(filepath.Abs(b.other))); err != nil {
			return fmt.Errorf("-against: %w", err)
		}
	}
	return nil
}

func (b *bench) run(chosen []string) {
	folder := must(os.MkdirTemp("", "driftcheck-bench"))
	defer os.RemoveAll(folder)
	defer dbtest.Stop()

	b.program = filepath.Join(folder, "driftcheck")
	mustRun(exec.Command("go", "build", "-o", b.program, "./cmd/driftcheck"))
	if b.other != "" {
		b.other = must(filepath.Abs(b.other))
	}
	check(os.Chdir(folder))

	b.printHeader()
	for _, part := range chosen {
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

func mustRun(command *exec.Cmd) {
	if output, err := command.CombinedOutput(); err != nil {
		panic(fmt.Errorf("%s: %w: %s", command, err, output))
	}
}
