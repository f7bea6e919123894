package differential

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// alterTable writes its actions in one order, and gives them to the server in any.
func (w *mysqlWriter) alterTable() string {
	t := w.table()
	name := w.nameOf(t)
	var actions []string
	for range 1 + w.IntN(2)*w.IntN(4) {
		actions = append(actions, strings.Split(w.action(t), actionBreak)...)
	}
	w.Shuffle(len(actions), reflect.Swapper(actions))
	return sentence("ALTER TABLE", w.onMariaDB(5, "IF EXISTS"), name, strings.Join(actions, w.pick(", ", ",\n  ")))
}

// actionBreak parts the actions that are written together.
const actionBreak = "\x00"

func (w *mysqlWriter) action(t *mysqlTable) string {
	on := func(write func(*mysqlTable) string) func() string { return func() string { return write(t) } }
	return w.oneOf(
		option{16, on(w.addColumn)},
		option{8, on(w.dropColumn)},
		option{12, on(w.modifyColumn)},
		option{10, on(w.renameColumn)},
		option{7, on(w.reuseColumnName)},
		option{6, on(w.alterColumn)},
		option{18, func() string { return "ADD " + w.key(t) }},
		option{10, on(w.dropKey)},
		option{4, on(w.alterKey)},
		option{3, on(w.replacePrimaryKey)},
		option{5, w.tableOption},
		option{3, func() string {
			return "CONVERT TO CHARACTER SET " + w.pick("latin1", "utf8mb4", "utf8mb4 COLLATE utf8mb4_bin", "utf8", "gbk", "DEFAULT")
		}},
		option{3, func() string {
			if w.isMariaDB && w.chance(85) { // it can mishandle a rename among other actions, and the reader then gives up
				return w.addColumn(t)
			}
			return w.renameAction(t)
		}},
		option{2, func() string { return w.pick("ALGORITHM=COPY", "LOCK=DEFAULT", "FORCE", "DISABLE KEYS") }},
	)
}

func (w *mysqlWriter) renameAction(t *mysqlTable) string {
	return sentence("RENAME", w.pick("", "TO", "AS"), w.rename(t))
}

func (w *mysqlWriter) position(t *mysqlTable) string {
	return w.maybe(30, w.pick("FIRST", "AFTER "+w.mention(w.column(t)), "AFTER "+w.mention(w.column(t))))
}

func (w *mysqlWriter) addColumn(t *mysqlTable) string {
	column := w.newColumn(t)
	optional := w.onMariaDB(15, "IF NOT EXISTS")
	if optional != "" && w.chance(50) {
		column.name = w.column(t).name
	}
	definition := w.quote(column.name) + " " + w.definition(t, column, true)
	place := w.position(t)
	if t.columnAt(column.name) < 0 {
		t.columns = append(t.columns, column)
	}
	if w.chance(8) {
		return sentence("ADD", w.maybe(50, "COLUMN"), "("+definition+", "+w.freshName("n")+" int)")
	}
	return sentence("ADD", w.maybe(50, "COLUMN"), optional, definition, place)
}

// actionOn writes the start of an action on a column. With IF EXISTS, the column may be one that does not exist.
func (w *mysqlWriter) actionOn(t *mysqlTable, verb string) (text string, column mysqlColumn) {
	column = w.column(t)
	optional := w.onMariaDB(15, "IF EXISTS")
	if optional != "" && w.chance(50) {
		column = w.newColumn(t)
	}
	if !strings.HasSuffix(verb, "COLUMN") {
		verb = sentence(verb, w.maybe(50, "COLUMN"))
	}
	return sentence(verb, optional, w.mention(column)), column
}

func (t *mysqlTable) replaceColumn(old mysqlColumn, with ...mysqlColumn) {
	if at := t.columnAt(old.name); at >= 0 && len(t.columns)+len(with) > 1 {
		t.columns = slices.Replace(t.columns, at, at+1, with...)
	}
}

func (w *mysqlWriter) dropColumn(t *mysqlTable) string {
	text, column := w.actionOn(t, "DROP")
	t.replaceColumn(column)
	return text
}

func (w *mysqlWriter) modifyColumn(t *mysqlTable) string {
	text, column := w.actionOn(t, "MODIFY")
	if w.chance(30) {
		column.kind = w.newColumn(t).kind
	}
	t.replaceColumn(column, column)
	return sentence(text, w.definition(t, column, true), w.position(t))
}

