package change

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// lineage is what a table has from its parents, and the objects that are tied to it.
type lineage struct {
	parents []*entry
	// borrowed holds the columns and checks that it has only from its parents, and loses with the last of those.
	borrowed map[member]bool
	// noInherit names the checks that its heirs do not get.
	noInherit map[string]bool

	// adopted gives the name that a partition has for each key and index of its parent.
	adopted map[string]string
	// withheld names the keys and indexes that were added to its parent alone. It may get equal ones later.
	withheld map[string]bool
	// keys has the details of some keys and indexes, by their names.
	keys map[string]keyDetail
	// hadColumn says whether the last ADD COLUMN IF NOT EXISTS of a name found the column there.
	hadColumn map[string]bool
	// functions gives the function of each trigger.
	functions map[string]Object
	// triggerColumns gives the columns that each trigger names.
	triggerColumns map[string][]string
	// sequences gives the column that owns each sequence.
	sequences map[schema.Name]string
}

// member is a column or a check, by its name.
type member struct{ column, check string }

// passesOn reports whether the table has a column or a check that its heirs get.
func (en *entry) passesOn(m member) bool {
	if m.column != "" {
		return en.table.Column(m.column) != nil
	}
	isCheck := func(k schema.Constraint) bool { return k.Name == m.check && k.Kind == schema.Check }
	return !en.lineage.noInherit[m.check] && slices.ContainsFunc(en.table.Constraints, isCheck)
}

// keepToItself notes whether a new check says NO INHERIT.
func (en *entry) keepToItself(check string, noInherit bool) {
	if noInherit {
		put(&en.lineage.noInherit, check, true)
	}
}

func (en *entry) inherits(m member) bool {
	return slices.ContainsFunc(en.lineage.parents, func(parent *entry) bool { return parent.passesOn(m) })
}

// inherit gives a new table the columns and checks of the tables that INHERITS names.
func (op CreateTable) inherit(e *Editor, table *schema.Table) (lineage, error) {
	var from lineage
	for _, name := range op.Inherits {
		parent := e.find(name)
		if parent == nil {
			return from, fmt.Errorf("it inherits from %s, which is not defined before it", name)
		}
		from.parents = append(from.parents, parent)

		for _, column := range parent.table.Columns {
			inheritColumn(table, column)
			put(&from.borrowed, member{column: column.Name}, op.Table.Column(column.Name) == nil)
		}
		for _, check := range parent.table.Constraints {
			isRestated := hasConstraint(table, check.Name) || hasConstraint(op.Table, check.Name)
			if !isRestated && parent.passesOn(member{check: check.Name}) {
				check.NotValidated = false // a new table has no rows
				table.Constraints = append(table.Constraints, check)
				put(&from.borrowed, member{check: check.Name}, true)
			}
		}
	}
	return from, nil
}

// inheritColumn merges the columns of one name that several parents have.
func inheritColumn(table *schema.Table, column schema.Column) {
	if merged := table.Column(column.Name); merged != nil {
		merged.NotNull = merged.NotNull || column.NotNull
		merged.Default = cmp.Or(merged.Default, column.Default)
		return
	}
	column.Identity = ""
	column.Comment = ""
	table.Columns = append(table.Columns, column)
}

func hasConstraint(table *schema.Table, name string) bool {
	return slices.ContainsFunc(table.Constraints, func(constraint schema.Constraint) bool { return constraint.Name == name })
}

// applyToFamily applies a tableOp to a table, and to those that inherit from it.
func (e *Editor) applyToFamily(subject *entry, change Change) error {
	if subject.parent != nil && subject.restatesAdopted(change.Op) {
		return nil
	}
	if err := e.skipWithColumn(subject, change); err != nil {
		return err
	}
	table := e.writable(subject)
	op := e.completed(table, e.asColumnChange(subject, change))
	lost := subject.memberChangedBy(op)
	if rename, renames := op.(RenameColumn); renames {
		e.beforeColumnRename(subject, rename)
	}

	if err := op.(tableOp).applyTo(e, table); err != nil {
		return err
	}
	e.rememberColumn(subject, op)
	e.rememberKey(subject, op)

	for _, partition := range subject.partitions() {
		if !change.Only || changesOldKey(op) {
			e.passToPartition(partition, op)
		} else {
			partition.withhold(op)
		}
	}
	for _, heir := range subject.heirs {
		switch {
		case heir.dropped:
		case change.Only:
			delete(heir.lineage.borrowed, lost) // what only the parent drops becomes the heir's own
		default:
			e.passToHeir(heir, subject, op, lost)
		}
	}
	return nil
}

