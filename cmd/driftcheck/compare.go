package main

import (
	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
)

func (a *app) compareCommand() *cobra.Command {
	var flags judgeFlags
	command := &cobra.Command{
		Use:   "compare [SRC TGT]",
		Short: "Say what is lost, corrupted or stopped today",
		Long: `Compare a source with its target. Each side is a name from driftcheck.toml, a URL, a DDL file or
folder (oracle:schema.sql names its engine), lake metadata (iceberg:PATH, paimon:PATH), a snapshot,
a moment in a history (DIR@TIME), or - for standard input. With no arguments, compare all the pairs
in driftcheck.toml.`,
		Example: `  driftcheck compare oracle://dba@prod:1521/shop postgres://dba@dw/shop
  driftcheck compare prod.json mysql:migrations --format sql
  driftcheck compare prod staging --exact --format diff`,
		Args:              sidesOrNone("SRC", "TGT"),
		ValidArgsFunction: a.completeSources,
		Annotations:       takesSources(2),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.judgeFleet(command.Context(), &flags, sourceAndTarget)
			}
			sides := config.Sides{Source: args[0], Target: args[1], HasTarget: true}
			return a.judgeOne(command.Context(), &flags, sides, job.CompareOrCheck)
		},
	}
	a.addJudgeFlags(command, &flags, sourceAndTarget)
	a.addFleetFlags(command, &flags)
	command.Flags().BoolVar(&flags.job.Cutover, "cutover", false,
		"ask whether the target can take over: caught up, with its sequences, keys and indexes")
	command.Flags().BoolVar(&flags.job.Exact, "exact", false,
		"ask whether two copies on one engine are the same: views, routines, sequences and all")
	command.MarkFlagsMutuallyExclusive("exact", "pipeline")
	command.MarkFlagsMutuallyExclusive("exact", "cutover")
	command.MarkFlagsMutuallyExclusive("exact", "probe")
	return command
}
