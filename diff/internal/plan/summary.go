package plan

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Change is a statement, and what the pipeline does with it by itself.
type Change struct {
	Statement string
	Handling  pipeline.Handling
	Why       string
	Location  schema.Location
}

var worstLast = []pipeline.Handling{pipeline.Carried, pipeline.Ignored, pipeline.Breaks}

// summarize sums up each statement's events.
func summarize(events []*event) []Change {
	var changes []Change
	for len(events) > 0 {
		statement := events[0].statement
		count := 1
		for count < len(events) && events[count].statement == statement {
			count++
		}
		changes = append(changes, summarizeStatement(events[:count]))
		events = events[count:]
	}
	return changes
}

// summarizeStatement lets the worst handling win. Minor events that are ignored count only when there are no others.
func summarizeStatement(events []*event) Change {
	if slices.ContainsFunc(events, func(e *event) bool { return !e.isMinor() }) {
		events = slices.DeleteFunc(slices.Clone(events), func(e *event) bool {
			return e.isMinor() && e.verdict.Handling == pipeline.Ignored
		})
	}
	worst := slices.MaxFunc(events, func(a, b *event) int {
		return slices.Index(worstLast, a.verdict.Handling) - slices.Index(worstLast, b.verdict.Handling)
	})

	why := worst.verdict.Why
	if carried := slices.IndexFunc(events, (*event).isCarried); carried >= 0 && !worst.isCarried() {
		why = fmt.Sprintf("it is half applied: %s is carried, and %s is not, as %s", events[carried].kind, worst.kind, why)
	}
	return Change{Statement: worst.statement.Text, Handling: worst.verdict.Handling, Why: why, Location: worst.statement.Location}
}
