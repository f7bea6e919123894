package change

import (
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// RenameSchema renames a schema, with all that is in it.
type RenameSchema struct {
	Name, To string
	// Objects are those in it that the model does not keep.
	Objects []Object
}

func (RenameSchema) op() {}

// apply keeps only the defaults, since the model has no list of schemas that DDL made.
func (op CreateSchema) apply(e *Editor, _ schema.Name) error {
	if op.Charset == "" && op.Collation == "" {
		return nil
	}
	if op.Name == "" {
		e.catalog.Charset = op.Charset
	} else {
		e.schemaDefaults[op.Name] = op
	}
	return nil
}

func (op DropSchema) apply(e *Editor, _ schema.Name) error {
	for _, current := range e.tablesIn(op.Name) {
		if current.dropped {
			continue // it has gone with its parent
		}
		if err := (DropTable{}).apply(e, current.table.ID()); err != nil {
			return err
		}
	}
	for _, at := range slices.Sorted(maps.Values(e.typesIn(op.Name))) {
		e.dropType(at, true)
	}
	for _, object := range op.Objects {
		e.dropDependents(e.canonical(object))
	}

	e.republishSchema(op.Name)
	delete(e.schemaDefaults, op.Name)
	return nil
}

func (op RenameSchema) apply(e *Editor, _ schema.Name) error {
	move := func(object Object) {
		e.moveObject(e.canonical(object), schema.Name{Schema: op.To, Name: object.Name.Name})
	}

	for _, current := range e.tablesIn(op.Name) {
		for _, sequence := range slices.Collect(maps.Keys(current.lineage.sequences)) {
			move(Object{Kind: SequenceObject, Name: sequence})
		}
		rename := RenameTable{To: schema.Name{Schema: op.To}}
		if err := rename.apply(e, current.table.ID()); err != nil {
			return err
		}
	}
	for _, at := range slices.Sorted(maps.Values(e.typesIn(op.Name))) {
		e.renameType(at, schema.Name{Schema: op.To, Name: e.catalog.Types[at].Name})
	}
	for _, object := range op.Objects {
		move(object)
	}

	e.republishSchema(op.Name, op.To)
	if at := slices.Index(e.catalog.Schemas, op.Name); at >= 0 {
		e.catalog.Schemas = slices.Clone(e.catalog.Schemas)
		e.catalog.Schemas[at] = op.To
	}
	return nil
}

// pinReference gives a new foreign key the schema of the table that it finds, where a bare name otherwise means the default one.
func (e *Editor) pinReference(key *schema.Constraint) {
	if key.References == nil || key.References.Table.Schema != "" || e.engine.DefaultSchema == "" {
		return
	}
	if parent := e.find(key.References.Table); parent != nil {
		key.References = new(*key.References)
		key.References.Table.Schema = parent.table.Schema
	}
}

func (e *Editor) mayReferTo(reference *schema.Reference, parent schema.Name) bool {
	if e.engine.DefaultSchema == "" {
		return mayBeSameTable(reference.Table, parent)
	}
	return reference.Table.Name == parent.Name && e.engine.sameSchema(reference.Table.Schema, parent.Schema)
}
