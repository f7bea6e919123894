package differential

import (
	"fmt"
	"strings"
)

// This file writes DDL that is run indirectly, and text that only looks like DDL. All of it comes with its semicolon.

// innerStatement is what code runs.
func (w *postgresWriter) innerStatement() string {
	return w.oneOf(
		option{6, w.alterTable}, option{2, w.createTable}, option{2, w.indexStatement}, option{1, w.renameStatement},
		option{1, w.createType}, option{1, w.dropTable},
	)
}

func (w *postgresWriter) block(body string) string {
	return w.oneOf(
		option{5, func() string { return "DO $$ BEGIN " + body + " END $$;" }},
		option{2, func() string {
			return "DO $do$\nDECLARE n int := 0;\nBEGIN\n  " + body + "\nEND;\n$do$ LANGUAGE plpgsql;"
		}},
		option{1, func() string { return "DO LANGUAGE 'plpgsql' " + postgresLiteral("BEGIN "+body+" END") + ";" }},
	)
}

func (w *postgresWriter) serverCode() string {
	return w.oneOf(
		option{4, func() string { return w.block(w.innerStatement() + ";") }},
		option{3, func() string { return w.block("EXECUTE " + postgresLiteral(w.innerStatement()) + ";") }},
		option{1, func() string { return w.block("EXECUTE $q$" + w.innerStatement() + "$q$;") }},
		option{2, func() string { return w.block(w.createType() + "; EXCEPTION WHEN duplicate_object THEN NULL;") }},
		option{2, w.guardedColumn},
		option{1, w.formattedStatement},
		option{2, w.calledRoutine},
	)
}

// guardedColumn adds a column unless it is there, as it sometimes is.
func (w *postgresWriter) guardedColumn() string {
	table := w.table()
	name := anyOf(w.dice, postgresColumnNames)
	table.columns = append(table.columns, postgresColumn{name: name, kind: pgOther})
	target := w.refer(table.postgresName)
	add := fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s int;", target, w.quote(name))
	if w.chance(40) {
		return w.block(add + " EXCEPTION WHEN duplicate_column THEN RAISE NOTICE 'ALTER TABLE skipped';")
	}
	return w.block(fmt.Sprintf("IF NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = %s::regclass AND attname = %s) THEN %s END IF;",
		postgresLiteral(target), postgresLiteral(name), add))
}

// formattedStatement puts DDL together at run time, from constants.
func (w *postgresWriter) formattedStatement() string {
	table := w.table()
	column := postgresColumn{name: w.freeColumnName(table)}
	table.columns = append(table.columns, column)
	if w.chance(50) {
		start := postgresLiteral("ALTER TABLE " + w.refer(table.postgresName))
		return w.block(fmt.Sprintf("EXECUTE %s || %s;", start, postgresLiteral(" ADD "+w.quote(column.name)+" int")))
	}
	return w.block(fmt.Sprintf("EXECUTE format('ALTER TABLE %%I.%%I ADD %%I int', %s, %s, %s);",
		postgresLiteral(table.schema), postgresLiteral(table.name), postgresLiteral(column.name)))
}

func (w *postgresWriter) calledRoutine() string {
	name := fmt.Sprint("public.migrate", w.number())
	body := w.innerStatement()
	if w.chance(50) {
		return fmt.Sprintf("CREATE PROCEDURE %s() LANGUAGE plpgsql AS $p$ BEGIN %s; END $p$;\nCALL %[1]s();", name, body)
	}
	return fmt.Sprintf("CREATE FUNCTION %s() RETURNS void AS $f$ BEGIN %s; END $f$ LANGUAGE plpgsql;\nSELECT %[1]s();", name, body)
}

func (w *postgresWriter) clientCode() string {
	return w.oneOf(
		option{6, w.clientBranch},
		option{2, func() string { return "SELECT " + postgresLiteral(w.innerStatement()) + ` \gexec` }},
		option{1, func() string { return w.innerStatement() + ` \g` }},
		option{2, func() string {
			table := w.table()
			name := strings.ReplaceAll(postgresLiteral(w.refer(table.postgresName)), `\`, `\\`)
			return fmt.Sprintf("\\set target %s\nALTER TABLE :target %s;", name, w.addColumn(table))
		}},
		option{1, func() string {
			w.tables = without(w.tables, func(table *postgresTable) bool { return table.schema == temporarySchema })
			return w.pick("DISCARD TEMP;", "DISCARD TEMPORARY;")
		}},
	)
}

func (w *postgresWriter) clientBranch() string {
	skipped := w.undone(w.statement) + ";"
	taken := w.statement() + ";"
	yes := w.pick("true", "on", "1", "yes")
	no := w.pick("false", "off", "0", "no")
	return strings.Join(anyOf(w.dice, [][]string{
		{`\if ` + yes, taken, `\else`, skipped, `\endif`},
		{`\if ` + no, skipped, `\else`, taken, `\endif`},
		{`\if ` + no, skipped, `\elif ` + yes, taken, `\endif`},
		{`\set wanted ` + no, `\if :wanted`, `\if ` + yes, skipped, `\endif`, `\endif`, taken},
	}), "\n")
}

// noise changes no table.
func (w *postgresWriter) noise() string {
	ddl := w.undone(w.innerStatement)
	text := postgresLiteral(ddl + ";")
	name := fmt.Sprint("public.unused", w.number())
	table := w.refer(w.table().postgresName)
	return w.pick(
		"SELECT "+text+";",
		"SELECT $x$ "+ddl+"; $x$, E'it\\'s; DROP TABLE t', 1 AS begin;",
		"/* "+ddl+"; /* nested */ "+ddl+"; */ SELECT 1;",
		"-- "+ddl+";",
		w.block("RAISE NOTICE '%', "+text+";"),
		"CREATE FUNCTION "+name+"() RETURNS void LANGUAGE plpgsql AS $f$ BEGIN "+ddl+"; END $f$;",
		"CREATE FUNCTION "+name+"(begin int) RETURNS int LANGUAGE sql AS 'SELECT 1';",
		"CREATE FUNCTION "+name+"(x int) RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT CASE WHEN x > 0 THEN 1 END; END;",
		"CREATE VIEW "+name+" AS SELECT "+text+" AS begin;",
		"CREATE RULE "+w.pick("r1", "r2")+" AS ON DELETE TO "+table+" DO ALSO (NOTIFY a; NOTIFY b);",
		"GRANT SELECT ON "+table+" TO PUBLIC;",
		"COPY "+table+" TO STDOUT;",
		"ANALYZE "+table+";",
		`\echo DROP TABLE t;`,
	)
}
