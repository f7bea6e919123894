package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// relation is the namespace of tables, views, sequences and indexes.
const relation change.ObjectKind = "relation"

// registry knows which schema has which names, as far as the script made them. The editor
// keeps no views, sequences or functions, and gets the changes of a block only at its end.
type registry struct {
	// schemas is true for those that were created, and false for those that were dropped.
	schemas map[string]bool
	names   map[string]map[localName]*named
	// outsideDefault holds the names that a relation outside the default schema has had.
	outsideDefault map[string]bool
}

type localName struct {
	kind change.ObjectKind
	name string
}

// named is an object that has a name.
type named struct {
	dropped bool
	// table is that of an index, which goes with it.
	table *named
	// indexes are the names that a table's indexes have had.
	indexes []string
	// signatures are the parameter lists of a function's overloads.
	signatures []string
}

func newRegistry() registry {
	return registry{
		schemas:        map[string]bool{},
		names:          map[string]map[localName]*named{},
		outsideDefault: map[string]bool{},
	}
}

func (r *registry) get(kind change.ObjectKind, name schema.Name) *named {
	found := r.names[cmp.Or(name.Schema, defaultSchema)][localName{kind, name.Name}]
	if found == nil || found.dropped || found.table != nil && found.table.dropped {
		return nil
	}
	return found
}

// put enters an object, or with nil frees its name.
func (r *registry) put(kind change.ObjectKind, name schema.Name, object *named) {
	schemaName := cmp.Or(name.Schema, defaultSchema)
	if r.names[schemaName] == nil {
		r.names[schemaName] = map[localName]*named{}
	}
	r.names[schemaName][localName{kind, name.Name}] = object
	if object != nil && object.table != nil {
		object.table.indexes = append(object.table.indexes, name.Name)
	}

	if kind == relation && schemaName != defaultSchema && schemaName != temporarySchema {
		r.outsideDefault[name.Name] = true
	}
}

// add enters an object, unless it is there.
func (r *registry) add(kind change.ObjectKind, name schema.Name) {
	if r.get(kind, name) == nil {
		r.put(kind, name, &named{})
	}
}

func (r *registry) drop(kind change.ObjectKind, name schema.Name) {
	if object := r.get(kind, name); object != nil {
		object.dropped = true
	}
}

// move renames an object. An empty part of the new name stays as it is. A table takes its indexes to a new schema.
func (r *registry) move(kind change.ObjectKind, from, to schema.Name) {
	object := r.get(kind, from)
	if object == nil {
		return
	}
	r.put(kind, from, nil)
	r.put(kind, schema.Name{Schema: cmp.Or(to.Schema, from.Schema), Name: cmp.Or(to.Name, from.Name)}, object)
	if to.Schema == "" {
		return
	}

	indexes := object.indexes
	object.indexes = nil // each enters its name again as it moves
	for _, name := range indexes {
		index := schema.Name{Schema: from.Schema, Name: name}
		if found := r.get(relation, index); found != nil && found.table == object {
			r.move(relation, index, schema.Name{Schema: to.Schema})
		}
	}
}

// objectsIn lists all that a schema has, in order.
func (r *registry) objectsIn(schemaName string) []change.Object {
	var objects []change.Object
	for local := range r.names[schemaName] {
		name := schema.Name{Schema: schemaName, Name: local.name}
		if r.get(local.kind, name) != nil {
			objects = append(objects, change.Object{Kind: local.kind, Name: name})
		}
	}
	slices.SortFunc(objects, func(a, b change.Object) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name.Name, b.Name.Name))
	})
	return objects
}

// madeUpSuffixes end the names of the indexes and sequences that the server names.
var madeUpSuffixes = []string{"_pkey", "_key", "_idx", "_excl", "_seq"}

// mayHaveMadeUp reports whether a name is one that the server would make for a table in that schema.
func (r *registry) mayHaveMadeUp(name schema.Name) bool {
	unnumbered := strings.TrimRight(name.Name, "0123456789")
	if !slices.ContainsFunc(madeUpSuffixes, func(suffix string) bool { return strings.HasSuffix(unnumbered, suffix) }) {
		return false
	}
	for end, c := range unnumbered {
		if c == '_' && r.get(relation, schema.Name{Schema: name.Schema, Name: unnumbered[:end]}) != nil {
			return true
		}
	}
	return false
}

func (r *registry) mayHaveRelation(name schema.Name) bool {
	return r.get(relation, name) != nil || r.mayHaveMadeUp(name)
}

// isOnlyElsewhere reports whether a relation is not in the schema that a statement means, but in one that the
// editor would settle for. That suits a statement which would otherwise fail, and not one with IF EXISTS.
func (r *registry) isOnlyElsewhere(name schema.Name) bool {
	switch {
	case r.mayHaveRelation(name):
		return false
	case name.Schema == "":
		return r.outsideDefault[name.Name]
	}
	return r.mayHaveRelation(schema.Name{Name: name.Name})
}

// follow enters the relations that a change makes, renames or drops.
func (r *registry) follow(c change.Change) {
	switch op := c.Op.(type) {
	case change.CreateTable:
		r.add(relation, c.Table)
		for _, key := range op.Table.Constraints {
			r.addKey(c.Table, key)
		}
	case change.Declare:
		r.add(relation, c.Table)
	case change.Attach:
		r.add(relation, op.Child)
	case change.DropTable:
		r.drop(relation, c.Table)
	case change.RenameTable:
		r.move(relation, c.Table, op.To)
	case change.AddIndex:
		r.addIndex(c.Table, op.Index.Name)
	case change.AddConstraint:
		r.addKey(c.Table, op.Constraint)
	case change.DropKey:
		if index := (schema.Name{Schema: c.Table.Schema, Name: op.Name}); r.isIndex(index) {
			r.drop(relation, index)
		}
	case change.AlterKey:
		if index := (schema.Name{Schema: c.Table.Schema, Name: op.Name}); op.To != "" && r.isIndex(index) {
			r.move(relation, index, schema.Name{Name: op.To})
		} else if op.To != "" && c.Table.Name == "" {
			r.put(relation, schema.Name{Schema: index.Schema, Name: op.To}, &named{table: &named{}})
		}
	}
}

func (r *registry) isIndex(name schema.Name) bool {
	found := r.get(relation, name)
	return found != nil && found.table != nil
}

func (r *registry) addKey(table schema.Name, key schema.Constraint) {
	if key.Kind != schema.Check && key.Kind != schema.ForeignKey {
		r.addIndex(table, key.Name)
	}
}

func (r *registry) addIndex(table schema.Name, name string) {
	index := schema.Name{Schema: table.Schema, Name: name}
	if name != "" && r.get(relation, index) == nil {
		r.put(relation, index, &named{table: r.get(relation, table)})
	}
}
