//go:build linux

package main

import (
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// scripted is a run that takes each number of seconds in turn, with ten times as many MiB, and logs its turns.
func scripted(turns *string, mark string, seconds ...int64) func() sample {
	return func() sample {
		*turns += mark
		next := seconds[0]
		seconds = seconds[1:]
		return sample{elapsed: time.Duration(next) * time.Second, peakKiB: 10 * next * kibPerMiB}
	}
}

func TestAGroupPrintsMediansAndPeaksWithoutTheWarmUp(t *testing.T) {
	var turns string
	var out strings.Builder
	b := &bench{runs: 3, out: &out}

	b.printHeader()
	b.group(
		row{name: "small", run: scripted(&turns, "s", 99, 1, 9, 2)},
		row{name: "large", run: scripted(&turns, "l", 99, 5, 5, 5)},
	)

	const want = `| Run | Seconds | Against the last row without a ratio | Peak MiB |
|---|---|---|---|
| small | 2.00 |  | 90 |
| large | 5.00 | 2.50 | 50 |
`
	if out.String() != want || turns != "slslslsl" {
		t.Errorf("after the turns %s:\n%s", turns, &out)
	}
}

func TestTheOtherProgramTakesTurnsAndGetsItsColumns(t *testing.T) {
	var turns string
	var out strings.Builder
	b := &bench{runs: 3, other: "released", out: &out}

	b.group(
		row{name: "floor", run: scripted(&turns, " ", 1, 1, 1, 1)},
		row{name: "compare", run: scripted(&turns, "t", 99, 3, 3, 4), runOther: scripted(&turns, "o", 99, 2, 2, 8)},
	)

	const want = `| floor | 1.00 |  | 10 |  |  |  |  |
| compare | 3.00 | 3.00 | 40 | 2.00 | 80 | 1.50 | 0.50 |
`
	if out.String() != want || turns != " to to ot to" {
		t.Errorf("after the turns %q:\n%s", turns, &out)
	}
}

func TestWrongFlagsAreRefused(t *testing.T) {
	cases := []struct {
		bench bench
		part  string
		want  string
	}{
		{bench: bench{runs: 1}, part: "oracle", want: "no part oracle"},
		{bench: bench{runs: 0}, part: "files", want: "-runs"},
		{bench: bench{runs: 1, other: "absent"}, part: "files", want: "-against"},
	}
	for _, c := range cases {
		if err := c.bench.validate([]string{c.part}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestEachDriftChangesTheTable(t *testing.T) {
	for engine := range columnTypes {
		seen := map[string]bool{}
		for _, d := range append([]drift{noDrift}, drifts...) {
			var ddl strings.Builder
			usualWorkload(engine, 1).writeTable(&ddl, "t", d)
			if seen[ddl.String()] {
				t.Errorf("%s: drift %d gives nothing new", engine, d)
			}
			seen[ddl.String()] = true
		}
	}
}

func TestOnlyOneTargetTableInAHundredDrifts(t *testing.T) {
	w := usualWorkload(schema.Postgres, 1000)
	for number, want := range map[int]drift{0: shorterText, 1: noDrift, 100: fewerDecimals, 300: missingIndex, 400: shorterText} {
		if got := w.driftOf(targetSide, number); got != want {
			t.Errorf("target table %d has drift %d, want %d", number, got, want)
		}
		if got := w.driftOf(sourceSide, number); got != noDrift {
			t.Errorf("source table %d has drift %d", number, got)
		}
	}
}