// skipWithColumn refuses a constraint that came with a column which the table had already.
func (e *Editor) skipWithColumn(subject *entry, change Change) error {
	switch op := change.Op.(type) {
	case AddColumn:
		if change.Optional {
			put(&subject.lineage.hadColumn, op.Column.Name, e.hasColumn(subject.table, op.Column.Name))
		}
	case AddConstraint:
		if subject.lineage.hadColumn[op.WithColumn] {
			return present("column", op.WithColumn)
		}
	}
	return nil
}

// changesOldKey reports whether an operation drops or alters a key, which ONLY does not keep from partitions.
func changesOldKey(op Op) bool {
	switch op.(type) {
	case DropKey, AlterKey:
		return true
	}
	return false
}

// memberChangedBy is the column that an operation drops, or the inherited check that it drops or alters.
func (en *entry) memberChangedBy(op Op) member {
	var check member
	switch op := op.(type) {
	case DropColumn:
		return member{column: op.Name}
	case DropKey:
		check.check = op.Name
	case AlterKey:
		check.check = op.Name
	}
	if check.check == "" || !en.passesOn(check) {
		return member{}
	}
	return check
}

// passToHeir repeats an operation that has been applied to a parent, if it is one that reaches its heirs.
func (e *Editor) passToHeir(heir, parent *entry, op Op, changed member) {
	// An heir may have the column or the check already, and the engine then merges the two.
	pass := func(op Op) bool { return e.applyToFamily(heir, Change{Op: op}) == nil }

	switch op := op.(type) {
	case AddColumn:
		op.Column.Identity = ""
		if pass(op) {
			put(&heir.lineage.borrowed, member{column: op.Column.Name}, true)
		}
	case DropColumn, DropKey:
		if heir.lineage.borrowed[changed] && !heir.inherits(changed) {
			pass(op)
		}
	case RenameColumn:
		pass(op)
	case AlterColumn:
		if op.Comment == nil && op.Identity == nil {
			pass(op)
		}
	case AlterKey:
		if changed.check != "" {
			pass(op)
		}
	case AddConstraint:
		added := lastConstraint(parent.table)
		if added.Kind == schema.PrimaryKey {
			for _, column := range added.Columns {
				pass(AlterColumn{Name: column, NotNull: new(true)})
			}
		}
		if added.Kind == schema.Check && !op.NoInherit && pass(AddConstraint{Constraint: added}) {
			put(&heir.lineage.borrowed, member{check: added.Name}, true)
		}
	}
}

// lastConstraint is the one that has just been added, with the name that it got.
func lastConstraint(table *schema.Table) schema.Constraint {
	if len(table.Constraints) == 0 {
		return schema.Constraint{}
	}
	return table.Constraints[len(table.Constraints)-1]
}

// rememberColumn keeps what later statements need to know of an operation on a column that has been applied.
func (e *Editor) rememberColumn(subject *entry, op Op) {
	own := &subject.lineage
	switch op := op.(type) {
	case AddColumn:
		subject.nameNotNull(op.NotNullName, op.Column.Name)
		if column := subject.table.Column(op.Column.Name); column != nil {
			e.ownSerial(subject, column)
		}
	case AlterColumn:
		subject.nameNotNull(op.NotNullName, op.Name)
		if op.Type != nil {
			subject.afterRetype(op.Name)
		}
	case DropColumn:
		delete(own.borrowed, member{column: op.Name})
	case RenameColumn:
		moveKey(own.borrowed, member{column: op.From}, member{column: op.To})
		replaceValue(own.sequences, op.From, op.To)
		replaceValue(subject.notNullColumns, op.From, op.To)
	}
}