func (w *mysqlWriter) renameColumn(t *mysqlTable) string {
	verb := w.pick("CHANGE", "RENAME COLUMN")
	text, column := w.actionOn(t, verb)
	renamed := mysqlColumn{name: w.newColumn(t).name, kind: column.kind}
	t.replaceColumn(column, renamed)
	if verb == "CHANGE" {
		return sentence(text, w.quote(renamed.name), w.definition(t, renamed, true), w.position(t))
	}
	return sentence(text, "TO", w.quote(renamed.name))
}

// reuseColumnName writes actions of which one takes a name that another gives up.
func (w *mysqlWriter) reuseColumnName(t *mysqlTable) string {
	a := w.column(t)
	b := w.column(t)
	move := func(from, to mysqlColumn) string {
		if w.chance(50) {
			return sentence("RENAME COLUMN", w.mention(from), "TO", w.quote(to.name))
		}
		return sentence("CHANGE", w.mention(from), w.quote(to.name), w.definition(t, from, false), w.position(t))
	}
	add := sentence("ADD", w.quote(a.name), w.definition(t, a, false), w.position(t))
	drop := "DROP " + w.mention(a)

	fresh := mysqlColumn{name: w.newColumn(t).name, kind: a.kind}
	switch choice := w.IntN(5); {
	case choice == 0:
		t.columns = append(t.columns, fresh)
		return move(a, fresh) + actionBreak + add
	case choice == 1 || a == b:
		return drop + actionBreak + add
	case choice == 2:
		t.replaceColumn(b)
		return drop + actionBreak + move(b, a)
	case choice == 3:
		t.replaceColumn(b, fresh)
		return move(a, fresh) + actionBreak + move(b, a)
	}
	return move(a, b) + actionBreak + move(b, a)
}

func (w *mysqlWriter) alterColumn(t *mysqlTable) string {
	changes := []string{"SET DEFAULT 7", "SET DEFAULT '8'", "DROP DEFAULT", "SET DEFAULT NULL"}
	if !w.isMariaDB {
		changes = append(changes, "SET INVISIBLE", "SET VISIBLE")
	}
	return sentence("ALTER", w.maybe(50, "COLUMN"), w.columnOfKind(t, mysqlKind(w.IntN(2))), w.pick(changes...))
}

// known picks one of the names, or one that is likely to exist.
func (w *mysqlWriter) known(t *mysqlTable, names []string) string {
	if len(names) == 0 {
		return w.quote(w.column(t).name)
	}
	return w.quote(w.pick(names...))
}

func (w *mysqlWriter) dropKey(t *mysqlTable) string {
	optional := w.onMariaDB(20, "IF EXISTS")
	return w.oneOf(
		option{1 + len(t.indexes), func() string {
			return sentence("DROP", w.pick("INDEX", "KEY", "INDEX", "CONSTRAINT"), optional, w.known(t, t.indexes))
		}},
		option{2 * len(t.foreignKeys), func() string {
			return sentence("DROP", w.pick("FOREIGN KEY", "FOREIGN KEY", "CONSTRAINT"), optional, w.known(t, t.foreignKeys))
		}},
		option{2 * len(t.checks), func() string {
			if w.isMariaDB {
				return sentence("DROP CONSTRAINT", optional, w.known(t, t.checks))
			}
			return sentence("DROP", w.pick("CHECK", "CONSTRAINT"), w.known(t, t.checks))
		}},
	)
}

func (w *mysqlWriter) alterKey(t *mysqlTable) string {
	index := w.known(t, slices.Concat(t.indexes, t.foreignKeys))
	other := w.known(t, t.indexes)
	choices := []string{
		sentence("RENAME", w.pick("INDEX", "KEY"), index, "TO", w.freshName("k")),
		fmt.Sprintf("RENAME INDEX %s TO %s%sRENAME INDEX %[2]s TO %[1]s", index, other, actionBreak),
		fmt.Sprintf("DROP INDEX %s%sADD INDEX %[1]s %[3]s", index, actionBreak, w.indexParts(t, w.column(t))),
	}
	if w.isMariaDB {
		return w.pick(append(choices, "ALTER INDEX "+index+" IGNORED", "ADD INDEX IF NOT EXISTS "+index+" (id)")...)
	}
	return w.pick(append(choices, "ALTER INDEX "+index+" INVISIBLE", "ALTER CHECK "+w.known(t, t.checks)+w.pick(" NOT ENFORCED", " ENFORCED"))...)
}

