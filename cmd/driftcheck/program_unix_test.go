//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

// installed is the program as the README has users install it.
var installed = sync.OnceValues(func() (string, error) {
	folder, err := os.MkdirTemp("", "driftcheck-bin")
	if err != nil {
		return "", err
	}
	dbtest.AtExit(func() { os.RemoveAll(folder) })
	install := exec.Command("go", "install", "./cmd/driftcheck")
	install.Dir, install.Env = filepath.Dir(fixturesFolder), append(os.Environ(), "GOBIN="+folder)
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return filepath.Join(folder, "driftcheck"), nil
})

func program(t *testing.T, args ...string) *exec.Cmd {
	path, err := installed()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), path, args...)
	command.Dir, command.Env = t.TempDir(), []string{"TERM=xterm"}
	return command
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until", what)
		}
	}
}
