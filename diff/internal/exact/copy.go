package exact

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// side is one copy of the schema, in the target's names.
type side struct {
	place  pipeline.Place
	engine *dialect.Dialect
	// catalog has only what is in scope.
	catalog     *schema.Catalog
	definitions schema.Definitions
	tables      map[schema.Name]*schema.Table
	// details holds the definitions that add to a table, a key or a type of the model.
	details map[key]*schema.Definition
}

// homeOf is the schema of what names none: the engine's default, or else the only one that tables name.
func homeOf(s *match.Side) string {
	if usual := s.DefaultSchema(); usual != "" {
		return usual
	}
	if schemas := s.Schemas(); len(schemas) == 1 {
		return schemas[0]
	}
	return ""
}

// mover puts one side's objects into other schemas.
type mover struct {
	engine *dialect.Dialect
	home   string
	// partners gives the new name of each schema that is compared.
	partners map[string]string
	// renames has only those that differ.
	renames map[string]string
	inScope func(schema.Name) bool
}

func newMover(s *match.Side, partners map[string]string, inScope func(schema.Name) bool) *mover {
	m := &mover{engine: s.Dialect, home: homeOf(s), partners: partners, renames: map[string]string{}, inScope: inScope}
	for from, to := range partners {
		if from != to && from != "" {
			m.renames[from] = to
		}
	}
	return m
}

func (m *mover) schemaOf(name string) (moved string, isCompared bool) {
	moved, isCompared = m.partners[cmp.Or(name, m.home)]
	if !isCompared {
		return name, false
	}
	return moved, true
}

// text gives the schemas in a piece of SQL their new names.
func (m *mover) text(sql string) string {
	return definition.MoveSchemas(m.engine.Syntax, sql, m.renames, m.engine.Quote)
}

func (m *mover) move(s *match.Side) *side {
	moved := &side{
		place:   s.Place,
		engine:  s.Dialect,
		catalog: new(*s.Catalog),
		tables:  make(map[schema.Name]*schema.Table, len(s.Catalog.Tables)),
		details: map[key]*schema.Definition{},
	}
	moved.catalog.Tables = nil
	for _, t := range s.Catalog.Tables {
		if to, isCompared := m.schemaOf(t.Schema); isCompared && m.inScope(t.ID()) && !s.IsInternalTable(t.ID()) {
			table := m.table(t, to)
			moved.catalog.Tables = append(moved.catalog.Tables, table)
			moved.tables[table.ID()] = table
		}
	}
	moved.catalog.Types = nil
	for _, t := range s.Catalog.Types {
		moved.catalog.Types = append(moved.catalog.Types, m.userType(t))
	}
	if s.Catalog.Definitions != nil {
		moved.definitions = *s.Catalog.Definitions
		moved.takeDefinitions(m)
	}
	return moved
}

func (m *mover) table(t *schema.Table, to string) *schema.Table {
	if t.Schema == to && len(m.renames) == 0 {
		return t
	}
	t = t.Clone()
	t.Schema = to
	for i := range t.Columns {
		column := &t.Columns[i]
		column.Type = m.text(column.Type)
		column.Default = m.text(column.Default)
		column.Generated = m.text(column.Generated)
	}
	for i := range t.Constraints {
		k := &t.Constraints[i]
		k.Expression = m.text(k.Expression)
		if k.References != nil {
			k.References.Table.Schema, _ = m.schemaOf(k.References.Table.Schema)
		}
	}
	for i := range t.Indexes {
		index := &t.Indexes[i]
		index.Where = m.text(index.Where)
		for j := range index.Parts {
			index.Parts[j].Expression = m.text(index.Parts[j].Expression)
		}
	}
	return t
}

func (m *mover) userType(t schema.UserType) schema.UserType {
	t.Schema, _ = m.schemaOf(t.Schema)
	t.Base = m.text(t.Base)
	t.Default = m.text(t.Default)
	t.Checks = slices.Clone(t.Checks)
	for i := range t.Checks {
		t.Checks[i].Expression = m.text(t.Checks[i].Expression)
	}
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = m.text(t.Fields[i].Type)
	}
	return t
}

// takeDefinitions moves them, and sets apart those that only add to the model.
func (s *side) takeDefinitions(m *mover) {
	moved := slices.Clone(s.definitions.List)
	s.definitions.List = nil
	for i := range moved {
		d := &moved[i]
		to, isCompared := m.schemaOf(d.Schema)
		belongsTo := schema.Name{Schema: d.Schema, Name: cmp.Or(d.Table, d.Name)}
		if !isCompared && d.Kind != definition.Extension || !m.inScope(belongsTo) {
			continue
		}
		d.Schema = to
		d.SQL = m.text(d.SQL)
		d.Arguments = m.text(d.Arguments)
		if d.Kind == definition.Schema {
			d.Name = to
		}

		if d.SQL == "" && d.Kind != definition.Sequence && d.Kind != definition.Schema {
			s.details[keyOf(d)] = d
		} else {
			s.definitions.List = append(s.definitions.List, *d)
		}
	}
}

// isPrinted reports whether a server wrote the side's texts.
func (s *side) isPrinted() bool {
	return s.definitions.Origin == schema.FromServer || s.definitions.Origin == schema.FromDump
}

// mayLack says why the side may be without some definitions of a kind, or "".
func (s *side) mayLack(kind schema.DefinitionKind) string {
	for _, unread := range s.definitions.Unread {
		if unread.Kind == kind {
			return unread.Why
		}
	}
	return ""
}

// detailsOf returns what the model leaves out of a table, a key or a type. It is never nil.
func (s *side) detailsOf(k key) *schema.Definition {
	if found := s.details[k]; found != nil {
		return found
	}
	return &schema.Definition{Kind: k.kind, Schema: k.schema, Name: k.name, Table: k.table}
}

// copyOf returns a table with its settings.
func (s *side) copyOf(t *schema.Table) dialect.TableCopy {
	return dialect.TableCopy{Table: t, Settings: s.detailsOf(tableKey(t.ID())).Settings}
}
