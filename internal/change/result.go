package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// Catalog returns the result so far. Later changes do not alter it.
func (e *Editor) Catalog() *schema.Catalog {
	result := e.catalog
	result.Types, result.Publications = slices.Clone(result.Types), slices.Clone(result.Publications)
	result.Tables = make([]*schema.Table, 0, len(e.entries))
	home := e.homeSchema()
	for _, en := range e.entries {
		if en.dropped || en.parent != nil {
			continue
		}
		if t := en.table; t.Schema == "" && home != "" && e.exactIn(home, t.Name) == nil {
			e.own(en).Schema = home
		}
		if en.owned {
			e.settle(en.table)
			en.owned = false
		}
		result.Tables = append(result.Tables, e.fold(en))
	}
	return &result
}

func (e *Editor) exactIn(schemaName, name string) *entry {
	for _, en := range e.byName[strings.ToLower(name)] {
		if en.table.ID() == (schema.Name{Schema: schemaName, Name: name}) {
			return en
		}
	}
	return nil
}

// homeSchema is where the tables that name no schema belong, if that is clear.
func (e *Editor) homeSchema() string {
	home := ""
	for _, en := range e.entries {
		switch named := en.table.Schema; {
		case named == "" || named == home || en.dropped:
		case e.habits.DefaultSchema != "":
			return e.habits.DefaultSchema
		case home != "":
			return ""
		default:
			home = named
		}
	}
	return home
}

func (e *Editor) fold(en *entry) *schema.Table {
	if !e.habits.PartitionsAreTables || en.table.Partitioning == nil {
		return en.table
	}
	folded, layout := *en.table, *en.table.Partitioning
	layout.Partitions = slices.Grow([]schema.Partition(nil), len(en.children))
	for _, child := range en.children {
		if child.dropped || child.parent != en {
			continue
		}
		t, p := e.fold(child), *child.bound
		p.Name, p.Schema, p.Sub, p.Unlogged, p.ReplicaIdentity = t.Name, "", t.Partitioning, t.Unlogged, t.ReplicaIdentity
		if cmp.Or(t.Schema, e.habits.DefaultSchema) != cmp.Or(folded.Schema, e.habits.DefaultSchema) {
			p.Schema = cmp.Or(t.Schema, e.habits.DefaultSchema)
		}
		layout.Partitions = append(layout.Partitions, p)
	}
	folded.Partitioning = &layout
	return &folded
}

func (e *Editor) settle(t *schema.Table) {
	if e.habits.AdoptsIndexes {
		t.Indexes = slices.DeleteFunc(t.Indexes, func(x schema.Index) bool {
			return slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool {
				return (k.Kind == schema.PrimaryKey || k.Kind == schema.Unique) && !k.Disabled && slices.Equal(k.Columns, catalog.PlainColumns(x.Parts))
			})
		})
	}
	for i := range t.Constraints {
		e.resolveParent(t, t.Constraints[i].References)
	}
	if slices.EqualFunc(t.StoredOrder, t.Columns, func(name string, c schema.Column) bool { return name == c.Name }) {
		t.StoredOrder = nil
	}
	if e.habits.SettleTable != nil {
		e.habits.SettleTable(t)
	}
}

func (e *Editor) resolveParent(child *schema.Table, ref *schema.Reference) {
	if ref == nil {
		return
	}
	ref.Table.Schema = cmp.Or(ref.Table.Schema, child.Schema)
	if parent := e.find(ref.Table); parent != nil && len(ref.Columns) == 0 && parent.table.PrimaryKey() != nil {
		ref.Columns = slices.Clone(parent.table.PrimaryKey().Columns)
	}
}
