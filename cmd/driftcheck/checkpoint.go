package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/report"
)

func (a *app) checkpointCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "checkpoint",
		Short: "Say whether a GoldenGate chain is drained, and how to rebuild a process",
		Long: `Read the output of GGSCI or Admin Client: INFO ALL, and INFO for a group with DETAIL or SHOWCH.
A file can hold several commands, and - is standard input. For Microservices, a FILE can also be saved replies of
the REST API, or its address, as in ogg+https://user@host:9001.`,
		Example: "  echo 'INFO *, SHOWCH' | ggsci | driftcheck checkpoint status -",
	}
	return group(command, a.statusCommand(), a.rebuildCommand())
}

func (a *app) transcripts(ctx context.Context, inputs []string) (diff.Transcripts, error) {
	names, files, err := a.runner(job.Flags{}).AskPipelines(ctx, inputs, diff.Disk())
	return diff.Transcripts{Names: names, Files: files, Stdin: a.stdin, Encoding: a.namedEncoding()}, err
}

type statusFlags struct {
	report          report.Options
	failOn          string
	maxLag          string
	checkpointTable string
	target          string
}

func (a *app) statusCommand() *cobra.Command {
	var flags statusFlags
	command := &cobra.Command{
		Use:   "status FILE...",
		Short: "Draw the chain, and find what is down, lagging or not drained",
		Example: `  driftcheck checkpoint status source.txt target.txt --max-lag 1m
  driftcheck checkpoint status source.txt --checkpoint-table ggs.ckpt --target tgt`,
		Args:        arguments("FILE..."),
		Annotations: map[string]string{pipelinesAnnotation: "any"},
		RunE: func(command *cobra.Command, args []string) error {
			return a.status(command.Context(), flags, args)
		},
	}
	a.addReportFlags(command, &flags.report)
	a.addEncodingFlag(command)
	addFailOnFlag(command, &flags.failOn)
	command.Flags().StringVar(&flags.maxLag, "max-lag", "", "how far behind a process may be (default 5m)")
	command.Flags().StringVar(&flags.checkpointTable, "checkpoint-table", "",
		"also read this Replicat checkpoint `table`, from --target")
	command.Flags().StringVar(&flags.target, "target", "", "the live `database` that has the checkpoint table")
	command.MarkFlagsRequiredTogether("checkpoint-table", "target")
	return command
}

func (a *app) status(ctx context.Context, flags statusFlags, files []string) error {
	maxLag, maxLagErr := config.ParseSpan("max-lag", flags.maxLag)
	formatErr := a.chooseFormat(&flags.report)
	configErr := a.loadConfig()
	outputErr := a.output.CheckFiles(files...)
	if err := errors.Join(maxLagErr, formatErr, configErr, outputErr); err != nil {
		return err
	}

	transcripts, err := a.transcripts(ctx, files)
	if err != nil {
		return err
	}
	transcripts.MaxLag = maxLag
	if flags.checkpointTable != "" {
		checkpoints, err := a.runner(job.Flags{}).ReadCheckpoints(ctx, flags.target, flags.checkpointTable)
		if err != nil {
			return err
		}
		transcripts.Table = checkpoints
	}

	result, err := diff.CheckpointStatus(transcripts, diff.Options{
		Rules:  a.config.Settings.Rules,
		FailOn: diff.Severity(cmp.Or(flags.failOn, a.config.Settings.FailOn)),
	})
	if err != nil {
		return err
	}
	return a.writeReport(ctx, result, flags.report)
}

type rebuildFlags struct {
	group   string
	threads int
}

func (a *app) rebuildCommand() *cobra.Command {
	var flags rebuildFlags
	command := &cobra.Command{
		Use:         "rebuild FILE... --group NAME",
		Short:       "Print the commands that re-create a process at its saved position",
		Example:     "  driftcheck checkpoint rebuild showch.txt --group ESHOP --threads 3",
		Args:        arguments("FILE..."),
		Annotations: map[string]string{pipelinesAnnotation: "any"},
		RunE:        func(command *cobra.Command, args []string) error { return a.rebuild(command.Context(), flags, args) },
	}
	command.Flags().StringVar(&flags.group, "group", "", "the Extract, pump or Replicat to re-create")
	command.Flags().IntVar(&flags.threads, "threads", 0, "the number of RAC threads that it is to have (default: as now)")
	a.addEncodingFlag(command)
	a.addOutputFlag(command)
	requireFlag(command, "group")
	return command
}

func (a *app) rebuild(ctx context.Context, flags rebuildFlags, files []string) error {
	configErr := a.loadConfig()
	outputErr := a.output.CheckFiles(files...)
	if err := errors.Join(configErr, outputErr); err != nil {
		return err
	}
	transcripts, err := a.transcripts(ctx, files)
	if err != nil {
		return err
	}
	steps, err := diff.CheckpointRebuild(transcripts, flags.group, flags.threads)
	if err != nil {
		return err
	}
	return a.write(a.output, func(w io.Writer) error { return writeObeyFile(w, steps) })
}

// writeObeyFile writes commands as GGSCI takes them, with all else as comments.
func writeObeyFile(w io.Writer, steps []diff.Step) error {
	out := bufio.NewWriter(w)
	for _, step := range steps {
		if step.On == diff.ByOperator {
			writeObeyComment(out, step.Run)
			continue
		}

		writeObeyComment(out, step.Why)
		if step.Run != "" {
			fmt.Fprintln(out, plain.Line(step.Run))
		}
	}
	return out.Flush()
}

func writeObeyComment(out *bufio.Writer, text string) {
	const (
		lineWidth = 120
		marker    = "-- "
	)
	for _, line := range grid.Wrap(plain.Line(text), lineWidth-len(marker)) {
		if line != "" {
			fmt.Fprintln(out, marker+line)
		}
	}
}
