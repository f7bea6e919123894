package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

type snapshotFlags struct {
	job        job.Flags
	loggingSQL bool
}

func (a *app) snapshotCommand() *cobra.Command {
	var flags snapshotFlags
	command := &cobra.Command{
		Use:   "snapshot SRC",
		Short: "Write the normalized schema as JSON",
		Long: `Write a snapshot, which every command takes as a source. It holds definitions and no rows.
The exit code is 1 if a table could not be read, or may be hidden; the snapshot records that as a gap.`,
		Example: `  driftcheck snapshot oracle://dba@prod:1521/shop -o prod.json
  driftcheck snapshot prod.json --logging-sql`,
		Args:              arguments("SRC"),
		ValidArgsFunction: a.completeSources,
		Annotations:       takesSources(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.snapshot(command.Context(), flags, args[0])
		},
	}
	addScopeFlags(command, &flags.job, sourceOnly)
	addCharsetFlags(command, &flags.job, sourceOnly)
	a.addEncodingFlag(command)
	a.addOutputFlag(command)
	command.Flags().BoolVar(&flags.job.Cutover, "cutover", false, "also store how far each sequence has come, for compare --cutover")
	command.Flags().BoolVar(&flags.loggingSQL, "logging-sql", false,
		"print the statements that restore the supplemental logging, in place of the snapshot")
	return command
}

func (a *app) snapshot(ctx context.Context, flags snapshotFlags, location string) error {
	if err := a.loadConfig(); err != nil {
		return err
	}
	flags.job.Exact = !flags.loggingSQL
	catalog, err := a.runner(flags.job).ReadScoped(ctx, location)
	if err != nil {
		return err
	}

	content := catalog.WriteSnapshot
	if flags.loggingSQL {
		content = func(w io.Writer) error { return report.WriteLoggingSQL(w, catalog) }
	}
	if err := a.write(a.output, content); err != nil {
		return err
	}
	a.noteEncoding(catalog)
	return a.noteGaps(catalog.Gaps)
}

// noteEncoding tells at once what is otherwise told only by a later report on what was stored.
func (a *app) noteEncoding(catalog *schema.Catalog) {
	for _, caveat := range catalog.Caveats {
		if caveat.Topic == schema.AboutEncoding {
			a.noteCaveat(caveat)
		}
	}
}

func (a *app) noteCaveat(caveat schema.Caveat) {
	a.note("not checked: %s: %s", caveat.What, caveat.Why)
}

// mostGapsNoted keeps a bad file from flooding the terminal. What is stored has them all.
const mostGapsNoted = 10

// noteGaps names what could not be read, and makes the exit code 1 if that may be a table.
func (a *app) noteGaps(gaps []schema.Gap) error {
	for _, gap := range gaps[:min(len(gaps), mostGapsNoted)] {
		text := gap.Location.String() + ": " + gap.Reason + "; " + gap.Grant
		a.note("not read: %s", strings.Trim(text, ":; ")) // a gap may have no location or no grant
	}

	mayBeTable := func(gap schema.Gap) bool { return gap.Kind == schema.Unreadable || gap.Kind == schema.Hidden }
	if slices.ContainsFunc(gaps, mayBeTable) {
		return errFindings
	}
	return nil
}
