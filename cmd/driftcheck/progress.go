package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/driftcheck/driftcheck/internal/text/plain"
)

const (
	// spinnerDelay keeps a quick run from flickering.
	spinnerDelay    = 500 * time.Millisecond
	spinnerInterval = 100 * time.Millisecond
	// asciiSpinner is progressbar's number for |/-\.
	asciiSpinner = 9
	// unknownTotal makes progressbar draw a spinner in place of a bar.
	unknownTotal = -1
)

// progress shows the current step on a terminal, once a run has taken a while. The zero value shows nothing.
type progress struct {
	out io.Writer
	// verbose logs each step on a line of its own.
	verbose bool
	started time.Time

	mutex sync.Mutex
	step  string
	// timer is nil unless the spinner is drawn, or soon will be.
	timer   *time.Timer
	spinner *progressbar.ProgressBar
}

func (p *progress) start(out io.Writer, verbose bool) {
	if !verbose && asTerminal(out) == nil {
		return
	}
	p.out = out
	p.verbose = verbose
	p.started = time.Now()
}

func (p *progress) show(step string) {
	if p.out == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()

	p.step = plain.Line(step)
	if p.verbose {
		fmt.Fprintf(p.out, "%6.2fs %s\n", time.Since(p.started).Seconds(), p.step)
		return
	}
	if p.timer == nil {
		p.timer = time.AfterFunc(spinnerDelay, p.spin)
	}
}

func (p *progress) spin() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return // it was cleared just as the timer fired
	}

	if p.spinner == nil {
		p.spinner = progressbar.NewOptions(unknownTotal,
			progressbar.OptionSetWriter(p.out),
			progressbar.OptionSpinnerType(asciiSpinner),
			progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionClearOnFinish(),
		)
	}
	p.spinner.Describe(p.step)
	_ = p.spinner.Add(1) // progress that cannot be drawn is no reason to stop
	p.timer.Reset(spinnerInterval)
}

// clear takes the spinner off the screen until the next step.
func (p *progress) clear() {
	resume := p.pause()
	resume()
}

// pause is clear, and makes every step wait until resume is called.
func (p *progress) pause() (resume func()) {
	p.mutex.Lock()
	if p.spinner != nil {
		_ = p.spinner.Finish() // progress that cannot be erased is no reason to stop
		p.spinner = nil
	}
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	return p.mutex.Unlock
}
