package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

// userStep is the step for a statement that a user wrote.
func (d *draft) userStep(statement *proposal.Statement, why string, edits []edit) finding.Step {
	step := finding.Step{On: d.side.Place, Kind: finding.Statement, Run: statement.Text, Why: why, Manual: statement.Manual}
	if statement.OnlySession() {
		return step
	}
	return d.describe(step, edits)
}

// describe adds to a statement how to verify and undo its edits, and whether they can destroy data.
func (d *draft) describe(step finding.Step, edits []edit) finding.Step {
	var checks []string
	for _, ed := range edits {
		for _, e := range ed.events() {
			if check := e.check(); check != "" && !slices.Contains(checks, check) {
				checks = append(checks, check)
			}
			if d.destroysData(e) {
				step.Destructive = true
			}
		}
	}
	step.Verify = cmp.Or(step.Verify, strings.Join(checks, "; "))
	step.Undo = d.undo(edits)
	return step
}

func (d *draft) destroysData(e *event) bool {
	if e.kind == pipeline.Retype {
		losses := value.Fit(*d.side.Domain(e.oldColumn), *d.side.Domain(e.newColumn))
		return slices.ContainsFunc(losses, func(loss value.Loss) bool { return loss.Grade == value.Ordinary })
	}
	switch e.op().(type) {
	case change.DropTable, change.DropColumn, change.Truncate, change.DropPartition:
		return true
	}
	return false
}

// check says what shows that the event has happened, or "".
func (e *event) check() string {
	if e.table() == nil {
		return ""
	}
	switch e.kind {
	case pipeline.CreateTable, pipeline.RenameTable:
		return "the table " + e.after.Name + " exists"
	case pipeline.DropTable:
		return "the table " + e.before.Name + " is gone"
	case pipeline.Truncate:
		return e.edit.change.Table.Name + " has no rows"
	case pipeline.DropColumn:
		return e.after.Name + " no longer has " + e.oldColumn.Name
	case pipeline.AddColumn, pipeline.RenameColumn, pipeline.Retype, pipeline.Nullability:
		has := e.after.Name + " has " + e.newColumn.Name + " " + e.newColumn.Type
		if e.newColumn.NotNull {
			return has + " NOT NULL"
		}
		return has + ", nullable"
	}
	return "the definition of " + e.after.Name + " shows the change"
}
