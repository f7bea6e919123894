package differential

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// mysqlWriter writes one history for MySQL or MariaDB. It keeps a rough picture of the tables,
// only so that the server accepts most statements. Nothing is compared with that picture.
type mysqlWriter struct {
	dice
	isMariaDB    bool
	hasSecondDB  bool
	database     string
	tables       []*mysqlTable
	lastNameUsed int
}

type mysqlTable struct {
	database, name string
	columns        []mysqlColumn
	// These hold the names that it may have.
	indexes, checks, foreignKeys, triggers []string
	// partitionMethod is RANGE, LIST, HASH or "".
	partitionMethod string
}

func newMySQLWriter(d dice, isMariaDB bool) *mysqlWriter {
	return &mysqlWriter{dice: d, isMariaDB: isMariaDB, database: firstDatabase}
}

func (w *mysqlWriter) history() []string {
	var statements []string
	if w.chance(25) {
		w.hasSecondDB = true
		statements = append(statements, sentence("CREATE", w.pick("DATABASE", "SCHEMA"), secondDatabase, w.maybe(60, w.charset()))+";")
	}
	statements = append(statements, w.createTable()+";")
	for range 6 + w.IntN(12) {
		statements = append(statements, w.oneOf(
			option{80, func() string { return w.statement() + ";" }},
			option{10, w.indirectStatement},
			option{4, w.trigger},
			option{6, w.noise},
		))
	}
	return statements
}

// statement writes DDL with no delimiter.
func (w *mysqlWriter) statement() string {
	if len(w.tables) == 0 {
		return w.createTable()
	}
	return w.oneOf(
		option{10, w.createTable},
		option{5, w.copyTable},
		option{2, w.createTemporary},
		option{50, w.alterTable},
		option{6, w.alterPartitions},
		option{6, w.indexStatement},
		option{6, w.renameTables},
		option{3, w.dropTable},
		option{1, w.dropTrigger},
		option{5, w.databaseStatement},
	)
}

// onMariaDB is maybe, for what MySQL does not have.
func (w *mysqlWriter) onMariaDB(percent int, text string) string {
	if !w.isMariaDB {
		return ""
	}
	return w.maybe(percent, text)
}

var needsQuotes = regexp.MustCompile(`[^\pL\d_]|^(order|key)$`)

