package rows

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
)

// The rows that one query reads or hashes, so that its transaction is short. Those that are read also fit the processor's cache.
const (
	stretchRows = 16_000
	digestRows  = 64_000
)

// stretch is the rows whose first key columns are above one bound and up to another. A nil bound is open.
type stretch struct{ after, upTo rowcheck.Row }

// walker cuts a side, or a stretch of it, into stretches.
type walker struct {
	side *side
	// columns counts those that it goes by. With none, all the rows are one stretch.
	columns int
	rows    int64
	// left is what it has yet to cut.
	left   stretch
	isDone bool
	// mayCount is set for a key that is one whole number, and isSparse while that has wide gaps.
	mayCount, isSparse bool
}

func (t *table) newWalker(s *side, columns int, whole stretch) *walker {
	rows := int64(stretchRows)
	if t.canDigest() {
		rows = digestRows
	}
	if t.RowsPerSecond > 0 {
		rows = min(rows, max(t.RowsPerSecond/int64(t.Jobs), rowsPerBeat))
	}
	mayCount := t.check.Keys == 1 && s.Columns[0].IsWhole()
	return &walker{side: s, columns: columns, rows: rows, left: whole, mayCount: mayCount}
}

func (w *walker) next(ctx context.Context) (stretch, error) {
	next := w.left
	var bound rowcheck.Row
	if w.columns > 0 {
		var err error
		bound, err = w.findBound(ctx)
		if err != nil {
			return next, err
		}
	}

	w.isDone = bound == nil || slices.EqualFunc(bound, w.left.upTo, bytes.Equal)
	if !w.isDone {
		next.upTo = bound
		w.left.after = bound
	}
	return next, nil
}

// findBound gives nil if the rows that are left fit one stretch.
func (w *walker) findBound(ctx context.Context) (rowcheck.Row, error) {
	// Such gaps leave a stretch with too few rows to be worth its queries.
	const wideGap = 16
	from, isNumber := w.numberOf(w.left.after)
	within := w.left
	skip := w.rows
	// Where the keys follow each other closely, arithmetic saves the server from counting the rows.
	counts := isNumber && !w.isSparse
	if counts {
		within.after = rowcheck.Row{strconv.AppendInt(nil, from+w.rows-1, 10)}
		skip = 1
	}

	sql := w.side.sql
	bound, err := w.side.pool.firstRow(ctx, sql.Boundary(w.columns, sql.Range(within.after, within.upTo), skip), w.columns)
	if to, isNumberToo := w.numberOf(bound); isNumber && isNumberToo {
		w.isSparse = counts && to-from-w.rows > wideGap || !counts && to-from > wideGap*w.rows
	}
	return bound, err
}

// numberOf reads a bound that is a whole number, and far from overflowing.
func (w *walker) numberOf(bound rowcheck.Row) (number int64, isNumber bool) {
	if !w.mayCount || bound == nil {
		return 0, false
	}
	const bits = 62
	number, err := strconv.ParseInt(string(bound[0]), 10, bits)
	return number, err == nil
}

// condition picks a stretch that was cut on one side, which may be this one.
func (s *side) condition(of stretch, cutOn *side) string {
	own := func(bound rowcheck.Row) rowcheck.Row {
		if bound == nil || cutOn == s {
			return bound
		}
		key, _ := s.keyFrom(cutOn, bound) // a bound need not be a value that the column holds
		return key
	}
	return dialect.AllOf(s.Within, s.sql.Range(own(of.after), own(of.upTo)))
}

// keyFrom spells another side's key as this one would. It reports whether this one could have it.
func (s *side) keyFrom(other *side, key rowcheck.Row) (own rowcheck.Row, holds bool) {
	if other == s {
		return key, true
	}
	holds = true
	for i, text := range key {
		value, holdsIt := s.Columns[i].Take(&other.Columns[i], text)
		own = append(own, value)
		holds = holds && holdsIt
	}
	return own, holds
}
