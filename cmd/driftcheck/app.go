package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/driftcheck/driftcheck/internal/file/atomicfile"
	"github.com/driftcheck/driftcheck/internal/file/opened"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// app is one run of the command.
type app struct {
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	// typed is the command line.
	typed []string

	// The global flags.
	configPath string
	timeout    time.Duration
	noColor    bool
	quiet      bool
	verbose    bool

	// encoding is --encoding, for the commands that read files.
	encoding string

	// output is -o, for the commands that have it.
	output job.Output

	// config is empty until loadConfig.
	config   config.Config
	progress progress
}

// loadConfig reads the file that --config names, or else the nearest one, if there is any.
func (a *app) loadConfig() error {
	path := a.configPath
	if path == "" {
		path = config.Find()
	}
	if path == "" {
		return nil
	}

	loaded, err := config.Load(path, a.encoding)
	a.config = loaded
	return err
}

// namedEncoding is that of the flag, or else of the configuration, once that is loaded.
func (a *app) namedEncoding() string { return cmp.Or(a.encoding, a.config.Settings.Encoding) }

// watchOutput must come before anything is read, so that -o can be refused for any file that was.
func (a *app) watchOutput() {
	a.output.Watch()
	if file, isFile := a.stdin.(*os.File); isFile {
		opened.NoteFile("stdin", file)
	}
}

// runner prepares the jobs of a command, once the configuration is loaded.
func (a *app) runner(flags job.Flags) *job.Runner {
	flags.Settings.Encoding = a.encoding
	runner := &job.Runner{
		Config:   a.config,
		Flags:    flags,
		Output:   a.output,
		Timeout:  a.timeout,
		Stdin:    a.stdin,
		Progress: a.progress.show,
	}
	if keyboard := asTerminal(a.stdin); keyboard != nil {
		runner.AskPassword = newPasswordPrompt(keyboard, a.stderr, &a.progress).ask
	}
	return runner
}

// note tells the user something that is not part of the output.
func (a *app) note(format string, args ...any) {
	a.progress.clear()
	if !a.quiet {
		fmt.Fprintln(a.stderr, "driftcheck:", plain.Line(fmt.Sprintf(format, args...)))
	}
}

// write writes to stdout, or to a file whole or not at all.
func (a *app) write(output job.Output, content func(io.Writer) error) error {
	a.progress.clear()
	if output.IsStdout() {
		return content(a.stdout)
	}
	if err := output.Check(); err != nil {
		return err
	}
	return atomicfile.Write(output.Path, content)
}
