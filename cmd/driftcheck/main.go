// Command driftcheck says what database replication will lose, corrupt or stop on.
//
// Each command has a file here, with its flags and its help. What commands share is in
// internal/config, which reads driftcheck.toml, and internal/job, which reads and judges.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/internal/file/atomicfile"
	"github.com/driftcheck/driftcheck/internal/program/heap"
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

var errInterrupted = errors.New("interrupted")

func main() {
	heap.Tune()
	// A closed pipe is then a write error and a quiet exit 2, not death by a signal.
	signal.Ignore(syscall.SIGPIPE)

	os.Exit(run(interruptible(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// interruptGrace is how long a command gets to cancel its queries and save its progress.
const interruptGrace = 4 * time.Second

// interruptible returns a context that the first signal cancels. A second one ends the process at once.
// So does the end of the grace, for work that takes no context, such as a read of standard input.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)

	go func() {
		<-signals
		cancel(errInterrupted)
		signal.Stop(signals)

		time.Sleep(interruptGrace)
		fmt.Fprintln(os.Stderr, "driftcheck:", errInterrupted)
		os.Exit(exitUnchecked)
	}()
	return ctx
}

// run runs a command line, and returns the exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, typed: args}
	defer a.output.Stop()
	root := a.rootCommand()
	root.SetArgs(args)

	err := a.execute(ctx, root)
	a.progress.clear()

	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case isClosedPipe(err):
		return exitUnchecked // whoever closed it has seen enough
	default:
		fmt.Fprintln(stderr, "driftcheck:", errorText(err))
		return exitUnchecked
	}
}

func (a *app) execute(ctx context.Context, root *cobra.Command) error {
	command, err := root.ExecuteContextC(ctx)
	if err != nil && command == root {
		return cmp.Or(checkCommandName(root, a.typed), err)
	}
	return err
}

// isClosedPipe reports whether the reader of the output has gone, as head does. A server's socket is another matter.
func isClosedPipe(err error) bool {
	failed, isFile := errors.AsType[*fs.PathError](err)
	return isFile && atomicfile.IsClosedPipe(failed.Err)
}

// errorText words an error for the terminal: with flags, and with no password or control character.
func errorText(err error) string {
	text := option.WithFlags(err)
	text = strings.ReplaceAll(text, "\t", "  ") // cobra indents its suggestions with tabs
	return plain.Lines(secret.Hide(text))
}
