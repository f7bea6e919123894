package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/internal/timeline"
)

// chainRows draws each process under the one that writes its trail.
func chainRows(chain *diff.Chain) [][]string {
	rows := [][]string{{"PROCESS", "STATUS", "LAG", "READS", "WRITES"}}
	var drawn []int
	var draw func(i int, lead string)
	draw = func(i int, lead string) {
		if slices.Contains(drawn, i) {
			return
		}
		p, lag := chain.Processes[i], "-"
		if drawn = append(drawn, i); p.LagSeconds != nil {
			lag = ggsci.Span(time.Duration(*p.LagSeconds) * time.Second)
		}
		rows = append(rows, []string{lead + p.Role + " " + p.Name, cmp.Or(p.Status, "-"), lag, strings.Join(p.Reads, "; "), strings.Join(p.Writes, "; ")})
		for j, next := range chain.Processes {
			if next.After == p.Name {
				draw(j, "-"+cmp.Or(lead, "> "))
			}
		}
	}
	for i := range chain.Processes {
		draw(i, "")
	}
	return rows
}

// answer is the reply to the question of a replay or a checkpoint status, or "".
func answer(r *diff.Report) string {
	switch {
	case r.Restart != nil && r.Restart.SafePosition != "":
		return "The earliest safe starting point is " + timeline.Stamp(r.Restart.SafeFrom) + ", at " + r.Restart.SafePosition + "."
	case r.Restart != nil:
		return "The earliest safe starting point is " + timeline.Stamp(r.Restart.SafeFrom) + "."
	case r.Chain != nil:
		return map[string]string{"yes": "The chain is drained: every trail has been read to its end.", "no": "The chain is not drained.",
			"unknown": "These transcripts do not show whether the trails have been read to their ends."}[r.Chain.Drained]
	}
	return ""
}
