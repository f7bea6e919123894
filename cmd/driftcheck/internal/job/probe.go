package job

import (
	"context"
	"errors"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
)

// ProbeFlags say whether and where rows at risk are counted.
type ProbeFlags struct {
	Enabled bool
	// On is a database to count on in place of the source, such as a standby. It implies Enabled.
	On     string
	Limits introspect.ProbeOptions
}

// probedDatabase returns where probes run, or nil if none were asked for.
func (j *job) probedDatabase() (*introspect.Source, error) {
	flags := j.runner.Flags.Probe
	if !flags.Enabled && flags.On == "" {
		if flags.Limits.Timeout != 0 || flags.Limits.RowLimit != 0 {
			return nil, errors.New("--probe-rows and --probe-timeout limit a probe; give --probe too")
		}
		return nil, nil
	}

	database := j.source
	if flags.On != "" {
		standby, err := j.runner.Config.Source(flags.On)
		if err != nil {
			return nil, err
		}
		database = j.asSource(standby)
	}

	if !database.IsLive() {
		return nil, errors.New("--probe counts rows, so it needs a live source; give a URL as the source, or as --probe-on")
	}
	if flags.Limits.RowLimit < 0 {
		return nil, errors.New("--probe-rows cannot be negative")
	}
	return &database, nil
}

// probe adds the counts of rows at risk to a report.
func (j *job) probe(ctx context.Context, database introspect.Source, report *diff.Report) error {
	counts, err := introspect.Probe(ctx, database, report.Probes(), j.runner.Flags.Probe.Limits)
	if err != nil {
		return err
	}
	report.SetCounts(counts)
	return nil
}
