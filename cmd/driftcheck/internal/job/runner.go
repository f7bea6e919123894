// Package job does the work of a command between its flags and its output.
//
// One job lays the flags over the configuration, reads a source and perhaps a target, has them
// judged, counts the rows at risk if probes were asked for, and takes out what a baseline accepts.
// A fleet is a job for each configured pair. Its jobs run at the same time, and one that fails
// becomes a report that says so.
//
// The package prints nothing. The only file that it writes is a baseline.
package job

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// Runner holds what all the jobs of a command share.
type Runner struct {
	Config config.Config
	Flags  Flags
	Output Output
	// Timeout bounds the reading of one job's catalogs; 0 is no limit.
	Timeout time.Duration

	Stdin io.Reader
	// AskPassword is nil if there is no terminal to ask on.
	AskPassword func(name string) (string, error)
	// Progress is told each step, perhaps from several goroutines.
	Progress func(step string)
}

// Flags are the command's flags that say what to read and how to judge it, as they were typed.
type Flags struct {
	// Settings are those that the configuration has too, but for Set.
	Settings config.Settings
	// Set holds each KEY=VALUE.
	Set     []string
	AsOf    string
	Cutover bool
	Exact   bool

	SourceCharset  string
	TargetCharset  string
	SourceEncoding string
	TargetEncoding string

	Probe          ProbeFlags
	UpdateBaseline bool
}

// Judge makes a report. The target is nil for a job that has none.
type Judge func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error)

// CompareOrCheck is the Judge of things as they stand.
func CompareOrCheck(source, target *schema.Catalog, options diff.Options) (*diff.Report, error) {
	if target == nil {
		return diff.Check(source, options)
	}
	return diff.Compare(source, target, options)
}

// Run does one job. If the job started and failed, the error comes with a report that says so, for a monitor.
func (r *Runner) Run(ctx context.Context, sides config.Sides, judge Judge) (*diff.Report, error) {
	j, err := r.newJob(r.Config.Settings, sides)
	if err != nil {
		return nil, err
	}
	return j.finish(ctx, judge)
}

func (j *job) finish(ctx context.Context, judge Judge) (*diff.Report, error) {
	report, err := j.report(ctx, judge)
	if err == nil {
		err = j.applyBaseline(ctx, report)
	}
	if err != nil {
		return j.unchecked(err), err
	}
	return report, nil
}

// Replay judges a history from a point on. Of the configured scope only the exclusions
// apply, since the rest belongs to a comparison.
func (r *Runner) Replay(folder, from string) (*diff.Report, error) {
	settings, err := r.resolveSettings(config.Settings{
		Rules:    r.Config.Settings.Rules,
		FailOn:   r.Config.Settings.FailOn,
		Exclude:  r.Config.Settings.Exclude,
		Encoding: r.Config.Settings.Encoding,
	})
	if err != nil {
		return nil, err
	}

	history, err := introspect.LoadHistory(folder)
	if err != nil {
		return nil, err
	}
	report, err := diff.Replay(history, from, settings.options)
	if err != nil {
		return nil, settings.lists.Explain(err)
	}
	report.NotChecked = append(report.NotChecked, settings.caveats...)
	return report, nil
}

// ReadCheckpoints reads a Replicat's checkpoint table from a live database.
func (r *Runner) ReadCheckpoints(ctx context.Context, database, table string) ([]schema.Checkpoint, error) {
	source, err := r.Config.Source(database)
	if err != nil {
		return nil, err
	}
	source.AskPassword = r.AskPassword

	ctx, cancel := r.withTimeout(ctx)
	defer cancel()
	return introspect.ReadCheckpoints(ctx, source, table)
}

func (r *Runner) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	cause := fmt.Errorf("timed out after %s; check that the server answers, or raise --timeout", r.Timeout)
	return context.WithTimeoutCause(ctx, r.Timeout, cause)
}
