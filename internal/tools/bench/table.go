//go:build linux

package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

func (b *bench) printHeader() {
	titles := []string{"Run", "Seconds", "Against the last row without a ratio", "Peak MiB"}
	if b.other != "" {
		titles = append(titles, "Other's seconds", "Other's peak MiB", "Time, this / other", "Peak, this / other")
	}
	b.printCells(titles)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(titles))+"|")
}

// printResult takes the time of the group's first row, which is zero for that row itself.
func (b *bench) printResult(r result, first time.Duration) {
	cells := []string{r.name, r.own.seconds(), ratio(r.own.elapsed, first), r.own.peakMiB()}
	if b.other != "" {
		cells = append(cells,
			r.other.seconds(),
			r.other.peakMiB(),
			ratio(r.own.elapsed, r.other.elapsed),
			ratio(r.own.peakKiB, r.other.peakKiB),
		)
	}
	b.printCells(cells)
}

func (b *bench) printCells(cells []string) {
	fmt.Fprintf(b.out, "| %s |\n", strings.Join(cells, " | "))
}

// seconds is empty for what was not measured, as are peakMiB and ratio.
func (s sample) seconds() string {
	if s.elapsed == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", s.elapsed.Seconds())
}

func (s sample) peakMiB() string {
	if s.peakKiB == 0 {
		return ""
	}
	return strconv.FormatInt(s.peakKiB/kibPerMiB, 10)
}

func ratio[T ~int64](measured, base T) string {
	if base == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", float64(measured)/float64(base))
}
