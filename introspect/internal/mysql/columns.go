package mysql

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/program/slab"
	"github.com/driftcheck/driftcheck/schema"
)

type placedColumn struct {
	position int
	schema.Column
}

// columns sorts in Go, because the server would use a temporary table. Rows
// mostly come table by table, so they are gathered in one reused buffer.
func (r *reader) columns() error {
	var current *schema.Table
	var gathered []placedColumn
	var kept slab.Of[schema.Column]
	positions := map[*schema.Table][]int32{}
	flush := func() {
		if current == nil {
			return
		}
		for i, position := range positions[current] {
			gathered = append(gathered, placedColumn{int(position), current.Columns[i]})
		}
		slices.SortFunc(gathered, func(a, b placedColumn) int { return cmp.Compare(a.position, b.position) })
		columns, order := kept.Make(len(gathered))[:len(gathered)], make([]int32, len(gathered))
		for i := range gathered {
			columns[i], order[i] = gathered[i].Column, int32(gathered[i].position)
		}
		current.Columns, positions[current], gathered = columns, order, gathered[:0]
	}
	err := r.eachOfTable("columns", func(t *schema.Table, v row) {
		if t != current {
			flush()
			current = t
		}
		gathered = append(gathered, placedColumn{v.number(1), r.column(t, v)})
	})
	flush()
	return err
}

func (r *reader) column(t *schema.Table, v row) schema.Column {
	c := schema.Column{Name: r.strings.Get(v[2]), NotNull: string(v[4]) == "NO", Collation: r.strings.Get(v[6]), Comment: v.text(9)}
	printed := r.strings.Get(v[3])
	if strings.HasSuffix(printed, " COMPRESSED*/") { // MariaDB's note on how it is stored
		printed = printed[:max(strings.LastIndex(printed, "/*"), 0)]
	}
	var err error
	if c.Type, err = r.types.Spell(printed); err != nil {
		r.gap(t, "column "+c.Name, err)
	}
	dialect.Syntax.Habits.SettleColumn(t, &c)
	extra := strings.ToUpper(r.strings.Get(v[7]))
	if strings.Contains(extra, "AUTO_INCREMENT") {
		c.Identity = schema.IdentityByDefault
	}
	if _, rule, found := strings.Cut(extra, "ON UPDATE "); found {
		c.Clauses = "ON UPDATE " + strings.TrimSuffix(strings.TrimSuffix(strings.Fields(rule)[0], ","), "()")
	}
	if srid := v.text(10); srid != "" {
		c.Clauses = "SRID " + srid
	}
	c.Invisible, c.Stored = strings.Contains(extra, "INVISIBLE"), strings.Contains(extra, "STORED")
	if len(v[8]) > 0 {
		c.Generated = r.expression(v.text(8))
	} else if v[5] != nil {
		c.Default = r.defaultValue(c.Type, v.text(5), extra)
	}
	return c
}

// expression undoes the extra round of escaping that MySQL 8 gives stored expressions.
func (r *reader) expression(text string) string {
	if r.catalog.Engine == schema.MySQL && r.atLeast(8) {
		text = strings.NewReplacer(`\\`, `\`, `\'`, "'").Replace(decodedOnce(text))
	}
	return ddl.Unwrapped(dialect.Syntax, text)
}

// defaultValue returns SQL. MariaDB prints that already; MySQL prints the bare value.
func (r *reader) defaultValue(declared, text, extra string) string {
	temporal := strings.HasPrefix(declared, "timestamp") || strings.HasPrefix(declared, "datetime")
	switch {
	case r.catalog.Engine == schema.MariaDB && r.atLeast(10, 2, 7):
		return ddl.Default(dialect.Syntax, text)
	case temporal && strings.HasPrefix(strings.ToUpper(text), "CURRENT_TIMESTAMP"), strings.HasPrefix(declared, "bit"):
		return text
	case strings.Contains(declared, "binary(") && strings.HasPrefix(text, "0x") && r.atLeast(8):
		// Dumps and people write printable bytes as text.
		if raw, err := hex.DecodeString(text[2:]); err == nil && !slices.ContainsFunc(raw, func(b byte) bool { return b < ' ' || b > '~' }) {
			return dialect.Literal(string(raw))
		}
		return text
	case strings.Contains(extra, "DEFAULT_GENERATED"):
		return "(" + r.expression(text) + ")"
	}
	return dialect.Literal(text)
}

// decodedOnce repairs the expressions whose UTF-8 bytes MySQL 8 prints as Latin-1 characters.
func decodedOnce(text string) string {
	var raw []byte
	for _, c := range text {
		if c > 0xFF {
			return text
		}
		raw = append(raw, byte(c))
	}
	if !utf8.Valid(raw) {
		return text
	}
	return string(raw)
}