func (w *mysqlWriter) quote(name string) string {
	if needsQuotes.MatchString(name) || w.chance(20) {
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return name
}

// freshName is for the things whose names are unique in a database.
func (w *mysqlWriter) freshName(prefix string) string {
	w.lastNameUsed++
	return fmt.Sprint(prefix, w.lastNameUsed)
}

func (w *mysqlWriter) table() *mysqlTable {
	if len(w.tables) == 0 {
		return &mysqlTable{database: w.database, name: "t", columns: []mysqlColumn{{name: "id"}}}
	}
	return w.tables[w.IntN(len(w.tables))]
}

func (w *mysqlWriter) nameOf(t *mysqlTable) string {
	if t.database != w.database || w.hasSecondDB && w.chance(20) {
		return t.database + "." + w.quote(t.name)
	}
	return w.quote(t.name)
}

// newTable names a table, mostly by a name that is free.
func (w *mysqlWriter) newTable() *mysqlTable {
	t := &mysqlTable{database: w.database}
	if w.hasSecondDB {
		t.database = w.pick(firstDatabase, secondDatabase)
	}
	for range 3 {
		t.name = w.pick("t", "u", "v", "orders", "Orders", "begin", "end", "order", "my table", "größe", "t_2")
		if !w.exists(t) {
			break
		}
	}
	return t
}

func (w *mysqlWriter) exists(t *mysqlTable) bool {
	return slices.ContainsFunc(w.tables, func(o *mysqlTable) bool { return o.database == t.database && o.name == t.name })
}

func (w *mysqlWriter) remember(t *mysqlTable) {
	if !w.exists(t) {
		w.tables = append(w.tables, t)
	}
}

func (w *mysqlWriter) createWords() string {
	if w.isMariaDB && w.chance(8) {
		return "CREATE OR REPLACE TABLE"
	}
	return sentence(w.pick("CREATE TABLE", "create table"), w.maybe(15, "IF NOT EXISTS"))
}

func (w *mysqlWriter) createTable() string {
	t := w.newTable()
	text := sentence(w.createWords(), w.nameOf(t), w.tableBody(t))
	w.remember(t)
	return text
}

func (w *mysqlWriter) tableBody(t *mysqlTable) string {
	t.columns = []mysqlColumn{{name: "id"}}
	items := []string{"id int " + w.pick("PRIMARY KEY", "NOT NULL AUTO_INCREMENT PRIMARY KEY", "KEY", "NOT NULL", "UNIQUE")}
	isPartitioned := w.chance(12)
	for range 2 + w.IntN(4) {
		column := w.newColumn(t)
		items = append(items, w.quote(column.name)+" "+w.definition(t, column, !isPartitioned))
		t.columns = append(t.columns, column)
	}

	partitioning := ""
	if isPartitioned {
		partitioning = w.partitioning(t)
	} else {
		for range w.IntN(4) {
			items = slices.Insert(items, len(items)-w.IntN(2), w.key(t))
		}
	}
	separator := w.pick(", ", ",\n", ", -- it's; here\n  ", ", /* ; ' */ ", ", # don't\n")
	return sentence("("+strings.Join(items, separator)+")", w.maybe(40, w.tableOption()), w.maybe(20, w.tableOption()), partitioning)
}

func (w *mysqlWriter) charset() string {
	return w.pick("CHARACTER SET latin1", "CHARSET utf8mb4", "CHARSET utf8", "CHARACTER SET gbk", "CHARACTER SET ascii",
		"COLLATE latin1_bin", "COLLATE utf8mb4_unicode_ci", "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
}

func (w *mysqlWriter) tableOption() string {
	return w.pick(w.charset(), "DEFAULT "+w.charset(), "DEFAULT CHARSET=latin1", "ENGINE=InnoDB", "ENGINE = innodb",
		w.pick("ENGINE=MyISAM", "engine myisam", "ROW_FORMAT=DYNAMIC"), "COMMENT "+w.nastyString(), "AUTO_INCREMENT=7", "STATS_PERSISTENT=0")
}

func (w *mysqlWriter) copyTable() string {
	model := w.table()
	t := w.newTable()
	t.columns = slices.Clone(model.columns)
	from := w.nameOf(model)
	some := w.quote(w.column(model).name)

	body := w.pick("LIKE "+from, "LIKE "+from, "(LIKE "+from+")", "AS SELECT * FROM "+from, "SELECT * FROM "+from+" WHERE 1 = 0",
		"AS SELECT id, "+some+" FROM "+from, "(extra int NOT NULL DEFAULT 1, KEY (id)) "+w.charset()+" SELECT * FROM "+from+" LIMIT 0",
		"(id bigint, extra text) AS SELECT x."+some+" AS other, x.id FROM "+from+" x")
	if strings.Contains(body, "LIKE") {
		t.indexes = slices.Clone(model.indexes)
		t.partitionMethod = model.partitionMethod
	}
	text := sentence(w.createWords(), w.nameOf(t), body)
	w.remember(t)
	return text
}

// createTemporary mostly hides a table, which the later statements then miss.
func (w *mysqlWriter) createTemporary() string {
	t := w.table()
	if w.chance(25) {
		t = w.newTable()
		t.columns = []mysqlColumn{{name: "id"}}
		w.remember(t)
	}
	body := w.pick("(id int, a text)", "(id bigint PRIMARY KEY, b int)", "LIKE "+w.nameOf(w.table()), "SELECT * FROM "+w.nameOf(w.table()))
	return sentence("CREATE TEMPORARY TABLE", w.maybe(20, "IF NOT EXISTS"), w.nameOf(t), body)
}

func (w *mysqlWriter) dropTable() string {
	t := w.table()
	if w.chance(25) {
		return sentence("DROP TEMPORARY TABLE", w.maybe(50, "IF EXISTS"), w.nameOf(t))
	}
	w.tables = without(w.tables, func(other *mysqlTable) bool { return other == t })
	return w.pick("DROP TABLE "+w.nameOf(t), "DROP TABLE IF EXISTS absent, "+w.nameOf(t), "DROP TABLES "+w.nameOf(t)+" CASCADE")
}

// rename gives a table a new name, and returns that.
func (w *mysqlWriter) rename(t *mysqlTable) string {
	to := w.newTable()
	if !w.exists(to) {
		t.database = to.database
		t.name = to.name
	}
	return w.nameOf(to)
}

func (w *mysqlWriter) renameTables() string {
	a := w.table()
	b := w.table()
	from := w.nameOf(a)
	if w.isMariaDB && w.chance(25) {
		return sentence("ALTER TABLE", from, w.renameAction(a))
	}
	if a == b || w.chance(40) {
		return sentence("RENAME", w.pick("TABLE", "TABLES"), w.onMariaDB(20, "IF EXISTS"), from, "TO", w.rename(a))
	}

	text := fmt.Sprintf("RENAME TABLE %s TO aside, %s TO %[1]s, aside TO %[2]s", from, w.nameOf(b))
	aside := *a
	a.database = b.database
	a.name = b.name
	b.database = aside.database
	b.name = aside.name
	return text
}

func (w *mysqlWriter) databaseStatement() string {
	if !w.hasSecondDB {
		return sentence("ALTER", w.pick("DATABASE", "SCHEMA"), w.maybe(30, "DEFAULT"), w.charset())
	}
	name := w.pick(firstDatabase, secondDatabase)
	return w.oneOf(
		option{6, func() string {
			w.database = name
			return "USE " + name
		}},
		option{3, func() string { return sentence("ALTER DATABASE", w.maybe(70, name), w.charset()) }},
		option{1, func() string { return sentence("CREATE DATABASE IF NOT EXISTS", name, w.charset()) }},
		option{1, func() string {
			w.tables = without(w.tables, func(t *mysqlTable) bool { return t.database == secondDatabase })
			w.database = firstDatabase
			if w.isMariaDB && w.chance(50) {
				return fmt.Sprintf("USE %s; CREATE OR REPLACE DATABASE %s", firstDatabase, secondDatabase)
			}
			return fmt.Sprintf("USE %s; DROP DATABASE IF EXISTS %s; CREATE DATABASE %[2]s", firstDatabase, secondDatabase)
		}},
	)
}
