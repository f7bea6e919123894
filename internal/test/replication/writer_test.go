package replication

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

// rowsAtStart is how many rows a table has before the change.
const rowsAtStart = 4

// writer is an application that writes without a pause, in whichever shape the table takes.
type writer struct {
	db       dbtest.Database
	newWrite string

	// turn is held during a write, and during a pause.
	turn    sync.Mutex
	lastKey int
	stopped bool
	// paused is only for the test's own goroutine.
	paused bool
	done   chan struct{}
}

func startWriter(t *testing.T, db dbtest.Database, s scenario) *writer {
	w := &writer{db: db, newWrite: s.newWrite(), done: make(chan struct{})}
	for range rowsAtStart {
		if err := w.write(usualWrite); err != nil {
			t.Fatal(err)
		}
	}

	go func() {
		defer close(w.done)
		for w.takeTurn() {
			time.Sleep(time.Millisecond)
		}
	}()
	t.Cleanup(w.stop)
	return w
}

// takeTurn writes once, unless the writer has been stopped.
func (w *writer) takeTurn() (wrote bool) {
	w.turn.Lock()
	defer w.turn.Unlock()
	if w.stopped {
		return false
	}

	if err := w.write(w.newWrite); err != nil {
		_ = w.write(usualWrite) // one of the two shapes is always wrong
	}
	return true
}

func (w *writer) write(statements string) error {
	w.lastKey++
	_, err := w.db.Run("BEGIN; " + strings.ReplaceAll(statements, "#", strconv.Itoa(w.lastKey)) + "; COMMIT;")
	return err
}

func (w *writer) pause() {
	if !w.paused {
		w.turn.Lock()
		w.paused = true
	}
}

func (w *writer) resume() {
	if w.paused {
		w.paused = false
		w.turn.Unlock()
	}
}

// whilePaused does some work without writes, and leaves the writer as it was.
func (w *writer) whilePaused(work func()) {
	if !w.paused {
		w.pause()
		defer w.resume()
	}
	work()
}

func (w *writer) stop() {
	w.pause()
	w.stopped = true
	w.resume()
	<-w.done
}

// finish stops the writer, and returns the source's refusal of the new shape. It takes two writes to update a new row.
func (w *writer) finish() error {
	w.stop()
	return errors.Join(w.write(w.newWrite), w.write(w.newWrite))
}
