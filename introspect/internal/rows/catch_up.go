package rows

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

const (
	// busySettle stands in for Options.Settle once rows have been seen on their way.
	busySettle = 2 * time.Second
	// stallLimit is how long a replica may stand still before it is taken to be stuck, and longestWait how long it may take in all.
	stallLimit  = 30 * time.Second
	longestWait = 30 * time.Minute
	pollStep    = 20 * time.Millisecond
)

// wait is what came of waiting for the target.
type wait struct {
	hasWaited bool
	// doubt says why a difference could still be a row on its way, or is "".
	doubt string
}

// waitForTarget returns once the target has all that the source has now, as far as that can be told.
func (r *run) waitForTarget(ctx context.Context, isBusy bool) (wait, error) {
	position, hasPosition, err := r.position(ctx)
	if err != nil {
		return wait{}, err
	}
	// A standby that lags would make the target's newer rows look wrong.
	if hasPosition && r.primary != r.source {
		if standing, err := r.await(ctx, r.source, position); err != nil || standing.Follows && !standing.HasPassed {
			return wait{hasWaited: true, doubt: "the standby did not reach the source's position"}, err
		}
	}
	if hasPosition && r.isOneFamily {
		standing, err := r.await(ctx, r.target, position)
		if standing.HasPassed || err != nil {
			return wait{hasWaited: true}, err
		}
		if standing.Follows {
			return wait{hasWaited: true, doubt: "the target did not reach the source's position"}, nil
		}
	}

	if r.Settle == 0 && !isBusy {
		const doubt = "the target does not follow a position of the source, so they were read again at once; " +
			"if a pipeline is running, give its delay as "
		return wait{doubt: doubt + option.Settle.Flag()}, nil
	}
	settle := cmp.Or(r.Settle, busySettle)
	outcome := wait{hasWaited: true, doubt: fmt.Sprintf("they were given %s to arrive; raise %s", settle, option.Settle.Flag())}
	return outcome, sleep(ctx, settle)
}

// position reports false where the engine or the login has none.
func (r *run) position(ctx context.Context) (position live.Position, isKnown bool, err error) {
	err = r.primary.use(ctx, func(ctx context.Context, server live.Server, _ func()) error {
		if follower, follows := server.(live.Follower); follows {
			var refused error
			position, refused = follower.Position(ctx)
			isKnown = refused == nil
		}
		return ctx.Err()
	})
	return position, isKnown, err
}

// await polls a server until it has passed a position, or is seen not to follow it, or has stalled.
func (r *run) await(ctx context.Context, p *pool, position live.Position) (live.Standing, error) {
	started := time.Now()
	moved := started
	var last live.Standing
	for pause := pollStep; ; pause = min(2*pause, time.Second) {
		var standing live.Standing
		err := p.use(ctx, func(ctx context.Context, server live.Server, _ func()) error {
			if follower, follows := server.(live.Follower); follows {
				standing, _ = follower.Standing(ctx, position) // a login that may not ask has no position
			}
			return ctx.Err()
		})
		if standing.Point != last.Point {
			moved = time.Now()
		}
		last = standing

		hasStalled := time.Since(moved) > max(stallLimit, r.Settle) || time.Since(started) > longestWait
		if err != nil || standing.HasPassed || !standing.Follows || hasStalled {
			return standing, err
		}
		if err := sleep(ctx, pause); err != nil {
			return standing, err
		}
	}
}
