package plan

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/shell"
)

// proof ends the runbook with the steps that show that it worked.
func (b *runbook) proof(touched []pipeline.Touched) []finding.Step {
	c := b.rehearsal.now()
	var redefined []string
	for _, t := range touched {
		if t.After == nil {
			continue
		}
		isNewToPipeline := t.Before == nil || t.Before.ID() != t.After.ID() || t.Reshaped || t.Rekeyed
		if isNewToPipeline && !c.Route(t.After).Route.Excluded {
			redefined = append(redefined, t.After.Name)
		}
	}

	var steps []finding.Step
	// Only a process that is started again can have kept an old definition.
	if len(redefined) > 0 && len(b.procedure.Pauses) > 0 {
		steps = append(steps, finding.Step{
			On:   pipeline.ByOperator,
			Kind: finding.Instruction,
			Run: "insert a test row into " + list.Few(redefined) + " with a value in every column, " +
				"update one old column, and read the row on the target",
			Why:    "only a row shows that the pipeline has the new definition",
			Verify: "every value is there, and the pipeline is still running",
			Undo:   "delete the row on the source",
		})
	}

	recheck := finding.Step{
		On:     pipeline.ByOperator,
		Kind:   finding.Command,
		Run:    b.planner.input.Recheck,
		Why:    "the two sides must agree again",
		Verify: "it comes back clean",
	}
	if slices.ContainsFunc(b.planner.today.Findings, func(f *finding.Finding) bool { return f.Severity != finding.Info }) {
		recheck.Verify += ", but for the findings that it has today"
	}
	if command := b.verifyCommand(touched); command != "" {
		recheck.Run += "\n" + command
		recheck.Why = "the two sides must agree again, in their definitions and in their rows"
	}
	return append(steps, recheck)
}

// verifyCommand checks the rows of the tables that the change leaves, or is "" if there are none that it could read.
func (b *runbook) verifyCommand(touched []pipeline.Touched) string {
	// Beyond so many, a line that names them is of no more use than one for all tables.
	const mostNamed = 10
	c := b.rehearsal.now()
	var flags []string
	for _, t := range touched {
		if t.After != nil && !c.Route(t.After).Route.Excluded {
			flags = append(flags, shell.Join("--table", t.After.Name))
		}
	}
	switch {
	case b.planner.input.Verify == "" || c.Target.Dialect.Rows == nil || len(flags) == 0:
		return ""
	case len(flags) > mostNamed:
		return b.planner.input.Verify
	}
	return b.planner.input.Verify + " " + strings.Join(flags, " ")
}
