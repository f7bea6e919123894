package plan

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// findScriptHarm judges what the end state does not show of the target's own script, or of its lack.
func (pl *planner) findScriptHarm(r *rehearsal, end *match.Comparison) []*finding.Finding {
	var found []*finding.Finding
	for _, t := range end.Tables {
		if !t.Flows() {
			continue
		}
		for _, destination := range t.Destinations {
			if destination.Target == nil {
				continue
			}
			if f := pl.strayRows(r, t.Source.ID(), destination.Target.ID()); f != nil {
				found = append(found, f)
			}
			found = append(found, r.lostValues(t.Source, destination.Target)...)
		}
	}
	return append(found, pl.scriptRefusals(r)...)
}

// strayRows finds a source table that ends up paired with a target table that holds other rows.
func (pl *planner) strayRows(r *rehearsal, source, target schema.Name) *finding.Finding {
	from := r.source.originOf(source)
	to := r.target.originOf(target)
	sourceIsUntouched := from.name == source && from.keepsRows
	targetIsUntouched := to.name == target && to.keepsRows
	if sourceIsUntouched && targetIsUntouched {
		return nil
	}
	isRefilled := r.target.copiedRows(target.Name) || r.target.copiedRows(to.name.Name)
	// The event that the pipeline carried reports that.
	isEmptiedByPipeline := to.cause.emptiesTable() && !to.cause.byUser
	if isRefilled || isEmptiedByPipeline {
		return nil
	}

	var variant, message string
	switch {
	case pl.targetLosesRows(r, from, to):
		variant = "rows-lost"
		message = source.Name + " keeps its rows on the source, and the target's " + target.Name + " ends up without them."
	case from.name != source && pl.targetKeepsOldRows(r, from, to, target):
		variant = "rows-kept"
		message = "A new table takes the name " + source.Name + " on the source, " +
			"and the target's " + target.Name + " keeps the rows of the old one."
	default:
		return nil
	}

	cure := r.writer().Load(source, target)
	if to.keepsRows {
		cure = r.writer().Reload("empty the target's "+target.Name, source, target)
	}
	f := ignored(variant, message, cure)
	f.Schema = source.Schema
	f.Table = source.Name
	f.Source = finding.FactOtherRows
	f.Location = cmp.Or(to.cause.location, from.cause.location)
	return f
}

func (pl *planner) targetLosesRows(r *rehearsal, from, to origin) bool {
	if !from.keepsRows || r.source.wrote("DELETE", from.name.Name) {
		return false
	}
	targetHoldsThem := to.keepsRows && slices.Contains(feedersOf(pl.today.Comparison, to.name), from.name)
	return !targetHoldsThem && pl.arriving[from.name]
}

func (pl *planner) targetKeepsOldRows(r *rehearsal, from, to origin, target schema.Name) bool {
	hasOneFeeder := len(feedersOf(pl.today.Comparison, to.name)) == 1
	return !from.keepsRows && to.keepsRows && hasOneFeeder && !r.target.wrote("DELETE", target.Name)
}

// lostValues finds the columns that only the target's script drops and makes anew, and the partitions that only it empties.
func (r *rehearsal) lostValues(source, target *schema.Table) []*finding.Finding {
	var found []*finding.Finding
	for _, onTarget := range r.target.edits.on(target.ID()) {
		if !onTarget.byUser || !onTarget.endedAs(target.ID()) {
			continue
		}
		var f *finding.Finding
		e := onTarget.events()[0]
		_, truncates := e.op().(change.Truncate)
		switch {
		case e.kind == pipeline.DropColumn, e.kind == pipeline.RenameColumn:
			f = r.replacedColumn(source, target, e.oldColumn.Name)
		case truncates && !onTarget.emptiesTable():
			f = r.emptiedPartition(source, target)
		}
		if f != nil {
			f.Schema = source.Schema
			f.Table = source.Name
			f.Source = finding.FactOtherValues
			f.Location = onTarget.location
			found = append(found, f)
		}
	}
	return found
}

