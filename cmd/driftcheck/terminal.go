package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// terminalOf returns the descriptor of a stream that is a terminal.
func terminalOf[Stream any](stream Stream) (fd int, ok bool) {
	file, isFile := any(stream).(*os.File)
	if !isFile {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// screen returns stdout's width, or 0, and whether it takes colour.
func (a *app) screen() (width int, colour bool) {
	fd, isTerminal := terminalOf(a.stdout)
	if isTerminal {
		width, _, _ = term.GetSize(fd) // 0 means the default
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width == 0 {
		width = columns
	}
	return width, isTerminal && !a.noColor && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// progress shows the current step on a terminal, once a run has taken a while.
type progress struct {
	sync.Mutex
	out     io.Writer
	log     bool
	started time.Time
	step    string
	timer   *time.Timer
	spinner *progressbar.ProgressBar
}

const patience = 500 * time.Millisecond

func (p *progress) start(a *app) {
	if _, isTerminal := terminalOf(a.stderr); !a.quiet && (isTerminal || a.verbose) {
		p.out, p.log, p.started = a.stderr, a.verbose, time.Now()
	}
}

func (p *progress) show(step string) {
	p.Lock()
	defer p.Unlock()
	switch p.step = plain.Line(step); {
	case p.out == nil:
	case p.log:
		fmt.Fprintf(p.out, "%6.2fs %s\n", time.Since(p.started).Seconds(), p.step)
	case p.timer == nil:
		p.timer = time.AfterFunc(patience, p.spin)
	}
}

func (p *progress) spin() {
	p.Lock()
	defer p.Unlock()
	if p.timer == nil {
		return
	}
	if p.spinner == nil {
		p.spinner = progressbar.NewOptions(-1, progressbar.OptionSetWriter(p.out), progressbar.OptionSpinnerType(9),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	}
	p.spinner.Describe(p.step)
	_ = p.spinner.Add(1) // progress that cannot be drawn is no reason to stop
	p.timer.Reset(100 * time.Millisecond)
}

func (p *progress) clear() {
	p.Lock()
	defer p.Unlock()
	if p.spinner != nil {
		_ = p.spinner.Finish() // as above
	}
	if p.timer != nil {
		p.timer.Stop()
	}
	p.timer, p.spinner = nil, nil
}

// prompting keeps two sides from asking for their passwords at once.
var prompting sync.Mutex

// passwordPrompt returns nil unless there is a terminal to ask on.
func (a *app) passwordPrompt() func(name string) (string, error) {
	fd, isTerminal := terminalOf(a.stdin)
	if !isTerminal {
		return nil
	}
	return func(name string) (string, error) {
		prompting.Lock()
		defer prompting.Unlock()
		if password, asked := a.typed[name]; asked {
			return password, nil
		}
		a.progress.clear()
		a.progress.Lock() // the other side's progress must not draw over the prompt
		defer a.progress.Unlock()
		fmt.Fprintf(a.stderr, "Password for %s: ", plain.Line(name))
		password, err := readHidden(fd, a.stdin)
		if fmt.Fprintln(a.stderr); a.typed == nil {
			a.typed = map[string]string{}
		}
		a.typed[name] = password
		return password, err
	}
}

// readHidden reads in raw mode, so that Ctrl-C ends the prompt and still restores the terminal.
func readHidden(fd int, keys io.Reader) (string, error) {
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, state) //nolint:errcheck // nothing more can be done for the terminal
	password, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, io.Discard}, "").ReadPassword("")
	if err != nil {
		return "", fmt.Errorf("no password was typed: %w", err)
	}
	return password, nil
}
