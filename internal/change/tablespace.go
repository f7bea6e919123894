package change

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// MoveTable puts a table into another tablespace.
type MoveTable struct {
	// Tablespaces is empty if the script does not tell the name.
	Tablespaces []string
}

func (MoveTable) op() {}

func (op MoveTable) applyTo(_ *Editor, table *schema.Table) error {
	table.Tablespaces = slices.Clone(op.Tablespaces)
	return nil
}

// DropTablespace drops a tablespace with its contents.
type DropTablespace struct{ Name string }

func (DropTablespace) op() {}

// apply refuses a tablespace that holds a table, since the model does not know which of the table's parts go with it.
func (op DropTablespace) apply(e *Editor, _ schema.Name) error {
	for _, stored := range e.entries {
		if !stored.dropped && slices.Contains(stored.table.Tablespaces, op.Name) {
			return fmt.Errorf("tablespace %s still holds table %s; drop or move the table first", op.Name, stored.table.ID())
		}
	}
	return nil
}
