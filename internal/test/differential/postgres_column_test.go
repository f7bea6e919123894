package differential

import (
	"fmt"
	"slices"
)

// This file writes columns, constraints and expressions.

var postgresTypes = map[postgresKind][]string{
	pgNumber: {"int", "integer", "int8", "smallint", "numeric(10,2)", "decimal(12)", "numeric", "double precision", "float4"},
	pgText:   {"text", "varchar(20)", "character varying(200)", "varchar", "char(30)"},
	pgTime:   {"timestamp", "timestamptz", "timestamp(3) with time zone", "date"},
	pgOther:  {"boolean", "uuid", "jsonb", "bytea", "int[]", "text ARRAY", "interval", "bit varying(8)", "time(0)", "inet"},
}

// column picks one that is not id, where it can.
func (w *postgresWriter) column(table *postgresTable) postgresColumn {
	return preferred(w.dice, table.columns, func(column postgresColumn) bool { return column.name != "id" })
}

func (w *postgresWriter) freeColumnName(table *postgresTable) string {
	return preferred(w.dice, postgresColumnNames, func(name string) bool {
		return !slices.ContainsFunc(table.columns, func(column postgresColumn) bool { return column.name == name })
	})
}

func (w *postgresWriter) columnType() (postgresKind, string) {
	if userType := w.objectOf(pgEnum, pgDomain); userType != nil && w.chance(30) {
		if w.chance(15) {
			return pgOther, w.refer(userType.postgresName) + "[]"
		}
		return userType.kind, w.refer(userType.postgresName)
	}
	kind := anyOf(w.dice, []postgresKind{pgNumber, pgNumber, pgText, pgText, pgTime, pgOther})
	return kind, w.pick(postgresTypes[kind]...) + w.collation(kind)
}

func (w *postgresWriter) collation(kind postgresKind) string {
	if kind != pgText {
		return ""
	}
	if own := w.objectOf(pgCollation); own != nil && w.chance(40) {
		return " COLLATE " + w.refer(own.postgresName)
	}
	return w.maybe(10, w.pick(` COLLATE "C"`, ` COLLATE pg_catalog."POSIX"`, ` COLLATE "default"`))
}

// columnDefinition adds the column to the picture.
func (w *postgresWriter) columnDefinition(table *postgresTable) string {
	kind, declared := w.columnType()
	column := postgresColumn{name: w.freeColumnName(table), kind: kind}
	table.columns = append(table.columns, column)

	words := []string{w.quote(column.name), declared, w.maybe(30, w.pick("NOT NULL", "NOT NULL", "NULL"))}
	switch {
	case kind == pgNumber && w.chance(12):
		words = append(words, "GENERATED ALWAYS AS ("+w.computed("id")+") STORED")
	case w.chance(35):
		words = append(words, "DEFAULT "+w.value(kind))
	}
	if w.chance(12) {
		words = append(words, w.constraintName(table, column.name+"_check")+w.check(column))
	}
	if table.method == "" && w.chance(10) {
		words = append(words, w.constraintName(table, column.name+"_key")+"UNIQUE")
	}
	if declared == "int" && w.chance(60) {
		words = append(words, w.references(table, column))
	}
	return sentence(words...)
}

func (w *postgresWriter) computed(operand string) string {
	if function := w.objectOf(pgFunction); function != nil && w.chance(50) {
		return w.refer(function.postgresName) + "(" + operand + ")"
	}
	return operand + w.pick(" * 2", " + 1")
}

func (w *postgresWriter) value(kind postgresKind) string {
	switch kind {
	case pgNumber:
		if sequence := w.objectOf(pgSequence); sequence != nil && w.chance(50) {
			return "nextval(" + postgresLiteral(w.refer(sequence.postgresName)) + w.maybe(30, "::regclass") + ")"
		}
		return w.pick("0", "1", "-1", "42", w.computed("3"))
	case pgText:
		return w.pick("''", "'x'", "'it''s'", "'DROP TABLE t; --'", "'begin'::text", "NULL")
	case pgTime:
		return w.pick("now()", "CURRENT_TIMESTAMP", "CURRENT_DATE")
	case pgEnum:
		return w.pick("'new'", "'done'")
	case pgDomain:
		return "5"
	default:
		return "NULL"
	}
}

