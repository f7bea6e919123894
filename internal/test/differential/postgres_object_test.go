package differential

import (
	"fmt"
	"slices"
)

// This file writes what tables depend on, and what hangs on them: types, sequences, functions, triggers and publications.

// newObject adds one to the picture, and spells its name.
func (w *postgresWriter) newObject(kind postgresKind, names []string) string {
	name, spelled := w.newName(names)
	w.objects = append(w.objects, &postgresObject{postgresName: name, kind: kind})
	return spelled
}

func (w *postgresWriter) createObject() string {
	return w.oneOf(
		option{12, w.createType},
		option{3, func() string { return "CREATE SEQUENCE " + w.newObject(pgSequence, postgresSequenceNames) }},
		option{1, func() string {
			return "CREATE COLLATION " + w.newObject(pgCollation, postgresCollationNames) + ` FROM "C"`
		}},
		option{2, func() string {
			name := w.newObject(pgFunction, postgresFunctionNames)
			return "CREATE FUNCTION " + name + "(x double precision) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 2'"
		}},
		option{2, w.createTriggerFunction},
	)
}

func (w *postgresWriter) createTriggerFunction() string {
	name := w.newObject(pgTriggerFunction, postgresFunctionNames)
	return "CREATE OR REPLACE FUNCTION " + name + "() RETURNS trigger LANGUAGE plpgsql AS $t$ BEGIN RETURN NEW; END $t$"
}

func (w *postgresWriter) createType() string {
	if w.chance(55) {
		labels := w.pick("'new', 'done'", "'new', 'open', 'done'", "'done', 'it''s', 'new', 'DROP TABLE t;'")
		return fmt.Sprintf("CREATE TYPE %s AS ENUM (%s)", w.newObject(pgEnum, postgresTypeNames), labels)
	}

	base := w.pick("int", "numeric(8,2)", "bigint")
	if other := w.objectOf(pgDomain); other != nil && w.chance(30) {
		base = w.refer(other.postgresName)
	}
	return sentence("CREATE DOMAIN", w.newObject(pgDomain, postgresTypeNames), w.maybe(70, "AS"), base,
		w.maybe(25, "DEFAULT 1"), w.maybe(25, "NOT NULL"), w.maybe(50, w.domainCheck()))
}

func (w *postgresWriter) domainCheck() string {
	return sentence(w.maybe(40, "CONSTRAINT "+w.pick("positive", "small")), "CHECK ("+w.pick("VALUE > 0", w.computed("VALUE")+" < 100")+")")
}

var postgresKindWords = map[postgresKind]string{
	pgEnum: "TYPE", pgDomain: "DOMAIN", pgSequence: "SEQUENCE", pgCollation: "COLLATION",
	pgFunction: "FUNCTION", pgTriggerFunction: "FUNCTION",
}

var postgresKindNames = map[postgresKind][]string{
	pgEnum: postgresTypeNames, pgDomain: postgresTypeNames, pgSequence: postgresSequenceNames,
	pgCollation: {"bytewise", "plain"}, pgFunction: postgresFunctionNames, pgTriggerFunction: postgresFunctionNames,
}

func (w *postgresWriter) changeObject() string {
	if len(w.objects) == 0 {
		return w.createObject()
	}
	object := anyOf(w.dice, w.objects)
	word := postgresKindWords[object.kind]
	name := w.refer(object.postgresName)
	switch {
	case w.chance(25):
		w.objects = without(w.objects, func(other *postgresObject) bool { return other == object })
		return sentence("DROP", word, w.maybe(25, "IF EXISTS"), name, w.maybe(90, "CASCADE"))
	case w.chance(20):
		object.postgresName = w.freeName(object.schema, postgresKindNames[object.kind])
		return sentence("ALTER", word, name, "RENAME TO", w.quote(object.name))
	case w.chance(20):
		object.schema = anyOf(w.dice, w.schemas)
		return sentence("ALTER", word, name, "SET SCHEMA", w.quote(object.schema))
	}
	return sentence("ALTER", word, name, w.objectChange(object))
}

func (w *postgresWriter) objectChange(object *postgresObject) string {
	switch object.kind {
	case pgEnum:
		label := fmt.Sprintf("'v%d'", w.number())
		return w.pick("ADD VALUE "+label, "ADD VALUE "+label+w.pick(" BEFORE", " AFTER")+" 'new'",
			"ADD VALUE IF NOT EXISTS 'open'", "RENAME VALUE 'done' TO "+label)
	case pgDomain:
		check := w.pick("positive", "small", w.quote(object.name+"_check"))
		return w.pick("SET NOT NULL", "DROP NOT NULL", "SET DEFAULT 2", "DROP DEFAULT", "ADD "+w.domainCheck(),
			"DROP CONSTRAINT IF EXISTS "+check, "RENAME CONSTRAINT "+check+" TO bounded")
	case pgSequence:
		table := w.table()
		return w.pick("RESTART WITH 5", "OWNED BY NONE", "OWNED BY "+w.refer(table.postgresName)+"."+w.quote(w.column(table).name))
	default:
		return "OWNER TO CURRENT_USER"
	}
}

