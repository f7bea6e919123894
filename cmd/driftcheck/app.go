package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/driftcheck/driftcheck/internal/file/atomicfile"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	configPath              string
	timeout                 time.Duration
	noColor, quiet, verbose bool

	// outputPath is the value of -o, for the commands that have it.
	outputPath string

	config   config
	progress progress
	// typed holds the passwords that were asked for, by source.
	typed map[string]string
}

var untab = strings.NewReplacer("\t", "  ")

func (a *app) addGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&a.configPath, "config", "c", "", "configuration `file` (default: driftcheck.toml here or in a folder above)")
	flags.DurationVar(&a.timeout, "timeout", 5*time.Minute, "limit for reading the catalogs; 0 for none")
	flags.BoolVar(&a.noColor, "no-color", false, "no colour; NO_COLOR does the same")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "no progress and no notes on stderr")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log each step on stderr")
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		if output := command.Flags().Lookup("output"); output != nil {
			a.outputPath = output.Value.String()
		}
		a.progress.start(a)
		return checkValues(command.Flags())
	}
}

// checkValues refuses a negative duration, and an empty value of a flag that has no default to fall back on.
// An unset shell variable is the usual cause.
func checkValues(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		list, isList := f.Value.(pflag.SliceValue)
		_, required := f.Annotations[cobra.BashCompOneRequiredFlag]
		switch {
		case isList && slices.Contains(list.GetSlice(), ""), required && f.Value.String() == "":
			err = fmt.Errorf("--%s has an empty value", f.Name)
		case f.Value.Type() == "duration" && strings.HasPrefix(f.Value.String(), "-"):
			err = fmt.Errorf("--%s cannot be negative", f.Name)
		}
	})
	return err
}

// reading bounds the time that catalogs may take.
func (a *app) reading(ctx context.Context) (context.Context, context.CancelFunc) {
	if a.timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, a.timeout, fmt.Errorf("timed out after %s; check that the server answers, or raise --timeout", a.timeout))
}

func (a *app) note(format string, args ...any) {
	if a.progress.clear(); !a.quiet {
		fmt.Fprintln(a.stderr, "driftcheck:", plain.Line(fmt.Sprintf(format, args...)))
	}
}

// emit writes to stdout, or to a file whole or not at all.
func (a *app) emit(path string, write func(io.Writer) error) error {
	if a.progress.clear(); path == "" || path == "-" {
		return write(a.stdout)
	}
	return atomicfile.Write(path, write)
}

// arguments checks the number of arguments by their names. A last name that
// ends in "..." may repeat, and one in brackets may be left out.
func arguments(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		least, most := len(names), len(names)
		for _, name := range names {
			if strings.HasPrefix(name, "[") {
				least--
			}
			if strings.Contains(name, "...") {
				most = len(args)
			}
		}
		if i := slices.Index(args, ""); i >= 0 {
			return fmt.Errorf("argument %d of %s is empty", i+1, commandName(command))
		}
		if len(args) >= least && len(args) <= most {
			return nil
		}
		// The arguments are not repeated, since one may hold a password.
		return fmt.Errorf("%s takes %s, and got %d; for example:\n%s", commandName(command),
			map[bool]string{true: "no arguments", false: strings.Join(names, " ")}[len(names) == 0], len(args), command.Example)
	}
}

// commandName leaves out the program's name, with which every error starts anyway.
func commandName(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), command.Root().Name()+" ")
}

func flagError(command *cobra.Command, err error) error {
	var known []string
	command.Flags().VisitAll(func(f *pflag.Flag) { known = append(known, "--"+f.Name) })
	if typed, unknown := strings.CutPrefix(err.Error(), "unknown flag: "); unknown {
		return fmt.Errorf("%w%s", err, suggest.Hint(typed, known))
	}
	if strings.HasPrefix(err.Error(), "unknown shorthand flag") {
		problem, _, _ := strings.Cut(err.Error(), " in -") // the rest may be a password, as in -psecret
		return fmt.Errorf("%s; see %s --help", problem, command.CommandPath())
	}
	return err
}

// group makes a command of others. By itself, or with an unknown one, it is a usage error and not a success.
func group(parent *cobra.Command, children ...*cobra.Command) *cobra.Command {
	var names []string
	for _, child := range children {
		names = append(names, child.Name())
	}
	parent.AddCommand(children...)
	parent.FParseErrWhitelist.UnknownFlags = true // they belong to the command that was meant
	parent.RunE = func(_ *cobra.Command, args []string) error {
		return fmt.Errorf("%s takes one of the commands %s%s", commandName(parent), strings.Join(names, ", "), suggest.Hint(append(args, "")[0], names))
	}
	return parent
}
