package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// ProbeOptions bounds what probes cost.
type ProbeOptions struct {
	// Timeout is the limit for one scan, and for a login, which gets at least two seconds. The default is a minute.
	Timeout time.Duration
	// RowLimit reads only that many rows of each table; 0 is all.
	RowLimit int64
}

const (
	defaultProbeTimeout = time.Minute
	// conditionsPerScan stays under every engine's limit on a select list.
	conditionsPerScan = 500
)

// Probe counts rows at risk on a live source or a standby of it, and returns
// one count for each probe. It reads in read-only transactions, and the
// conditions on one table share a scan. Only counts leave the database. A probe
// that fails has an error of its own; the error returned means that none could run.
func Probe(ctx context.Context, source Source, probes []schema.Probe, options ProbeOptions) ([]schema.Count, error) {
	if !source.IsLive() {
		return nil, errors.New("probes count rows, so they need a live source, not a file")
	}
	r, err := newRemote(source)
	if err != nil {
		return nil, err
	}
	d, err := dialects.For(r.reader.engine)
	if err != nil || d.Probes == nil {
		return nil, fmt.Errorf("probes cannot run on %s", r.reader.engine)
	}
	if options.Timeout < 0 || options.RowLimit < 0 {
		return nil, errors.New("a probe's time limit and row limit cannot be negative")
	}

	p := newProber(d, probes, options, source.reportProgress)
	r.reader.connect = connectInTime(r.reader.connect, p.timeout)
	// A scan that fails can take its connection with it, so the rest get a new one.
	for logins := 0; ; logins++ {
		finished, err := withServer(ctx, r, p.runUntilFailure)
		switch {
		case err != nil && (logins == 0 || ctx.Err() != nil):
			return nil, err
		case err != nil:
			p.failPending(err)
			return p.counts, nil
		case finished:
			return p.counts, nil
		}
	}
}

// scan is the probes that one query answers, by their indexes. They are all on one table.
type scan []int

// planScans gives a probe that groups rows a scan of its own. The others share.
func planScans(probes []schema.Probe) []scan {
	var scans []scan
	shared := map[schema.Name]int{} // the index of each table's latest shared scan
	for i, probe := range probes {
		if len(probe.GroupBy) > 0 {
			scans = append(scans, scan{i})
			continue
		}

		at, found := shared[probe.Table]
		if found && len(scans[at]) < conditionsPerScan {
			scans[at] = append(scans[at], i)
		} else {
			shared[probe.Table] = len(scans)
			scans = append(scans, scan{i})
		}
	}
	return scans
}

// prober works through the scans, over as many connections as it takes.
type prober struct {
	dialect  *dialect.Dialect
	timeout  time.Duration
	rowLimit int64
	progress func(step string)

	probes []schema.Probe
	// counts has a place for each probe.
	counts []schema.Count
	// pending are the scans still to run, of the number that was planned.
	pending []scan
	planned int
}

func newProber(d *dialect.Dialect, probes []schema.Probe, options ProbeOptions, progress func(string)) *prober {
	scans := planScans(probes)
	return &prober{
		dialect:  d,
		timeout:  cmp.Or(options.Timeout, defaultProbeTimeout),
		rowLimit: options.RowLimit,
		progress: progress,
		probes:   probes,
		counts:   make([]schema.Count, len(probes)),
		pending:  scans,
		planned:  len(scans),
	}
}

// runUntilFailure runs the pending scans, and stops after one that fails.
func (p *prober) runUntilFailure(ctx context.Context, server live.Server) (finished bool, err error) {
	querier, canQuery := server.(live.Querier)
	if !canQuery {
		return false, errors.New("probes cannot run on this server")
	}

	for len(p.pending) > 0 {
		next := p.pending[0]
		p.pending = p.pending[1:]
		// Splitting a scan can leave more of them than were planned.
		number := max(p.planned-len(p.pending), 1)
		p.progress(fmt.Sprintf("probing %s (%d of %d)", p.probes[next[0]].Table, number, p.planned))

		err := p.countInTime(ctx, querier, next)
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
		if err != nil {
			p.handleFailure(next, err)
			break
		}
	}
	return len(p.pending) == 0, nil
}

func (p *prober) countInTime(ctx context.Context, querier live.Querier, next scan) error {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()

	err := p.count(ctx, querier, next)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		tooSlow := option.Errorf("the scan took longer than %s; raise %s or give %s",
			p.timeout, option.ProbeTimeout, option.ProbeRows)
		return live.Mark(tooSlow, ErrTimeout)
	}
	// The server's error is not wrapped, as it may quote a row's value.
	return fmt.Errorf("the query failed (%s)", live.Redacted(err))
}

func (p *prober) handleFailure(failed scan, err error) {
	if len(failed) == 1 || errors.Is(err, ErrTimeout) {
		for _, i := range failed {
			p.counts[i].Err = err
		}
		return
	}

	// One faulty condition must not cost the others their counts, so each is tried alone.
	var alone []scan
	for _, i := range failed {
		alone = append(alone, scan{i})
	}
	p.pending = append(alone, p.pending...)
}

// failPending is for a server that can no longer be reached. What was counted before that still holds.
func (p *prober) failPending(err error) {
	for _, i := range slices.Concat(p.pending...) {
		p.counts[i].Err = err
	}
}

func (p *prober) count(ctx context.Context, querier live.Querier, next scan) error {
	rows, err := querier.Query(ctx, p.query(next))
	if err != nil {
		return err
	}
	if len(rows) != 1 || len(rows[0]) < len(next) {
		return errors.New("the server sent no counts")
	}
	result := rows[0]

	sampled, err := p.sampleSize(ctx, querier, p.probes[next[0]], result)
	if err != nil {
		return err
	}

	counts := result[len(result)-len(next):]
	for place, i := range next {
		p.counts[i].Rows, err = strconv.ParseInt(counts[place], 10, 64)
		if err != nil {
			return err
		}
		p.counts[i].Sampled = sampled
	}
	return nil
}

// query gives one row, which ends with a count for each probe. That of a shared scan starts with the rows that it read.
func (p *prober) query(next scan) string {
	first := p.probes[next[0]]
	if len(first.GroupBy) > 0 {
		return p.dialect.CountQuery(first, p.rowLimit)
	}

	var conditions []string
	for _, i := range next {
		conditions = append(conditions, p.probes[i].Where)
	}
	return p.dialect.SharedQuery(first.Table, conditions, p.rowLimit)
}

// sampleSize returns the row limit if a scan reached it, and 0 if it read the whole table.
func (p *prober) sampleSize(ctx context.Context, querier live.Querier, probe schema.Probe, result []string) (int64, error) {
	if p.rowLimit == 0 {
		return 0, nil
	}

	rowsRead := result[0]
	if len(probe.GroupBy) > 0 {
		rows, err := querier.Query(ctx, p.dialect.SharedQuery(probe.Table, nil, p.rowLimit))
		if err != nil {
			return 0, err
		}
		if len(rows) == 0 {
			return p.rowLimit, nil
		}
		rowsRead = rows[0][0]
	}

	if rowsRead != strconv.FormatInt(p.rowLimit, 10) {
		return 0, nil
	}
	return p.rowLimit, nil
}
