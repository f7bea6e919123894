package diff

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// describe adds to a statement how to verify and undo it, and whether it can destroy data.
func (s *side) describe(step Step, edits []edit) Step {
	var outcomes []string
	for _, ed := range edits {
		for _, e := range split(ed, &proposal.Statement{}) {
			if outcome := outcomeOf(e); outcome != "" && !slices.Contains(outcomes, outcome) {
				outcomes = append(outcomes, outcome)
			}
			step.Destructive = step.Destructive || s.destroys(e)
		}
	}
	step.Verify, step.Undo = cmp.Or(step.Verify, strings.Join(outcomes, "; ")), s.undo(edits)
	return step
}

// describeOwn is the step for a statement that a user wrote.
func (s *side) describeOwn(statement *proposal.Statement, why string, edits []edit) Step {
	step := Step{On: string(s.place), Run: statement.Text, Why: why, Manual: statement.Manual}
	if statement.OnlySession() {
		return step
	}
	return s.describe(step, edits)
}

func (s *side) destroys(e *event) bool {
	if e.kind == pipeline.Retype {
		return slices.ContainsFunc(value.Fit(*s.domain(e.old), *s.domain(e.fresh)), func(loss value.Loss) bool { return loss.Grade == value.Ordinary })
	}
	switch e.Op.(type) {
	case change.DropTable, change.DropColumn, change.Truncate, change.DropPartition:
		return true
	}
	return false
}

func outcomeOf(e *event) string {
	switch e.kind {
	case pipeline.CreateTable, pipeline.RenameTable:
		return "the table " + e.after.Name + " exists"
	case pipeline.DropTable:
		return "the table " + e.before.Name + " is gone"
	case pipeline.Truncate:
		return e.Table.Name + " has no rows"
	case pipeline.AddColumn, pipeline.RenameColumn, pipeline.Retype, pipeline.Nullability:
		return e.after.Name + " has " + e.fresh.Name + " " + e.fresh.Type + choose(e.fresh.NotNull, " NOT NULL", ", nullable")
	case pipeline.DropColumn:
		return e.after.Name + " no longer has " + e.old.Name
	}
	if e.after != nil {
		return "the definition of " + e.after.Name + " shows the change"
	}
	return ""
}

// undo is SQL that restores the definitions. What it cannot bring back stands in comments.
func (s *side) undo(edits []edit) string {
	var lines []string
	note := func(text string) {
		if !slices.Contains(lines, "-- "+text) {
			lines = append(lines, "-- "+text)
		}
	}
	for _, ed := range slices.Backward(edits) {
		if slices.ContainsFunc(split(ed, &proposal.Statement{}), s.destroys) {
			note("the data that it removed comes back only from a backup")
		}
		// Each statement is written for the table as those before it leave it.
		editor := change.NewEditor(&schema.Catalog{Tables: choose(ed.after == nil, nil, []*schema.Table{ed.after})}, s.Syntax.Habits)
		ops, known := s.inverse(ed)
		for _, op := range ops {
			var t *schema.Table
			if ed.after != nil {
				t = editor.Subject(change.Change{Table: ed.after.ID()})
			}
			statements := s.On(s.catalog, t).Render(op)
			for _, statement := range statements {
				lines = append(lines, statement.SQL+";")
			}
			if known = known && len(statements) > 0; t != nil {
				_ = editor.Apply(change.Change{Table: t.ID(), Op: op}) // a failure only leaves the later statements as they would have been
			}
		}
		if !known {
			note("put the rest of the old definition back by hand")
		}
	}
	if len(edits) == 0 {
		note("reverse it by hand")
	}
	return strings.Join(lines, "\n")
}

// inverse returns the changes that take a table back, and whether they do all of it.
func (s *side) inverse(e edit) (ops []change.Op, whole bool) {
	switch op := e.Op.(type) {
	case change.Publish:
		added := op.Action == change.AddToPublication && len(op.Publication.Tables) > 0
		op.Action = change.DropFromPublication
		return choose(added, []change.Op{op}, nil), added
	case change.RenameColumn:
		return []change.Op{change.RenameColumn{From: op.To, To: op.From}}, true
	case change.RenameTable:
		if e.before != nil && !e.onPartition() {
			home := choose(e.before.Schema == e.after.Schema, "", cmp.Or(e.before.Schema, s.Syntax.Habits.DefaultSchema))
			return []change.Op{change.RenameTable{To: schema.Name{Schema: home, Name: e.before.Name}}}, true
		}
	}
	switch {
	case e.before == nil:
		return choose(e.after != nil, []change.Op{change.DropTable{}}, nil), e.after != nil
	case e.after == nil:
		return []change.Op{change.CreateTable{Table: e.before}}, false // grants, triggers and publications went with it
	}
	keysOut, keysIn := restoreKeys(e.after, e.before)
	partitions, whole := s.restorePartitions(e)
	ops = slices.Concat(keysOut, s.restoreColumns(e.after, e.before), keysIn, partitions, restoreSettings(e.after, e.before))
	return ops, whole && e.before.Charset == e.after.Charset && len(e.before.Triggers) == len(e.after.Triggers)
}

