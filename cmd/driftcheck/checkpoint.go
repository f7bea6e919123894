package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) checkpointCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:     "checkpoint",
		Short:   "Say whether a GoldenGate chain is drained, and how to rebuild a process",
		Long:    "Read the output of GGSCI or Admin Client: INFO ALL, and INFO for a group with DETAIL or SHOWCH.\nA file can hold several commands, and - is standard input.",
		Example: "  echo 'INFO *, SHOWCH' | ggsci | driftcheck checkpoint status -",
	}, a.statusCommand(), a.rebuildCommand())
}

func (a *app) statusCommand() *cobra.Command {
	var out outputFlags
	var failOn, maxLag, table, target string
	command := &cobra.Command{
		Use:     "status FILE...",
		Short:   "Draw the chain, and find what is down, lagging or not drained",
		Example: "  driftcheck checkpoint status source.txt target.txt --max-lag 1m\n  driftcheck checkpoint status source.txt --checkpoint-table ggs.ckpt --target tgt",
		Args:    arguments("FILE..."),
		RunE: func(command *cobra.Command, args []string) (err error) {
			transcripts := diff.Transcripts{Names: args, Files: textfile.Disk{}, Stdin: a.stdin}
			transcripts.MaxLag, err = parseSpan("max-lag", maxLag)
			if err := errors.Join(err, out.settle(a), a.loadConfig(), a.spare(args...)); err != nil {
				return err
			}
			if transcripts.Table, err = a.readCheckpointTable(command.Context(), target, table); err != nil {
				return err
			}
			r, err := diff.CheckpointStatus(transcripts, diff.Options{Rules: a.config.Rules, FailOn: diff.Severity(cmp.Or(failOn, a.config.FailOn))})
			if err != nil {
				return err
			}
			return a.deliver(&out, r)
		},
	}
	out.add(command)
	addFailOn(command, &failOn)
	command.Flags().StringVar(&maxLag, "max-lag", "", "how far behind a process may be (default 5m)")
	command.Flags().StringVar(&table, "checkpoint-table", "", "also read this Replicat checkpoint `table`, from --target")
	command.Flags().StringVar(&target, "target", "", "the live `database` that has the checkpoint table")
	command.MarkFlagsRequiredTogether("checkpoint-table", "target")
	return command
}

func (a *app) readCheckpointTable(ctx context.Context, location, table string) ([]schema.Checkpoint, error) {
	if table == "" {
		return nil, nil
	}
	target, err := a.config.source(location)
	if err != nil {
		return nil, err
	}
	ctx, cancel := a.reading(ctx)
	defer cancel()
	target.AskPassword = a.passwordPrompt()
	return introspect.ReadCheckpoints(ctx, target, table)
}

func (a *app) rebuildCommand() *cobra.Command {
	var name, path string
	var threads int
	command := &cobra.Command{
		Use:     "rebuild FILE... --group NAME",
		Short:   "Print the commands that re-create a process at its saved position",
		Example: "  driftcheck checkpoint rebuild showch.txt --group ESHOP --threads 3",
		Args:    arguments("FILE..."),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := a.spare(args...); err != nil {
				return err
			}
			steps, err := diff.CheckpointRebuild(diff.Transcripts{Names: args, Files: textfile.Disk{}, Stdin: a.stdin}, name, threads)
			if err != nil {
				return err
			}
			return a.emit(path, func(w io.Writer) error { return writeObeyFile(bufio.NewWriter(w), steps) })
		},
	}
	command.Flags().StringVar(&name, "group", "", "the Extract, pump or Replicat to re-create")
	command.Flags().IntVar(&threads, "threads", 0, "the number of RAC threads that it is to have (default: as now)")
	command.Flags().StringVarP(&path, "output", "o", "", "write to this `file`, whole or not at all")
	_ = command.MarkFlagRequired("group") // as in addFolder
	return command
}

// writeObeyFile writes commands as GGSCI takes them, with all else as comments.
func writeObeyFile(w *bufio.Writer, steps []diff.Step) error {
	for _, step := range steps {
		remark, command := step.Why, step.Run
		if step.On == "operator" {
			remark, command = step.Run, ""
		}
		for _, line := range grid.Wrap(plain.Line(remark), 117) {
			if line != "" {
				fmt.Fprintln(w, "--", line)
			}
		}
		if command != "" {
			fmt.Fprintln(w, plain.Line(command))
		}
	}
	return w.Flush()
}
