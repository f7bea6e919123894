package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// ProbeOptions bounds what probes cost.
type ProbeOptions struct {
	// Timeout is the limit for one scan. The default is a minute.
	Timeout time.Duration
	// RowLimit reads only that many rows of each table; 0 is all.
	RowLimit int64
}

// conditionsPerScan stays under every engine's limit on a select list.
const conditionsPerScan = 500

// IsLive reports whether the source is a server.
func (s Source) IsLive() bool { return strings.Contains(s.Location, "://") }

// Probe counts rows at risk on a live source or a standby of it, and returns
// one count for each probe. It reads in read-only transactions, and the
// conditions on one table share a scan. Only counts leave the database. A probe
// that fails has an error of its own; the error returned means that none could run.
func Probe(ctx context.Context, source Source, probes []schema.Probe, options ProbeOptions) ([]schema.Count, error) {
	if !source.IsLive() {
		return nil, errors.New("probes count rows, so they need a live source, not a file")
	}
	r, err := parseURL(source)
	if err != nil {
		return nil, err
	}
	d, err := dialects.For(r.engine)
	if err != nil || d.Probes == nil {
		return nil, fmt.Errorf("probes cannot run on %s", r.engine)
	}
	if options.Timeout < 0 || options.RowLimit < 0 {
		return nil, errors.New("a probe's time limit and row limit cannot be negative")
	}
	options.Timeout = cmp.Or(options.Timeout, time.Minute)
	p := &prober{ProbeOptions: options, dialect: d, probes: probes, counts: make([]schema.Count, len(probes)), scans: planScans(probes)}
	p.total = len(p.scans)
	// A scan that runs out of time can take its connection with it, so the next gets a new one.
	for first := true; first || len(p.scans) > 0; first = false {
		if _, err := use(ctx, r, func(server live.Server) (bool, error) { return true, p.run(ctx, server.(live.Querier), r.step) }); err != nil {
			return nil, err
		}
	}
	return p.counts, nil
}

// planScans groups the probes, by their indexes, into the queries that answer them.
func planScans(probes []schema.Probe) (scans [][]int) {
	open := map[schema.Name]int{}
	for i, probe := range probes {
		at, shared := open[probe.Table]
		if len(probe.GroupBy) == 0 && shared && len(scans[at]) < conditionsPerScan {
			scans[at] = append(scans[at], i)
			continue
		}
		if scans = append(scans, []int{i}); len(probe.GroupBy) == 0 {
			open[probe.Table] = len(scans) - 1
		}
	}
	return scans
}

type prober struct {
	ProbeOptions
	dialect *dialect.Dialect
	probes  []schema.Probe
	counts  []schema.Count
	scans   [][]int
	total   int
}

func (p *prober) run(ctx context.Context, server live.Querier, progress func(string)) error {
	for len(p.scans) > 0 {
		scan := p.scans[0]
		p.scans = p.scans[1:]
		progress(fmt.Sprintf("probing %s (%d of %d)", p.probes[scan[0]].Table, max(p.total-len(p.scans), 1), p.total))
		limited, cancel := context.WithTimeout(ctx, p.Timeout)
		err := p.count(limited, server, scan)
		late := limited.Err() != nil
		switch cancel(); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			continue
		case late:
			err = fmt.Errorf("the scan took longer than %s; raise --probe-timeout or give --probe-rows", p.Timeout)
		case len(scan) > 1: // one faulty condition must not cost the others their counts
			p.scans = slices.Concat(slices.Collect(slices.Chunk(scan, 1)), p.scans)
			return nil
		default:
			err = fmt.Errorf("the query failed (%s)", live.Redacted(err))
		}
		for _, i := range scan {
			p.counts[i].Err = err
		}
		return nil
	}
	return nil
}

func (p *prober) count(ctx context.Context, server live.Querier, scan []int) error {
	first := p.probes[scan[0]]
	query := p.dialect.CountQuery(first, p.RowLimit)
	if len(first.GroupBy) == 0 {
		var conditions []string
		for _, i := range scan {
			conditions = append(conditions, p.probes[i].Where)
		}
		query = p.dialect.SharedQuery(first.Table, conditions, p.RowLimit)
	}
	rows, err := server.Query(ctx, query)
	if err != nil {
		return err
	}
	if len(rows) != 1 || len(rows[0]) < len(scan) {
		return errors.New("the server sent no counts")
	}
	// A shared scan starts with the number of rows that it read; a grouping one has to ask.
	values, sampled := rows[0][len(rows[0])-len(scan):], p.RowLimit
	if len(first.GroupBy) > 0 && p.RowLimit > 0 {
		if rows, err = server.Query(ctx, p.dialect.SharedQuery(first.Table, nil, p.RowLimit)); err != nil {
			return err
		}
	}
	if len(rows) > 0 && rows[0][0] != strconv.FormatInt(p.RowLimit, 10) {
		sampled = 0
	}
	for n, i := range scan {
		if p.counts[i].Rows, err = strconv.ParseInt(values[n], 10, 64); err != nil {
			return err
		}
		p.counts[i].Sampled = sampled
	}
	return nil
}
