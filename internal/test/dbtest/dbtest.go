// Package dbtest starts throwaway database servers on loopback for tests.
package dbtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

// Missing skips a test whose tools are not installed. Under DRIFTCHECK_TEST_STRICT it fails instead.
func Missing(t testing.TB, what, install string) {
	t.Helper()
	if os.Getenv("DRIFTCHECK_TEST_STRICT") != "" {
		t.Fatalf("%s is not installed: %s", what, install)
	}
	t.Skipf("%s is not installed: %s", what, install)
}

var (
	mutex    sync.Mutex
	cleanups []func()
)

// Main runs a package's tests, then stops the servers that they started.
func Main(m *testing.M) {
	code := m.Run()
	Stop()
	os.Exit(code)
}

// Stop ends all the servers that were started, and removes their files.
func Stop() {
	mutex.Lock()
	defer mutex.Unlock()
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
	cleanups = nil
}

// AtExit registers something for Main to undo.
func AtExit(cleanup func()) {
	mutex.Lock()
	defer mutex.Unlock()
	cleanups = append(cleanups, cleanup)
}

// findFolder returns the folder that has a program: the one that a variable
// names, or else the last that matches the usual places.
func findFolder(variable, program string, usual ...string) string {
	if folder := os.Getenv(variable); folder != "" {
		return folder
	}
	for _, pattern := range usual {
		if found, _ := filepath.Glob(filepath.Join(pattern, program)); len(found) > 0 { // the patterns are well formed
			return filepath.Dir(found[len(found)-1])
		}
	}
	return ""
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// launch starts a process that Main will stop, and waits until ready returns nil.
func launch(command *exec.Cmd, logPath string, ready func() error) error {
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- command.Wait(); close(exited) }()
	AtExit(func() { stop(command); <-exited })
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if err = ready(); err == nil {
			return nil
		}
		if len(exited) > 0 || time.Now().After(deadline) {
			text, _ := os.ReadFile(logPath) // the first error matters more
			return fmt.Errorf("%s did not start: %w\n%s", command.Path, err, text)
		}
	}
}
