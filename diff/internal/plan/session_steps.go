package plan

import (
	"cmp"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
)

// joinSessionSteps makes one step of a transaction, and of a statement and those that prepare its session or tidy up after it.
// Each of the steps is that of the statement at its index.
func joinSessionSteps(steps []finding.Step, statements []*proposal.Statement) []finding.Step {
	var joined []finding.Step
	isOpen := false
	inTransaction := false
	for i, step := range steps {
		statement := statements[i]
		follows := (isOpen || statement.TidiesSession()) && len(joined) > 0
		if follows && step.Kind == finding.Statement && joined[len(joined)-1].Kind == finding.Statement {
			absorb(&joined[len(joined)-1], step)
		} else {
			joined = append(joined, step)
		}
		inTransaction = statement.BeginsTransaction() || inTransaction && !statement.EndsTransaction()
		isOpen = inTransaction || statement.PreparesSession()
	}
	return joined
}

func absorb(step *finding.Step, next finding.Step) {
	both := func(separator, first, second string) string {
		if first == "" || second == "" || first == second {
			return cmp.Or(first, second)
		}
		return first + separator + second
	}
	step.Run += ";\n" + next.Run
	step.Verify = both("; ", step.Verify, next.Verify)
	step.Undo = both("\n", next.Undo, step.Undo)
	step.Manual = step.Manual || next.Manual
	step.Destructive = step.Destructive || next.Destructive
}
