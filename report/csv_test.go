package report

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

func TestCSVHoldsNoFormula(t *testing.T) {
	const columnField = 5
	unsafe := regexp.MustCompile(`(^\s*|;)[=+\-@]|\n`)

	for _, r := range []*diff.Report{awkwardComparison(t), awkwardPlan(t)} {
		text, hasMark := strings.CutPrefix(written(t, r, Options{Format: "csv"}), byteOrderMark)
		if !hasMark {
			t.Error("Chinese text has no byte-order mark")
		}
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || len(rows) <= len(awkwardNames) {
			t.Fatalf("%v\n%s", err, text)
		}

		expectText(t, rows[1][columnField], "'"+awkwardNames[0])
		for _, cell := range slices.Concat(rows...) {
			if unsafe.MatchString(cell) {
				t.Errorf("a spreadsheet would run or split %q", cell)
			}
		}
	}
}
