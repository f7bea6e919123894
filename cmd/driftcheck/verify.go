package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/shell"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/spf13/cobra"
)

// verifyFlags are those that only verify has, as they were typed.
type verifyFlags struct {
	rows   job.RowFlags
	part   string
	method string
}

// The values of --method.
const (
	methodStream = "stream"
	methodHash   = "hash"
)

func (a *app) verifyCommand() *cobra.Command {
	var flags judgeFlags
	var own verifyFlags
	command := &cobra.Command{
		Use:   "verify SRC TGT",
		Short: "Say which rows are already wrong, why, and what repairs them",
		Long: `Read the rows of a live source and its target, and compare their values exactly. It follows the
pipeline's mapping, waits for rows that are on their way, and only reads. --format sql prints the
statements that repair the target.`,
		Example: `  driftcheck verify postgres://dba@prod/shop postgres://dba@dw/shop
  driftcheck verify prod dw --table orders --format sql -o repair.sql
  driftcheck verify prod dw --max-rows-per-second 50000 --resume progress.json`,
		Args:              arguments("SRC", "TGT"),
		ValidArgsFunction: a.completeSources,
		Annotations:       takesSources(2),
		RunE: func(command *cobra.Command, args []string) error {
			own.rows.HasSettle = command.Flags().Changed("settle")
			return a.verify(command.Context(), &flags, own, config.Sides{Source: args[0], Target: args[1], HasTarget: true})
		},
	}
	addScopeFlags(command, &flags.job, sourceAndTarget)
	a.addEncodingFlag(command)
	addPipelineFlags(command, &flags.job)
	addFailOnFlag(command, &flags.job.Settings.FailOn)
	command.Flags().StringVar(&flags.job.Settings.Baseline, "baseline", "", "a `file` of accepted findings")
	addUpdateBaselineFlag(command, &flags)
	a.addReportFlags(command, &flags.report)
	addScriptFlags(command, &flags.report, sourceAndTarget)
	addRowFlags(command, &own)
	return command
}

func addRowFlags(command *cobra.Command, own *verifyFlags) {
	flags := command.Flags()
	reading := &own.rows.Reading
	flags.StringVar(&own.rows.Scope.Where, "where", "", "only the rows that meet this SQL `condition`, on both sides")
	flags.StringVar(&own.rows.Scope.TargetWhere, "target-where", "", "the `condition` for the target, if it needs another")
	flags.StringVar(&own.part, "part", "", "do one `share` of the work, such as 2/8")
	flags.BoolVar(&reading.ShowValues, "show-values", false, "show the values that differ, and not only their keys")
	flags.DurationVar(&reading.Settle, "settle", 0,
		"how long a change takes to arrive, where the target has no position (default 10s with --pipeline)")
	flags.IntVar(&reading.Jobs, "jobs", 2, "connections to each side")
	flags.Int64Var(&reading.RowsPerSecond, "max-rows-per-second", 0, "read each side no faster than this (default: no limit)")
	flags.StringVar(&own.rows.On, "probe-on", "", "read the source's rows from this `database`, such as a standby")
	flags.StringVar(&reading.Resume, "resume", "", "keep the progress in this `file`, and go on from it if it is there")
	flags.StringVar(&own.method, "method", methodStream, "stream, or hash for a slow link between two servers of one engine")
	completeValues(command, "method", methodStream, methodHash)
}

func (a *app) verify(ctx context.Context, flags *judgeFlags, own verifyFlags, sides config.Sides) error {
	if err := errors.Join(a.prepare(flags), own.resolve()); err != nil {
		return err
	}
	own.rows.Reading.Repair = flags.report.Format == "sql"
	flags.report.VerifyCommand = a.verifyCommandFor(flags.job, sides) + own.scopeFlags()
	result, err := a.runner(flags.job).Verify(ctx, sides, own.rows)
	return a.conclude(ctx, flags, result, err)
}

func (f *verifyFlags) resolve() error {
	if f.method != methodStream && f.method != methodHash {
		return fmt.Errorf("--method cannot be %q; use %s or %s", f.method, methodStream, methodHash)
	}
	f.rows.Reading.HashOnServers = f.method == methodHash

	const mostJobs = 256
	if f.rows.Reading.Jobs < 1 || f.rows.Reading.Jobs > mostJobs {
		return fmt.Errorf("--jobs has to be from 1 to %d", mostJobs)
	}
	if f.part == "" {
		return nil
	}
	part, parts, _ := strings.Cut(f.part, "/")
	scope := &f.rows.Scope
	scope.Part, _ = strconv.Atoi(part) // what is no number is out of range
	scope.Parts, _ = strconv.Atoi(parts)
	if scope.Part < 1 || scope.Part > scope.Parts {
		return fmt.Errorf("--part cannot be %q; write the second of eight as 2/8", f.part)
	}
	return nil
}

// scopeFlags writes those that choose the rows, each after a blank.
func (f *verifyFlags) scopeFlags() string {
	written := func(flag, value string) string {
		if value == "" {
			return ""
		}
		return " " + shell.Join(flag, value)
	}
	scope := f.rows.Scope
	return written("--where", scope.Where) + written("--target-where", scope.TargetWhere) + written("--part", f.part)
}
