package main

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) planCommand() *cobra.Command {
	g, change := &judging{app: a}, diff.Proposal{Files: textfile.Disk{}, Stdin: a.stdin}
	command := g.command(true, &cobra.Command{
		Use:   "plan SRC TGT CHANGE...",
		Short: "Say what a change will do, and in which order it is safe",
		Long: `Apply a change to the source's model, let the pipeline do to the target what it would, and report the
findings that are new. Then write the runbook. CHANGE is DDL in the source's dialect (files, a folder
or -), or a JSON request for a new table. Nothing is run.`,
		Example: `  driftcheck plan src tgt add_status.sql --pipeline dirprm --format markdown
  driftcheck plan prod.json dw.json source.sql --target-change target.sql --pipeline postgres-logical`,
		Args: arguments("SRC", "TGT", "CHANGE..."),
		RunE: func(command *cobra.Command, args []string) error {
			fromStdin := func(name string) bool { return name == "-" || strings.HasSuffix(name, ":-") }
			if inputs := slices.Concat(args, change.Target); len(inputs)-len(slices.DeleteFunc(inputs, fromStdin)) > 1 {
				return errors.New("only one input can be read from standard input")
			}
			if err := a.spareScripts(slices.Concat(args[2:], change.Target)...); err != nil {
				return err
			}
			g.judge = func(source, target *schema.Catalog, options diff.Options) (*diff.Report, error) {
				change.Source, change.Recheck = args[2:], g.recheck(args, source, target)
				return diff.Plan(source, target, change, options)
			}
			return g.run(command.Context(), args[:2]...)
		},
	})
	command.Flags().StringArrayVar(&change.Target, "target-change", nil, "a `file` or folder with the DDL that will be run on the target; repeatable")
	return command
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@=,+-]+$`)

// recheck is the compare command with this run's scope and pipeline. It names a URL without its password.
func (g *judging) recheck(args []string, catalogs ...*schema.Catalog) string {
	words := []string{"driftcheck", "compare"}
	for i, catalog := range catalogs {
		if words = append(words, args[i]); strings.Contains(args[i], "://") {
			words[len(words)-1] = catalog.Name
		}
	}
	flags := map[string][]string{"--schema": g.in.Schemas, "--table": g.in.Tables, "--tables-from": g.in.TablesFrom, "--exclude": g.in.Exclude,
		"--pipeline": g.in.Pipeline, "--set": g.in.set, "--config": {g.configPath}, "--source-charset": g.in.charsets[:1], "--target-charset": g.in.charsets[1:]}
	for _, flag := range slices.Sorted(maps.Keys(flags)) {
		for _, value := range flags[flag] {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
