package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/report"
)

// pairsAtOnce bounds the connections and the memory that a fleet takes.
const pairsAtOnce = 8

// chosenPairs returns the configured pairs that --pair selects, or all.
func (g *judging) chosenPairs() ([]string, error) {
	all := slices.Sorted(maps.Keys(g.config.Pair))
	if len(all) == 0 {
		return nil, fmt.Errorf("give what to read, as in `driftcheck compare SRC TGT`, or name pairs in %s; `driftcheck init` writes one", configName)
	}
	for _, pattern := range g.pairs {
		if !slices.ContainsFunc(all, func(name string) bool { return glob.Match(pattern, name) }) {
			return nil, fmt.Errorf("%s has no pair %s (it has %s)%s", g.config.path, pattern, strings.Join(all, ", "), suggest.Hint(pattern, all))
		}
	}
	return slices.DeleteFunc(all, func(name string) bool {
		return len(g.pairs) > 0 && !slices.ContainsFunc(g.pairs, func(pattern string) bool { return glob.Match(pattern, name) })
	}), nil
}

func (g *judging) reportPair(ctx context.Context, name string, withTarget bool) (_ *diff.Report, _ *job, err error) {
	p := g.config.Pair[name]
	locations := []string{p.Source}
	if withTarget && p.Target != "" {
		locations = append(locations, p.Target)
	}
	for i := range locations {
		if locations[i], err = g.config.side("pair."+name, locations[i]); err != nil {
			return nil, nil, err
		}
	}
	return g.report(ctx, p.over(g.config.settings), locations...)
}

// runFleet checks the named pairs. One that cannot be checked does not hide the others.
func (g *judging) runFleet(ctx context.Context, withTargets bool) error {
	names, err := g.chosenPairs()
	if err != nil {
		return err
	}
	if g.out.Format == "sql" && len(names) > 1 {
		return errors.New("a script is for one database; choose its pair with --pair")
	}
	reports, jobs, failures := make([]*diff.Report, len(names)), make([]*job, len(names)), make([]error, len(names))
	var workers errgroup.Group
	workers.SetLimit(pairsAtOnce)
	for i, name := range names {
		workers.Go(func() error {
			reports[i], jobs[i], failures[i] = g.reportPair(ctx, name, withTargets)
			return nil
		})
	}
	if err := errors.Join(workers.Wait(), context.Cause(ctx)); err != nil {
		return err
	}
	if i := slices.IndexFunc(failures, func(err error) bool { return errors.Is(err, errOverwrite) }); i >= 0 {
		return failures[i]
	}
	// Pairs can share a baseline, so they take it in turn.
	for i, name := range names {
		if failures[i] == nil {
			reports[i].Name = name
			failures[i] = g.applyBaseline(jobs[i], reports[i])
		}
		if failures[i] != nil {
			reports[i], failures[i] = diff.Unchecked(name, secret.Hide(option.WithFlags(failures[i]))), fmt.Errorf("pair %s: %w", name, failures[i])
		}
	}
	err = errors.Join(append(failures, g.emit(g.out.path, func(w io.Writer) error { return report.WriteFleet(w, reports, g.out.Options) }))...)
	if err == nil && slices.ContainsFunc(reports, (*diff.Report).Failed) {
		return errFindings
	}
	return err
}
