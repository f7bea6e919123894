package proof

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// identifiers has plain names, keywords, and names that break careless quoting.
var identifiers = []string{
	"a", "b", "amount", "note", "order", "select", "Mixed", "two words", "it's", "back`tick", "semi;colon",
	"x -- y", "y /* z", "名字", `back\slash`, "100%s", "a&b", ":v", "$$", `qu"ote`, "new\nline",
}

// generator draws a source schema and a target that has drifted from it.
type generator struct {
	random *rand.Rand
	source schema.Engine
	target schema.Engine
}

func newGenerator(seed int, target schema.Engine) generator {
	g := generator{random: rand.New(rand.NewPCG(uint64(seed), 1)), target: target}
	g.source = pick(g, []schema.Engine{target, schema.Oracle, schema.MySQL, schema.MariaDB, schema.Postgres})
	return g
}

func pick[T any](g generator, items []T) T { return items[g.random.IntN(len(items))] }

func shuffle[T any](g generator, items []T) {
	g.random.Shuffle(len(items), func(i, j int) {
		moved := items[i]
		items[i] = items[j]
		items[j] = moved
	})
}

func (g generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// between includes both ends.
func (g generator) between(least, most int) int { return least + g.random.IntN(most-least+1) }

// names draws distinct names that both engines allow.
func (g generator) names(count int) []string {
	hasOracle := g.source == schema.Oracle || g.target == schema.Oracle

	var drawn []string
	for len(drawn) < count {
		name := pick(g, identifiers)
		refused := hasOracle && strings.ContainsAny(name, "\"\n")
		if !refused && !slices.Contains(drawn, name) {
			drawn = append(drawn, name)
		}
	}
	return drawn
}

func (g generator) column(engine schema.Engine, name string, group typeGroup) column {
	drawn := column{name: name}
	drawn.notNull = g.oneIn(3)
	drawn.hasDefault = g.oneIn(4)
	for {
		drawn.columnType = pick(g, typesOf[engine])
		if group == anyGroup || drawn.group == group {
			return drawn
		}
	}
}

// schemas draws both sides. The target has the first table, and about half of the others.
func (g generator) schemas() (source, target []table) {
	for i, name := range g.names(g.between(1, 3)) {
		sourceTable, targetTable := g.tablePair(name)
		source = append(source, sourceTable)
		if i == 0 || !g.oneIn(2) {
			target = append(target, targetTable)
		}
	}
	return source, target
}

func (g generator) tablePair(name string) (source, target table) {
	source.name = name
	target.name = name

	columnNames := g.names(g.between(2, 6))
	targetOnlyName := columnNames[0]
	for _, columnName := range columnNames[1:] {
		sourceColumn := g.column(g.source, columnName, anyGroup)
		source.columns = append(source.columns, sourceColumn)

		group := sourceColumn.group
		if g.oneIn(8) {
			group = anyGroup
		}
		targetColumn := g.column(g.target, columnName, group)
		if !g.oneIn(6) {
			target.columns = append(target.columns, targetColumn)
		}
	}
	if g.oneIn(4) {
		position := g.between(0, len(target.columns))
		target.columns = slices.Insert(target.columns, position, g.column(g.target, targetOnlyName, anyGroup))
	}

	g.complete(&source, g.source)
	g.complete(&target, g.target)
	if g.oneIn(4) {
		shuffle(g, target.columns)
	}
	return source, target
}

// complete gives a table an id, and perhaps a key, an index and partitions.
func (g generator) complete(t *table, engine schema.Engine) {
	idType := typeOf(numberGroup, pick(g, []string{"smallint", "integer", "bigint"}), "1")
	if engine == schema.Oracle {
		idType.sql = pick(g, []string{"NUMBER(4)", "NUMBER(10)"})
	}
	t.columns = slices.Insert(t.columns, 0, column{name: "id", columnType: idType})

	if !g.oneIn(6) {
		t.key = []string{"id"}
		canExtendKey := len(t.columns) > 1 && t.columns[1].indexable()
		if canExtendKey && g.oneIn(3) {
			t.key = append(t.key, t.columns[1].name)
		}
	}

	indexed := pick(g, t.columns)
	if indexed.name != "id" && indexed.indexable() && g.oneIn(3) {
		t.index = []string{indexed.name}
	}

	if g.oneIn(4) {
		t.partitionBy = pick(g, []string{"RANGE", "LIST"})
		t.bounds = pick(g, [][]int{{1, 2}, {1, 2, 10}, {1, 5, 20}})
	}
}

// insertRow writes a target table's one row, with a boundary value in each column.
func (g generator) insertRow(t table) string {
	var values []string
	for _, c := range t.columns {
		values = append(values, dialectOf(g.target).Literal(pick(g, c.values)))
	}
	return "INSERT INTO " + quote(g.target, t.name) + " VALUES (" + strings.Join(values, ", ") + ");\n"
}
