package rows

import (
	"context"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/zeebo/xxh3"
)

const (
	// A suspect has to look the same so many times after the target has caught up. One look could be fooled by a value
	// that changes and changes back.
	looksPerRound = 5
	// rounds is how often the target is waited for, before a row counts as still changing.
	rounds = 3
	// mostWatched is the suspects that get all those looks. Each further one gets a single look.
	mostWatched = rowcheck.MostKept
)

// examine judges the keys that are left in the ledger.
func (t *table) examine(ctx context.Context) error {
	e := examination{table: t}
	if err := t.ledger.drain(func(entries []hashed) error { return e.add(ctx, newSuspect(entries)) }); err != nil {
		return err
	}
	if err := e.lookAtQueue(ctx); err != nil {
		return err
	}

	for round := 1; len(e.watched) > 0; round++ {
		if err := e.watch(ctx, round == rounds); err != nil {
			return err
		}
		if len(e.watched) > 0 {
			if err := e.catchUp(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// examination is the state of examine.
type examination struct {
	*table
	// queue has the suspects that wait for their first look, and watched those that have had it.
	queue, watched []*suspect
	// wait is what came of the latest wait for the target, if there has been one.
	wait *wait
	// isBusy is set once a row has been seen to change, which shows that a pipeline is at work.
	isBusy bool
}

func (e *examination) catchUp(ctx context.Context) error {
	outcome, err := e.waitForTarget(ctx, e.isBusy)
	e.wait = &outcome
	for _, s := range e.watched {
		s.hasMoved = false
	}
	return err
}

func (e *examination) add(ctx context.Context, s *suspect) error {
	e.queue = append(e.queue, s)
	if len(e.queue) < e.lookupSize() {
		return nil
	}
	return e.lookAtQueue(ctx)
}

func (e *examination) lookAtQueue(ctx context.Context) error {
	if len(e.queue) > 0 && e.wait == nil {
		if err := e.catchUp(ctx); err != nil {
			return err
		}
	}
	err := e.look(ctx, e.queue, func(s *suspect, now sight) {
		e.follow(s, now)
		switch {
		case s.signature == 0:
		case len(e.watched) < mostWatched:
			e.watched = append(e.watched, s)
		case s.hasMoved:
			e.recordChanging(now)
		default:
			e.recordSight(now, e.wait.doubt)
		}
	})
	e.queue = e.queue[:0]
	return err
}

// follow takes in one more look at a suspect.
func (e *examination) follow(s *suspect, now sight) {
	signature := now.signature()
	if signature != s.signature {
		s.hasMoved = true
		e.isBusy = true
	}
	s.signature = signature
	if len(e.watched) < mostWatched || s.stuck != nil {
		s.followColumns(now)
	}
}

// watch looks at the suspects again and again, and leaves those that it cannot judge yet.
func (e *examination) watch(ctx context.Context, isLastRound bool) error {
	for look := 2; look <= looksPerRound; look++ {
		// Where a pipeline has been seen at work, a row is not judged before it has had time to arrive.
		judges := look == looksPerRound && (e.wait.hasWaited || !e.isBusy)
		var left []*suspect
		err := e.look(ctx, e.watched, func(s *suspect, now sight) {
			e.follow(s, now)
			switch {
			case s.signature == 0:
			case judges && !s.hasMoved:
				e.recordSight(now, e.wait.doubt)
			case look == looksPerRound && isLastRound:
				e.recordRestless(s, now)
			default:
				left = append(left, s)
			}
		})
		if err != nil {
			return err
		}
		e.watched = left
	}
	return nil
}

// recordRestless judges a row that keeps changing. It is different all the same in a column that has not.
func (e *examination) recordRestless(s *suspect, now sight) {
	var stuck []int
	for i, hash := range s.stuck {
		if hash != 0 {
			stuck = append(stuck, i)
		}
	}
	if stuck == nil {
		e.recordChanging(now)
		return
	}
	e.recordDifferent(now.source[0], now.target[0], stuck)
}

func (s *suspect) followColumns(now sight) {
	if len(now.source) != 1 || len(now.target) != 1 {
		s.stuck = []uint64{}
		return
	}
	source := now.source[0]
	target := now.target[0]
	hashes := make([]uint64, len(source.row))
	for _, i := range differingColumns(source, target) {
		values := source.side.AppendNormal(nil, source.row, i, i+1)
		hashes[i] = xxh3.Hash(target.side.AppendNormal(values, target.row, i, i+1))
	}

	if s.stuck == nil {
		s.stuck = hashes
	}
	for i := range s.stuck {
		if s.stuck[i] != hashes[i] {
			s.stuck[i] = 0
		}
	}
}

func differingColumns(source, target seenRow) []int {
	var differing []int
	for i := range source.row {
		if !rowcheck.Same(source.normal(i), target.normal(i)) {
			differing = append(differing, i)
		}
	}
	return differing
}

func (s seenRow) normal(column int) []byte { return s.side.Columns[column].Normal(s.row[column]) }
