package differential

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// postgresWriter writes one history for PostgreSQL. Its methods write statements with no semicolon, unless they say otherwise.
type postgresWriter struct {
	dice
	postgresPicture
	lastNumber int
}

var defaultSearchPath = []string{publicSchema}

func newPostgresWriter(d dice) *postgresWriter {
	return &postgresWriter{dice: d, postgresPicture: postgresPicture{schemas: []string{publicSchema}, path: defaultSearchPath}}
}

// number is new each time.
func (w *postgresWriter) number() int {
	w.lastNumber++
	return w.lastNumber
}

func (w *postgresWriter) history() []string {
	var statements []string
	for range w.IntN(3) {
		statements = append(statements, w.createSchema()+";")
	}
	for range w.IntN(4) {
		statements = append(statements, w.createObject()+";")
	}
	for range 8 + w.IntN(16) {
		if w.chance(6) {
			statements = append(statements, w.transaction()...)
		} else {
			statements = append(statements, w.step())
		}
	}
	return statements
}

// step writes something whole, with its semicolon.
func (w *postgresWriter) step() string {
	if len(w.tables) == 0 {
		return w.createTable() + ";"
	}
	return w.oneOf(
		option{80, func() string { return w.statement() + ";" }},
		option{5, w.setPath},
		option{6, w.serverCode},
		option{4, w.clientCode},
		option{5, w.noise},
	)
}

func (w *postgresWriter) statement() string {
	if len(w.tables) == 0 {
		return w.createTable()
	}
	return w.oneOf(
		option{10, w.createTable},
		option{5, w.createLike},
		option{3, w.createFromQuery},
		option{4, w.createChild},
		option{7, w.partitionStatement},
		option{2, w.createTemporary},
		option{30, w.alterTable},
		option{9, w.renameStatement},
		option{7, w.indexStatement},
		option{3, w.dropTable},
		option{4, w.createObject},
		option{8, w.changeObject},
		option{2, w.schemaStatement},
		option{6, w.publicationStatement},
		option{5, w.triggerStatement},
		option{2, w.comment},
	)
}

// undone writes something whose effect will not last.
func (w *postgresWriter) undone(write func() string) string {
	before := w.clone()
	text := write()
	w.postgresPicture = before
	return text
}

func (w *postgresWriter) transaction() []string {
	before := w.clone()
	statements := []string{w.pick("BEGIN;", "BEGIN WORK;", "START TRANSACTION;", "BEGIN ISOLATION LEVEL SERIALIZABLE;")}
	hasLocalPath := w.chance(30)
	if hasLocalPath {
		statements = append(statements, "SET LOCAL search_path = "+w.newPath()+";")
	}
	for range 1 + w.IntN(3) {
		statements = append(statements, w.oneOf(option{6, w.step}, option{1, w.savepoint}))
	}

	if w.chance(35) {
		w.postgresPicture = before
		return append(statements, w.pick("ROLLBACK;", "ABORT;", "ROLLBACK WORK;"))
	}
	if hasLocalPath {
		w.path = before.path
	}
	return append(statements, w.pick("COMMIT;", "COMMIT;", "END;", "COMMIT AND CHAIN; ROLLBACK;"))
}

func (w *postgresWriter) savepoint() string {
	if w.chance(30) {
		return "SAVEPOINT s;\n" + w.statement() + ";\nRELEASE s;"
	}
	return "SAVEPOINT s;\n" + w.undone(w.statement) + ";\nROLLBACK TO " + w.maybe(50, "SAVEPOINT ") + "s;"
}

// newPath names a schema that does not exist only at its end. A file cannot show that a schema was not there before it.
func (w *postgresWriter) newPath() string {
	w.path = slices.Clone(w.schemas)
	w.Shuffle(len(w.path), reflect.Swapper(w.path))
	w.path = w.path[:1+w.IntN(len(w.path))]
	if slices.Contains(w.path, publicSchema) && w.chance(15) {
		w.path = append(w.path, "absent")
	}
	return w.maybe(15, `"$user", `) + w.list(w.path)
}

func (w *postgresWriter) list(names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, w.quote(name))
	}
	return strings.Join(quoted, ", ")
}

// setPath writes its semicolon.
func (w *postgresWriter) setPath() string {
	return w.oneOf(
		option{6, func() string {
			return sentence("SET", w.maybe(15, "SESSION"), "search_path", w.pick("=", "TO"), w.newPath())
		}},
		option{2, func() string {
			return "SELECT pg_catalog.set_config('search_path', " + postgresLiteral(w.newPath()) + ", false)"
		}},
		option{1, func() string {
			w.path = []string{anyOf(w.dice, w.schemas)}
			return "SET SCHEMA " + postgresLiteral(w.path[0])
		}},
		option{2, func() string {
			w.path = defaultSearchPath
			return w.pick("RESET search_path", "SET search_path TO DEFAULT", "RESET ALL")
		}},
	) + ";"
}

func (w *postgresWriter) createSchema() string {
	name := preferred(w.dice, postgresSchemaNames, func(name string) bool { return !slices.Contains(w.schemas, name) })
	exists := slices.Contains(w.schemas, name)
	if !exists {
		w.schemas = append(w.schemas, name)
	}
	if exists || w.chance(30) {
		return "CREATE SCHEMA IF NOT EXISTS " + w.quote(name)
	}
	return "CREATE SCHEMA " + w.quote(name)
}

func (w *postgresWriter) schemaStatement() string {
	if len(w.schemas) == 1 || w.chance(30) {
		return w.createSchema()
	}
	name := anyOf(w.dice, w.schemas[1:])
	other := preferred(w.dice, postgresSchemaNames, func(other string) bool { return other != name })
	if !slices.Contains(w.schemas, other) && w.chance(50) {
		return w.renameSchema(name, other)
	}

	w.schemas = without(w.schemas, func(other string) bool { return other == name })
	w.tables = without(w.tables, func(table *postgresTable) bool { return table.schema == name })
	w.objects = without(w.objects, func(object *postgresObject) bool { return object.schema == name })
	return sentence("DROP SCHEMA", w.maybe(30, "IF EXISTS"), w.quote(name), "CASCADE")
}

func (w *postgresWriter) renameSchema(from, to string) string {
	w.schemas[slices.Index(w.schemas, from)] = to
	for _, table := range w.tables {
		if table.schema == from {
			table.schema = to
		}
	}
	for _, object := range w.objects {
		if object.schema == from {
			object.schema = to
		}
	}
	return fmt.Sprintf("ALTER SCHEMA %s RENAME TO %s", w.quote(from), w.quote(to))
}
