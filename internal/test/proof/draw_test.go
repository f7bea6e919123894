package proof

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

var names = []string{"a", "b", "amount", "note", "order", "select", "Mixed", "two words", "it's", "back`tick", "semi;colon", "x -- y", "y /* z", "名字",
	`back\slash`, "100%s", "a&b", ":v", "$$", `qu"ote`, "new\nline"}

type column struct {
	name string
	columnType
	notNull, hasDefault bool
}

type table struct {
	name        string
	columns     []column
	key, index  []string
	partitionBy string
	bounds      []int
}

// drawer draws a source schema and a target that has drifted from it.
type drawer struct {
	*rand.Rand
	source, target schema.Engine
}

func newDrawer(seed int, target schema.Engine) drawer {
	d := drawer{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), target: target}
	d.source = pick(d, []schema.Engine{target, schema.Oracle, schema.MySQL, schema.MariaDB, schema.Postgres})
	return d
}

func pick[T any](d drawer, items []T) T { return items[d.IntN(len(items))] }

func (d drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d drawer) names(n int) (drawn []string) {
	for len(drawn) < n {
		name := pick(d, names)
		if !slices.Contains(drawn, name) && (!strings.ContainsAny(name, "\"\n") || d.source != schema.Oracle && d.target != schema.Oracle) {
			drawn = append(drawn, name)
		}
	}
	return drawn
}

func (d drawer) column(engine schema.Engine, name, group string) column {
	c := column{name: name, notNull: d.oneIn(3), hasDefault: d.oneIn(4)}
	for c.sql == "" || group != "" && c.group != group {
		c.columnType = pick(d, typesOf[engine])
	}
	return c
}

func (d drawer) pair() (source, target []table) {
	for i, name := range d.names(1 + d.IntN(3)) {
		s, t := table{name: name}, table{name: name}
		columns := d.names(2 + d.IntN(5))
		for _, name := range columns[1:] {
			from := d.column(d.source, name, "")
			to := d.column(d.target, name, dialect.When(!d.oneIn(8), from.group))
			if s.columns = append(s.columns, from); !d.oneIn(6) {
				t.columns = append(t.columns, to)
			}
		}
		if d.oneIn(4) {
			t.columns = slices.Insert(t.columns, d.IntN(len(t.columns)+1), d.column(d.target, columns[0], ""))
		}
		d.finish(&s, d.source)
		if d.finish(&t, d.target); d.oneIn(4) {
			d.Shuffle(len(t.columns), func(i, j int) { t.columns[i], t.columns[j] = t.columns[j], t.columns[i] })
		}
		if source = append(source, s); i == 0 || !d.oneIn(2) {
			target = append(target, t)
		}
	}
	return source, target
}

// finish gives a table an id, keys and partitions.
func (d drawer) finish(t *table, engine schema.Engine) {
	id := of("number", pick(d, []string{"smallint", "integer", "bigint"}), "1")
	if engine == schema.Oracle {
		id.sql = pick(d, []string{"NUMBER(4)", "NUMBER(10)"})
	}
	if t.columns = slices.Insert(t.columns, 0, column{name: "id", columnType: id}); !d.oneIn(6) {
		t.key = []string{"id"}
	}
	if c := &t.columns[min(1, len(t.columns)-1)]; c.name != "id" && c.keyable() && t.key != nil && d.oneIn(3) {
		t.key = append(t.key, c.name)
	}
	if c := pick(d, t.columns); c.name != "id" && c.keyable() && d.oneIn(3) {
		t.index = []string{c.name}
	}
	if d.oneIn(4) {
		t.partitionBy, t.bounds = pick(d, []string{"RANGE", "LIST"}), pick(d, [][]int{{1, 2}, {1, 2, 10}, {1, 5, 20}})
	}
}

// spell writes a name so that the plain ones fold as they do in each engine.
func spell(engine schema.Engine, name string) string {
	if engine == schema.Oracle && name == strings.ToLower(name) {
		name = strings.ToUpper(name)
	}
	return dialectOf(engine).Quote(name)
}

func (t table) ddl(engine schema.Engine) string {
	d := dialectOf(engine)
	list := func(names []string) string {
		return dialect.JoinEach(names, ", ", func(name string) string { return spell(engine, name) })
	}
	items := dialect.JoinEach(t.columns, ",\n  ", func(c column) string {
		text := spell(engine, c.name) + " " + c.sql
		if c.hasDefault && len(c.values) > 0 && c.keyable() {
			text += " DEFAULT " + d.Literal(c.values[0])
		}
		return text + dialect.When(c.notNull, " NOT NULL")
	})
	name := spell(engine, t.name)
	text := "CREATE TABLE " + name + " (\n  " + items + dialect.When(t.key != nil, ",\n  PRIMARY KEY ("+list(t.key)+")") + ")" + t.partitions(engine) + ";\n"
	return text + dialect.When(t.index != nil, fmt.Sprintf("CREATE INDEX %s ON %s (%s);\n", spell(engine, t.name+"_x"), name, list(t.index)))
}

func (t table) partitions(engine schema.Engine) string {
	if t.partitionBy == "" {
		return ""
	}
	var parts []string
	from := "MINVALUE"
	for _, n := range t.bounds {
		bound := fmt.Sprintf("IN (%d)", n)
		switch {
		case t.partitionBy == "RANGE" && engine == schema.Postgres:
			bound, from = fmt.Sprintf("FROM (%s) TO (%d)", from, n), fmt.Sprint(n)
		case t.partitionBy == "RANGE":
			bound = fmt.Sprintf("LESS THAN (%d)", n)
		case engine == schema.Oracle:
			bound = fmt.Sprintf("(%d)", n)
		}
		if engine == schema.Postgres {
			parts = append(parts, fmt.Sprintf(";\nCREATE TABLE %s PARTITION OF %s FOR VALUES %s", spell(engine, fmt.Sprint(t.name, "_p", n)), spell(engine, t.name), bound))
		} else {
			parts = append(parts, fmt.Sprintf("PARTITION p%d VALUES %s", n, bound))
		}
	}
	if engine == schema.Postgres {
		return " PARTITION BY " + t.partitionBy + " (id)" + strings.Join(parts, "")
	}
	return " PARTITION BY " + t.partitionBy + " (id) (" + strings.Join(parts, ", ") + ")"
}

func schemaDDL(engine schema.Engine, tables []table) string {
	return prelude(engine) + dialect.JoinEach(tables, "", func(t table) string { return t.ddl(engine) })
}

// row writes the table's one row, with a boundary value in each column.
func (d drawer) row(t table) string {
	return "INSERT INTO " + spell(d.target, t.name) + " VALUES (" +
		dialect.JoinEach(t.columns, ", ", func(c column) string { return dialectOf(d.target).Literal(pick(d, c.values)) }) + ");\n"
}
