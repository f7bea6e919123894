package differential

import (
	"fmt"
	"slices"
	"strings"
)

type mysqlKind int

const (
	// mysqlInt is the zero value, and the kind that foreign keys join.
	mysqlInt mysqlKind = iota
	mysqlString
	mysqlOther
)

type mysqlColumn struct {
	name string
	kind mysqlKind
}

func (t *mysqlTable) columnAt(name string) int {
	return slices.IndexFunc(t.columns, func(c mysqlColumn) bool { return c.name == name })
}

func (w *mysqlWriter) newColumn(t *mysqlTable) mysqlColumn {
	kinds := []mysqlKind{mysqlInt, mysqlInt, mysqlString, mysqlString, mysqlOther}
	column := mysqlColumn{kind: kinds[w.IntN(len(kinds))]}
	for range 5 {
		column.name = w.pick("a", "b", "c", "d", "a_2", "begin", "end", "comment", "order", "key", "source", "period",
			"first", "after", "charset", "engine", "my col", "x;y", "Né", "2fa", "camelCase")
		if t.columnAt(column.name) < 0 {
			break
		}
	}
	return column
}

// column picks a column, and seldom the first, which keys and partitions need.
func (w *mysqlWriter) column(t *mysqlTable) mysqlColumn {
	return t.columns[max(w.IntN(len(t.columns)), w.IntN(min(2, len(t.columns))))]
}

// columnOfKind names a column of the kind, if there is one.
func (w *mysqlWriter) columnOfKind(t *mysqlTable, kind mysqlKind) string {
	fitting := without(t.columns, func(c mysqlColumn) bool { return c.kind != kind })
	if len(fitting) == 0 {
		return "id"
	}
	return w.mention(fitting[w.IntN(len(fitting))])
}

// mention names a column, now and then in another letter case.
func (w *mysqlWriter) mention(column mysqlColumn) string {
	if len(column.name) == 1 && w.chance(8) {
		return strings.ToUpper(column.name)
	}
	return w.quote(column.name)
}

// definition writes what follows a column's name.
func (w *mysqlWriter) definition(t *mysqlTable, column mysqlColumn, mayHaveKey bool) string {
	var text string
	switch column.kind {
	case mysqlInt:
		text = w.intDefinition(t)
	case mysqlString:
		text = w.stringDefinition()
	default:
		text = w.otherDefinition()
	}
	text = sentence(text, w.maybe(3, "INVISIBLE"), w.maybe(8, "COMMENT "+w.nastyString()))
	if !mayHaveKey || column.kind == mysqlOther {
		return text
	}

	if w.chance(8) {
		t.indexes = append(t.indexes, column.name)
		text += " " + w.pick("UNIQUE", "UNIQUE KEY")
	}
	if column.kind == mysqlInt && w.chance(10) {
		t.checks = append(t.checks, w.madeUpCheck(t))
		text += " CHECK (" + w.quote(column.name) + " > 0)"
	}
	if column.kind == mysqlInt && w.chance(6) {
		text += " " + w.reference(t)
	}
	return text
}

func (w *mysqlWriter) nullability() string { return w.pick("", "", "NULL", "NOT NULL") }

func (w *mysqlWriter) intDefinition(t *mysqlTable) string {
	if w.chance(6) {
		return fmt.Sprintf("int %s (%s + 1) %s", w.pick("AS", "GENERATED ALWAYS AS"), w.columnOfKind(t, mysqlInt), w.pick("", "VIRTUAL", "STORED"))
	}
	name := w.pick("int", "int", "INT", "integer", "int(11)", "int", w.pick("bigint", "smallint unsigned", "int(5) zerofill", "BOOLEAN"))
	return sentence(name, w.nullability(), w.maybe(25, "DEFAULT "+w.pick("0", "1", "'5'", "TRUE", "(1 + 2)")))
}

func (w *mysqlWriter) stringDefinition() string {
	name := w.pick("varchar(5)", "varchar(10)", "VARCHAR(40)", "character varying(100)", "char(10)", "char(20)")
	return sentence(name, w.maybe(25, w.pick(w.charset(), w.charset(), "BINARY", "CHARACTER SET binary")), w.nullability(),
		w.maybe(25, "DEFAULT "+w.pick("''", "'a;b'", `'it''s'`, `'a\'b'`, `"q"`, "'-- x'", "'/*'", `'\\'`)))
}

func (w *mysqlWriter) otherDefinition() string {
	choices := []string{
		"decimal(10,2) DEFAULT 1.5", "numeric", "DEC(5) unsigned", "double DEFAULT -1", "float(30)", "real",
		"date DEFAULT '2020-01-02'", "datetime(3)", "datetime DEFAULT now()", "time", "year",
		"timestamp NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP", "datetime(6) ON UPDATE now(6)", "timestamp",
		"text", "serial", "tinytext", "mediumtext " + w.charset(), "text(100)", "LONG", "longtext", "nvarchar(7)",
		"blob", "varbinary(9)", "binary(4)", "bit(3) DEFAULT b'101'", "bit DEFAULT 0", "json",
		"enum('a','b;','it''s') DEFAULT 'a'", "set('x','y') " + w.charset(), "point",
	}
	if w.isMariaDB {
		return w.pick(append(choices, "uuid", "inet6")...)
	}
	return w.pick(append(choices, "point NOT NULL SRID 4326", "geometry /*!80003 SRID 0 */")...)
}

