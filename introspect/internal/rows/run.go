package rows

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"golang.org/x/sync/errgroup"
)

// Connect opens one more connection to a server.
type Connect func(ctx context.Context) (live.Server, error)

// Options says what to compare, and how.
type Options struct {
	// Source is where the source's rows are read. Primary is set if that is a standby of it.
	Source, Primary, Target Connect
	// Jobs is the connections to each side.
	Jobs int
	// RowsPerSecond limits the reading of each side, unless it is 0.
	RowsPerSecond int64
	// Settle is how long a change takes to arrive, where the target has no position.
	Settle time.Duration
	// Patience is how long a server may be silent, unless it is 0.
	Patience time.Duration
	// HashesOnServers sends sums of hashes in place of the rows that are equal.
	HashesOnServers bool
	// KeepsRows asks for Result.Differences, and ShowsValues for the values in samples.
	KeepsRows, ShowsValues bool
	// Resume is the file that keeps the progress, or "". Sides names the two servers in it.
	Resume, Sides string
	Progress      func(step string)
}

// run is what the tables of one comparison share.
type run struct {
	Options
	source, primary, target *pool
	isOneFamily             bool
	journal                 *journal
	// rowsRead counts the source's, and keptBytes the size of all the differences that are kept.
	rowsRead, keptBytes atomic.Int64
}

// Compare returns, for each table, a result for each of its sources. A table that a server refuses has a Failure.
// An error means that the run did not reach its end.
func Compare(ctx context.Context, tables []rowcheck.Table, options Options) ([][]rowcheck.Result, error) {
	if len(tables) == 0 {
		return nil, nil
	}
	r, err := newRun(&tables[0], options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	r.journal, err = openJournal(tables, options)
	if err != nil {
		return nil, err
	}

	stopMeter := r.startMeter(ctx, tables)
	defer stopMeter()

	results := make([][]rowcheck.Result, len(tables))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(options.Jobs)
	for i := range tables {
		group.Go(func() (err error) {
			results[i], err = r.compareTable(groupCtx, &tables[i], i)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, errors.Join(err, r.journal.save())
	}
	return results, r.journal.finish()
}

func newRun(first *rowcheck.Table, options Options) (*run, error) {
	source, err := all.For(first.Sources[0].Engine)
	if err != nil {
		return nil, err
	}
	target, err := all.For(first.Target.Engine)
	if err != nil {
		return nil, err
	}

	r := &run{Options: options, isOneFamily: source.Family == target.Family}
	r.source = newPool("source", source, options.Source, options)
	r.target = newPool("target", target, options.Target, options)
	r.primary = r.source
	if options.Primary != nil {
		r.primary = newPool("source", source, options.Primary, options)
	}
	return r, nil
}

func (r *run) close() {
	for _, p := range []*pool{r.source, r.primary, r.target} {
		p.close()
	}
}

// table is the comparison of one rowcheck.Table.
type table struct {
	*run
	check *rowcheck.Table
	// sides has the sources, and then the target.
	sides  []*side
	ledger *ledger
	// results has an item for each source.
	results []rowcheck.Result
}

// side is one of a table's sides, with the way to its server.
type side struct {
	*rowcheck.Side
	sql   dialect.RowSQL
	pool  *pool
	index int
	// sign is 1 for a source, and -1 for the target.
	sign int32
	// rows and bytes count what the scan has read.
	rows, bytes atomic.Int64
}

func (t *table) targetSide() *side { return t.sides[len(t.sides)-1] }

func (t *table) addSide(of *rowcheck.Side, p *pool, sign int32) {
	sql := dialect.RowSQL{Dialect: p.dialect, Side: of}
	t.sides = append(t.sides, &side{Side: of, sql: sql, pool: p, index: len(t.sides), sign: sign})
}

func (r *run) compareTable(ctx context.Context, check *rowcheck.Table, number int) ([]rowcheck.Result, error) {
	t := &table{run: r, check: check, ledger: newLedger(0)}
	defer t.ledger.discard()
	for i := range check.Sources {
		t.addSide(&check.Sources[i], r.source, 1)
		t.results = append(t.results, rowcheck.Result{Columns: make([]rowcheck.ColumnTally, len(check.Target.Columns))})
	}
	t.addSide(&check.Target, r.target, -1)

	at := r.journal.resume(number, &t.results)
	for i := range t.results {
		t.sides[i].rows.Store(t.results[i].Rows)
		r.rowsRead.Add(t.results[i].Rows)
	}

	for !at.IsDone {
		var err error
		at, err = t.compareSegment(ctx, at.After)
		if refused, isRefusal := errors.AsType[*refusal](err); isRefusal {
			for i := range t.results {
				t.results[i] = rowcheck.Result{Failure: refused.Error()}
			}
			return t.results, nil
		}
		if err == nil {
			err = r.journal.record(number, at, t.results)
		}
		if err != nil {
			return nil, err
		}
	}
	return t.results, nil
}

// compareSegment compares the rows after a key: all of them or, for a run that may be resumed, those of a few seconds.
func (t *table) compareSegment(ctx context.Context, after rowcheck.Row) (place, error) {
	reached, err := t.scan(ctx, after)
	if err != nil {
		return place{}, err
	}
	for i := range t.results {
		t.results[i].Rows = t.sides[i].rows.Load()
	}

	started := time.Now()
	if t.check.Keys == 0 {
		err = t.examineKeyless(ctx)
	} else {
		err = t.examine(ctx)
	}
	t.journal.allowFor(time.Since(started))
	return place{After: reached, IsDone: reached == nil}, err
}
