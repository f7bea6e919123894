package rows

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/text/amount"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	meterStep = 500 * time.Millisecond
	barWidth  = 20
)

// startMeter tells the progress twice a second, until it is stopped.
func (r *run) startMeter(ctx context.Context, tables []rowcheck.Table) (stop func()) {
	if r.Progress == nil {
		return func() {}
	}
	// A query that is cancelled may cost its connection, so the estimate ends only with the run.
	runCtx := ctx
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		if sleep(ctx, meterStep) != nil {
			return
		}
		total := r.estimate(runCtx, tables)
		// The rows of a run that was resumed have been counted by now, and are no measure of the speed.
		started := time.Now()
		before := r.rowsRead.Load()
		for sleep(ctx, meterStep) == nil {
			read := r.rowsRead.Load()
			r.Progress(describeProgress(read, total, float64(read-before)/time.Since(started).Seconds()))
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// estimate asks the source's statistics for its rows. It gives 0 if they do not tell.
func (r *run) estimate(ctx context.Context, tables []rowcheck.Table) int64 {
	wanted := map[schema.Name]bool{}
	var schemas []string
	for _, t := range tables {
		for _, source := range t.Sources {
			wanted[source.Table] = true
			schemas = append(schemas, source.Table.Schema)
		}
	}
	slices.Sort(schemas)

	const schemaNameAndRows = 3
	var total int64
	// Progress is shown without a total if this fails.
	_ = r.source.stream(ctx, r.source.dialect.EstimateRows(slices.Compact(schemas)), schemaNameAndRows, func(row rowcheck.Row) {
		name := schema.Name{Schema: string(row[0]), Name: string(row[1])}
		if rows, err := strconv.ParseInt(string(row[2]), 10, 64); err == nil && wanted[name] {
			total += rows
		}
	})
	return total
}

func describeProgress(read, total int64, perSecond float64) string {
	speed := fmt.Sprintf("%.0f rows/s", perSecond)
	if read >= total || perSecond == 0 {
		return fmt.Sprintf("%d rows, %s", read, speed)
	}
	filled := int(barWidth * read / total)
	left := time.Duration(float64(total-read) / perSecond * float64(time.Second))
	return fmt.Sprintf("[%s%s] %d of about %d rows, %s, %s left",
		strings.Repeat("#", filled), strings.Repeat("-", barWidth-filled), read, total, speed, amount.Span(left))
}
