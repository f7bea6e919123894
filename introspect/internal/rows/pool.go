package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"sync"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// pool has the connections to one server. They are opened as they are needed.
type pool struct {
	role    string
	dialect *dialect.Dialect
	connect Connect
	// idle has a place for each connection, which is nil until it is opened.
	idle     chan live.Server
	patience time.Duration
	pace     *pace
}

func newPool(role string, d *dialect.Dialect, connect Connect, options Options) *pool {
	p := &pool{
		role:     role,
		dialect:  d,
		connect:  connect,
		idle:     make(chan live.Server, options.Jobs),
		patience: cmp.Or(options.Patience, math.MaxInt64),
		pace:     &pace{perSecond: options.RowsPerSecond},
	}
	for range options.Jobs {
		p.idle <- nil
	}
	return p
}

func (p *pool) close() {
	for len(p.idle) > 0 {
		if server := <-p.idle; server != nil {
			server.Close()
		}
	}
}

// refusal is a query that failed on a connection which still works.
type refusal struct{ text string }

func (r *refusal) Error() string { return r.text }

// use does some work on a connection. The work calls isAlive whenever the server has answered.
func (p *pool) use(ctx context.Context, work func(ctx context.Context, server live.Server, isAlive func()) error) (err error) {
	var server live.Server
	select {
	case server = <-p.idle:
	case <-ctx.Done():
		return context.Cause(ctx)
	}

	ctx, cancel := context.WithCancelCause(ctx)
	watchdog := time.AfterFunc(p.patience, func() {
		cancel(live.Mark(option.Errorf("the %s was silent for %s; raise %s", p.role, p.patience, option.Timeout), live.ErrTimeout))
	})
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the driver failed on what the %s sent", p.role)
		}
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		watchdog.Stop()
		cancel(nil)
		p.idle <- server
	}()

	if server == nil {
		opened, err := p.connect(ctx)
		if err != nil {
			return err
		}
		server = opened
	}
	return work(ctx, server, func() { watchdog.Reset(p.patience) })
}

// rowsPerBeat is how often a stream is paced, and shows that it is alive.
const rowsPerBeat = 64

// stream runs a query that gives at least so many columns.
func (p *pool) stream(ctx context.Context, query string, columns int, visit func(rowcheck.Row)) error {
	return p.use(ctx, func(ctx context.Context, server live.Server, isAlive func()) error {
		streamer, canStream := server.(live.Streamer)
		if !canStream {
			return fmt.Errorf("the rows of the %s cannot be read", p.role)
		}

		count := 0
		isGarbled := false
		err := streamer.Stream(ctx, query, func(row rowcheck.Row) {
			if len(row) < columns {
				isGarbled = true
				return
			}
			visit(row[:columns])
			count++
			if count%rowsPerBeat == 0 {
				p.pace.wait(ctx, rowsPerBeat)
				isAlive()
			}
		})
		if err != nil {
			return p.explain(ctx, streamer, err)
		}
		if isGarbled {
			return fmt.Errorf("the %s sent a row that was cut short", p.role)
		}
		p.pace.wait(ctx, int64(count%rowsPerBeat))
		return nil
	})
}

// explain tells a query that was refused from a connection that was lost.
// The server's error may quote a value, so it is not wrapped.
func (p *pool) explain(ctx context.Context, streamer live.Streamer, err error) error {
	_, isOfNetwork := errors.AsType[net.Error](err)
	isCut := isOfNetwork || errors.Is(err, io.ErrUnexpectedEOF)
	if !isCut && streamer.Stream(ctx, "SELECT 1"+p.dialect.Rows.Dual, func(rowcheck.Row) {}) == nil {
		return &refusal{text: "the " + p.role + " refused the query (" + live.Redacted(err) + ")"}
	}
	return fmt.Errorf("the connection to the %s was lost (%s)", p.role, live.Redacted(err))
}

// firstRow gives nil if the query has none.
func (p *pool) firstRow(ctx context.Context, query string, columns int) (rowcheck.Row, error) {
	var first rowcheck.Row
	err := p.stream(ctx, query, columns, func(row rowcheck.Row) { first = row.Clone() })
	return first, err
}

// pace keeps to a number of rows a second, or to none if that is 0.
type pace struct {
	perSecond int64
	mutex     sync.Mutex
	// due is when all the rows so far may have been read.
	due time.Time
}

func (p *pace) wait(ctx context.Context, rows int64) {
	if p.perSecond == 0 {
		return
	}
	// A sleep overshoots, so a little of the time that has passed is made up.
	const slack = 100 * time.Millisecond
	p.mutex.Lock()
	if earliest := time.Now().Add(-slack); p.due.Before(earliest) {
		p.due = earliest
	}
	p.due = p.due.Add(time.Duration(rows) * time.Second / time.Duration(p.perSecond))
	due := p.due
	p.mutex.Unlock()
	_ = sleep(ctx, time.Until(due)) // the stream ends with its context
}

func sleep(ctx context.Context, span time.Duration) error {
	if span <= 0 {
		return nil
	}
	select {
	case <-time.After(span):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
