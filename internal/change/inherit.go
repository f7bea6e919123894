package change

import (
	"errors"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// inherit gives a new table the columns and checks of the tables that INHERITS names.
func (op CreateTable) inherit(e *Editor, table *schema.Table) (parents []*entry, err error) {
	for _, name := range op.Inherits {
		parent := e.find(name)
		if parent == nil {
			return nil, fmt.Errorf("it inherits from %s, which is not defined before it", name)
		}
		parents = append(parents, parent)

		for _, column := range parent.table.Columns {
			if table.Column(column.Name) == nil {
				column.Identity = ""
				column.Comment = ""
				table.Columns = append(table.Columns, column)
			}
		}
		for _, constraint := range parent.table.Constraints {
			isRestated := hasConstraint(table, constraint.Name) || hasConstraint(op.Table, constraint.Name)
			if constraint.Kind == schema.Check && !isRestated {
				table.Constraints = append(table.Constraints, constraint)
			}
		}
	}
	return parents, nil
}

func hasConstraint(table *schema.Table, name string) bool {
	return slices.ContainsFunc(table.Constraints, func(constraint schema.Constraint) bool { return constraint.Name == name })
}

// passToHeirs repeats an operation on the tables that inherit from a parent, if it is one that reaches them.
func (e *Editor) passToHeirs(parent *entry, op Op) {
	if len(parent.heirs) == 0 || !isInherited(op) {
		return
	}
	for _, heir := range parent.heirs {
		// Another table may have a dropped one's name by now.
		if heir.dropped {
			continue
		}
		// An heir may have the column already, and the engine then merges the two.
		_ = e.run(Change{Table: heir.table.ID(), Op: op})
	}
}

func isInherited(op Op) bool {
	switch op := op.(type) {
	case AddColumn, DropColumn, RenameColumn:
		return true
	case AlterColumn:
		return op.Comment == nil && op.Identity == nil
	case AddConstraint:
		return op.Constraint.Kind == schema.Check
	}
	return false
}

// setInheritance is INHERIT, or NO INHERIT.
func (e *Editor) setInheritance(table *schema.Table, parentName schema.Name, inherits bool) error {
	parent := e.find(parentName)
	heir := e.find(table.ID())
	if parent == nil || heir == nil {
		return e.missingTable(parentName)
	}
	if inherits && heir.passesTo(parent, map[*entry]bool{}) {
		return errors.New("a table cannot inherit from itself")
	}

	parent.heirs = withoutEntry(parent.heirs, heir)
	if inherits {
		parent.heirs = append(parent.heirs, heir)
	}
	return nil
}

// passesTo reports whether other is this table or inherits from it, at any remove.
func (en *entry) passesTo(other *entry, seen map[*entry]bool) bool {
	if en == other {
		return true
	}
	seen[en] = true
	return slices.ContainsFunc(en.heirs, func(heir *entry) bool {
		return !seen[heir] && heir.passesTo(other, seen)
	})
}
