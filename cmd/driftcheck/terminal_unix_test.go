//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// screen is a terminal with the program running in it.
type screen struct {
	keys *os.File

	mutex sync.Mutex
	shown bytes.Buffer
}

func (s *screen) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.shown.Write(p)
}

func (s *screen) has(text string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return strings.Contains(s.shown.String(), text)
}

func (s *screen) await(t *testing.T, text string) {
	t.Helper()
	eventually(t, "the terminal shows "+text, func() bool { return s.has(text) })
}

func onTerminal(t *testing.T, command *exec.Cmd) *screen {
	keys, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 100})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { keys.Close() })
	s := &screen{keys: keys}
	go io.Copy(s, keys) //nolint:errcheck // it ends when the program does
	return s
}

func TestOnlyATerminalGetsColour(t *testing.T) {
	piped := program(t, "compare", shopSource, shopTarget)
	output, _ := piped.CombinedOutput() // its exit code is judged below
	isPlain := bytes.Contains(output, []byte("FAIL: 4 errors")) && !bytes.Contains(output, []byte("\x1b"))
	if piped.ProcessState.ExitCode() != exitFindings || !isPlain {
		t.Errorf("%s", output)
	}

	onTerminal(t, program(t, "compare", shopSource, shopTarget)).await(t, "\x1b[1;31mFAIL:")
}

func TestPasswordPrompt(t *testing.T) {
	db := dbtest.Start(t, schema.MariaDB).Create(t, "CREATE TABLE t (id int PRIMARY KEY)")
	db.Exec(t, "CREATE USER asked@'127.0.0.1' IDENTIFIED BY 'hunter2'; GRANT SELECT ON "+db.Name+".* TO asked@'127.0.0.1'")
	// An anonymous user would take the login.
	db.Exec(t, "DELETE FROM mysql.global_priv WHERE user = ''; FLUSH PRIVILEGES")

	s := onTerminal(t, program(t, "check", db.URLFor("asked")))
	s.await(t, "Password for")
	time.Sleep(200 * time.Millisecond) // the echo goes off just after the prompt
	fmt.Fprint(s.keys, "hunter2\r")

	s.await(t, "PASS:")
	if s.has("hunter2") {
		t.Error("the password was shown")
	}
}

// lockedCatalog is a database whose catalog cannot be read until the test ends.
func lockedCatalog(t *testing.T) (db dbtest.Database, waiting func() bool) {
	db = dbtest.Start(t, schema.Postgres).Create(t, "CREATE TABLE t (id int PRIMARY KEY)")
	holder := db.Client()
	statements, err := holder.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(statements.Close(), holder.Wait()) })
	fmt.Fprintln(statements, "BEGIN; LOCK pg_catalog.pg_trigger;")

	sessions := func(condition string) bool {
		return db.Admin().Exec(t, "SELECT count(*) FROM pg_stat_activity WHERE datname = '"+db.Name+"' AND "+condition) != "0"
	}
	eventually(t, "the lock is held", func() bool { return sessions("state = 'idle in transaction' AND query LIKE 'LOCK%'") })
	return db, func() bool { return sessions("application_name = 'driftcheck' AND wait_event_type = 'Lock'") }
}

func TestProgressAndInterrupt(t *testing.T) {
	db, waiting := lockedCatalog(t)
	command := program(t, "check", db.URL())
	s := onTerminal(t, command)
	s.await(t, "source: ")
	eventually(t, "the query waits", waiting)

	const controlC = "\x03"
	fmt.Fprint(s.keys, controlC)
	s.await(t, "interrupted")
	_ = command.Wait() // its exit code is judged below
	if command.ProcessState.ExitCode() != exitUnchecked {
		t.Errorf("exit %d", command.ProcessState.ExitCode())
	}
	eventually(t, "the server has cancelled the query", func() bool { return !waiting() })

	output, _ := program(t, "check", db.URL(), "--timeout", "1500ms").CombinedOutput()
	if !bytes.Contains(output, []byte("timed out")) || bytes.Count(output, []byte("\n")) != 1 || bytes.Contains(output, []byte("\r")) {
		t.Errorf("piped, it wrote %q", output)
	}
}
