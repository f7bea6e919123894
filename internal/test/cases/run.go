package cases

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// panicTrace tells a panic from a refusal, since both end with exit code 2.
const panicTrace = "\ngoroutine "

// Run runs the cases in fixtures/cases/SUBJECT, each as a parallel subtest.
func Run(t *testing.T, subject string) {
	t.Helper()
	all := load(t, subject)
	program := build(t)
	port := HangUpPort(t)

	for _, c := range all {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			if err := runCase(t, program, c, port); err != nil {
				t.Error(err)
			}
		})
	}
}

// runCase stops at the first run that fails, since later ones may build on it.
func runCase(t *testing.T, program *program, c *Case, port string) error {
	if len(c.Runs) == 0 {
		return errors.New("the case has no run; runs go above the files")
	}
	folder := t.TempDir()
	c.WriteFiles(t, folder)

	for _, run := range c.Runs {
		expected, err := compile(c, run, program.rules)
		if err != nil {
			return err
		}

		args := run.Args(port)
		if expected.needsReport {
			args = append(args, "--format", "json")
		}
		got, err := program.run(t.Context(), folder, args)
		if err != nil {
			return err
		}

		faults := expected.faults(got)
		if strings.Contains(got.stderr, panicTrace) {
			faults = append(faults, "the program panicked")
		}
		if got.stdout != "" && printsReport(args) {
			if err := MeetsSchema("report", got.stdout); err != nil {
				faults = append(faults, err.Error())
			}
		}
		if len(faults) > 0 {
			return fmt.Errorf("$ driftcheck %s\n%s\n\n%.3000s", run.Line, strings.Join(faults, "\n"), got.stdout+got.stderr)
		}
	}
	return nil
}

// printsReport reports whether a command asks for the JSON that the report's schema describes.
func printsReport(args []string) bool {
	if !slices.Contains(args, "json") {
		return false
	}
	isHistoryLog := len(args) > 1 && args[1] == "log"
	return args[0] != "rules" && !isHistoryLog
}

// HangUpPort returns a loopback port that hangs up on every client, until the test ends.
func HangUpPort(t testing.TB) string {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })

	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			connection.Close()
		}
	}()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
