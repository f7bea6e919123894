// Package dbtest starts throwaway database servers on loopback for tests.
//
// A package's tests share one server of each engine, which starts on first use, and each test
// makes a database of its own on it. The package's TestMain calls [Main], which stops them.
// A test whose server is not installed is skipped, or fails under DRIFTCHECK_TEST_STRICT.
package dbtest

import (
	"os"
	"slices"
	"sync"
	"testing"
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
	cleanupsLock sync.Mutex
	cleanups     []func()
)

// Main runs a package's tests, then stops the servers that they started.
func Main(m *testing.M) {
	code := m.Run()
	Stop()
	os.Exit(code)
}

// Stop ends all the servers that were started, and removes their files.
func Stop() {
	cleanupsLock.Lock()
	defer cleanupsLock.Unlock()
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
	cleanups = nil
}

// AtExit registers something for Main to undo.
func AtExit(cleanup func()) {
	cleanupsLock.Lock()
	defer cleanupsLock.Unlock()
	cleanups = append(cleanups, cleanup)
}
