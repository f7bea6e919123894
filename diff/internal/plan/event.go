package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/proposal"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// event is one kind of change to one table, and what became of it.
type event struct {
	kind pipeline.ChangeKind
	// edit is what it is a part of. before and after are its table.
	edit   edit
	before *schema.Table
	after  *schema.Table
	// oldColumn and newColumn are the column that it is about, before and after. Either may be nil.
	oldColumn *schema.Column
	newColumn *schema.Column

	// The rest is set only for an event on the source.
	statement *proposal.Statement
	// pairs is empty when the table is not replicated.
	pairs   []*match.Pair
	verdict pipeline.Verdict
	// refuser is who fails on the change, if the verdict is that it breaks.
	refuser refuser
}

// refuser is also the variant of the finding. The zero value is the pipeline itself.
type refuser string

const (
	byTarget     refuser = "target"
	byOnlineTool refuser = "online-tool"
)

func (e *event) table() *schema.Table {
	return e.edit.table()
}

func (e *event) op() change.Op {
	return e.edit.change.Op
}

func (e *event) isCarried() bool {
	return e.verdict.Handling == pipeline.Carried
}

// isReplayed reports whether the target runs the very statement.
func (e *event) isReplayed() bool {
	return e.isCarried() && e.verdict.Verbatim
}

// leaves reports whether the event's table has this name afterwards.
func (e *event) leaves(table string) bool {
	return e.after != nil && e.after.Name == table
}

// columnName is the latest name of the event's column, or "".
func (e *event) columnName() string {
	if column := cmp.Or(e.newColumn, e.oldColumn); column != nil {
		return column.Name
	}
	return ""
}

// isMinor reports whether no row depends on the event's being carried.
func (e *event) isMinor() bool {
	switch e.kind {
	case pipeline.Default, pipeline.Comment, pipeline.Nullability, pipeline.Index, pipeline.Other:
		return true
	}
	return false
}

func (e *event) isRename() bool {
	return e.kind == pipeline.RenameColumn || e.kind == pipeline.RenameTable
}

// renamedLabel has no OldLabel unless the event renames one of an enum's labels.
func (e *event) renamedLabel() change.AlterType {
	rename, _ := e.op().(change.AlterType)
	return rename
}

// removes reports whether a name or some rows are gone afterwards.
func (e *event) removes() bool {
	switch e.kind {
	case pipeline.DropColumn, pipeline.DropTable, pipeline.Truncate, pipeline.DropPartition:
		return true
	}
	return e.isRename()
}

// reusesName reports whether a dropped column's name comes back within its statement.
func (e *event) reusesName() bool {
	if e.kind != pipeline.DropColumn {
		return false
	}
	return slices.ContainsFunc(e.statement.Changes, func(c change.Change) bool {
		switch op := c.Op.(type) {
		case change.AddColumn:
			return strings.EqualFold(op.Column.Name, e.oldColumn.Name)
		case change.RenameColumn:
			return strings.EqualFold(op.To, e.oldColumn.Name)
		}
		return false
	})
}

// tableNames lists what the event's table is called, before and after.
func (e *event) tableNames() []string {
	var names []string
	for _, t := range []*schema.Table{e.before, e.after} {
		if t != nil {
			names = append(names, t.Name)
		}
	}
	return names
}

// columnNames lists what the event's column is called, before and after.
func (e *event) columnNames() []string {
	var names []string
	for _, column := range []*schema.Column{e.oldColumn, e.newColumn} {
		if column != nil {
			names = append(names, column.Name)
		}
	}
	return names
}

// overlaps reports whether two events are about the same column, or one is about the other's whole table.
func (e *event) overlaps(other *event) bool {
	share := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(name string) bool { return list.HasFold(b, name) })
	}
	if !share(e.tableNames(), other.tableNames()) {
		return false
	}
	columns := e.columnNames()
	otherColumns := other.columnNames()
	return len(columns) == 0 || len(otherColumns) == 0 || share(columns, otherColumns)
}
