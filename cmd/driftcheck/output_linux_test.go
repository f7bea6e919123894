package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

	reader, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer closed.Close()

	runs := []string{"snapshot mysql:s.sql", "rules", "rules type-loss", "version"}
	for _, format := range report.Formats() {
		runs = append(runs, "compare mysql:s.sql mysql:s.sql --fail-on never -f "+format)
	}
	for _, args := range runs {
		for says, stdout := range map[string]*os.File{"no space left": full, "broken pipe": closed} {
			command := keyless(t, 3, args)
			command.Stdout = stdout
			wantFailure(t, command, says)
		}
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
