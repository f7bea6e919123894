package differential

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
)

// withDelimiter writes a statement that has semicolons of its own.
func (w *mysqlWriter) withDelimiter(statement string) string {
	delimiter := w.pick("//", ";;", "$$", "|")
	return fmt.Sprintf("%s %s\n%s %[2]s\nDELIMITER ;", w.pick("DELIMITER", "delimiter"), delimiter, statement)
}

// indirectStatement writes DDL that runs, or does not, by way of a comment, a routine or a prepared statement.
func (w *mysqlWriter) indirectStatement() string {
	return w.oneOf(
		option{3, w.inVersionComment},
		option{3, w.prepared},
		option{3, w.inProcedure},
		option{1, func() string {
			return w.pick("SET foreign_key_checks = 1; ", w.onMariaDB(100, "SET STATEMENT lock_wait_timeout = 5 FOR ")) + w.statement() + ";"
		}},
	)
}

func (w *mysqlWriter) inVersionComment() string {
	statement := w.statement()
	// Comments do not nest, and in one that is skipped a quote does not hide its end.
	if strings.ContainsAny(statement, "*#;") {
		return statement + ";"
	}
	opening := w.pick("/*!", "/*!40101", "/*!50503", "/*!80000", "/*!90900", "/*M!", "/*M!100100", "/*M!130000", "/*")
	return opening + " " + statement + " */;"
}

// singleStatement writes DDL that a routine or a prepared statement can hold.
func (w *mysqlWriter) singleStatement() string {
	return w.oneOf(option{6, w.alterTable}, option{1, w.createTable}, option{1, w.indexStatement}, option{1, w.renameTables})
}

func (w *mysqlWriter) prepared() string {
	text := mysql.Literal(w.singleStatement())
	const run = " PREPARE s FROM @ddl; EXECUTE s; DEALLOCATE PREPARE s;"
	choices := []string{
		"PREPARE s FROM " + text + "; EXECUTE s;",
		"SET @ddl = " + text + ";" + run,
		"SET @ddl := " + text + ";" + run,
		"SELECT " + text + " INTO @ddl;" + run,
		"SET @unused = " + text + ";",
	}
	if w.isMariaDB {
		choices = append(choices, "EXECUTE IMMEDIATE "+text+";")
	}
	return w.pick(choices...)
}

func (w *mysqlWriter) inProcedure() string {
	name := w.freshName("p")
	body := "BEGIN\n" + w.maybe(30, "DECLARE n int DEFAULT 0;\n") + w.singleStatement() + ";\nEND"
	definition := w.withDelimiter(sentence("CREATE", w.maybe(20, "DEFINER=CURRENT_USER"), "PROCEDURE", name+"()", body))
	return definition + w.maybe(75, "\nCALL "+name+w.pick("();", ";")) + w.maybe(50, "\nDROP PROCEDURE "+name+";")
}

func (w *mysqlWriter) trigger() string {
	t := w.table()
	name := w.pick("g1", "g2", "g3", "begin")
	t.triggers = append(t.triggers, name)
	if t.database != w.database {
		name = t.database + "." + name
	}
	head := sentence("CREATE", w.onMariaDB(20, "OR REPLACE"), w.maybe(20, "DEFINER=`root`@`localhost`"), "TRIGGER", w.maybe(20, "IF NOT EXISTS"),
		name, w.pick("BEFORE", "AFTER"), w.pick("INSERT", "UPDATE"), "ON", w.nameOf(t), "FOR EACH ROW")

	value := "NEW." + w.quote(w.column(t).name)
	if w.chance(50) {
		return head + " SET @seen = " + value + ";"
	}
	return w.withDelimiter(head + " BEGIN\nIF " + value + " IS NULL THEN SET @seen = CASE WHEN 1 THEN 'end;' END; END IF;\nEND")
}

func (w *mysqlWriter) dropTrigger() string {
	t := w.table()
	return sentence("DROP TRIGGER", w.maybe(50, "IF EXISTS"), w.known(t, t.triggers))
}

// noise writes statements that must change nothing, except for a table of notes.
func (w *mysqlWriter) noise() string {
	const notes = "CREATE TABLE IF NOT EXISTS notes (n int, body text CHARSET utf8mb4); "
	table := w.nameOf(w.table())
	view := w.freshName("view")
	return w.pick(
		notes+"INSERT INTO notes VALUES (1, "+w.nastyString()+"),\n(2, "+w.nastyString()+");",
		notes+"INSERT INTO notes SET body = "+w.nastyString()+"; UPDATE notes SET n = n--1;",
		"SELECT "+w.nastyString()+" AS `begin`;",
		"-- DROP TABLE "+table+";\n# it's\nDO 0;",
		"START TRANSACTION; DELETE FROM "+table+"; ROLLBACK;",
		"BEGIN; TRUNCATE "+table+"; COMMIT;",
		"LOCK TABLES "+table+" WRITE; UNLOCK TABLES;",
		"CREATE VIEW "+view+" AS SELECT 1 AS one;"+w.maybe(50, " RENAME TABLE "+view+" TO "+view+"_old;"),
		"SET NAMES utf8mb4; SET @@session.lock_wait_timeout = 9, @n = 1;",
		"ANALYZE TABLE "+table+";",
		w.withDelimiter("CREATE FUNCTION "+w.freshName("f")+"(begin int) RETURNS int DETERMINISTIC\nBEGIN l: LOOP LEAVE l; END LOOP; RETURN 1; END"),
	)
}
