package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/report"
)

// formatsByExtension has the extensions that are not the name of their format.
var formatsByExtension = map[string]string{
	"md":    "markdown",
	"xml":   "junit",
	"prom":  "prometheus",
	"htm":   "html",
	"patch": "diff",
}

func (a *app) addOutputFlag(command *cobra.Command) {
	command.Flags().StringVarP(&a.output.Path, "output", "o", "", "write to this `file`, whole or not at all")
}

// addReportFlags adds the flags that say where and how a report is written.
func (a *app) addReportFlags(command *cobra.Command, options *report.Options) {
	a.addOutputFlag(command)

	formats := report.Formats()
	flags := command.Flags()
	flags.StringVarP(&options.Format, "format", "f", "", strings.Join(formats, ", ")+" (default: by the extension of -o, else table)")
	flags.BoolVar(&options.All, "all", false, "list info findings too, and every name of a folded finding")
	completeValues(command, "format", formats...)
}

// addScriptFlags adds the flags of --format sql.
func addScriptFlags(command *cobra.Command, options *report.Options, sides sideCount) {
	values := []string{"source"}
	usage := "source, the only side here"
	if sides == sourceAndTarget {
		values = []string{"target", "source"}
		usage = "target (default) or source"
	}

	flags := command.Flags()
	flags.StringVar(&options.On, "on", "", "whose script --format sql prints: "+usage)
	flags.BoolVar(&options.AllowDestructive, "allow-destructive", false, "let the script run statements that can destroy data")
	completeValues(command, "on", values...)
}

// chooseFormat fills in what the flags left open, and refuses a wrong format before any work is done.
func (a *app) chooseFormat(options *report.Options) error {
	if options.Format == "" {
		options.Format = formatOf(a.output.Path)
	}
	if a.output.Path == "" {
		options.Width = a.screenWidth()
		options.Color = a.takesColor()
	}
	return options.Validate()
}

// formatOf returns the format that a file's extension stands for, or "".
func formatOf(path string) string {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if slices.Contains(report.Formats(), extension) {
		return extension
	}
	return formatsByExtension[extension]
}

// writeReport also turns the report's verdict into the exit code.
func (a *app) writeReport(ctx context.Context, result *diff.Report, options report.Options) error {
	// An interrupt also ends the program that feeds standard input, whose output then looks whole.
	if err := context.Cause(ctx); err != nil {
		return err
	}
	err := a.write(a.output, func(w io.Writer) error { return report.Write(w, result, options) })
	if err != nil {
		return err
	}
	if result.Failed() {
		return errFindings
	}
	return nil
}