func (w *postgresWriter) triggerStatement() string {
	table := preferred(w.dice, w.tables, func(table *postgresTable) bool { return len(table.triggers) > 0 })
	if len(table.triggers) == 0 || w.chance(30) {
		return w.createTrigger(w.table())
	}

	name := anyOf(w.dice, table.triggers)
	on := w.refer(table.postgresName)
	return w.pick(
		sentence("ALTER TABLE", on, w.pick("DISABLE", "ENABLE"), "TRIGGER", w.pick(name, "USER", "ALL")),
		sentence("ALTER TABLE", on, "ENABLE", w.pick("ALWAYS", "REPLICA"), "TRIGGER", name),
		sentence("ALTER TRIGGER", name, "ON", on, "RENAME TO", w.pick("stamp", "guard", "history")),
		sentence("DROP TRIGGER", w.maybe(40, "IF EXISTS"), name, "ON", on),
	)
}

func (w *postgresWriter) createTrigger(table *postgresTable) string {
	first := ""
	if w.objectOf(pgTriggerFunction) == nil {
		first = w.createTriggerFunction() + ";"
	}
	name := w.pick("stamp", "guard", "history")
	table.triggers = append(table.triggers, name)

	head := sentence("CREATE", w.maybe(25, "OR REPLACE"), "TRIGGER", name, w.pick("BEFORE", "AFTER"))
	if w.chance(10) {
		head = "CREATE CONSTRAINT TRIGGER " + name + " AFTER"
	}
	events := w.pick("INSERT", "UPDATE", "INSERT OR UPDATE OR DELETE", "DELETE OR INSERT", "UPDATE OF "+w.quote(w.column(table).name))
	level := w.pick("FOR EACH ROW", "FOR EACH ROW", "FOR EACH STATEMENT")
	if events == "UPDATE" && w.chance(50) {
		level = "FOR EACH ROW WHEN (NEW." + w.quote(w.column(table).name) + " IS NOT NULL)"
	}
	return sentence(first, head, events, "ON", w.refer(table.postgresName), level,
		"EXECUTE", w.pick("FUNCTION", "PROCEDURE"), w.refer(w.objectOf(pgTriggerFunction).postgresName)+"()")
}

func (w *postgresWriter) publicationStatement() string {
	free := preferred(w.dice, postgresPublishingNames, func(name string) bool { return !slices.Contains(w.publications, name) })
	if len(w.publications) == 0 || w.chance(20) {
		w.publications = append(w.publications, free)
		members := w.pick("FOR "+w.published(), "FOR "+w.published(), "FOR "+w.published()+", "+w.published(), "FOR ALL TABLES", "")
		return sentence("CREATE PUBLICATION", w.quote(free), members, w.maybe(40, "WITH "+w.publicationOptions()))
	}

	at := w.IntN(len(w.publications))
	name := w.quote(w.publications[at])
	switch {
	case w.chance(8):
		w.publications = slices.Delete(w.publications, at, at+1)
		return sentence("DROP PUBLICATION", w.maybe(40, "IF EXISTS"), name)
	case w.chance(8):
		w.publications[at] = free
		return sentence("ALTER PUBLICATION", name, "RENAME TO", w.quote(free))
	}
	return sentence("ALTER PUBLICATION", name, w.pick("ADD "+w.published(), "ADD "+w.published(), "SET "+w.published(),
		"DROP TABLE "+w.refer(w.table().postgresName), "SET "+w.publicationOptions()))
}

func (w *postgresWriter) published() string {
	if w.chance(15) {
		return "TABLES IN SCHEMA " + w.pick(w.quote(anyOf(w.dice, w.schemas)), "CURRENT_SCHEMA")
	}
	table := w.table()
	return sentence("TABLE", w.maybe(20, "ONLY"), w.refer(table.postgresName),
		w.maybe(20, "(id, "+w.quote(w.column(table).name)+")"), w.maybe(20, "WHERE ("+w.condition(w.column(table))+")"))
}

func (w *postgresWriter) publicationOptions() string {
	return w.pick("(publish = 'insert')", "(publish = 'insert, update, delete')", "(publish_via_partition_root = true)",
		"(publish_via_partition_root = false)", "(publish = 'update,truncate', publish_via_partition_root)")
}
