package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/report"
)

// judgeFlags are the flags of compare, check and plan.
type judgeFlags struct {
	job    job.Flags
	report report.Options
	// pairs holds each --pair, which plan does not have.
	pairs []string
}

func (a *app) addJudgeFlags(command *cobra.Command, flags *judgeFlags, sides sideCount) {
	addScopeFlags(command, &flags.job, sides)
	addCharsetFlags(command, &flags.job, sides)
	a.addEncodingFlag(command)
	addPipelineFlags(command, &flags.job)
	addStateFlags(command, &flags.job, sides)
	addTimeFlags(command, &flags.job)
	addProbeFlags(command, &flags.job.Probe)
	addFailOnFlag(command, &flags.job.Settings.FailOn)
	command.Flags().StringVar(&flags.job.Settings.Baseline, "baseline", "", "a `file` of accepted findings")

	a.addReportFlags(command, &flags.report)
	addScriptFlags(command, &flags.report, sides)
}

// addFleetFlags adds the flags of the commands that judge things as they stand, often on a schedule.
func (a *app) addFleetFlags(command *cobra.Command, flags *judgeFlags) {
	addUpdateBaselineFlag(command, flags)
	command.Flags().StringArrayVar(&flags.pairs, "pair", nil, "only the configured pairs that match this `glob`; repeatable")
	completeWith(command, "pair", a.completePairs)
}

func addUpdateBaselineFlag(command *cobra.Command, flags *judgeFlags) {
	command.Flags().BoolVar(&flags.job.UpdateBaseline, "update-baseline", false,
		"accept today's findings, and keep what people added to the file")
}

// sidesOrNone checks the arguments of a command that runs the configured pairs if it has none.
func sidesOrNone(names ...string) cobra.PositionalArgs {
	checkSides := arguments(names...)
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return checkSides(command, args)
	}
}

// prepare loads the configuration, and reports together the mistakes that need no reading to be found.
func (a *app) prepare(flags *judgeFlags) error {
	formatErr := a.chooseFormat(&flags.report)
	configErr := a.loadConfig()

	baselines := append([]string{flags.job.Settings.Baseline}, a.config.Baselines()...)
	return errors.Join(formatErr, configErr, a.output.CheckBaselines(baselines...))
}

// judgeOne runs one job and writes its report.
func (a *app) judgeOne(ctx context.Context, flags *judgeFlags, sides config.Sides, judge job.Judge) error {
	if len(flags.pairs) > 0 {
		return errors.New("--pair takes the place of the arguments; give one or the other")
	}
	if err := a.prepare(flags); err != nil {
		return err
	}

	flags.report.VerifyCommand = a.verifyCommandFor(flags.job, sides)
	result, err := a.runner(flags.job).Run(ctx, sides, judge)
	return a.conclude(ctx, flags, result, err)
}

// conclude writes the report of a job, or returns its error.
func (a *app) conclude(ctx context.Context, flags *judgeFlags, result *diff.Report, err error) error {
	// Metrics that stayed as they were would tell a monitor that all is well.
	tellsMonitor := result != nil && flags.report.Format == "prometheus" && ctx.Err() == nil
	if err != nil && tellsMonitor {
		writeErr := a.write(a.output, func(w io.Writer) error { return report.Write(w, result, flags.report) })
		return errors.Join(err, writeErr)
	}
	if err != nil {
		return err
	}
	return a.writeReport(ctx, result, flags.report)
}

// judgeFleet runs the configured pairs and writes one report of them all.
func (a *app) judgeFleet(ctx context.Context, flags *judgeFlags, sides sideCount) error {
	if err := a.prepare(flags); err != nil {
		return err
	}
	names, err := a.config.SelectPairs(flags.pairs)
	if err != nil {
		return err
	}
	if flags.report.Format == "sql" && len(names) > 1 {
		return errors.New("a script is for one database; choose its pair with --pair")
	}

	fleet, err := a.runner(flags.job).RunFleet(ctx, names, sides == sourceAndTarget)
	if err != nil {
		return err
	}

	writeErr := a.write(a.output, func(w io.Writer) error { return report.WriteFleet(w, fleet.Reports, flags.report) })
	if isClosedPipe(writeErr) && len(fleet.Failures) > 0 {
		writeErr = nil // the failures are still told
	}
	if err := errors.Join(append(fleet.Failures, writeErr)...); err != nil {
		return err
	}
	if slices.ContainsFunc(fleet.Reports, (*diff.Report).Failed) {
		return errFindings
	}
	return nil
}
