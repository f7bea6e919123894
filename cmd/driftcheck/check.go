package main

import (
	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
)

func (a *app) checkCommand() *cobra.Command {
	var flags judgeFlags
	command := &cobra.Command{
		Use:   "check [SRC]",
		Short: "Say whether a source is fit for capture",
		Long: `Check a source's keys and logging by itself: for a target with no schema, such as Kafka, or before a
target exists. With no argument, check the sources of all the pairs in driftcheck.toml.`,
		Example:           "  driftcheck check postgres://dba@prod/shop",
		Args:              sidesOrNone("SRC"),
		ValidArgsFunction: a.completeSources,
		Annotations:       takesSources(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.judgeFleet(command.Context(), &flags, sourceOnly)
			}
			return a.judgeOne(command.Context(), &flags, config.Sides{Source: args[0]}, job.CompareOrCheck)
		},
	}
	a.addJudgeFlags(command, &flags, sourceOnly)
	a.addFleetFlags(command, &flags)
	return command
}