func (s *side) restoreColumns(now, was *schema.Table) (ops []change.Op) {
	for _, c := range now.Columns {
		if was.Column(c.Name) == nil {
			ops = append(ops, change.DropColumn{Name: c.Name})
		}
	}
	var positions []int
	order := catalog.ColumnNames(now)
	for _, c := range was.Columns {
		if at := slices.Index(order, c.Name); at >= 0 {
			positions = append(positions, at)
		}
	}
	stays, place := inOrder(positions), change.Position{First: true}
	for _, old := range was.Columns {
		c := now.Column(old.Name)
		if c == nil {
			// It can be NOT NULL again only once its values are back.
			empty := old
			empty.NotNull = old.NotNull && old.Default != ""
			if ops = append(ops, change.AddColumn{Column: empty, Position: place}); empty != old {
				ops = append(ops, change.AlterColumn{Name: old.Name, NotNull: new(true)})
			}
		} else if old.Location = c.Location; old != *c || !stays[slices.Index(order, old.Name)] {
			ops = append(ops, change.AlterColumn{Name: old.Name, Replace: &old, Position: choose(stays[slices.Index(order, old.Name)], change.Position{}, place)})
		}
		place = change.Position{After: old.Name}
	}
	return ops
}

func restoreKeys(now, was *schema.Table) (drops, adds []change.Op) {
	for _, k := range missingFrom(was.Constraints, now.Constraints) {
		drops = append(drops, change.DropKey{Key: change.Key{Name: k.Name, Kind: k.Kind, Columns: k.Columns}})
	}
	for _, x := range missingFrom(was.Indexes, now.Indexes) {
		drops = append(drops, change.DropKey{Key: change.Key{Name: x.Name}, Index: true})
	}
	for _, x := range missingFrom(now.Indexes, was.Indexes) {
		adds = append(adds, change.AddIndex{Index: x})
	}
	for _, k := range missingFrom(now.Constraints, was.Constraints) {
		adds = append(adds, change.AddConstraint{Constraint: k})
	}
	return drops, adds
}

// missingFrom returns the items that a list lacks.
func missingFrom[T any](list, items []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		return slices.ContainsFunc(list, func(other T) bool { return reflect.DeepEqual(item, other) })
	})
}

// restorePartitions undoes an added or a dropped partition. Splitting, exchanging and the like are left to the reader.
func (s *side) restorePartitions(e edit) (ops []change.Op, whole bool) {
	_, exchanges := e.Op.(change.ExchangePartition)
	if reflect.DeepEqual(e.before.Partitioning, e.after.Partitioning) {
		return nil, !exchanges
	}
	switch op := e.Op.(type) {
	case change.AddPartition:
		return []change.Op{change.DropPartition{Name: op.Partition.Name}}, true
	case change.Attach:
		return choose(op.Create, []change.Op{change.DropPartition{Name: op.Child.Name}}, nil), op.Create
	case change.DropPartition, change.DropTable:
		for _, p := range missingFrom(e.after.Partitioning.Partitions, e.before.Partitioning.Partitions) {
			if slices.ContainsFunc(e.after.Partitioning.Partitions, func(kept schema.Partition) bool { return kept.Name == p.Name }) {
				return nil, false
			}
			// Where a range has only an end, the next partition has taken its keys and must be split.
			if all := e.before.Partitioning.Partitions; len(p.To) > 0 && !s.RangesHaveStart && p.Name != all[len(all)-1].Name {
				return nil, false
			}
			ops = append(ops, change.AddPartition{Partition: p})
		}
		return ops, true
	}
	return nil, false
}

func restoreSettings(now, was *schema.Table) (ops []change.Op) {
	if now.Comment != was.Comment {
		ops = append(ops, change.SetTable{Comment: &was.Comment})
	}
	if now.Unlogged != was.Unlogged {
		ops = append(ops, change.SetTable{Unlogged: &was.Unlogged})
	}
	if now.ReplicaIdentity != was.ReplicaIdentity {
		ops = append(ops, change.SetTable{ReplicaIdentity: &was.ReplicaIdentity})
	}
	for _, g := range missingFrom(was.LogGroups, now.LogGroups) {
		ops = append(ops, change.DropLogGroup{Group: g})
	}
	for _, g := range missingFrom(now.LogGroups, was.LogGroups) {
		ops = append(ops, change.AddLogGroup{Group: g})
	}
	return ops
}
