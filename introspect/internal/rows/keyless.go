package rows

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/zeebo/xxh3"
)

// mostReread is the suspects of a table without a key that a second reading looks for.
const mostReread = 100_000

// multiple is the rows of one hash, as the second reading counts them.
type multiple struct {
	first entry
	// onSource and onTarget are how many each side has, and sample is one of the side that had more.
	onSource, onTarget int
	sample             seenRow
}

// examineKeyless judges the hashes that are left in the ledger. Their rows cannot be looked up, so the table is read again.
func (t *table) examineKeyless(ctx context.Context) error {
	suspects := map[xxh3.Uint128]*multiple{}
	err := t.ledger.drain(func(entries []hashed) error {
		for _, e := range entries {
			if len(suspects) < mostReread {
				suspects[e.hash] = &multiple{first: e.entry}
			} else {
				t.recordUnseen(e.entry, int64(e.count), fmt.Sprintf("only %d of them were read again", mostReread))
			}
		}
		return nil
	})
	if err != nil || len(suspects) == 0 {
		return err
	}

	waited, err := t.waitForTarget(ctx, false)
	if err != nil {
		return err
	}
	wantsRows := (t.KeepsRows || t.ShowsValues) && len(suspects) <= 2*rowcheck.MostKept
	if err := t.reread(ctx, suspects, wantsRows); err != nil {
		return err
	}
	// The order is fixed so that the same rows give the same script.
	for _, hash := range slices.SortedFunc(maps.Keys(suspects), func(a, b xxh3.Uint128) int { return cmp.Compare(a.Lo, b.Lo) }) {
		t.judgeMultiple(suspects[hash], waited.doubt)
	}
	return nil
}

func (t *table) reread(ctx context.Context, suspects map[xxh3.Uint128]*multiple, wantsRows bool) error {
	var mutex sync.Mutex
	return t.onEachSide(ctx, func(ctx context.Context, s *side) error {
		h := hasher{side: s}
		return s.pool.stream(ctx, s.sql.Select(s.Within), len(s.Columns), func(row rowcheck.Row) {
			hash, _ := h.hash(row)
			m := suspects[hash]
			if m == nil {
				return
			}
			mutex.Lock()
			defer mutex.Unlock()
			if s.sign > 0 {
				m.onSource++
			} else {
				m.onTarget++
			}
			if wantsRows && m.sample.row == nil && s.sign*m.first.count > 0 && t.mayKeep(row.Size()) {
				m.sample = seenRow{side: s, row: row.Clone(), hash: hash}
			}
		})
	})
}

// judgeMultiple counts the rows that the same side had too many of at both readings.
func (t *table) judgeMultiple(m *multiple, doubt string) {
	was := int(m.first.count)
	is := m.onSource - m.onTarget
	lasting := max(min(was, is), 0) + min(max(was, is), 0)
	if is != lasting {
		t.results[0].Changing += int64(max(is-lasting, lasting-is))
	}
	if m.sample.row == nil {
		t.recordUnseen(m.first, int64(lasting), doubt)
		return
	}

	var s sight
	for i := range max(lasting, -lasting) {
		seen := m.sample
		if lasting > 0 {
			seen.copies = m.onTarget + i
			s.source = append(s.source, seen)
		} else {
			seen.copies = m.onTarget - i
			s.target = append(s.target, seen)
		}
	}
	t.recordSight(s, doubt)
}
