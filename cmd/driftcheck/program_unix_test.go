//go:build unix

package main

import (
	"os/exec"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

// program prepares a run of the real executable, in an empty folder and with next to no environment.
func program(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), cases.Program(t), args...)
	command.Dir = t.TempDir()
	command.Env = []string{"TERM=xterm"}
	return command
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until", what)
		}
		time.Sleep(20 * time.Millisecond)
	}
}