// rememberKey is rememberColumn for keys, indexes and triggers.
func (e *Editor) rememberKey(subject *entry, op Op) {
	own := &subject.lineage
	switch op := op.(type) {
	case AddIndex:
		subject.include(op.Index.Name, op.Included)
	case AddConstraint:
		subject.include(op.Constraint.Name, op.Included)
		if op.UsingIndex != "" {
			moveKey(own.keys, op.UsingIndex, lastConstraint(subject.table).Name)
		}
		subject.keepToItself(lastConstraint(subject.table).Name, op.NoInherit)
	case DropKey:
		delete(own.borrowed, member{check: op.Name})
		delete(own.noInherit, op.Name)
		delete(own.keys, op.Name)
		maps.DeleteFunc(own.adopted, func(_, name string) bool { return name == op.Name })
	case AlterKey:
		if op.To != "" {
			moveKey(own.borrowed, member{check: op.Name}, member{check: op.To})
			moveKey(own.noInherit, op.Name, op.To)
			moveKey(own.keys, op.Name, op.To)
			replaceValue(own.adopted, op.Name, op.To)
			moveKey(subject.notNullColumns, op.Name, op.To)
		}
	case AddTrigger:
		if op.Function.Name != "" {
			put(&own.functions, op.Trigger.Name, e.canonical(Object{Kind: TriggerFunctionObject, Name: op.Function}))
		}
	case AlterTrigger:
		if op.To != "" {
			moveKey(own.functions, op.Name, op.To)
		}
	}
}

func moveKey[K comparable, V any](m map[K]V, from, to K) {
	if value, found := m[from]; found {
		delete(m, from)
		m[to] = value
	}
}

func replaceValue[K comparable](m map[K]string, from, to string) {
	for key, value := range m {
		if value == from {
			m[key] = to
		}
	}
}

func (en *entry) nameNotNull(name, column string) {
	if name != "" {
		put(&en.notNullColumns, name, column)
	}
}

// asColumnChange turns the drop or the validation of a NOT NULL constraint into the change of its column.
// Any other operation stays.
func (e *Editor) asColumnChange(subject *entry, change Change) Op {
	if !e.engine.NamesNotNull {
		return change.Op
	}
	switch op := change.Op.(type) {
	case DropKey:
		if name := subject.columnOfNotNull(op.Name, change.Optional); name != "" && !op.Index {
			delete(subject.notNullColumns, op.Name)
			return AlterColumn{Name: name, NotNull: new(false)}
		}
	case AlterKey:
		if name := subject.columnOfNotNull(op.Name, change.Optional); name != "" && op.NotValidated != nil {
			return AlterColumn{Name: name, NotNull: new(true)}
		}
	}
	return change.Op
}

// columnOfNotNull returns the column whose NOT NULL has a name, or "".
func (en *entry) columnOfNotNull(constraint string, ifExists bool) string {
	if hasConstraint(en.table, constraint) {
		return ""
	}
	name, isNamed := en.notNullColumns[constraint]
	// Older servers make up no name, and there IF EXISTS drops nothing.
	if middle, hasSuffix := strings.CutSuffix(constraint, "_not_null"); !isNamed && hasSuffix && !ifExists {
		name = strings.TrimPrefix(middle, en.table.Name+"_")
	}
	if column := en.table.Column(name); column == nil || !column.NotNull {
		return ""
	}
	return name
}

// setInheritance is INHERIT, or NO INHERIT.
func (e *Editor) setInheritance(table *schema.Table, parentName schema.Name, inherits bool) error {
	parent := e.find(parentName)
	heir := e.find(table.ID())
	if parent == nil || heir == nil {
		return e.missingTable(parentName)
	}
	if inherits && slices.Contains(heir.family(), parent) {
		return errors.New("a table cannot inherit from itself")
	}

	if slices.Contains(heir.lineage.parents, parent) {
		parent.heirs = withoutEntry(parent.heirs, heir)
		heir.lineage.parents = withoutEntry(heir.lineage.parents, parent)
	}
	if inherits {
		parent.heirs = append(parent.heirs, heir)
		heir.lineage.parents = append(heir.lineage.parents, parent)
	}

	// What no parent gives it any longer is its own.
	for borrowed := range heir.lineage.borrowed {
		if !heir.inherits(borrowed) {
			delete(heir.lineage.borrowed, borrowed)
		}
	}
	return nil
}

// family is the table and those that inherit from it, at any remove.
func (en *entry) family() []*entry {
	var family entrySet
	family.add(en)
	for i := 0; i < len(family.list); i++ {
		for _, heir := range family.list[i].heirs {
			if !heir.dropped {
				family.add(heir)
			}
		}
	}
	return family.list
}
