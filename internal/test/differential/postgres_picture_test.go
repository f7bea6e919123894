package differential

import (
	"regexp"
	"slices"
	"strings"
)

const (
	publicSchema    = "public"
	temporarySchema = "pg_temp"
)

// The names are few, so that they meet again in other schemas, and after a drop or a rename.
var (
	postgresSchemaNames = []string{"app", "Sales"}
	postgresTableNames  = []string{
		"orders", "items", "Users", "order", "log", "t", "events", "line item", "заказ", "commit", "part", "copy",
		"a_table_whose_name_is_so_long_that_the_names_of_its_keys_are_cut",
	}
	postgresColumnNames = []string{
		"a", "b", "c", "qty", "name", "begin", "end", "Total", "type", "key", "value", "drop table;", `x"y`, "période", "if",
	}
	postgresTypeNames       = []string{"mood", "state", "Level", "amount", "code"}
	postgresFunctionNames   = []string{"touch", "audit", "twice"}
	postgresSequenceNames   = []string{"counter", "ids"}
	postgresCollationNames  = []string{"bytewise"}
	postgresPublishingNames = []string{"pub", "Feed", "cdc"}
)

// postgresPicture is a rough picture of a database, kept only so that the server accepts most statements.
// Nothing is compared with it.
type postgresPicture struct {
	schemas, path []string
	tables        []*postgresTable
	objects       []*postgresObject
	publications  []string
}

type postgresName struct{ schema, name string }

type postgresTable struct {
	postgresName
	columns []postgresColumn
	// These hold the names that it may have.
	constraints, indexes, triggers []string
	hasPrimaryKey                  bool
	// method is RANGE, LIST, HASH or "".
	method      string
	parent      postgresName
	isPartition bool
}

// postgresObject is anything in a schema that a table can depend on.
type postgresObject struct {
	postgresName
	kind postgresKind
}

// postgresKind is the kind of an object, or of a column's values.
type postgresKind int

const (
	pgNumber postgresKind = iota
	pgText
	pgTime
	pgOther
	pgEnum
	pgDomain
	pgSequence
	pgCollation
	pgFunction
	pgTriggerFunction
)

type postgresColumn struct {
	name string
	kind postgresKind
}

func (p postgresPicture) clone() postgresPicture {
	copied := postgresPicture{schemas: slices.Clone(p.schemas), path: p.path, publications: slices.Clone(p.publications)}
	for _, table := range p.tables {
		twin := *table
		twin.columns = slices.Clone(table.columns)
		copied.tables = append(copied.tables, &twin)
	}
	for _, object := range p.objects {
		twin := *object
		copied.objects = append(copied.objects, &twin)
	}
	return copied
}

func (p postgresPicture) has(name postgresName) bool {
	return slices.ContainsFunc(p.tables, func(table *postgresTable) bool { return table.postgresName == name }) ||
		slices.ContainsFunc(p.objects, func(object *postgresObject) bool { return object.postgresName == name })
}

// currentSchema is where a bare name is created.
func (p postgresPicture) currentSchema() string {
	for _, name := range p.path {
		if slices.Contains(p.schemas, name) {
			return name
		}
	}
	return ""
}

// isVisible reports whether a bare name finds this one.
func (p postgresPicture) isVisible(name postgresName) bool {
	for _, owner := range slices.Concat([]string{temporarySchema}, p.path) {
		if p.has(postgresName{schema: owner, name: name.name}) {
			return owner == name.schema
		}
	}
	return false
}

func anyOf[T any](d dice, items []T) T { return items[d.IntN(len(items))] }

// preferred picks an item that is wanted if there is one, and otherwise any.
func preferred[T any](d dice, items []T, wanted func(T) bool) T {
	good := without(items, func(item T) bool { return !wanted(item) })
	if len(good) == 0 {
		return anyOf(d, items)
	}
	return anyOf(d, good)
}

func (w *postgresWriter) table() *postgresTable { return anyOf(w.dice, w.tables) }

// objectOf returns nil if there is none of these kinds.
func (w *postgresWriter) objectOf(kinds ...postgresKind) *postgresObject {
	found := without(w.objects, func(object *postgresObject) bool { return !slices.Contains(kinds, object.kind) })
	if len(found) == 0 {
		return nil
	}
	return anyOf(w.dice, found)
}

// freeName picks a name that the schema lacks.
func (w *postgresWriter) freeName(owner string, names []string) postgresName {
	name := preferred(w.dice, names, func(name string) bool { return !w.has(postgresName{schema: owner, name: name}) })
	return postgresName{schema: owner, name: name}
}

// newName picks a schema and a name in it, and spells them for a CREATE.
func (w *postgresWriter) newName(names []string) (postgresName, string) {
	if current := w.currentSchema(); current != "" && w.chance(65) {
		name := w.freeName(current, names)
		return name, w.quote(name.name)
	}
	name := w.freeName(anyOf(w.dice, w.schemas), names)
	return name, w.quote(name.schema) + "." + w.quote(name.name)
}

// refer spells the name of something that exists.
func (w *postgresWriter) refer(name postgresName) string {
	if w.isVisible(name) && w.chance(75) {
		return w.quote(name.name)
	}
	return w.quote(name.schema) + "." + w.quote(name.name)
}

var postgresNeedsQuotes = regexp.MustCompile(`[^\p{Ll}\d_]|^(order|end)$`)

func (w *postgresWriter) quote(name string) string {
	isASCII := len(name) == len([]rune(name))
	switch {
	case postgresNeedsQuotes.MatchString(name) || w.chance(10):
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	case isASCII && w.chance(5):
		return strings.ToUpper(name)
	}
	return name
}

func postgresLiteral(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
