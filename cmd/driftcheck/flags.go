package main

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/report"
)

// inputFlags say what to read and how to judge it.
type inputFlags struct {
	settings
	set      []string
	asOf     string
	charsets [2]string
}

func (in *inputFlags) addScope(command *cobra.Command, hasTarget bool) {
	flags := command.Flags()
	usage := "a `schema` to read; repeatable"
	if hasTarget {
		usage = "a schema to read, as `SRC[=TGT]`; repeatable"
	}
	flags.StringArrayVar(&in.Schemas, "schema", nil, usage)
	flags.StringArrayVar(&in.Tables, "table", nil, "only tables that match this `glob`, table or schema.table; repeatable")
	flags.StringArrayVar(&in.Exclude, "exclude", nil, "leave out tables that match this `glob`; repeatable")
	flags.StringArrayVar(&in.TablesFrom, "tables-from", nil, "a `file` with one --table on each line; repeatable")
}

// addSource is for the commands that read a source, which may be DDL.
func (in *inputFlags) addSource(command *cobra.Command, hasTarget bool) {
	in.addScope(command, hasTarget)
	command.Flags().StringVar(&in.charsets[0], "source-charset", "", "character `set` of source DDL that states none")
}

func (in *inputFlags) addJudging(command *cobra.Command, hasTarget bool) {
	in.addSource(command, hasTarget)
	flags := command.Flags()
	if hasTarget {
		flags.StringVar(&in.charsets[1], "target-charset", "", "character `set` of target DDL that states none")
	}
	flags.StringArrayVarP(&in.Pipeline, "pipeline", "p", nil, "a pipeline's files or folder, or its `kind`; repeatable. The kinds are\n"+strings.Join(diff.PipelineKinds(), ", "))
	flags.StringArrayVar(&in.set, "set", nil, "a pipeline setting, as `KEY=VALUE`; repeatable")
	flags.StringVar(&in.asOf, "as-of", "", "today's `time`, for date partitions (default: when the catalog was read) and a baseline's dates")
	flags.StringVar(&in.Horizon, "horizon", "", "how far ahead date partitions must reach (default 45d)")
	flags.StringVar(&in.MaxAge, "max-age", "", "refuse a snapshot that is older, such as 24h")
	addFailOn(command, &in.FailOn)
	_ = command.RegisterFlagCompletionFunc("pipeline", cobra.FixedCompletions(diff.PipelineKinds(), cobra.ShellCompDirectiveDefault)) // as in offer
}

func addFailOn(command *cobra.Command, failOn *string) {
	command.Flags().StringVar(failOn, "fail-on", "", "exit 1 from this `severity`: error (default), warning, info or never")
	offer(command, "fail-on", "error", "warning", "info", "never")
}

// offer gives a flag's values to shell completion.
func offer(command *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist, which the completion test would show.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func (in *inputFlags) asSettings() (settings, error) {
	s := in.settings
	s.Set = pipelineSettings{}
	for _, setting := range in.set {
		key, value, found := strings.Cut(setting, "=")
		if s.Set[strings.TrimSpace(key)] = value; !found {
			key, _, _ = strings.Cut(strings.ReplaceAll(key, " ", ":"), ":") // the rest may be a password
			return s, fmt.Errorf("--set %s has no value; write it as KEY=VALUE", key)
		}
	}
	return s, nil
}

// completeSources offers the configured databases, and files.
func (a *app) completeSources(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	_ = a.loadConfig() // a faulty file just offers no names
	return slices.Sorted(maps.Keys(a.config.DB)), cobra.ShellCompDirectiveDefault
}

func (a *app) completePairs(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	_ = a.loadConfig() // as above
	return slices.Sorted(maps.Keys(a.config.Pair)), cobra.ShellCompDirectiveNoFileComp
}

// outputFlags say how to write a report.
type outputFlags struct {
	report.Options
	path string
}

var extensions = map[string]string{".md": "markdown", ".xml": "junit", ".prom": "prometheus", ".htm": "html", ".patch": "diff"}

func (out *outputFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&out.Format, "format", "f", "", strings.Join(report.Formats(), ", ")+" (default: by the extension of -o, else table)")
	flags.StringVarP(&out.path, "output", "o", "", "write to this `file`, whole or not at all")
	flags.BoolVar(&out.All, "all", false, "list info findings too, and every name of a folded finding")
	offer(command, "format", report.Formats()...)
}

func (out *outputFlags) addScript(command *cobra.Command, hasTarget bool) {
	sides, usage := []string{"source"}, "source, the only side here"
	if hasTarget {
		sides, usage = []string{"target", "source"}, "target (default) or source"
	}
	command.Flags().StringVar(&out.On, "on", "", "whose script --format sql prints: "+usage)
	command.Flags().BoolVar(&out.AllowDestructive, "allow-destructive", false, "let the script run statements that can destroy data")
	offer(command, "on", sides...)
}

// settle picks the format, and refuses a wrong one before any work is done.
func (out *outputFlags) settle(a *app) error {
	extension := strings.ToLower(filepath.Ext(out.path))
	if name := strings.TrimPrefix(extension, "."); out.Format == "" && slices.Contains(report.Formats(), name) {
		out.Format = name
	} else if out.Format == "" {
		out.Format = extensions[extension]
	}
	if out.path == "" {
		out.Width, out.Color = a.screen()
	}
	return out.Validate()
}

// deliver writes a report, and turns its verdict into the exit code.
func (a *app) deliver(out *outputFlags, r *diff.Report) error {
	err := a.emit(out.path, func(w io.Writer) error { return report.Write(w, r, out.Options) })
	if err == nil && r.Failed() {
		return errFindings
	}
	return err
}
