package proof

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

type column struct {
	columnType
	name       string
	notNull    bool
	hasDefault bool
}

// table is a drawn table, which can be written as any engine's DDL.
type table struct {
	name    string
	columns []column
	key     []string
	index   []string
	// partitionBy is RANGE or LIST, on the column id, or empty. Each bound makes a partition.
	partitionBy string
	bounds      []int
}

// quote writes a name so that the plain ones fold as they do in each engine.
func quote(engine schema.Engine, name string) string {
	if engine == schema.Oracle && name == strings.ToLower(name) {
		name = strings.ToUpper(name)
	}
	return dialectOf(engine).Quote(name)
}

func quoteList(engine schema.Engine, names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, quote(engine, name))
	}
	return strings.Join(quoted, ", ")
}

func schemaDDL(engine schema.Engine, tables []table) string {
	ddl := prelude(engine)
	for _, t := range tables {
		ddl += t.ddl(engine)
	}
	return ddl
}

func (c column) ddl(engine schema.Engine) string {
	ddl := quote(engine, c.name) + " " + c.sql
	// MySQL takes no literal default for TEXT and BLOB, which are also what it cannot index.
	if c.hasDefault && len(c.values) > 0 && c.indexable() {
		ddl += " DEFAULT " + dialectOf(engine).Literal(c.values[0])
	}
	if c.notNull {
		ddl += " NOT NULL"
	}
	return ddl
}

func (t table) ddl(engine schema.Engine) string {
	var items []string
	for _, c := range t.columns {
		items = append(items, c.ddl(engine))
	}
	if t.key != nil {
		items = append(items, "PRIMARY KEY ("+quoteList(engine, t.key)+")")
	}

	name := quote(engine, t.name)
	ddl := fmt.Sprintf("CREATE TABLE %s (\n  %s)%s;\n", name, strings.Join(items, ",\n  "), t.partitionClause(engine))
	if engine == schema.Postgres {
		ddl += t.postgresPartitions()
	}
	if t.index != nil {
		ddl += fmt.Sprintf("CREATE INDEX %s ON %s (%s);\n", quote(engine, t.name+"_x"), name, quoteList(engine, t.index))
	}
	return ddl
}

func (t table) partitionClause(engine schema.Engine) string {
	if t.partitionBy == "" {
		return ""
	}
	clause := " PARTITION BY " + t.partitionBy + " (id)"
	if engine == schema.Postgres {
		return clause
	}

	var partitions []string
	for _, bound := range t.bounds {
		var values string
		switch {
		case t.partitionBy == "RANGE":
			values = fmt.Sprintf("LESS THAN (%d)", bound)
		case engine == schema.Oracle:
			values = fmt.Sprintf("(%d)", bound)
		default:
			values = fmt.Sprintf("IN (%d)", bound)
		}
		partitions = append(partitions, fmt.Sprintf("PARTITION p%d VALUES %s", bound, values))
	}
	return clause + " (" + strings.Join(partitions, ", ") + ")"
}

// postgresPartitions are tables of their own.
func (t table) postgresPartitions() string {
	parent := quote(schema.Postgres, t.name)
	lower := "MINVALUE"

	var ddl strings.Builder
	for _, bound := range t.bounds {
		values := fmt.Sprintf("IN (%d)", bound)
		if t.partitionBy == "RANGE" {
			values = fmt.Sprintf("FROM (%s) TO (%d)", lower, bound)
			lower = strconv.Itoa(bound)
		}
		name := quote(schema.Postgres, fmt.Sprintf("%s_p%d", t.name, bound))
		fmt.Fprintf(&ddl, "CREATE TABLE %s PARTITION OF %s FOR VALUES %s;\n", name, parent, values)
	}
	return ddl.String()
}