func (w *mysqlWriter) nastyString() string {
	return w.pick(`'plain'`, `'it''s; ok'`, `'a\'); DROP TABLE t; -- '`, `"say ""x"";"`, `'ends in \\'`, `'/* open'`, `'*/ # $$'`,
		"'two\nDELIMITER lines'", `'ALTER TABLE t DROP id'`, "'back`tick'", `'größe 表'`)
}

// key writes an index or a constraint, as CREATE TABLE and ADD have it.
func (w *mysqlWriter) key(t *mysqlTable) string {
	return w.oneOf(
		option{5, func() string { return w.index(t) }},
		option{2, func() string { return w.check(t) }},
		option{3, func() string { return w.foreignKey(t) }},
	)
}

func (w *mysqlWriter) index(t *mysqlTable) string {
	first := w.column(t)
	name := w.maybe(50, w.pick("k1", "k2", "k3", "begin", first.name))
	if name == "" {
		t.indexes = append(t.indexes, first.name, first.name+"_2")
	} else {
		t.indexes = append(t.indexes, name)
		name = w.quote(name)
	}

	if w.chance(1) {
		return sentence("FULLTEXT", w.pick("", "KEY"), name, "("+w.columnOfKind(t, mysqlString)+")")
	}
	kind := w.pick("KEY", "INDEX", "KEY", "UNIQUE", "UNIQUE KEY", "UNIQUE INDEX", "CONSTRAINT UNIQUE", "CONSTRAINT "+w.freshName("uq")+" UNIQUE")
	return sentence(kind, name, w.maybe(5, "USING BTREE"), w.indexParts(t, first), w.maybe(8, w.pick("COMMENT 'k;'", "USING BTREE")))
}

func (w *mysqlWriter) indexParts(t *mysqlTable, first mysqlColumn) string {
	parts := []string{w.indexPart(first)}
	if second := w.column(t); second != first && w.chance(45) {
		parts = append(parts, w.indexPart(second))
	}
	if !w.isMariaDB && w.chance(4) {
		parts = slices.Insert(parts, w.IntN(2), "(("+w.columnOfKind(t, mysqlInt)+" * 2))")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func (w *mysqlWriter) indexPart(column mysqlColumn) string {
	part := w.mention(column)
	if column.kind == mysqlString && w.chance(35) {
		part += w.pick("(3)", "(5)", "(10)")
	}
	return sentence(part, w.maybe(8, "DESC"))
}

// constraintName writes CONSTRAINT and a new name, or less. It adds the name that is likely to result to a list.
func (w *mysqlWriter) constraintName(names *[]string, prefix, madeUp string) string {
	if w.chance(50) {
		*names = append(*names, madeUp)
		return w.maybe(15, "CONSTRAINT")
	}
	name := w.freshName(prefix)
	*names = append(*names, name)
	return "CONSTRAINT " + name
}

func (w *mysqlWriter) madeUpCheck(t *mysqlTable) string {
	if w.isMariaDB {
		return fmt.Sprint("CONSTRAINT_", len(t.checks)+1)
	}
	return fmt.Sprint(t.name, "_chk_", len(t.checks)+1)
}

func (w *mysqlWriter) check(t *mysqlTable) string {
	number := w.columnOfKind(t, mysqlInt)
	condition := w.pick(number+" > 0", number+" IN (1, 2)", number+" <= "+w.columnOfKind(t, mysqlInt), w.columnOfKind(t, mysqlString)+" <> 'a;'")
	text := sentence(w.constraintName(&t.checks, "ck", w.madeUpCheck(t)), "CHECK ("+condition+")")
	if w.isMariaDB {
		return text
	}
	return sentence(text, w.maybe(15, w.pick("NOT ENFORCED", "ENFORCED")))
}

func (w *mysqlWriter) foreignKey(t *mysqlTable) string {
	name := w.constraintName(&t.foreignKeys, "fk", fmt.Sprint(t.name, "_ibfk_", len(t.foreignKeys)+1))
	return sentence(name, "FOREIGN KEY", w.onMariaDB(5, "IF NOT EXISTS"), w.maybe(15, w.freshName("fx")), "("+w.columnOfKind(t, mysqlInt)+")",
		w.reference(t))
}

func (w *mysqlWriter) reference(child *mysqlTable) string {
	parent := child
	if len(w.tables) > 0 {
		parent = w.table()
	}
	name := w.nameOf(parent)
	if parent.database == child.database && w.chance(70) {
		name = w.quote(parent.name)
	}
	return sentence("REFERENCES", name, "(id)",
		w.maybe(25, "ON DELETE "+w.pick("CASCADE", "SET NULL", "RESTRICT")), w.maybe(15, "ON UPDATE "+w.pick("CASCADE", "NO ACTION")))
}
