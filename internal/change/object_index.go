package change

import (
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// objectIndex finds types by name, and what depends on an object. Each part is built at the first need,
// which most scripts never have. Users are only added, so one may no longer depend on its object.
type objectIndex struct {
	// types gives each type's place in the catalog, by its schema and then its name.
	types map[string]map[string]int
	// firstPlaces gives the place that a renamed type had at first, by the one that it has now.
	firstPlaces map[int]int
	// renamedChecks gives the place of each renamed domain, by the names of its checks.
	renamedChecks map[schema.Name]int
	// domains gives the places of the domains that use an object.
	domains map[Object][]int

	// tables gives the tables that use an object.
	tables map[Object]*entrySet
	// position is how much of the journal that has read.
	position int

	sequenceOwners map[schema.Name]*entry
}

// schemaObject is the kind under which the index finds the tables of a schema.
const schemaObject ObjectKind = "schema"

// entrySet keeps entries in the order in which they were first added.
type entrySet struct {
	list []*entry
	has  map[*entry]bool
}

func (s *entrySet) add(added *entry) {
	if !s.has[added] {
		put(&s.has, added, true)
		s.list = append(s.list, added)
	}
}

// put sets a key in a map that may be nil.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// tablesUsing returns the tables that use an object, or once did.
func (e *Editor) tablesUsing(object Object) []*entry {
	x := &e.objects
	for _, user := range e.journal.since(&x.position) {
		e.indexTable(user)
	}

	users := x.tables[object]
	if users == nil {
		return nil
	}
	users.list = slices.DeleteFunc(users.list, func(user *entry) bool { return user.dropped })
	return slices.Clone(users.list)
}

func (e *Editor) indexTable(user *entry) {
	used := e.objectsOfTable(user.table)
	used = slices.AppendSeq(used, maps.Values(user.lineage.functions))
	used = append(used, e.canonical(Object{Kind: schemaObject, Name: schema.Name{Schema: user.table.Schema}}))
	for _, object := range used {
		if e.objects.tables[object] == nil {
			put(&e.objects.tables, object, &entrySet{})
		}
		e.objects.tables[object].add(user)
	}
}

// tablesIn returns the tables and partitions of a schema.
func (e *Editor) tablesIn(schemaName string) []*entry {
	once := e.tablesUsing(Object{Kind: schemaObject, Name: schema.Name{Schema: schemaName}})
	return slices.DeleteFunc(once, func(moved *entry) bool { return !e.engine.sameSchema(moved.table.Schema, schemaName) })
}

// objectsOfTable lists what a table's columns and expressions name.
func (e *Editor) objectsOfTable(table *schema.Table) []Object {
	var objects []Object
	for i := range table.Columns {
		column := &table.Columns[i]
		objects = append(objects, e.typeObject(column.Type))
		if column.Collation != "" {
			objects = append(objects, e.collationOf(column))
		}
	}
	eachExpression(table, func(expression *string) { objects = e.appendMentioned(objects, *expression) })
	return objects
}

func (e *Editor) objectsOfDomain(domain *schema.UserType) []Object {
	if domain.Base == "" {
		var objects []Object
		for _, field := range domain.Fields {
			objects = append(objects, e.typeObject(field.Type))
		}
		return objects
	}
	objects := e.appendMentioned([]Object{e.typeObject(domain.Base)}, domain.Default)
	for _, check := range domain.Checks {
		objects = e.appendMentioned(objects, check.Expression)
	}
	return objects
}

// domainsUsing returns the places of the domains that use an object.
func (e *Editor) domainsUsing(object Object) []int {
	if e.objects.domains == nil {
		e.objects.domains = map[Object][]int{}
		for at := range e.catalog.Types {
			e.indexDomain(at)
		}
	}

	places := slices.Compact(slices.Sorted(slices.Values(e.objects.domains[object])))
	return slices.DeleteFunc(places, func(at int) bool {
		return !slices.Contains(e.objectsOfDomain(&e.catalog.Types[at]), object)
	})
}

func (e *Editor) indexDomain(at int) {
	if e.objects.domains == nil {
		return
	}
	for _, object := range e.objectsOfDomain(&e.catalog.Types[at]) {
		e.objects.domains[object] = append(e.objects.domains[object], at)
	}
}

// typesIn gives the places of a schema's enums and domains, by name. The caller may change the map.
func (e *Editor) typesIn(schemaName string) map[string]int {
	if e.objects.types == nil {
		e.objects.types = map[string]map[string]int{}
		for at, userType := range e.catalog.Types {
			e.typesIn(userType.Schema)[userType.Name] = at
		}
	}

	schemaName = e.engine.schemaOrDefault(schemaName)
	if e.objects.types[schemaName] == nil {
		e.objects.types[schemaName] = map[string]int{}
	}
	return e.objects.types[schemaName]
}

// userTypes returns a copy of the enums and domains. A dropped one has left a hole, so that the others keep their places.
func (e *Editor) userTypes() []schema.UserType {
	types := slices.Clone(e.catalog.Types)
	for at, first := range e.objects.firstPlaces {
		types[first] = types[at]
		types[at] = schema.UserType{}
	}
	return slices.DeleteFunc(types, func(userType schema.UserType) bool { return userType.Name == "" })
}

// Has reports whether exactly this schema has an enum or a domain of the name or, for any other kind, a table.
func (e *Editor) Has(object Object) bool {
	if object.Kind == TypeObject {
		return e.typeAt(object.Name) >= 0
	}
	return e.findClash(object.Name) != nil
}

// HasTables reports whether there has been a table.
func (e *Editor) HasTables() bool { return len(e.entries) > 0 }
