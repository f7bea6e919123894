package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/diff"
)

// Values of Finding.Source and Finding.Target. They are frozen, since fingerprints hash them.
const (
	factAbsent = "absent"
	factTable  = "table"
)

const (
	longestFact    = 60
	longestExample = 40
)

// factsOf is "source → target", or "" where that would add nothing to the message.
func factsOf(f *diff.Finding) string {
	isOneSided := f.Source == "" || f.Target == ""
	isWholeTable := f.Source == factTable || f.Target == factTable
	if isOneSided || isWholeTable {
		return ""
	}
	return clipped(f.Source, longestFact) + " → " + clipped(f.Target, longestFact)
}

// explain returns the message and its evidence, one paragraph a line.
func explain(f *diff.Finding) []string {
	lines := []string{f.Message}
	if showsExample(f) {
		lines = append(lines, "Example: "+f.Example)
	}
	lines = append(lines, sampleLines(f)...)

	switch {
	case f.RowsAtRisk != nil && f.ProbeNote != "":
		lines = append(lines, fmt.Sprintf("Rows at risk: %d (%s)", *f.RowsAtRisk, f.ProbeNote))
	case f.RowsAtRisk != nil:
		lines = append(lines, fmt.Sprintf("Rows at risk: %d", *f.RowsAtRisk))
	case f.ProbeNote != "":
		lines = append(lines, "Rows at risk: "+f.ProbeNote)
	}
	return lines
}

// showsExample keeps a value from being printed twice, or filling the row.
func showsExample(f *diff.Finding) bool {
	if f.Example == "" || utf8.RuneCountInString(f.Example) > longestExample {
		return false
	}
	return !strings.Contains(f.Message, f.Example)
}
