//go:build unix

package main

import (
	"io"
	"strings"
	"syscall"
	"testing"
)

// The feeder of standard input may go on, or end by the same interrupt and leave what looks like a whole input.
func TestAnInterruptDuringStandardInputIsExit2(t *testing.T) {
	const healthyLog = "2026-02-03 03:00:09 UTC [7] LOG:  checkpoint starting\n"
	tests := []struct {
		args, line string
		feederEnds bool
	}{
		{args: "diagnose -", line: healthyLog},
		{args: "diagnose -", line: healthyLog, feederEnds: true},
		{args: "check mysql:-", line: "SELECT 1;\n"},
		{args: "checkpoint status -", line: "GGSCI (db) 1>\n"},
	}
	for _, test := range tests {
		t.Run(test.args, func(t *testing.T) {
			t.Parallel()
			command := program(t, strings.Fields(test.args)...)
			var output strings.Builder
			command.Stdout = &output
			command.Stderr = &output
			feeder, err := command.StdinPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}

			// This is more than a pipe holds, so it returns only once the program is at work.
			feed := func() { _, _ = io.WriteString(feeder, strings.Repeat(test.line, 50_000)) } // it may have ended
			feed()
			if err := command.Process.Signal(syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			if test.feederEnds {
				feed()
				feeder.Close()
			}

			_ = command.Wait() // its exit code is judged below
			if code := command.ProcessState.ExitCode(); code != exitUnchecked || !strings.HasSuffix(output.String(), "interrupted\n") {
				t.Errorf("exit %d: %s", code, &output)
			}
		})
	}
}
