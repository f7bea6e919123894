package change

import "github.com/driftcheck/driftcheck/schema"

// Change is one operation.
type Change struct {
	// Table is zero for an operation that concerns no table. It has no Name for one that finds its
	// table through the name of an index or trigger.
	Table schema.Name
	Op    Op
	// Optional is IF EXISTS or IF NOT EXISTS: a change that cannot apply is no error.
	Optional bool
	// Only keeps the change from the tables that inherit from this one.
	Only bool
	// Action is set where the outcome depends on the statement's other changes.
	Action *Action
}

// Op is what a Change does. Each is a tableOp or a catalogOp.
type Op interface{ op() }

// tableOp changes one table, which the editor has found and made writable.
type tableOp interface {
	applyTo(e *Editor, table *schema.Table) error
}

// catalogOp is any other operation. It gets the Change's Table, which need not exist.
type catalogOp interface {
	apply(e *Editor, name schema.Name) error
}

// Statement is a statement of a script, with the changes that it makes.
type Statement struct {
	// Text is kept only on request, since scripts can hold secrets.
	Text     string
	Location schema.Location
	Changes  []Change
	// Dynamic marks DDL inside a block of code, which may or may not run.
	Dynamic bool
	// Err is why the statement was not understood.
	Err error
	// Table is what the statement is about, as far as it was understood.
	Table schema.Name
	// IfExists is set when an ALTER TABLE says that its table may be missing.
	IfExists bool
	// Actions is the text that follows the table's name in an ALTER TABLE. It is kept with Text.
	Actions string
}
