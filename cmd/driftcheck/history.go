package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) historyCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:     "history",
		Short:   "Keep a schema's history, and say whether old logs still decode",
		Long:    "Keep a schema's history in a folder. DIR@TIME or DIR@POSITION is then a source for every other command.",
		Example: "  driftcheck history record src --dir history\n  driftcheck compare history@2026-03-01T10:00:00Z tgt",
	}, a.recordCommand(), a.importCommand(), a.logCommand(), a.replayCommand())
}

func addFolder(command *cobra.Command, folder *string) {
	command.Flags().StringVar(folder, "dir", "", "the history's `folder`, which is made if need be")
	_ = command.MarkFlagRequired("dir") // it fails only for a flag that does not exist
}

func (a *app) recordCommand() *cobra.Command {
	var in inputFlags
	var folder, at string
	command := &cobra.Command{
		Use:     "record SRC --dir DIR",
		Short:   "Store the schema if it has changed",
		Long:    "Store the schema if it has changed. The exit code is 1 if a table could not be read, or may be hidden.",
		Example: "  driftcheck history record postgres://dba@prod/shop --dir history\n  driftcheck history record january.sql --dir history --at 2026-01-01",
		Args:    arguments("SRC"), ValidArgsFunction: a.completeSources,
		RunE: func(command *cobra.Command, args []string) error {
			moment, err := parseTime("at", at)
			if err != nil {
				return err
			}
			catalog, covers, err := a.readOne(command.Context(), &in, args[0])
			if err != nil {
				return err
			}
			changed, err := introspect.Record(command.Context(), folder, catalog, introspect.RecordOptions{At: moment, Covers: covers})
			if err != nil {
				return err
			}
			a.note("%s", map[bool]string{true: "recorded a change in ", false: "unchanged since the last recording in "}[changed]+folder)
			return a.reportGaps(catalog.Gaps)
		},
	}
	in.addSource(command, false)
	addFolder(command, &folder)
	command.Flags().StringVar(&at, "at", "", "the `time` at which the schema was so (default: when it was read)")
	return command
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
			added, gaps, err := introspect.ImportHistory(command.Context(), folder, introspect.Source{Location: args[0], Stdin: a.stdin})
			if err != nil {
				return err
			}
			a.note("new revisions in %s: %d", folder, added)
			return a.reportGaps(gaps)
		},
	}
	addFolder(command, &folder)
	return command
}

func (a *app) logCommand() *cobra.Command {
	var tables []string
	var options report.Options
	command := &cobra.Command{
		Use:     "log DIR",
		Short:   "Show what changed, and when",
		Example: "  driftcheck history log history --table orders",
		Args:    arguments("DIR"),
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := introspect.LoadHistory(args[0])
			if err == nil && len(tables) > 0 {
				err = keepTables(h, tables)
			}
			if err != nil {
				return err
			}
			return a.emit("", func(w io.Writer) error { return report.WriteHistory(w, h, options) })
		},
	}
	command.Flags().StringArrayVar(&tables, "table", nil, "only tables that match this `glob`; repeatable")
	command.Flags().StringVarP(&options.Format, "format", "f", "table", "table or json")
	command.Flags().BoolVar(&options.All, "all", false, "list the tables of the first recording too")
	offer(command, "format", "table", "json")
	return command
}

func keepTables(h *schema.History, patterns []string) error {
	wanted, kept := glob.NewTables(patterns), 0
	var others []string
	for i := range h.Revisions {
		h.Revisions[i].Changes = slices.DeleteFunc(h.Revisions[i].Changes, func(c schema.TableChange) bool {
			t := cmp.Or(c.After, c.Before)
			others = append(others, t.Name)
			return !wanted.Has(t.Schema, t.Name)
		})
		h.Revisions[i].Statements = slices.DeleteFunc(h.Revisions[i].Statements, func(text string) bool {
			return !slices.ContainsFunc(h.Revisions[i].Changes, func(c schema.TableChange) bool { return catalog.Mentions(text, cmp.Or(c.After, c.Before).Name) })
		})
		kept += len(h.Revisions[i].Changes)
	}
	if kept == 0 {
		return fmt.Errorf("%s never had a table %s%s", h.Name, patterns[0], suggest.Hint(patterns[0], others))
	}
	return nil
}

func (a *app) replayCommand() *cobra.Command {
	var in inputFlags
	var out outputFlags
	var from string
	command := &cobra.Command{
		Use:     "replay DIR --from POINT",
		Short:   "Say whether the log from a given point decodes with today's definitions",
		Example: "  driftcheck history replay history --from 2026-01-15T00:00:00Z\n  driftcheck history replay history --from binlog.000042:157",
		Args:    arguments("DIR"),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := errors.Join(out.settle(a), a.loadConfig()); err != nil {
				return err
			}
			j, err := a.newJob(&in, settings{Rules: a.config.Rules, FailOn: a.config.FailOn, Exclude: a.config.Exclude})
			if err != nil {
				return err
			}
			h, err := introspect.LoadHistory(args[0])
			if err != nil {
				return err
			}
			r, err := diff.Replay(h, from, j.options)
			if err != nil {
				return err
			}
			return a.deliver(&out, r)
		},
	}
	in.addScope(command, false)
	addFailOn(command, &in.FailOn)
	out.add(command)
	command.Flags().StringVar(&from, "from", "", "the `point` to start from: a time, SCN, LSN or binlog position")
	_ = command.MarkFlagRequired("from") // as in addFolder
	return command
}
