package change

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// enabledPrimaryKey returns the columns of the primary key, unless it is disabled.
func enabledPrimaryKey(table *schema.Table) []string {
	key := table.PrimaryKey()
	if key == nil || key.Disabled {
		return nil
	}
	return key.Columns
}

// lender returns the table's entry, or nil where a primary key makes its columns NOT NULL for good.
func (e *Editor) lender(table *schema.Table) *entry {
	if !e.engine.KeyLendsNotNull {
		return nil
	}
	return e.find(table.ID())
}

// enforcePrimaryKey makes the columns of an enabled primary key NOT NULL.
func (e *Editor) enforcePrimaryKey(table *schema.Table) {
	key := enabledPrimaryKey(table)
	for at, name := range key {
		column := table.Column(name)
		if column != nil && !column.NotNull {
			column.NotNull = true
			e.markLent(table, at, true)
		}
	}
}

// markLent notes whether the column at a place in the enabled primary key is NOT NULL only through it.
func (e *Editor) markLent(table *schema.Table, at int, isLent bool) {
	owner := e.lender(table)
	if owner == nil || at < 0 {
		return
	}
	if owner.lentNotNull == nil {
		owner.lentNotNull = map[int]bool{}
	}
	owner.lentNotNull[at] = isLent
}

// releasePrimaryKey runs before the primary key is dropped or disabled. Its columns lose the NOT NULL that it lent them.
func (e *Editor) releasePrimaryKey(table *schema.Table) {
	owner := e.lender(table)
	if owner == nil {
		return
	}
	for at, name := range enabledPrimaryKey(table) {
		column := table.Column(name)
		if column != nil && owner.lentNotNull[at] {
			column.NotNull = false
		}
	}
	owner.lentNotNull = nil
}

// releaseKeyOn runs before a column is dropped, with the primary key if it is in that.
func (e *Editor) releaseKeyOn(table *schema.Table, column string) {
	if slices.Contains(enabledPrimaryKey(table), column) {
		e.releasePrimaryKey(table)
	}
}

// noteNotNull keeps what a statement says of a key column's NULL, for when the key is gone.
func (e *Editor) noteNotNull(table *schema.Table, op AlterColumn) {
	if op.NotNull != nil {
		e.markLent(table, slices.Index(enabledPrimaryKey(table), op.Name), !*op.NotNull)
	}
}

// declareNotNull sets whether a column has a NOT NULL of its own.
func (e *Editor) declareNotNull(table *schema.Table, column *schema.Column, declared bool) {
	column.NotNullByCheck = false
	at := slices.Index(enabledPrimaryKey(table), column.Name)
	column.NotNull = declared || at >= 0
	e.markLent(table, at, !declared)
}
