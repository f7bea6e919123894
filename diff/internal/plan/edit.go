package plan

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// edit is a change that was applied to a draft, with its table before and after. Either may be nil.
type edit struct {
	// blockingView names a view that keeps the engine from making a user's edit.
	blockingView string
	change       change.Change
	before       *schema.Table
	after        *schema.Table
	// byUser is set when a user's statement made it, which stands at location.
	byUser   bool
	location schema.Location
}

// table returns the table as it was, or the new one.
func (e edit) table() *schema.Table {
	return cmp.Or(e.before, e.after)
}

// namesPartition reports whether the statement named a partition in its table's place.
func (e edit) namesPartition() bool {
	named := e.change.Table.Name
	return e.before != nil && named != "" && !strings.EqualFold(named, e.before.Name)
}

// startedFrom reports whether the edit was made to a table of this name.
func (e edit) startedFrom(table schema.Name) bool {
	return e.before != nil && e.before.ID() == table
}

// endedAs reports whether the edit left a table of this name.
func (e edit) endedAs(table schema.Name) bool {
	return e.after != nil && e.after.ID() == table
}

func (e edit) emptiesTable() bool {
	truncate, isTruncate := e.change.Op.(change.Truncate)
	return isTruncate && len(truncate.Partitions) == 0 && !e.namesPartition()
}

// recomputes reports whether a user's change of type gives the stored rows values from an expression.
func (e edit) recomputes() bool {
	alter, isAlter := e.change.Op.(change.AlterColumn)
	return isAlter && alter.Type != nil && alter.Recomputes
}

// rowsComeFrom names the table that the edit exchanges with a partition or attaches as one, or returns "".
func (e edit) rowsComeFrom() string {
	switch op := e.change.Op.(type) {
	case change.ExchangePartition:
		return op.With.Name
	case change.Attach:
		if !op.Create {
			return op.Child.Name
		}
	}
	return ""
}

// removedPartitions names the partitions whose rows the edit takes out of their table.
func (e edit) removedPartitions() []string {
	switch op := e.change.Op.(type) {
	case change.DropPartition:
		return []string{op.Name}
	case change.Detach:
		return []string{op.Child.Name}
	case change.Truncate:
		if !e.namesPartition() {
			return op.Partitions
		}
		return []string{e.change.Table.Name}
	case change.DropTable:
		if e.namesPartition() {
			return []string{e.change.Table.Name}
		}
	}
	return nil
}

// dropsPartition reports whether the partition itself goes, and not only its rows.
func (e edit) dropsPartition() bool {
	switch e.change.Op.(type) {
	case change.DropPartition, change.DropTable, change.Detach:
		return true
	}
	return false
}
