package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "history",
		Short: "Keep a schema's history, and say whether old logs still decode",
		Long:  "Keep a schema's history in a folder. DIR@TIME or DIR@POSITION is then a source for every other command.",
		Example: `  driftcheck history record src --dir history
  driftcheck compare history@2026-03-01T10:00:00Z tgt`,
	}
	return group(command, a.recordCommand(), a.importCommand(), a.logCommand(), a.replayCommand())
}

func addFolderFlag(command *cobra.Command, folder *string) {
	command.Flags().StringVar(folder, "dir", "", "the history's `folder`, which is made if need be")
	requireFlag(command, "dir")
}

type recordFlags struct {
	job    job.Flags
	folder string
	at     string
}

func (a *app) recordCommand() *cobra.Command {
	var flags recordFlags
	command := &cobra.Command{
		Use:   "record SRC --dir DIR",
		Short: "Store the schema if it has changed",
		Long:  "Store the schema if it has changed. The exit code is 1 if a table could not be read, or may be hidden.",
		Example: `  driftcheck history record postgres://dba@prod/shop --dir history
  driftcheck history record january.sql --dir history --at 2026-01-01`,
		Args:              arguments("SRC"),
		ValidArgsFunction: a.completeSources,
		Annotations:       takesSources(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.record(command.Context(), flags, args[0])
		},
	}
	addScopeFlags(command, &flags.job, sourceOnly)
	addCharsetFlags(command, &flags.job, sourceOnly)
	a.addEncodingFlag(command)
	addFolderFlag(command, &flags.folder)
	command.Flags().StringVar(&flags.at, "at", "", "the `time` at which the schema was so (default: when it was read)")
	return command
}

func (a *app) record(ctx context.Context, flags recordFlags, location string) error {
	moment, err := config.ParseTime("at", flags.at)
	if err != nil {
		return err
	}
	if err := a.loadConfig(); err != nil {
		return err
	}
	source, err := a.runner(flags.job).ReadScoped(ctx, location)
	if err != nil {
		return err
	}

	changed, err := introspect.Record(ctx, flags.folder, source, introspect.RecordOptions{At: moment})
	if err != nil {
		return err
	}
	if changed {
		a.note("recorded a change in %s", flags.folder)
	} else {
		a.note("unchanged since the last recording in %s", flags.folder)
	}
	a.noteEncoding(source)
	return a.noteGaps(source.Gaps)
}

func (a *app) importCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:     "import FILE --dir DIR",
		Short:   "Build a history from Debezium's schema history",
		Long:    "Build a history from Debezium's schema history. The exit code is 1 if a statement was not understood.",
		Example: "  driftcheck history import schema-history.jsonl --dir history",
		Args:    arguments("FILE"),
		RunE: func(command *cobra.Command, args []string) error {
			return a.importHistory(command.Context(), folder, args[0])
		},
	}
	a.addEncodingFlag(command)
	addFolderFlag(command, &folder)
	return command
}

func (a *app) importHistory(ctx context.Context, folder, location string) error {
	if err := a.loadConfig(); err != nil {
		return err
	}
	file := introspect.Source{Location: location, Encoding: a.namedEncoding(), Stdin: a.stdin, Warn: a.noteCaveat}
	added, gaps, err := introspect.ImportHistory(ctx, folder, file)
	if err != nil {
		return err
	}
	a.note("new revisions in %s: %d", folder, added)
	return a.noteGaps(gaps)
}

type logFlags struct {
	tables []string
	report report.Options
}

func (a *app) logCommand() *cobra.Command {
	var flags logFlags
	command := &cobra.Command{
		Use:     "log DIR",
		Short:   "Show what changed, and when",
		Example: "  driftcheck history log history --table orders",
		Args:    arguments("DIR"),
		RunE:    func(_ *cobra.Command, args []string) error { return a.log(flags, args[0]) },
	}
	command.Flags().StringArrayVar(&flags.tables, "table", nil, "only tables that match this `glob`; repeatable")
	command.Flags().StringVarP(&flags.report.Format, "format", "f", "table", "table or json")
	command.Flags().BoolVar(&flags.report.All, "all", false, "list the tables of the first recording too")
	completeValues(command, "format", "table", "json")
	return command
}

func (a *app) log(flags logFlags, folder string) error {
	history, err := introspect.LoadHistory(folder)
	if err != nil {
		return err
	}
	if len(flags.tables) > 0 {
		if err := keepTables(history, flags.tables); err != nil {
			return err
		}
	}
	return a.write(a.output, func(w io.Writer) error { return report.WriteHistory(w, history, flags.report) })
}

// keepTables takes out of a history the changes to other tables, and the statements that name none of these.
func keepTables(history *schema.History, patterns []string) error {
	wanted := glob.NewTables(patterns)
	var allNames []string
	found := false

	for i := range history.Revisions {
		revision := &history.Revisions[i]
		for _, change := range revision.Changes {
			allNames = append(allNames, changedTable(change).Name)
		}

		revision.Changes = slices.DeleteFunc(revision.Changes, func(change schema.TableChange) bool {
			table := changedTable(change)
			return !wanted.Has(table.Schema, table.Name)
		})
		revision.Statements = slices.DeleteFunc(revision.Statements, func(statement string) bool {
			return !mentionsAny(statement, revision.Changes)
		})
		found = found || len(revision.Changes) > 0
	}

	if !found {
		return fmt.Errorf("%s never had a table %s%s", history.Name, patterns[0], suggest.Hint(patterns[0], allNames))
	}
	return nil
}

// changedTable is the table after the change, or before it if it was dropped.
func changedTable(change schema.TableChange) *schema.Table {
	if change.After == nil {
		return change.Before
	}
	return change.After
}

func mentionsAny(statement string, changes []schema.TableChange) bool {
	return slices.ContainsFunc(changes, func(change schema.TableChange) bool {
		return catalog.Mentions(statement, changedTable(change).Name)
	})
}

type replayFlags struct {
	job    job.Flags
	report report.Options
	from   string
}

func (a *app) replayCommand() *cobra.Command {
	var flags replayFlags
	command := &cobra.Command{
		Use:   "replay DIR --from POINT",
		Short: "Say whether the log from a given point decodes with today's definitions",
		Example: `  driftcheck history replay history --from 2026-01-15T00:00:00Z
  driftcheck history replay history --from binlog.000042:157`,
		Args: arguments("DIR"),
		RunE: func(command *cobra.Command, args []string) error { return a.replay(command.Context(), flags, args[0]) },
	}
	addScopeFlags(command, &flags.job, sourceOnly)
	a.addEncodingFlag(command)
	addFailOnFlag(command, &flags.job.Settings.FailOn)
	a.addReportFlags(command, &flags.report)
	command.Flags().StringVar(&flags.from, "from", "", "the `point` to start from: a time, SCN, LSN or binlog position")
	requireFlag(command, "from")
	return command
}

func (a *app) replay(ctx context.Context, flags replayFlags, folder string) error {
	formatErr := a.chooseFormat(&flags.report)
	configErr := a.loadConfig()
	if err := errors.Join(formatErr, configErr); err != nil {
		return err
	}

	result, err := a.runner(flags.job).Replay(folder, flags.from)
	if err != nil {
		return err
	}
	return a.writeReport(ctx, result, flags.report)
}
