package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// lookInterval is longer than a worker lives that fails on its first transaction.
	lookInterval = 300 * time.Millisecond
	// mostLooks lets a subscription that has only just been enabled be seen to stay up.
	mostLooks = 4
)

// subscribed is a subscription while its worker is watched.
type subscribed struct {
	state *schema.SubscriptionState
	// pid is the worker's at the last look, or 0. It is steady when the look before saw the same one.
	pid      int
	isSteady bool
}

// isInDoubt reports whether another look could tell more. A subscription that fails is started again and again,
// so a worker that is seen only once proves nothing if there have been errors.
func (s *subscribed) isInDoubt(countsErrors bool) bool {
	hasNeverFailed := countsErrors && s.state.ApplyErrors == 0
	isUp := s.state.SilentSeconds != nil && (s.isSteady || hasNeverFailed)
	return s.state.Enabled && !isUp
}

// watchSubscriptions looks again at the workers that the first look has left in doubt.
func (r *stateReader) watchSubscriptions(ctx context.Context) error {
	isInDoubt := func(s *subscribed) bool { return s.isInDoubt(r.version >= version15) }
	watched := slices.Collect(maps.Values(r.subscribed))
	for range mostLooks - 1 {
		if !slices.ContainsFunc(watched, isInDoubt) {
			break
		}
		if err := pause(ctx, lookInterval); err != nil {
			return err
		}
		if err := r.send(ctx, r.queueWorkers); err != nil {
			return err
		}
	}
	for _, s := range watched {
		s.state.Running = s.state.Enabled && (s.isSteady || !isInDoubt(s))
	}
	return nil
}

func (r *stateReader) queueSubscriptions(batch *pgx.Batch) {
	var (
		oid   uint32
		s     schema.Subscription
		state schema.SubscriptionState
	)
	targets := []any{
		&oid, &s.Name, &s.Owner, &s.Publications, &s.Slot, &state.Enabled,
		&s.Binary, &s.TwoPhase, &state.SkipLSN, &s.RunAsOwner, &s.LocalOnly,
	}
	r.queue(batch, "subscriptions", targets, func() error {
		s.State = new(state)
		r.subscribed[oid] = &subscribed{state: s.State}
		r.catalog.Subscriptions = append(r.catalog.Subscriptions, s)
		s = schema.Subscription{}
		return nil
	})

	counts := []any{&r.postgres.EnabledSubscriptions, &r.postgres.ApplyWorkers}
	r.queue(batch, "subscription_counts", counts, func() error { return nil })
	r.queueSubscribedTables(batch)
	r.queueWorkers(batch)
}

func (r *stateReader) queueSubscribedTables(batch *pgx.Batch) {
	var (
		oid     uint32
		table   schema.Name
		isReady bool
	)
	r.queue(batch, "subscribed_tables", []any{&oid, &table.Schema, &table.Name, &isReady}, func() error {
		switch s := r.subscribed[oid]; {
		case s == nil: // it has only just been created
		case isReady:
			s.state.Ready = append(s.state.Ready, table)
		default:
			s.state.Copying = append(s.state.Copying, table)
		}
		return nil
	})
}

// worker is a row of workers.sql.
type worker struct {
	Subscription  uint32
	PID           int
	SilentSeconds *int64
}

// queueWorkers takes one look at the workers and their errors.
func (r *stateReader) queueWorkers(batch *pgx.Batch) {
	batch.Queue(live.QueryText(queries, "workers")).Query(func(rows pgx.Rows) error {
		workers, err := pgx.CollectRows(rows, pgx.RowToStructByPos[worker])
		for oid, s := range r.subscribed {
			var own worker
			if at := slices.IndexFunc(workers, func(w worker) bool { return w.Subscription == oid }); at >= 0 {
				own = workers[at]
			}
			s.isSteady = own.PID != 0 && own.PID == s.pid
			s.pid = own.PID
			s.state.SilentSeconds = own.SilentSeconds
		}
		return err
	})

	if r.version < version15 {
		return
	}
	var (
		oid                     uint32
		applyErrors, syncErrors int64
	)
	r.queue(batch, "subscription_errors", []any{&oid, &applyErrors, &syncErrors}, func() error {
		if s := r.subscribed[oid]; s != nil {
			s.state.ApplyErrors = applyErrors
			s.state.SyncErrors = syncErrors
		}
		return nil
	})
}
