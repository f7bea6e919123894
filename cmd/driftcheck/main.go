// Command driftcheck says what database replication will lose, corrupt or stop on.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/internal/program/version"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/internal/text/secret"
)

// The exit codes.
const (
	exitClean     = 0
	exitFindings  = 1
	exitUnchecked = 2
)

// errFindings is a run that worked and found something.
var errFindings = errors.New("findings")

func main() {
	// A closed pipe is then a write error and exit 2, not death by a signal.
	signal.Ignore(syscall.SIGPIPE)
	ctx, interrupt := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		interrupt(errors.New("interrupted"))
		signal.Stop(signals) // a second one ends the process at once
	}()
	tuneCollector()
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	switch a.progress.clear(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	}
	fmt.Fprintln(stderr, "driftcheck:", plain.Lines(secret.Hide(untab.Replace(option.WithFlags(err)))))
	return exitUnchecked
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "driftcheck",
		Short: "Say what replication will lose, corrupt or stop on",
		Long: `driftcheck reads the schemas of a source and a target, and says whether every row written to the
source reaches the target intact. It only reads: it prints SQL and never runs a change.

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 could not check.`,
		Example:       "  driftcheck compare oracle://dba@prod:1521/shop postgres://dba@dw/shop",
		Version:       version.String(),
		SilenceErrors: true, SilenceUsage: true,
		// With no command nothing was checked, which a script must not take for a pass.
		RunE: func(command *cobra.Command, _ []string) error {
			return errors.New("give a command\n\n" + strings.TrimSpace(command.UsageString()))
		},
	}
	root.SetVersionTemplate("driftcheck {{.Version}}\n")
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	a.addGlobalFlags(root)
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(a.compareCommand(), a.checkCommand(), a.planCommand(), a.snapshotCommand(), a.historyCommand(), a.checkpointCommand(),
		a.rulesCommand(), a.initCommand(), &cobra.Command{
			Use: "version", Short: "Print the version", Example: "  driftcheck version", Args: arguments(),
			RunE: func(*cobra.Command, []string) error {
				_, err := fmt.Fprintln(a.stdout, "driftcheck", version.String())
				return err
			},
		})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "help" {
			command.Example = "  driftcheck help compare"
			command.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		}
		if command.Name() == "completion" {
			for _, shell := range append(command.Commands(), command) {
				shell.Example = "  driftcheck completion " + map[bool]string{true: "bash", false: shell.Name()}[shell == command]
			}
			shells := slices.Clone(command.Commands())
			command.RemoveCommand(shells...)
			group(command, shells...).Args = nil
		}
	}
	return root
}
