package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/driftcheck/driftcheck/report"
)

// keyless makes a run that has much to write.
func keyless(t *testing.T, tables int, args string) *exec.Cmd {
	command := program(t, strings.Fields(args)...)
	writeFile(t, filepath.Join(command.Dir, "s.sql"), numbered(tables, "CREATE TABLE t%d (c%d int);\n"))
	return command
}

func wantFailure(t *testing.T, command *exec.Cmd, says string) {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	_ = command.Run() // its exit code is judged below
	if command.ProcessState.ExitCode() != exitUnchecked || !strings.Contains(stderr.String(), says) {
		t.Errorf("%q: %s, and no %q in: %s", command.Args[1:], command.ProcessState, says, &stderr)
	}
}

func TestOutputThatCannotBeWrittenIsExit2(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer full.Close()

	for _, args := range runsThatPrint() {
		command := keyless(t, 3, args)
		command.Stdout = full
		wantFailure(t, command, "no space left")
	}
}

func runsThatPrint() []string {
	runs := []string{"snapshot mysql:s.sql", "rules", "rules type-loss", "rules -f json", "version", "completion bash"}
	for _, format := range report.Formats() {
		runs = append(runs, "compare mysql:s.sql mysql:s.sql --fail-on never -f "+format)
	}
	return runs
}

func TestAClosedPipeIsQuietAndNoPass(t *testing.T) {
	reader, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer closed.Close()

	for _, args := range append(runsThatPrint(), "check mysql:s.sql --fail-on info", "check mysql:s.sql -o /dev/stdout", "--help") {
		var stderr bytes.Buffer
		command := keyless(t, 3, args)
		command.Stdout = closed
		command.Stderr = &stderr
		err := command.Run()
		if stderr.Len() > 0 || err == nil && args != "--help" {
			t.Errorf("%s: %s: %s", args, command.ProcessState, &stderr)
		}
	}
}

func TestRunsThatUpdateOneBaselineLoseNoEntry(t *testing.T) {
	const runs = 12
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "a.sql"), numbered(runs+1, "CREATE TABLE t%d (c%d bigint PRIMARY KEY);\n"))
	writeFile(t, filepath.Join(folder, "b.sql"), numbered(runs+1, "CREATE TABLE t%d (c%d int PRIMARY KEY);\n"))
	if err := os.Symlink("b.toml", filepath.Join(folder, "link.toml")); err != nil {
		t.Fatal(err)
	}

	spellings := []string{"b.toml", "link.toml"}
	var running sync.WaitGroup
	for i := range runs {
		baseline := spellings[i%len(spellings)]
		command := program(t, "compare", "mysql:a.sql", "mysql:b.sql", "--table", fmt.Sprint("t", i+1), "--baseline", baseline, "--update-baseline")
		command.Dir = folder
		running.Go(func() {
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	running.Wait()

	if entries := strings.Count(readFile(t, filepath.Join(folder, "b.toml")), "\n[[accept]]"); entries != runs {
		t.Errorf("%d of %d entries are left", entries, runs)
	}
	if files, _ := os.ReadDir(folder); len(files) != 4 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	const old = "format_version = 1\n"
	for _, args := range []string{
		"check mysql:s.sql -f json -o out",
		"snapshot mysql:s.sql -o out",
		"check mysql:s.sql --baseline out --update-baseline",
		"history record mysql:s.sql --dir history",
	} {
		command := keyless(t, 200, args)
		writeFile(t, filepath.Join(command.Dir, "out"), old)
		// A limit on a file's size fails a write part-way, as a full disk does.
		command.Path = "/bin/sh"
		command.Args = append([]string{"sh", "-c", `ulimit -f 2 && exec "$@"`, "sh"}, command.Args...)
		wantFailure(t, command, "file too large")

		left, _ := filepath.Glob(filepath.Join(command.Dir, "*.tmp")) // the patterns are well formed
		entries, _ := filepath.Glob(filepath.Join(command.Dir, "history", "*.json*"))
		if len(left) > 0 || len(entries) > 0 {
			t.Errorf("%s left %q and %q", args, left, entries)
		}
		wantFile(t, filepath.Join(command.Dir, "out"), old)
	}
}

func TestAKillLeavesTheOldFileOrTheWholeNewOne(t *testing.T) {
	for range 20 {
		command := keyless(t, 5000, "check mysql:s.sql -o out.json")
		out := filepath.Join(command.Dir, "out.json")
		writeFile(t, out, "{}")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}

		// The kill comes as soon as the temporary file is there.
		ended := make(chan error, 1)
		go func() { ended <- command.Wait() }()
		var writing []string
		for len(writing) == 0 && len(ended) == 0 {
			writing, _ = filepath.Glob(filepath.Join(command.Dir, ".out.json.*")) // the pattern is well formed
		}
		_ = command.Process.Kill() // it may have just ended
		<-ended

		text, err := os.ReadFile(out)
		if err != nil || !json.Valid(text) {
			t.Fatalf("%d bytes were left: %v", len(text), err)
		}
		if string(text) == "{}" {
			return
		}
	}
	t.Error("no kill came in time")
}