func (w *mysqlWriter) replacePrimaryKey(t *mysqlTable) string {
	drop := w.pick("DROP PRIMARY KEY", "DROP PRIMARY KEY", "DROP INDEX `PRIMARY`")
	add := sentence("ADD", w.maybe(30, "CONSTRAINT pk"), "PRIMARY KEY", w.pick("(id, "+w.indexPart(w.column(t))+")", w.indexParts(t, w.column(t))))
	return w.pick(drop, add, drop+actionBreak+add)
}

func (w *mysqlWriter) indexStatement() string {
	t := w.table()
	if w.chance(35) {
		return sentence("DROP INDEX", w.onMariaDB(30, "IF EXISTS"), w.known(t, t.indexes), "ON", w.nameOf(t))
	}
	name := w.pick("k1", "k2", "k4", "end")
	t.indexes = append(t.indexes, name)
	return sentence("CREATE", w.onMariaDB(15, "OR REPLACE"), w.maybe(40, "UNIQUE"), "INDEX", w.onMariaDB(15, "IF NOT EXISTS"), name,
		w.maybe(10, "USING BTREE"), "ON", w.nameOf(t), w.indexParts(t, w.column(t)), w.maybe(10, "ALGORITHM=COPY"))
}

func (w *mysqlWriter) partitioning(t *mysqlTable) string {
	t.partitionMethod = w.pick("RANGE", "RANGE", "LIST", "HASH")
	key := w.pick("(id)", "COLUMNS (id)", "(`id`)", "(id DIV 2)")
	switch t.partitionMethod {
	case "RANGE":
		return sentence("PARTITION BY RANGE", key, w.maybe(15, "SUBPARTITION BY HASH (id) SUBPARTITIONS 2"),
			"(PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN (20) ENGINE = InnoDB"+
				w.maybe(40, ", PARTITION p2 VALUES LESS THAN (MAXVALUE)")+")")
	case "LIST":
		return "PARTITION BY LIST " + key + " (PARTITION p0 VALUES IN (1, 2), PARTITION p1 VALUES IN (-3, 4)" +
			w.onMariaDB(30, ", PARTITION p2 DEFAULT") + ")"
	}
	return sentence("PARTITION BY", w.pick("HASH (id)", "KEY (id)", "LINEAR HASH (id)", "KEY ()"),
		w.pick("PARTITIONS 2", "PARTITIONS 3", "", "(PARTITION p0, PARTITION p1)"))
}

func (w *mysqlWriter) alterPartitions() string {
	t := w.table()
	for range 3 {
		if t.partitionMethod == "" {
			t = w.table()
		}
	}
	start := "ALTER TABLE " + w.nameOf(t) + " "
	if t.partitionMethod == "" || w.chance(10) {
		return start + sentence(w.maybe(20, w.addColumn(t)), w.partitioning(t))
	}

	name := w.freshName("q")
	some := w.pick("p0", "p1", "P1", "p2")
	choices := []string{"TRUNCATE PARTITION " + some, "ANALYZE PARTITION p0, p1", "REMOVE PARTITIONING"}
	switch t.partitionMethod {
	case "RANGE":
		choices = append(choices, "DROP PARTITION "+some,
			fmt.Sprintf("ADD PARTITION (PARTITION %s VALUES LESS THAN (%d))", name, 100+w.lastNameUsed),
			fmt.Sprintf("REORGANIZE PARTITION p0 INTO (PARTITION %s VALUES LESS THAN (5), PARTITION p0 VALUES LESS THAN (10))", name),
			"REORGANIZE PARTITION p0, p1 INTO (PARTITION p1 VALUES LESS THAN (20))")
	case "LIST":
		choices = append(choices, "DROP PARTITION "+some,
			fmt.Sprintf("ADD PARTITION (PARTITION %s VALUES IN (%d))", name, 100+w.lastNameUsed),
			"REORGANIZE PARTITION p0, p1 INTO (PARTITION p0 VALUES IN (1), PARTITION p1 VALUES IN (2, 4, 9))")
	default:
		choices = append(choices, "ADD PARTITION PARTITIONS 2", "COALESCE PARTITION 1", "ADD PARTITION (PARTITION "+name+")")
	}
	return start + w.pick(choices...)
}
