//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

const (
	// driftFound is driftcheck's exit code for a comparison that found errors.
	driftFound = 1
	kibPerMiB  = 1024
)

// sample is what a run took. Only runs of driftcheck have a peak.
type sample struct {
	elapsed time.Duration
	peakKiB int64
}

func timed(work func()) sample {
	started := time.Now()
	work()
	return sample{elapsed: time.Since(started)}
}

// row is a line of the table.
type row struct {
	name string
	run  func() sample
	// runOther does the same work with the program that -against names. It is nil without one, and for a floor.
	runOther func() sample
}

// result is a row's figures.
type result struct {
	name  string
	own   sample
	other sample
}

// compareRow measures `driftcheck compare` with these arguments.
func (b *bench) compareRow(name string, args ...string) row {
	return b.commandRow(name, "compare", args)
}

func (b *bench) commandRow(name, command string, args []string) row {
	args = append([]string{command}, args...)
	r := row{name: name, run: func() sample { return runToFindings(b.program, args) }}
	if b.other != "" {
		r.runOther = func() sample { return runToFindings(b.other, args) }
	}
	return r
}

// runToFindings must find the planted drift, since a run that gives up early would look fast.
func runToFindings(program string, args []string) sample {
	command := exec.Command(program, args...)
	command.Stderr = os.Stderr

	var err error
	taken := timed(func() { err = command.Run() })
	if command.ProcessState == nil {
		panic(err)
	}
	if code := command.ProcessState.ExitCode(); code != driftFound {
		panic(fmt.Errorf("%s exited with %d", command, code))
	}

	taken.peakKiB = command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return taken
}

// group measures rows in turn, and prints each with its ratio to the first.
func (b *bench) group(rows ...row) {
	var first time.Duration
	for i, measured := range measure(rows, b.runs) {
		b.printResult(measured, first)
		if i == 0 {
			first = measured.own.elapsed
		}
	}
}

// measure runs each row once a round, after a round that only warms the caches.
func measure(rows []row, rounds int) []result {
	for _, r := range rows {
		r.takeTurns(0)
	}

	ownSamples := make([][]sample, len(rows))
	otherSamples := make([][]sample, len(rows))
	for round := range rounds {
		for i, r := range rows {
			own, other := r.takeTurns(round)
			ownSamples[i] = append(ownSamples[i], own)
			otherSamples[i] = append(otherSamples[i], other)
		}
	}

	var results []result
	for i, r := range rows {
		results = append(results, result{name: r.name, own: summarize(ownSamples[i]), other: summarize(otherSamples[i])})
	}
	return results
}

// takeTurns lets the programs go first in alternate rounds, since the second finds the caches warmer.
func (r row) takeTurns(round int) (own, other sample) {
	switch {
	case r.runOther == nil:
		own = r.run()
	case round%2 == 0:
		own = r.run()
		other = r.runOther()
	default:
		other = r.runOther()
		own = r.run()
	}
	return own, other
}

// summarize takes the median time and the highest peak.
func summarize(samples []sample) sample {
	var times []time.Duration
	var peakKiB int64
	for _, s := range samples {
		times = append(times, s.elapsed)
		peakKiB = max(peakKiB, s.peakKiB)
	}
	slices.Sort(times)
	return sample{elapsed: times[len(times)/2], peakKiB: peakKiB}
}
