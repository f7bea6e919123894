package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/internal/program/version"
)

const defaultTimeout = 5 * time.Minute

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "driftcheck",
		Short: "Say what replication will lose, corrupt or stop on",
		Long: `driftcheck reads the schemas of a source and a target, and says whether every row written to the
source reaches the target intact. It only reads: it prints SQL and never runs a change.

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 could not check.`,
		Example: `  driftcheck plan SRC TGT change.sql     before a change
  driftcheck compare SRC TGT             every night
  driftcheck diagnose ggserr.log         when it has stopped
  driftcheck verify SRC TGT              when rows are wrong
  driftcheck compare SRC TGT --cutover   before a cutover

  SRC and TGT are URLs, such as postgres://dba@prod/shop, or files of DDL.`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, args []string) error {
			if !a.quiet {
				a.progress.start(a.stderr, a.verbose)
			}
			if err := checkPlaces(command, args, a.typed); err != nil {
				return err
			}
			a.watchOutput()
			return checkValues(command.Flags())
		},
		// With no command nothing was checked, which a script must not take for a pass.
		RunE: func(command *cobra.Command, _ []string) error {
			return errors.New("give a command\n\n" + strings.TrimSpace(command.UsageString()))
		},
	}
	root.SetVersionTemplate("driftcheck {{.Version}}\n")
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return cmp.Or(hideInFlagError(err, a.typed), explainFlagError(command, err))
	})
	a.addGlobalFlags(root)
	groupFlagsInHelp(root)

	root.AddCommand(
		a.compareCommand(),
		a.checkCommand(),
		a.planCommand(),
		a.verifyCommand(),
		a.diagnoseCommand(),
		a.snapshotCommand(),
		a.collectCommand(),
		a.historyCommand(),
		a.checkpointCommand(),
		a.rulesCommand(),
		a.initCommand(),
		a.versionCommand(),
	)
	addCobraCommands(root)
	return root
}

func (a *app) addGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&a.configPath, "config", "c", "", "configuration `file` (default: driftcheck.toml here or in a folder above)")
	flags.DurationVar(&a.timeout, "timeout", defaultTimeout,
		"limit for reading the catalogs, and for a server's silence in verify; 0 for none")
	flags.BoolVar(&a.noColor, "no-color", false, "no colour; NO_COLOR does the same")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "no progress and no notes on stderr")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log each step on stderr")
}

// addCobraCommands adds help and completion. As cobra makes them, they have no
// examples, and succeed when they are given a word that they do not know.
func addCobraCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			adaptHelp(command)
		case "completion":
			adaptCompletion(command)
		}
	}
}

func adaptHelp(help *cobra.Command) {
	help.Example = "  driftcheck help compare"
	help.Args = func(command *cobra.Command, topic []string) error {
		return checkCommandName(command.Root(), topic)
	}
}

func adaptCompletion(completion *cobra.Command) {
	shells := slices.Clone(completion.Commands())
	for _, shell := range shells {
		shell.Example = "  driftcheck completion " + shell.Name()
	}

	completion.Example = "  driftcheck completion bash"
	completion.Args = nil
	completion.RemoveCommand(shells...)
	group(completion, shells...)
}
