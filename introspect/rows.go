package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/rows"
)

// RowOptions says how CompareRows reads.
type RowOptions struct {
	// Standby, if set, is where the source's rows are read.
	Standby *Source
	// Jobs is the connections to each side. The default is 2.
	Jobs int
	// RowsPerSecond limits the reading of each side; 0 is no limit.
	RowsPerSecond int64
	// Settle is how long a change takes to arrive, for a target that does not follow a position of the source.
	Settle time.Duration
	// Timeout is how long a server may be silent; 0 is no limit.
	Timeout time.Duration
	// HashOnServers has two servers of one engine hash their rows, and send only those that differ.
	HashOnServers bool
	// Repair keeps the rows that differ, so that the findings get fixes. ShowValues puts values into the findings.
	Repair, ShowValues bool
	// Resume names a file in which the progress is kept until the run ends. A run that finds it goes on from there.
	Resume string
	// Progress, if set, is told how far the run is.
	Progress func(step string)
}

const defaultRowJobs = 2

// CompareRows reads and compares the rows that a diff.Verification asks for, and returns what its Report takes.
// What passes between the two is not for callers to look into. It only reads. An error means that the run did not reach its end.
func CompareRows(
	ctx context.Context, source, target Source, tables []rowcheck.Table, options RowOptions,
) ([][]rowcheck.Result, error) {
	if options.Jobs < 0 || options.RowsPerSecond < 0 || options.Settle < 0 {
		return nil, errors.New("the jobs, the rows a second and the time to settle cannot be negative")
	}
	wanted := rows.Options{
		Jobs:            cmp.Or(options.Jobs, defaultRowJobs),
		RowsPerSecond:   options.RowsPerSecond,
		Settle:          options.Settle,
		Patience:        options.Timeout,
		HashesOnServers: options.HashOnServers,
		KeepsRows:       options.Repair,
		ShowsValues:     options.ShowValues,
		Resume:          options.Resume,
		Sides:           source.Label() + " " + target.Label(),
		Progress:        options.Progress,
	}

	var sourceErr, targetErr, standbyErr error
	wanted.Source, sourceErr = connector(source)
	wanted.Target, targetErr = connector(target)
	if options.Standby != nil {
		wanted.Primary = wanted.Source
		wanted.Source, standbyErr = connector(*options.Standby)
	}
	if err := errors.Join(sourceErr, targetErr, standbyErr); err != nil {
		return nil, err
	}

	done := make(chan outcome[[][]rowcheck.Result], 1)
	go func() {
		results, err := rows.Compare(ctx, tables, wanted)
		done <- outcome[[][]rowcheck.Result]{result: results, err: err}
	}()
	out := await(ctx, done)
	if ctx.Err() != nil {
		return nil, whyEnded(ctx)
	}
	return out.result, out.err
}

// connector logs in one connection at a time, so that a password is asked for once.
func connector(source Source) (rows.Connect, error) {
	if !source.IsLive() {
		return nil, fmt.Errorf("%s is no live server, so it has no rows to read", source.Label())
	}
	r, err := newRemote(source)
	if err != nil {
		return nil, err
	}

	var mutex sync.Mutex
	return func(ctx context.Context) (live.Server, error) {
		mutex.Lock()
		defer mutex.Unlock()
		server, err := r.logIn(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot connect: %w", r.source.Name, r.hideSecrets(live.MarkNetwork(err)))
		}
		return server, nil
	}, nil
}
