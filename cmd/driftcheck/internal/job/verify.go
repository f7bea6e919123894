package job

import (
	"context"
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/internal/program/heap"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// usualSettle is how long a pipeline that has no position is given, unless the user says otherwise.
const usualSettle = 10 * time.Second

// RowFlags are those of verify.
type RowFlags struct {
	Scope   diff.RowScope
	Reading introspect.RowOptions
	// HasSettle is set when the user gave one, which may be 0.
	HasSettle bool
	// On is a database to read in place of the source, such as a standby.
	On string
}

// Verify does one job, on the rows. If the job started and failed, the error comes with a report that says so.
func (r *Runner) Verify(ctx context.Context, sides config.Sides, flags RowFlags) (*diff.Report, error) {
	j, err := r.newJob(r.Config.Settings, sides)
	if err != nil {
		return nil, err
	}
	live := []*introspect.Source{&j.source, j.target}
	if flags.On != "" {
		standby, err := r.Config.Source(flags.On)
		if err != nil {
			return nil, err
		}
		flags.Reading.Standby = new(j.asSource(standby))
		live = append(live, flags.Reading.Standby)
	}
	for _, side := range live {
		if !side.IsLive() {
			return nil, fmt.Errorf("verify reads rows, and %s has only definitions; give the URL of a live database", side.Label())
		}
		side.AskPassword = askingOnce(side.AskPassword)
	}

	return j.finish(ctx, func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error) {
		return j.verify(ctx, source, target, options, flags)
	})
}

// askingOnce serves the reading of the rows with the password that was given for the catalog.
func askingOnce(ask func(name string) (string, error)) func(name string) (string, error) {
	if ask == nil {
		return nil
	}
	var password string
	return func(name string) (_ string, err error) {
		if password == "" {
			password, err = ask(name)
		}
		return password, err
	}
}

func (j *job) verify(
	ctx context.Context, source, target *schema.Catalog, options diff.Options, flags RowFlags,
) (*diff.Report, error) {
	verification, err := diff.Verify(source, target, flags.Scope, options)
	if err != nil {
		return nil, err
	}

	reading := flags.Reading
	reading.Timeout = j.runner.Timeout
	reading.Progress = j.runner.Progress
	if !flags.HasSettle && len(options.Pipeline.Inputs) > 0 {
		reading.Settle = usualSettle
	}
	heap.Stream()
	results, err := introspect.CompareRows(ctx, j.source, *j.target, verification.Tables(), reading)
	if err != nil {
		return nil, err
	}
	return verification.Report(results)
}
