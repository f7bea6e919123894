package rows

import (
	"cmp"
	"context"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"
)

// scan puts the rows after a key into the ledger. It returns the key at which it stopped, or nil at the table's end.
func (t *table) scan(ctx context.Context, after rowcheck.Row) (reached rowcheck.Row, err error) {
	source := t.sides[0]
	shared := min(t.check.AlikeKeys, source.Indexed, t.targetSide().Indexed)
	if shared > 0 && len(t.check.Sources) == 1 {
		return t.scanInStep(ctx, t.newWalker(source, shared, stretch{after: after}))
	}

	if t.canDigest() {
		if isEqual, err := t.digestsAgree(ctx, stretch{}); isEqual || err != nil {
			return nil, err
		}
	}
	return nil, t.onEachSide(ctx, func(ctx context.Context, s *side) error {
		for w := t.newWalker(s, s.Indexed, stretch{}); !w.isDone; {
			next, err := w.next(ctx)
			if err != nil {
				return err
			}
			if err := t.enter(ctx, s, s.condition(next, s)); err != nil {
				return err
			}
		}
		return nil
	})
}

// scanInStep reads the same stretches of both sides, several at a time.
func (t *table) scanInStep(ctx context.Context, w *walker) (reached rowcheck.Row, err error) {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(t.Jobs)
	isTimeToSave := t.journal.startSegment()
	for !w.isDone {
		next, err := w.next(groupCtx)
		if err != nil {
			return nil, cmp.Or(group.Wait(), err)
		}
		group.Go(func() error {
			if t.canDigest() {
				return t.digestOrEnter(groupCtx, next, w.columns, w.rows)
			}
			return t.enterBoth(groupCtx, next)
		})
		reached = next.upTo
		if isTimeToSave() {
			break
		}
	}
	return reached, group.Wait()
}

func (t *table) onEachSide(ctx context.Context, work func(ctx context.Context, s *side) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range t.sides {
		group.Go(func() error { return work(ctx, s) })
	}
	return group.Wait()
}

// enterBoth reads a stretch that was cut on the source.
func (t *table) enterBoth(ctx context.Context, next stretch) error {
	return t.onEachSide(ctx, func(ctx context.Context, s *side) error { return t.enter(ctx, s, s.condition(next, t.sides[0])) })
}

// hasher works out the hashes of one side's rows.
type hasher struct {
	side   *side
	keys   int
	buffer []byte
}

// hash gives that of the whole row, and that of its key. A row without a key is its own.
func (h *hasher) hash(row rowcheck.Row) (whole xxh3.Uint128, ofKey uint64) {
	h.buffer = h.side.AppendNormal(h.buffer[:0], row, 0, h.keys)
	keyEnd := len(h.buffer)
	h.buffer = h.side.AppendNormal(h.buffer, row, h.keys, len(row))
	whole = xxh3.Hash128(h.buffer)
	if h.keys == 0 {
		return whole, whole.Hi
	}
	return whole, xxh3.Hash(h.buffer[:keyEnd])
}

// batchRows is how many rows are entered at a time, under the ledger's lock.
const batchRows = 1024

// enter reads some rows into the ledger.
func (t *table) enter(ctx context.Context, s *side, condition string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	h := hasher{side: s, keys: t.check.Keys}
	rows := batch{side: s}
	size := 0
	flush := func() {
		t.count(s, int64(len(rows.items)))
		s.bytes.Add(int64(size))
		size = 0
		if err := t.ledger.add(&rows); err != nil {
			cancel(err)
		}
	}

	err := s.pool.stream(ctx, s.sql.Select(condition), len(s.Columns), func(row rowcheck.Row) {
		whole, ofKey := h.hash(row)
		size += len(h.buffer)
		rows.add(whole, ofKey, row[:h.keys])
		if len(rows.items) == batchRows {
			flush()
		}
	})
	flush()
	return cmp.Or(err, context.Cause(ctx))
}

func (t *table) count(s *side, rows int64) {
	s.rows.Add(rows)
	if s.sign > 0 {
		t.rowsRead.Add(rows)
	}
}