func (r *rehearsal) replacedColumn(source, target *schema.Table, name string) *finding.Finding {
	kept := match.FindColumn(source, name)
	fresh := match.FindColumn(target, name)
	if kept == nil || fresh == nil {
		return nil
	}
	isRefilled := fresh.Generated != "" || r.target.wrote("UPDATE", target.Name, fresh.Name)
	if isRefilled || r.sourceDid(source.ID(), kept.Name, pipeline.AddColumn, pipeline.DropColumn, pipeline.RenameColumn) {
		return nil
	}
	f := ignored("values-lost", "The target's script replaces "+fresh.Name+", so its rows lose the values that the source's keep.",
		r.writer().Backfill(source, kept.Name, target, fresh.Name))
	f.Column = kept.Name
	return f
}

func (r *rehearsal) emptiedPartition(source, target *schema.Table) *finding.Finding {
	if r.source.wrote("DELETE", source.Name) || r.sourceDid(source.ID(), "", pipeline.Truncate, pipeline.DropPartition) {
		return nil
	}
	return ignored("rows-lost", "The target's script empties a partition of "+target.Name+" whose rows the source keeps.",
		r.writer().Load(source.ID(), target.ID()))
}

// sourceDid reports whether the change creates a table, or has an event of one of the kinds on it.
// If a column is given, the event has to be on that.
func (r *rehearsal) sourceDid(table schema.Name, column string, kinds ...pipeline.ChangeKind) bool {
	for _, e := range r.events.on(table) {
		if !e.edit.endedAs(table) {
			continue
		}
		isOnColumn := column == "" || list.HasFold(e.columnNames(), column)
		if e.kind == pipeline.CreateTable || isOnColumn && slices.Contains(kinds, e.kind) {
			return true
		}
	}
	return false
}

// scriptRefusals holds the target's script against the limits of its engine. No rows or settings lift a warehouse's.
func (pl *planner) scriptRefusals(r *rehearsal) []*finding.Finding {
	var found []*finding.Finding
	for _, onTarget := range r.target.edits.all {
		if !onTarget.byUser || onTarget.before == nil {
			continue
		}
		if onTarget.before.Layout == nil {
			if why, isCertain := r.target.refusalOf(onTarget); why != "" {
				f := pl.scriptRefusal(onTarget.events()[0], why)
				f.Severity = finding.ErrorUnless(!isCertain)
				found = append(found, f)
			}
			continue
		}
		for _, e := range onTarget.events() {
			op := e.columnOp()
			if op == nil {
				continue
			}
			if why := r.targetRefuses(e.before, op); why != "" {
				found = append(found, pl.scriptRefusal(e, why))
			}
		}
	}
	return found
}

// columnOp is the change to a column that exists, without the rest of its edit. It is nil for other events.
func (e *event) columnOp() change.Op {
	switch e.kind {
	case pipeline.Retype:
		return e.asRetype()
	case pipeline.RenameColumn:
		return change.RenameColumn{From: e.oldColumn.Name, To: e.newColumn.Name}
	case pipeline.DropColumn:
		return change.DropColumn{Name: e.oldColumn.Name}
	}
	return nil
}

func (pl *planner) scriptRefusal(e *event, why string) *finding.Finding {
	// A finding goes under the source's name, if there is one.
	name := e.before.ID()
	if feeders := feedersOf(pl.today.Comparison, name); len(feeders) > 0 {
		name = feeders[0]
	}
	column := cmp.Or(e.oldColumn, e.newColumn, &schema.Column{}).Name
	location := e.edit.location
	cure := doBeforehand("correct the statement at " + location.String() + ", or rebuild " + e.before.Name + "; then plan again")
	return &finding.Finding{
		Rule:     rule.ChangeRefused.ID,
		Severity: finding.Error,
		Effect:   finding.Stops,
		Variant:  "target-script",
		Schema:   name.Schema,
		Table:    name.Name,
		Column:   column,
		Target:   string(e.kind),
		Message:  "The target refuses its own script's change to " + cmp.Or(column, e.before.Name) + ": " + why + ".",
		Fix:      []finding.Step{cure},
		Location: location,
	}
}
