package introspect

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// leastLoginTime keeps a very short limit for scans from failing the login.
const leastLoginTime = 2 * time.Second

type connectFunc = func(context.Context, live.Address) (live.Server, error)

// connectInTime limits a login to the time of a scan, and makes its connection a punctualServer.
func connectInTime(connect connectFunc, scanLimit time.Duration) connectFunc {
	limit := max(scanLimit, leastLoginTime)
	return func(ctx context.Context, address live.Address) (live.Server, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()

		server, err := inTime(ctx, func() (live.Server, error) { return connect(ctx, address) })
		if querier, canQuery := server.(live.Querier); canQuery {
			return &punctualServer{Server: server, querier: querier}, nil
		}
		if err != nil && ctx.Err() != nil {
			silent := option.Errorf("the login for probes took longer than %s; check that the server answers, or raise %s",
				limit, option.ProbeTimeout)
			return nil, live.Mark(silent, ErrTimeout)
		}
		return server, err
	}
}

// punctualServer returns from each call soon after its context ends. Not every driver does: some take no context for a ROLLBACK.
type punctualServer struct {
	live.Server
	querier live.Querier
	// busy keeps Close from running beside a query that was given up.
	busy sync.Mutex
}

// Query implements live.Querier.
func (s *punctualServer) Query(ctx context.Context, query string) ([][]string, error) {
	return inTime(ctx, func() ([][]string, error) {
		s.busy.Lock()
		defer s.busy.Unlock()
		return s.querier.Query(ctx, query)
	})
}

// Close implements live.Server. It waits no longer than cancelGrace.
func (s *punctualServer) Close() {
	ended, cancel := context.WithCancel(context.Background())
	cancel()

	_, _ = inTime(ended, func() (struct{}, error) { // nothing was written, so nothing can be lost
		s.busy.Lock()
		defer s.busy.Unlock()
		s.Server.Close()
		return struct{}{}, nil
	})
}

// inTime makes a call to a driver, and leaves it behind if it outlasts the context by cancelGrace.
func inTime[T any](ctx context.Context, call func() (T, error)) (T, error) {
	done := make(chan outcome[T], 1)
	go func() {
		defer func() {
			if failure := recover(); failure != nil {
				done <- outcome[T]{err: fmt.Errorf("the driver failed on what the server sent: %v", failure)}
			}
		}()
		result, err := call()
		done <- outcome[T]{result: result, err: err}
	}()

	out := await(ctx, done)
	return out.result, out.err
}
