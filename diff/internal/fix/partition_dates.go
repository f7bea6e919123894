package fix

import (
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// mostNewPartitions is the number after which one last partition takes all that is left up to the horizon.
const mostNewPartitions = 400

// ExtendPartitions adds date partitions from the end of the last one until past the horizon, each as long as that one.
func (w *Writer) ExtendPartitions(f *finding.Finding, side *match.Side, t *schema.Table, level *partition.Level, end time.Time) {
	horizon := w.match.Horizon
	monthAgo := w.match.AsOf.AddDate(0, -1, 0)
	next := lastStep(level, end)
	namer := w.namerFor(side, t)

	from := end
	for added := 0; !from.After(horizon); added++ {
		to := next(from)
		// A table that ran out long ago gets one partition for the past, not hundreds.
		for added == 0 && to.Before(monthAgo) && to.After(from) {
			to = next(to)
		}
		if !to.After(from) || added == mostNewPartitions {
			to = horizon.AddDate(0, 0, 1).Truncate(24 * time.Hour)
		}

		part := schema.Partition{Name: namer.name("", level.Literals(partition.At(from))), To: level.Bound(partition.At(to))}
		if side.Dialect.RangesHaveStart {
			part.From = level.Bound(partition.At(from))
		}
		w.Change(f, side, t, finding.PhasePartitions, change.AddPartition{Partition: part})
		from = to
	}
}

// lastStep returns a function that moves a date on by the length of the partition that ends at end, or else by a month.
func lastStep(level *partition.Level, end time.Time) func(time.Time) time.Time {
	for _, part := range slices.Backward(level.Parts) {
		spans := part.Set.Spans
		if len(spans) == 0 || !spans[0].To.Time().Equal(end) || spans[0].From.Open() {
			continue
		}
		start := spans[0].From.Time()
		months := (end.Year()-start.Year())*12 + int(end.Month()-start.Month())
		if months > 0 && start.AddDate(0, months, 0).Equal(end) {
			return func(from time.Time) time.Time { return from.AddDate(0, months, 0) }
		}
		return func(from time.Time) time.Time { return from.Add(end.Sub(start)) }
	}
	return func(from time.Time) time.Time { return from.AddDate(0, 1, 0) }
}
