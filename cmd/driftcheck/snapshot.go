package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) snapshotCommand() *cobra.Command {
	var in inputFlags
	var path string
	var loggingSQL bool
	command := &cobra.Command{
		Use:   "snapshot SRC",
		Short: "Write the normalized schema as JSON",
		Long: `Write a snapshot, which every command takes as a source. It holds definitions and no rows.
The exit code is 1 if a table could not be read, or may be hidden; the snapshot records that as a gap.`,
		Example: "  driftcheck snapshot oracle://dba@prod:1521/shop -o prod.json\n  driftcheck snapshot prod.json --logging-sql",
		Args:    arguments("SRC"), ValidArgsFunction: a.completeSources,
		RunE: func(command *cobra.Command, args []string) error {
			catalog, _, err := a.readOne(command.Context(), &in, args[0])
			if err != nil {
				return err
			}
			write := catalog.WriteSnapshot
			if loggingSQL {
				write = func(w io.Writer) error { return report.WriteLoggingSQL(w, catalog) }
			}
			if err := a.emit(path, write); err != nil {
				return err
			}
			return a.reportGaps(catalog.Gaps)
		},
	}
	in.addSource(command, false)
	command.Flags().StringVarP(&path, "output", "o", "", "write to this `file`, whole or not at all")
	command.Flags().BoolVar(&loggingSQL, "logging-sql", false, "print the statements that restore the supplemental logging, in place of the snapshot")
	return command
}

// readOne reads a source and keeps the tables that the flags select. The
// configured scope does not apply, since it belongs to a comparison.
func (a *app) readOne(ctx context.Context, in *inputFlags, location string) (catalog *schema.Catalog, selects func(schema.Name) bool, err error) {
	if err := a.loadConfig(); err != nil {
		return nil, nil, err
	}
	j, err := a.newJob(in, settings{}, location)
	if err != nil {
		return nil, nil, err
	}
	catalog, _, err = j.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	include, exclude := glob.NewTables(j.options.Tables), glob.NewTables(j.options.Exclude)
	leftOut := func(name schema.Name) bool {
		inSchema := name.Schema == "" || len(in.Schemas) == 0 || slices.ContainsFunc(j.sides[0].Schemas, func(s string) bool { return strings.EqualFold(s, name.Schema) })
		return name.Name != "" && (!inSchema || !include.Empty() && !include.Has(name.Schema, name.Name) || exclude.Has(name.Schema, name.Name))
	}
	catalog.Tables = slices.DeleteFunc(catalog.Tables, func(t *schema.Table) bool { return leftOut(t.ID()) })
	catalog.Gaps = slices.DeleteFunc(catalog.Gaps, func(g schema.Gap) bool { return leftOut(g.Table) })
	if len(catalog.Tables)+len(catalog.Gaps) == 0 && (!j.sides[0].IsLive() || !include.Empty()) {
		return nil, nil, fmt.Errorf("no table of %s is in scope; check --table, --exclude and --schema", catalog.Name)
	}
	return catalog, func(name schema.Name) bool { return !leftOut(name) }, nil
}

// reportGaps names what could not be read, and makes the exit code 1 if that may be a table.
func (a *app) reportGaps(gaps []schema.Gap) (err error) {
	for i, gap := range gaps {
		if gap.Kind == schema.Unreadable || gap.Kind == schema.Hidden {
			err = errFindings
		}
		if i < 10 {
			a.note("not read: %s", strings.Trim(gap.Location.String()+": "+gap.Reason+"; "+gap.Grant, ":; "))
		}
	}
	return err
}