func (w *postgresWriter) condition(column postgresColumn) string {
	name := w.quote(column.name)
	switch column.kind {
	case pgNumber:
		return w.pick(name+" > 0", name+" BETWEEN 1 AND 99", name+" IN (1, 2)", name+" <> id", w.computed(name)+" < 1000")
	case pgText:
		return w.pick(name+" <> ''", "length("+name+") < 10", name+" <> 'ALTER TABLE t; )'", name+" LIKE 'a%'")
	case pgEnum:
		return name + " <> 'done'"
	default:
		return name + " IS NOT NULL"
	}
}

func (w *postgresWriter) check(column postgresColumn) string {
	return "CHECK (" + w.condition(column) + ")" + w.maybe(8, " NO INHERIT")
}

// constraintName writes a CONSTRAINT clause and a space, or leaves the name to the server, whose choice it guesses.
func (w *postgresWriter) constraintName(table *postgresTable, usualEnding string) string {
	if w.chance(65) {
		table.constraints = append(table.constraints, table.name+"_"+usualEnding)
		return ""
	}
	name := fmt.Sprint(w.pick("k", "Key"), w.number())
	table.constraints = append(table.constraints, name)
	return "CONSTRAINT " + w.quote(name) + " "
}

// references is empty if no table has a key to refer to.
func (w *postgresWriter) references(table *postgresTable, column postgresColumn) string {
	parent := w.keyedTable()
	if parent == nil {
		return ""
	}
	return w.constraintName(table, column.name+"_fkey") + w.referenceTo(parent)
}

func (w *postgresWriter) keyedTable() *postgresTable {
	keyed := without(w.tables, func(table *postgresTable) bool { return !table.hasPrimaryKey || table.schema == temporarySchema })
	if len(keyed) == 0 {
		return nil
	}
	return anyOf(w.dice, keyed)
}

func (w *postgresWriter) referenceTo(parent *postgresTable) string {
	return sentence("REFERENCES", w.refer(parent.postgresName), w.maybe(50, "(id)"),
		w.maybe(35, "ON DELETE "+w.pick("CASCADE", "SET NULL", "RESTRICT", "NO ACTION")),
		w.maybe(15, "ON UPDATE "+w.pick("CASCADE", "SET DEFAULT")), w.deferral())
}

func (w *postgresWriter) deferral() string {
	return w.maybe(10, w.pick("DEFERRABLE", "DEFERRABLE INITIALLY DEFERRED", "INITIALLY DEFERRED", "NOT DEFERRABLE"))
}

func (w *postgresWriter) tableConstraint(table *postgresTable) string {
	column := w.column(table)
	quoted := w.quote(column.name)
	parent := w.keyedTable()
	switch {
	case !table.hasPrimaryKey && w.chance(35):
		table.hasPrimaryKey = true
		return w.constraintName(table, "pkey") + sentence("PRIMARY KEY", w.pick("(id)", "(id)", "(id, "+quoted+")"), w.deferral())
	case parent != nil && w.chance(30):
		return w.constraintName(table, "id_fkey") + "FOREIGN KEY (id) " + w.referenceTo(parent)
	case w.chance(50):
		return w.constraintName(table, column.name+"_check") + w.check(column)
	case w.chance(10):
		return w.constraintName(table, column.name+"_excl") + "EXCLUDE USING btree (" + quoted + " WITH =)"
	case w.chance(15):
		return w.constraintName(table, "id_"+column.name+"_key") + "UNIQUE (id) INCLUDE (" + quoted + ")"
	}
	return w.constraintName(table, "id_"+column.name+"_key") + sentence("UNIQUE (id, "+quoted+")", w.deferral())
}
