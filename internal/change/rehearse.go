package change

import (
	"errors"

	"github.com/driftcheck/driftcheck/schema"
)

// Rehearsal is what a change would do to its table.
type Rehearsal struct {
	// Known is false where that depends on more than the one table.
	Known bool
	// Refused is set if the engine would refuse the change, because something exists or is absent.
	Refused bool
	// Table is the table afterwards, or nil if there is none.
	Table *schema.Table
}

// IsEmpty reports whether the editor has never held a table.
func (e *Editor) IsEmpty() bool { return len(e.entries) == 0 }

// Rehearse tries a change on a table, which is nil if there is none. It alters neither that table nor the editor.
func (e *Editor) Rehearse(table *schema.Table, c Change) Rehearsal {
	switch op := c.Op.(type) {
	case CreateTable:
		if table != nil && !op.Replace {
			return Rehearsal{Known: true, Refused: !c.Optional, Table: table}
		}
		if op.Like != nil || len(op.Likes) > 0 || len(op.Inherits) > 0 {
			return Rehearsal{}
		}
		// The editor that applies the change will take the table for its own.
		op.Table = op.Table.Clone()
		c.Op = op
		return e.rehearseAlone(nil, c)
	case DropTable, RenameTable, tableOp:
		if table == nil {
			_, isAbsent := errors.AsType[absentError](e.missingTable(c.Table))
			return Rehearsal{Known: isAbsent, Refused: isAbsent && !c.Optional}
		}
		c.Table = table.ID()
		return e.rehearseAlone([]*schema.Table{table}, c)
	}
	return Rehearsal{}
}

func (e *Editor) rehearseAlone(tables []*schema.Table, c Change) Rehearsal {
	// Unfolding partitions for each change would take quadratic time.
	if len(tables) > 0 && tables[0].Partitioning != nil && len(tables[0].Partitioning.Partitions) > maxRehearsedPartitions {
		return Rehearsal{}
	}

	alone := NewEditor(&schema.Catalog{Engine: e.catalog.Engine, Tables: tables}, e.engine)
	err := alone.Apply(c)
	if err == nil {
		return Rehearsal{Known: true, Table: alone.Subject(Change{Table: c.Table})}
	}

	_, refused := errors.AsType[presentError](err)
	switch c.Op.(type) {
	case DropColumn, RenameColumn, AlterColumn, DropKey, AlterKey, AlterTrigger, DropLogGroup:
		// What the others find absent may be in another table.
		_, isAbsent := errors.AsType[absentError](err)
		refused = refused || isAbsent
	}
	return Rehearsal{Known: refused, Refused: refused}
}

const maxRehearsedPartitions = 100
