package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// passwordPrompt asks on a terminal, once for each database.
type passwordPrompt struct {
	keyboard *os.File
	screen   io.Writer
	progress *progress

	// mutex keeps two sides from asking at once.
	mutex sync.Mutex
	typed map[string]string
}

func newPasswordPrompt(keyboard *os.File, screen io.Writer, progress *progress) *passwordPrompt {
	return &passwordPrompt{
		keyboard: keyboard,
		screen:   screen,
		progress: progress,
		typed:    map[string]string{},
	}
}

func (p *passwordPrompt) ask(database string) (string, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if password, asked := p.typed[database]; asked {
		return password, nil
	}

	// The other side's progress must not draw over the prompt.
	resume := p.progress.pause()
	defer resume()

	fmt.Fprintf(p.screen, "Password for %s: ", plain.Line(database))
	password, err := readHidden(p.keyboard)
	fmt.Fprintln(p.screen)

	p.typed[database] = password
	return password, err
}

// withoutEcho is a terminal that takes keys and shows nothing.
type withoutEcho struct{ keyboard io.Reader }

func (t withoutEcho) Read(p []byte) (int, error) { return t.keyboard.Read(p) }
func (withoutEcho) Write(p []byte) (int, error)  { return len(p), nil }

// readHidden reads in raw mode, so that Ctrl-C ends the prompt and still restores the terminal.
func readHidden(keyboard *os.File) (string, error) {
	descriptor := int(keyboard.Fd())
	state, err := term.MakeRaw(descriptor)
	if err != nil {
		return "", err
	}
	defer term.Restore(descriptor, state) //nolint:errcheck // nothing more can be done for the terminal

	password, err := term.NewTerminal(withoutEcho{keyboard: keyboard}, "").ReadPassword("")
	if err != nil {
		return "", fmt.Errorf("no password was typed: %w", err)
	}
	return password, nil
}
