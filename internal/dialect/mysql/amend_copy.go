package mysql

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// MariaDB 10.11 mishandles two actions in an ALTER TABLE that copies the table. No script shows for certain
// whether it copies, or which release runs it, so the reader gives up on these.
var (
	errRenamedCopy = errors.New("MariaDB may lose foreign keys, or keep the old name too, " +
		"when one statement alters and renames this table; rename it in a statement of its own, or read it live or from a dump")
	errDropInCopy = errors.New("MariaDB may keep a foreign key in spite of DROP CONSTRAINT, when the statement copies the table; " +
		"write DROP FOREIGN KEY, or read it live or from a dump")
)

// needsEscapes matches the table names whose old definition a renamed copy leaves behind.
var needsEscapes = regexp.MustCompile(`\W`)

// mayMishandleRename is asked once the table has its new name.
func (a *amender) mayMishandleRename(c change.Change, held change.Held, old schema.Name) bool {
	if !a.isMariaDB || c.Action == nil || len(c.Action.Among.Changes) == 1 {
		return false
	}
	table := held.Table()
	startedInPlace := a.altering != nil && a.altering.statement == c.Action.Among && !a.altering.mayCopy
	if startedInPlace && !hasHashedKey(table) {
		return false
	}

	hasForeignKey := slices.ContainsFunc(table.Constraints, isForeignKey)
	movesForeignKey := hasForeignKey && table.Schema != old.Schema
	return movesForeignKey || needsEscapes.MatchString(old.Name) || held.IsReferredTo()
}

// altersInPlace is true only where MariaDB is known not to copy the table.
func altersInPlace(table *schema.Table, changes []change.Change) bool {
	isInnoDB := table.Storage == "" || strings.EqualFold(table.Storage, "InnoDB")
	hasGenerated := slices.ContainsFunc(table.Columns, func(column schema.Column) bool { return column.Generated != "" })
	if !isInnoDB || hasGenerated || hasHashedKey(table) {
		return false
	}
	return !slices.ContainsFunc(changes, func(c change.Change) bool { return !runsInPlace(table, c.Op) })
}

func hasHashedKey(table *schema.Table) bool {
	return slices.ContainsFunc(table.Indexes, func(index schema.Index) bool { return isHashed(table, index) })
}

func runsInPlace(table *schema.Table, op change.Op) bool {
	if index, isIndex := indexOf(op); isIndex {
		return !isHashed(table, index)
	}
	switch op := op.(type) {
	case change.DropKey:
		return op.Kind != schema.PrimaryKey && op.Name != primaryKeyName
	case change.AddColumn:
		return op.Column.Generated == "" && op.Column.Identity == "" && !isLOB(op.Column.Type)
	case change.AlterColumn:
		return op.Replace == nil
	case change.AlterKey, change.DropColumn, change.RenameColumn, change.RenameTable:
		return true
	}
	return false
}
