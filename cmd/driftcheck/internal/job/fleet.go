package job

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/secret"
)

// pairsAtOnce bounds the connections and the memory that a fleet takes.
const pairsAtOnce = 8

// Fleet is the outcome of several pairs.
type Fleet struct {
	// Reports has one for each pair, even for one that could not be checked.
	Reports []*diff.Report
	// Failures has an error for each pair that could not be checked.
	Failures []error
}

// pairResult is a pair's job and its report, or else what stopped it.
type pairResult struct {
	name   string
	job    *job
	report *diff.Report
	err    error
}

// RunFleet judges the configured pairs of these names, or only their sources. One that cannot be checked
// does not hide the others. An error means that there is nothing to write.
func (r *Runner) RunFleet(ctx context.Context, names []string, withTargets bool) (Fleet, error) {
	results := r.runPairs(ctx, names, withTargets)
	if err := context.Cause(ctx); err != nil {
		return Fleet{}, err
	}
	for _, result := range results {
		if errors.Is(result.err, errOverwrite) {
			return Fleet{}, result.err
		}
	}

	// Pairs can share a baseline, so they take it in turn.
	var fleet Fleet
	for _, result := range results {
		report, err := result.finish(ctx)
		if err != nil {
			report = diff.Unchecked(result.name, secret.Hide(option.WithFlags(err)))
			fleet.Failures = append(fleet.Failures, fmt.Errorf("pair %s: %w", result.name, err))
		}
		fleet.Reports = append(fleet.Reports, report)
	}
	return fleet, nil
}

func (r *Runner) runPairs(ctx context.Context, names []string, withTargets bool) []pairResult {
	results := make([]pairResult, len(names))
	slots := make(chan struct{}, pairsAtOnce)

	var running sync.WaitGroup
	for i, name := range names {
		slots <- struct{}{}
		running.Go(func() {
			results[i] = r.runPair(ctx, name, withTargets)
			<-slots
		})
	}
	running.Wait()
	return results
}

func (r *Runner) runPair(ctx context.Context, name string, withTarget bool) pairResult {
	sides, err := r.Config.PairSides(name, withTarget)
	if err != nil {
		return pairResult{name: name, err: err}
	}
	j, err := r.newJob(r.Config.Pairs[name].Settings.Over(r.Config.Settings), sides)
	if err != nil {
		return pairResult{name: name, err: err}
	}

	report, err := j.report(ctx, CompareOrCheck)
	return pairResult{name: name, job: j, report: report, err: err}
}

// finish names the report, by which a baseline knows its entries, and applies the baseline.
func (p pairResult) finish(ctx context.Context) (*diff.Report, error) {
	if p.err != nil {
		return nil, p.err
	}
	p.report.Name = p.name
	return p.report, p.job.applyBaseline(ctx, p.report)
}
