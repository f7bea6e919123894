package exact

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// gatherTexts writes both definitions of what differs. A part of a table is shown in its table.
func (c *comparison) gatherTexts() {
	seen := map[schema.Name]bool{}
	for _, d := range c.differences {
		it := d.item()
		switch {
		case d.finding == nil:
		case it.isDefinition(), it.userType != nil:
			texts := Texts{Name: c.onSource(it.id()), Source: c.textOf(d.source), Target: c.textOf(d.target)}
			if !d.isNote {
				c.result.Texts = append(c.result.Texts, texts)
			}
		case !seen[it.owner.ID()]:
			name := it.owner.ID()
			seen[name] = true
			texts := Texts{Name: c.onSource(name), Source: c.textOfTable(c.source, name), Target: c.textOfTable(c.target, name)}
			c.result.Texts = append(c.result.Texts, texts)
		}
	}
}

// textOf takes nil for an item that a side lacks.
func (c *comparison) textOf(it *item) string {
	w := c.writer(nil)
	switch {
	case it == nil:
		return ""
	case it.userType != nil:
		return sqlOf(w.Exact.CreateType(w, it.userType))
	}
	statements := w.Define(it.definition, "")
	if it.kind == definition.Sequence && it.definition.Table != "" {
		statements = append(statements, w.OwnSequence(it.definition, it.definition.Table, it.definition.Column))
	}
	if fires := it.firing(); fires != "" {
		statements = append(statements, c.writer(it.owner).SetFiring(it.name, fires)...)
	}
	return sqlOf(statements)
}

func (c *comparison) textOfTable(s *side, name schema.Name) string {
	t := s.tables[name]
	if t == nil {
		return ""
	}
	w := s.engine.On(s.catalog, t)
	keys := slices.DeleteFunc(s.itemsOf(t), func(it *item) bool { return !it.isKey() })
	slices.SortStableFunc(keys, func(a, b *item) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name)) })

	statements := w.Exact.CreateTable(w, s.copyOf(t))
	for _, it := range keys {
		statements = append(statements, w.Exact.AddKey(w.On(s.catalog, it.onTable()), it.asKeyCopy())...)
	}
	if finish := w.Exact.FinishTable; finish != nil {
		statements = append(statements, finish(w, s.copyOf(t))...)
	}
	return sqlOf(statements)
}

// onTable returns the table or the partition that a key is on.
func (it *item) onTable() *schema.Table {
	if it.owner.ID() == it.tableName() {
		return it.owner
	}
	return &schema.Table{Schema: it.schema, Name: it.table, Columns: it.owner.Columns}
}

func sqlOf(statements []dialect.Statement) string {
	return dialect.JoinEach(statements, "\n", func(statement dialect.Statement) string { return statement.SQL + ";" })
}
