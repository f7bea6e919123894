package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/schema"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

// userStep is the step for a statement that a user wrote.
func (d *draft) userStep(statement *proposal.Statement, why string, edits []edit) finding.Step {
	step := finding.Step{On: d.side.Place, Kind: finding.Statement, Run: statement.Text, Why: why, Manual: statement.Manual}
	if statement.OnlySession() || len(edits) == 0 && (statement.PreparesSession() || statement.TidiesSession()) {
		return step
	}
	if statement.ChangesRows() {
		step.Verify = "the client reports as many rows as you expect"
	}
	step.Undo = d.undoDefinition(statement)
	return d.describe(step, edits)
}

// undoDefinition takes back a statement that makes or drops one view or extension, or gives "".
func (d *draft) undoDefinition(statement *proposal.Statement) string {
	subject := definition.SubjectOf(d.side.Dialect.Syntax, statement.Text)
	if d.views.keeper == nil || !definition.IsView(subject.Kind) && subject.Kind != definition.Extension {
		return ""
	}
	writer := d.side.Writer(nil)
	isIt := func(each schema.Definition) bool { return each.Kind == subject.Kind && each.Name == subject.Name.Name }
	if at := slices.IndexFunc(d.views.before, isIt); at < 0 && statement.Verb == "CREATE" {
		made := &schema.Definition{Kind: subject.Kind, Schema: subject.Name.Schema, Name: subject.Name.Name}
		return writer.Drop(made).SQL + ";"
	} else if at >= 0 && statement.Verb == "DROP" && len(d.views.before) == len(d.side.Definitions())+1 {
		return dialect.JoinEach(writer.Remake(&d.views.before[at], nil), "\n", func(each dialect.Statement) string {
			return each.SQL + ";"
		})
	}
	return ""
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
	step.Verify = cmp.Or(step.Verify, strings.Join(checks, "; "), d.checkSubject(step.Run))
	if step.Undo == "" {
		step.Undo = d.undo(edits)
	}
	return step
}

// checkSubject says what shows that a statement on something other than a table has run, or "".
func (d *draft) checkSubject(statement string) string {
	subject := definition.SubjectOf(d.side.Dialect.Syntax, statement)
	if subject.Kind == "" {
		return ""
	}
	named := "the " + string(subject.Kind) + " " + subject.Name.Name
	switch verb := ddl.Tokenize(d.side.Dialect.Syntax, statement)[0]; {
	case verb.Is("CREATE"):
		return named + " exists"
	case verb.Is("DROP"):
		return named + " is gone"
	}
	return ""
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
	if alter, _ := e.op().(change.AlterType); alter.Label != "" {
		return "the type " + alter.Name.Name + " has the label " + alter.Label
	}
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
	case pipeline.Default:
		return e.after.Name + "." + e.newColumn.Name + " has the default " + cmp.Or(e.newColumn.Default, "NULL")
	}
	return e.checkParts()
}

// checkParts names the keys, indexes and partitions that the event's table has gained and lost.
func (e *event) checkParts() string {
	was := partsOf(e.before)
	is := partsOf(e.after)
	var checks []string
	if gained := list.Without(is, was); len(gained) > 0 {
		checks = append(checks, e.after.Name+" has "+list.Few(gained))
	}
	if lost := list.Without(was, is); len(lost) > 0 {
		checks = append(checks, e.after.Name+" no longer has "+list.Few(lost))
	}
	if e.kind == pipeline.Reorder {
		checks = append(checks, "the columns of "+e.after.Name+" are "+list.Few(catalog.ColumnNames(e.after)))
	}
	return cmp.Or(strings.Join(checks, "; "), "the definition of "+e.after.Name+" has what the statement sets")
}

func partsOf(t *schema.Table) []string {
	var parts []string
	for _, k := range t.Constraints {
		parts = append(parts, "the constraint "+cmp.Or(k.Name, "on "+list.InParens(k.Columns)))
	}
	for _, index := range t.Indexes {
		parts = append(parts, "the index "+index.Name)
	}
	if t.Partitioning != nil {
		for _, partition := range t.Partitioning.Partitions {
			parts = append(parts, "the partition "+partition.Name)
		}
	}
	return parts
}
