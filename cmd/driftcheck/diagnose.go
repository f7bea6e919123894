package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) diagnoseCommand() *cobra.Command {
	var flags judgeFlags
	var sides config.Sides
	command := &cobra.Command{
		Use:   "diagnose LOG...",
		Short: "Say where a pipeline has stopped, on which drift, and how to get it running",
		Long: `Find the stops that still stand in GoldenGate's ggserr.log, reports and discard files, in the log of a
PostgreSQL subscriber or a MySQL replica, or in the log or a saved status of Kafka Connect. With --source and
--target, also find the drift that explains each, and its fix. - is standard input.`,
		Example: `  driftcheck diagnose ggserr.log
  driftcheck diagnose ggserr.log dirrpt/RSHOP.dsc --source prod.json --target dw.json --pipeline dirprm`,
		Args: arguments("LOG..."),
		RunE: func(command *cobra.Command, args []string) error {
			return a.diagnose(command.Context(), &flags, sides, args)
		},
	}
	a.addJudgeFlags(command, &flags, sourceAndTarget)
	command.Flags().StringVar(&sides.Source, "source", "", "the pipeline's source `database`, in any form that compare takes")
	command.Flags().StringVar(&sides.Target, "target", "", "its target `database`")
	command.MarkFlagsRequiredTogether("source", "target")
	return command
}

func (a *app) diagnose(ctx context.Context, flags *judgeFlags, sides config.Sides, names []string) error {
	if countStdin(sides.Source, sides.Target)+countStdin(names...) > 1 {
		return errors.New("only one input can be read from standard input")
	}
	if err := a.output.CheckFiles(names...); err != nil {
		return err
	}
	logs := diff.Logs{Names: names, Files: diff.Disk(), Stdin: a.stdin}
	if sides.Source != "" {
		sides.HasTarget = true
		return a.judgeOne(ctx, flags, sides, func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error) {
			return diff.Diagnose(logs, source, target, options)
		})
	}

	if err := a.prepare(flags); err != nil {
		return err
	}
	failOn := cmp.Or(flags.job.Settings.FailOn, a.config.Settings.FailOn)
	result, err := diff.Diagnose(logs, nil, nil, diff.Options{Rules: a.config.Settings.Rules, FailOn: diff.Severity(failOn)})
	if err != nil {
		return err
	}
	return a.writeReport(ctx, result, flags.report)
}
