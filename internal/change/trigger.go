package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

func (op AddTrigger) applyTo(_ *Editor, table *schema.Table) error {
	table.Triggers = slices.DeleteFunc(table.Triggers, func(old schema.Trigger) bool { return old.Name == op.Trigger.Name })
	table.Triggers = append(table.Triggers, op.Trigger)
	return nil
}

func (op AlterTrigger) applyTo(_ *Editor, table *schema.Table) error {
	if op.Name != "" && !slices.ContainsFunc(table.Triggers, op.picks) {
		return absent("trigger", op.Name, nil)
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
		case op.picks(*trigger):
			trigger.Fires = op.Fires
		}
	}
	return nil
}

func (op AlterTrigger) picks(trigger schema.Trigger) bool {
	return op.Name == "" || trigger.Name == op.Name
}
