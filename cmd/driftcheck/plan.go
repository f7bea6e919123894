package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) planCommand() *cobra.Command {
	var flags judgeFlags
	var targetChanges []string
	var since string
	command := &cobra.Command{
		Use:   "plan SRC TGT CHANGE...",
		Short: "Say what a change will do, and in which order it is safe",
		Long: `Apply a change to the source's model, let the pipeline do to the target what it would, and report the
findings that are new. Then write the runbook. CHANGE is DDL in the source's dialect (files, a folder
or -), or a JSON request for a new table. Nothing is run.`,
		Example: `  driftcheck plan src tgt add_status.sql --pipeline dirprm --format markdown
  driftcheck plan prod.json dw.json source.sql --target-change target.sql --pipeline postgres-logical`,
		Args:              arguments("SRC", "TGT", "CHANGE..."),
		ValidArgsFunction: a.completeSources,
		Annotations:       takesSources(2),
		RunE: func(command *cobra.Command, args []string) error {
			sides := config.Sides{Source: args[0], Target: args[1], HasTarget: true}
			proposal := diff.Proposal{
				Source: args[2:],
				Target: targetChanges,
				Since:  since,
				Files:  diff.Disk(),
				Stdin:  a.stdin,
			}
			return a.plan(command.Context(), &flags, sides, proposal)
		},
	}
	a.addJudgeFlags(command, &flags, sourceAndTarget)
	command.Flags().StringArrayVar(&targetChanges, "target-change", nil,
		"a `file` or folder with the DDL that will be run on the target; repeatable")
	command.Flags().StringVar(&since, "since", "",
		"an older copy of the change's `folder`; only the migrations that it lacks are planned")
	addUpdateBaselineFlag(command, &flags)
	return command
}

func (a *app) plan(ctx context.Context, flags *judgeFlags, sides config.Sides, proposal diff.Proposal) error {
	changes := slices.Concat(proposal.Source, proposal.Target)
	if countStdin(sides.Source, sides.Target)+countStdin(changes...) > 1 {
		return errors.New("only one input can be read from standard input")
	}
	if err := a.output.CheckScripts(changes...); err != nil {
		return err
	}

	return a.judgeOne(ctx, flags, sides, func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error) {
		proposal.Recheck = a.commandAgain("compare", flags.job, shownName(sides.Source, source), shownName(sides.Target, target))
		// The plan names the tables.
		anyTable := flags.job
		anyTable.Settings.Tables = nil
		anyTable.Settings.TablesFrom = nil
		proposal.Verify = a.verifyCommandFor(anyTable, sides)
		return diff.Plan(source, target, proposal, options)
	})
}

func countStdin(inputs ...string) int {
	count := 0
	for _, input := range inputs {
		if input == "-" || strings.HasSuffix(input, ":-") {
			count++
		}
	}
	return count
}
