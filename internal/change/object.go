package change

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// Object is something in a schema that a column, a check, an index or a trigger can depend on.
type Object struct {
	Kind ObjectKind
	Name schema.Name
}

// ObjectKind is a namespace of objects.
type ObjectKind string

// The kinds of object.
const (
	TypeObject     ObjectKind = "type"
	SequenceObject ObjectKind = "sequence"
	FunctionObject ObjectKind = "function"
	// TriggerFunctionObject is a function as triggers run it. It has no parameters, so no other has its name.
	TriggerFunctionObject ObjectKind = "trigger function"
	CollationObject       ObjectKind = "collation"
)

// Operations on the objects that the model does not keep.
type (
	// DropObjects drops what depends on some objects, as CASCADE does.
	DropObjects struct {
		Objects []Object
		// Overloaded is set when another object has the same name, so that a mention may mean either.
		Overloaded bool
	}

	// MoveObject gives an object a new name or schema, wherever it is mentioned.
	MoveObject struct {
		Object Object
		To     schema.Name
	}

	// OwnSequence ties a sequence to a column, or with no Column to none.
	OwnSequence struct {
		Sequence, Table schema.Name
		Column          string
	}
)

func (DropObjects) op() {}
func (MoveObject) op()  {}
func (OwnSequence) op() {}

func (op DropObjects) apply(e *Editor, _ schema.Name) error {
	for _, object := range op.Objects {
		object = e.canonical(object)
		if op.Overloaded && e.isMentioned(object) {
			return fmt.Errorf("more than one %s is called %s, so what CASCADE drops cannot be known; "+
				"read the database live or from a dump", object.Kind, object.Name.Name)
		}
		e.dropDependents(object)
	}
	return nil
}

func (op MoveObject) apply(e *Editor, _ schema.Name) error {
	e.moveObject(e.canonical(op.Object), op.To)
	if op.Object.Kind == CollationObject {
		e.renameCollation(op.Object.Name.Name, op.To.Name)
	}
	return nil
}

// isMentioned reports whether a table or a domain names an object.
func (e *Editor) isMentioned(object Object) bool {
	for _, user := range e.tablesUsing(object) {
		if slices.Contains(e.objectsOfTable(user.table), object) {
			return true
		}
	}
	return len(e.domainsUsing(object)) > 0
}

// dropDependents drops the columns, defaults, checks, indexes, triggers and domains that need an object.
func (e *Editor) dropDependents(object Object) {
	if object.Kind == SequenceObject {
		e.disown(object.Name)
	}
	for _, user := range e.tablesUsing(object) {
		e.dropDependentsIn(user, object)
	}

	for _, at := range e.domainsUsing(object) {
		domain := &e.catalog.Types[at]
		if domain.Kind == schema.Range || e.isOfType(domain.Base, object) || e.mentions(domain.Default, object) {
			e.dropType(at, true)
			continue
		}
		domain.Fields = slices.DeleteFunc(slices.Clone(domain.Fields), func(field schema.Field) bool {
			return e.isOfType(field.Type, object)
		})
		domain.Checks = slices.DeleteFunc(slices.Clone(domain.Checks), func(check schema.Constraint) bool {
			return e.mentions(check.Expression, object)
		})
	}
}

func (e *Editor) dropDependentsIn(user *entry, object Object) {
	table := e.writable(user)
	for _, column := range slices.Clone(table.Columns) {
		hasCollation := object == e.collationOf(&column)
		if hasCollation || e.isOfType(column.Type, object) || e.mentions(column.Generated, object) {
			drop := DropColumn{Name: column.Name, Cascade: true}
			_ = drop.applyTo(e, table) // it may have gone with an earlier one
		}
	}
	for i := range table.Columns {
		if e.mentions(table.Columns[i].Default, object) {
			table.Columns[i].Default = ""
		}
	}

	table.Constraints = slices.DeleteFunc(table.Constraints, func(constraint schema.Constraint) bool {
		return e.mentions(constraint.Expression, object)
	})
	table.Indexes = slices.DeleteFunc(table.Indexes, func(index schema.Index) bool {
		inPart := func(part schema.IndexPart) bool { return e.mentions(part.Expression, object) }
		return e.mentions(index.Where, object) || slices.ContainsFunc(index.Parts, inPart)
	})
	table.Triggers = slices.DeleteFunc(table.Triggers, func(trigger schema.Trigger) bool {
		return user.lineage.functions[trigger.Name] == object
	})
}

// moveObject rewrites each mention of an object.
func (e *Editor) moveObject(object Object, to schema.Name) {
	moved := e.canonical(Object{Kind: object.Kind, Name: to})
	rewrite := func(text *string) { *text = e.moveMentions(*text, object, moved.Name) }

	for _, user := range e.tablesUsing(object) {
		table := e.writable(user)
		eachExpression(table, rewrite)
		for i := range table.Columns {
			column := &table.Columns[i]
			column.Type = e.moveType(column.Type, object, moved.Name)
			if e.collationOf(column) == object {
				column.Collation = to.Name
			}
		}
		for trigger, function := range user.lineage.functions {
			if function == object {
				user.lineage.functions[trigger] = moved
			}
		}
	}

	for _, at := range e.domainsUsing(object) {
		domain := &e.catalog.Types[at]
		domain.Base = e.moveType(domain.Base, object, moved.Name)
		rewrite(&domain.Default)
		domain.Checks = slices.Clone(domain.Checks)
		for i := range domain.Checks {
			rewrite(&domain.Checks[i].Expression)
		}
		domain.Fields = slices.Clone(domain.Fields)
		for i := range domain.Fields {
			domain.Fields[i].Type = e.moveType(domain.Fields[i].Type, object, moved.Name)
		}
		e.indexDomain(at)
	}

	if owner := e.objects.sequenceOwners[object.Name]; owner != nil && object.Kind == SequenceObject {
		column := owner.lineage.sequences[object.Name]
		e.disown(object.Name)
		e.own(owner, column, moved.Name)
	}
}
