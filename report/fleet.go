package report

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff"
)

// fleetSummary adds up the pairs' summaries, and has their fields first.
type fleetSummary struct {
	Tables   int `json:"tables"`
	Columns  int `json:"columns"`
	Error    int `json:"error"`
	Warning  int `json:"warning"`
	Info     int `json:"info"`
	Accepted int `json:"accepted"`

	Pairs int `json:"pairs"`
	// Failed pairs have findings at or above their fail_on, and Unchecked ones could not be checked.
	Failed    int `json:"failed"`
	Unchecked int `json:"unchecked"`
}

func summarizeFleet(pairs []*diff.Report) fleetSummary {
	total := fleetSummary{Pairs: len(pairs)}
	for _, r := range pairs {
		total.Tables += r.Summary.Tables
		total.Columns += r.Summary.Columns
		total.Error += r.Summary.Error
		total.Warning += r.Summary.Warning
		total.Info += r.Summary.Info
		total.Accepted += r.Summary.Accepted

		if r.Kind() == diff.KindUnchecked {
			total.Unchecked++
		} else if r.Failed() {
			total.Failed++
		}
	}
	return total
}

func fleetVerdict(pairs []*diff.Report) verdict {
	total := summarizeFleet(pairs)
	passed := total.Pairs - total.Failed - total.Unchecked
	return verdict{
		failed: passed < total.Pairs,
		detail: fmt.Sprintf("of %s, %d passed, %d failed and %d could not be checked.",
			counted(total.Pairs, "pair"), passed, total.Failed, total.Unchecked),
	}
}
