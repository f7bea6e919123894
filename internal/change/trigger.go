package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

func (op AddTrigger) applyTo(e *Editor, table *schema.Table) error {
	table.Triggers = slices.DeleteFunc(table.Triggers, func(old schema.Trigger) bool { return old.Name == op.Trigger.Name })
	table.Triggers = append(table.Triggers, op.Trigger)

	delete(e.triggerColumnsOf(table), op.Trigger.Name)
	if owner := e.findClash(table.ID()); owner != nil && len(op.Columns) > 0 {
		put(&owner.lineage.triggerColumns, op.Trigger.Name, slices.Clone(op.Columns))
	}
	return nil
}

// triggerColumnsOf gives the columns that each trigger of a table needs.
func (e *Editor) triggerColumnsOf(table *schema.Table) map[string][]string {
	if owner := e.findClash(table.ID()); owner != nil {
		return owner.lineage.triggerColumns
	}
	return nil
}

func (op AlterTrigger) applyTo(e *Editor, table *schema.Table) error {
	if op.Name != "" && !slices.ContainsFunc(table.Triggers, op.picks) {
		// A partition can set for itself when a trigger of its parent fires.
		inherited := catalog.NearestTrigger(op.Name, e.findClash(table.ID()).withAncestors())
		if inherited == nil {
			return absent("trigger", op.Name, nil)
		}
		table.Triggers = append(table.Triggers, *inherited)
	}
	if op.Drop {
		table.Triggers = slices.DeleteFunc(table.Triggers, op.picks)
		return nil
	}

	for i := range table.Triggers {
		trigger := &table.Triggers[i]
		switch {
		case op.To != "" && trigger.Name == op.Name:
			trigger.Name = op.To
			delete(e.triggerColumnsOf(table), op.To)
			moveKey(e.triggerColumnsOf(table), op.Name, op.To)
		case op.picks(*trigger):
			trigger.Fires = op.Fires
		}
	}
	return nil
}

func (op AlterTrigger) picks(trigger schema.Trigger) bool {
	return op.Name == "" || trigger.Name == op.Name
}
