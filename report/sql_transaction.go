package report

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff"
)

// transactions holds the steps of a script at which one begins, and those after which one ends.
type transactions struct {
	begins, ends map[int]bool
}

// runs reports whether the script runs a step, and does not only show it.
func (s script) runs(step diff.Step) bool {
	return step.On == s.on && !step.Manual && (!step.Destructive || s.allowDestructive)
}

// transactionsOf spans the statements that belong together. Spans that overlap become one.
func (s script) transactionsOf(steps []diff.ScriptStep) transactions {
	spans := transactions{begins: map[int]bool{}, ends: map[int]bool{}}
	if s.engine.Begin == "" {
		return spans
	}
	lastOf := map[int]int{}
	for i, step := range steps {
		if step.Transaction != 0 && s.runs(step.Step) {
			lastOf[step.Transaction] = i
		}
	}

	end := -1
	for i, step := range steps {
		last := lastOf[step.Transaction]
		if !s.runs(step.Step) || last <= max(i, end) {
			continue
		}
		if i > end {
			spans.begins[i] = true
		} else {
			delete(spans.ends, end)
		}
		end = last
		spans.ends[end] = true
	}
	return spans
}

func (s script) begin(spans transactions, step int) {
	if spans.begins[step] {
		fmt.Fprintf(s.out, "\n-- If a statement fails, none of those up to the commit takes effect.\n%s;\n", s.engine.Begin)
	}
}

func (s script) commit(spans transactions, step int) {
	if spans.ends[step] {
		fmt.Fprintf(s.out, "\n%s;\n", s.engine.Commit)
	}
}
