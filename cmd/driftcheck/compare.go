package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// judging is what compare, check and plan share.
type judging struct {
	*app
	in  inputFlags
	out outputFlags

	probe        bool
	probeOn      string
	probeOptions introspect.ProbeOptions

	updateBaseline bool
	pairs          []string

	// judge makes the report. The target is nil for check.
	judge func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error)
}

func (a *app) compareCommand() *cobra.Command {
	return a.standingCommand(&cobra.Command{
		Use:   "compare [SRC TGT]",
		Short: "Say what is lost, corrupted or stopped today",
		Long: `Compare a source with its target. Each side is a name from driftcheck.toml, a URL, a DDL file or
folder (oracle:schema.sql names its engine), lake metadata (iceberg:PATH, paimon:PATH), a snapshot,
a moment in a history (DIR@TIME), or - for standard input. With no arguments, compare all the pairs
in driftcheck.toml.`,
		Example: `  driftcheck compare oracle://dba@prod:1521/shop postgres://dba@dw/shop
  driftcheck compare prod.json mysql:migrations --format sql`,
	}, "SRC", "TGT")
}

func (a *app) checkCommand() *cobra.Command {
	return a.standingCommand(&cobra.Command{
		Use:   "check [SRC]",
		Short: "Say whether a source is fit for capture",
		Long: `Check a source's keys and logging by itself: for a target with no schema, such as Kafka, or before a
target exists. With no argument, check the sources of all the pairs in driftcheck.toml.`,
		Example: "  driftcheck check postgres://dba@prod/shop",
	}, "SRC")
}

// standingCommand judges things as they stand, for the sides that it is given or for the configured pairs.
func (a *app) standingCommand(command *cobra.Command, sides ...string) *cobra.Command {
	g := &judging{app: a, judge: func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error) {
		if target == nil {
			return diff.Check(source, options)
		}
		return diff.Compare(source, target, options)
	}}
	command.RunE = func(_ *cobra.Command, args []string) error {
		switch err := arguments(sides...)(command, args); {
		case len(args) == 0:
			if err := errors.Join(g.out.settle(a), a.loadConfig(), g.spareBaselines()); err != nil {
				return err
			}
			return g.runFleet(command.Context(), len(sides) > 1)
		case err != nil:
			return err
		case len(g.pairs) > 0:
			return errors.New("--pair takes the place of the arguments; give one or the other")
		}
		return g.run(command.Context(), args...)
	}
	command.Flags().BoolVar(&g.updateBaseline, "update-baseline", false, "accept today's findings, and keep what people added to the file")
	command.Flags().StringArrayVar(&g.pairs, "pair", nil, "only the configured pairs that match this `glob`; repeatable")
	_ = command.RegisterFlagCompletionFunc("pair", a.completePairs) // as in offer
	return g.command(len(sides) > 1, command)
}

func (g *judging) command(hasTarget bool, command *cobra.Command) *cobra.Command {
	g.in.addJudging(command, hasTarget)
	g.out.add(command)
	g.out.addScript(command, hasTarget)
	flags := command.Flags()
	flags.StringVar(&g.in.Baseline, "baseline", "", "a `file` of accepted findings")
	flags.BoolVar(&g.probe, "probe", false, "count the rows at risk on the live source")
	flags.StringVar(&g.probeOn, "probe-on", "", "run the probes on this `database`, such as a standby, in place of the source")
	flags.DurationVar(&g.probeOptions.Timeout, "probe-timeout", 0, "limit for one scan (default 1m)")
	flags.Int64Var(&g.probeOptions.RowLimit, "probe-rows", 0, "let a probe read at most this many rows of a table (default: all)")
	command.ValidArgsFunction = g.completeSources
	return command
}

func (g *judging) run(ctx context.Context, locations ...string) error {
	if err := errors.Join(g.out.settle(g.app), g.loadConfig(), g.spareBaselines()); err != nil {
		return err
	}
	r, j, err := g.report(ctx, g.config.settings, locations...)
	if err == nil {
		err = g.applyBaseline(j, r)
	}
	if err != nil {
		return err
	}
	return g.deliver(&g.out, r)
}

func (g *judging) report(ctx context.Context, below settings, locations ...string) (*diff.Report, *job, error) {
	j, err := g.newJob(&g.in, below, locations...)
	if err != nil {
		return nil, nil, err
	}
	probed, err := g.probeSource(j)
	if err != nil {
		return nil, nil, err
	}
	source, target, err := j.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	g.progress.show("comparing")
	r, err := g.judge(source, target, j.options)
	if err == nil && probed != nil {
		var counts []schema.Count
		if counts, err = introspect.Probe(ctx, *probed, r.Probes(), g.probeOptions); err == nil {
			r.SetCounts(counts)
		}
	}
	return r, j, errors.Join(err, context.Cause(ctx))
}

// probeSource returns where probes run, or nil if none were asked for.
func (g *judging) probeSource(j *job) (*introspect.Source, error) {
	if !g.probe && g.probeOn == "" {
		if g.probeOptions.Timeout != 0 || g.probeOptions.RowLimit != 0 {
			return nil, errors.New("--probe-rows and --probe-timeout limit a probe; give --probe too")
		}
		return nil, nil
	}
	source := j.sides[0]
	if g.probeOn != "" {
		standby, err := g.config.source(g.probeOn)
		if err != nil {
			return nil, err
		}
		source = j.complete(standby, false, "")
	}
	if !source.IsLive() {
		return nil, errors.New("--probe counts rows, so it needs a live source; give a URL as the source, or as --probe-on")
	}
	if g.probeOptions.RowLimit < 0 {
		return nil, errors.New("--probe-rows cannot be negative")
	}
	return &source, nil
}
