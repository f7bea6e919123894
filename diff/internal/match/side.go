package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/expression"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Side is the source or the target: a catalog with its dialect.
type Side struct {
	Dialect *dialect.Dialect
	Catalog *schema.Catalog
	Place   pipeline.Place

	// byName holds the tables, and unread the names of those that could not be read, in lower case.
	byName map[string][]*schema.Table
	unread map[string]bool
	// bySchema splits a long list of byName by schema, and schemas is the result of Schemas. Both are made on first use.
	bySchema map[string]map[string][]*schema.Table
	schemas  []string

	// A schema has many columns and few distinct types, expressions and character sets, so these are cached.
	domains     map[declaredType]*value.Domain
	userTypes   map[string]*schema.UserType
	normal      map[string]string
	expressions map[string]*expression.Tree
	charsets    map[string]bool

	// These come from the server's state, and are made on first use.
	owners    map[schema.Name]string
	sequences *sequenceIndex
}

type declaredType struct {
	name    string
	charset string
	clauses string
}

// NewSide indexes a catalog.
func NewSide(cat *schema.Catalog, place pipeline.Place) (*Side, error) {
	d, err := dialects.For(cat.Engine)
	if err != nil {
		return nil, err
	}
	empty := &Side{
		Dialect:     d,
		Place:       place,
		normal:      map[string]string{},
		expressions: map[string]*expression.Tree{},
		charsets:    map[string]bool{},
	}
	return empty.WithCatalog(cat), nil
}

// WithCatalog returns the same side as another catalog has it.
func (s *Side) WithCatalog(cat *schema.Catalog) *Side {
	side := &Side{
		Dialect:     s.Dialect.ForOneCatalog(),
		Catalog:     cat,
		Place:       s.Place,
		byName:      make(map[string][]*schema.Table, len(cat.Tables)),
		unread:      map[string]bool{},
		bySchema:    map[string]map[string][]*schema.Table{},
		domains:     map[declaredType]*value.Domain{},
		userTypes:   map[string]*schema.UserType{},
		normal:      s.normal,
		expressions: s.expressions,
		charsets:    s.charsets,
	}
	for _, t := range cat.Tables {
		name := strings.ToLower(t.Name)
		side.byName[name] = append(side.byName[name], t)
	}
	for _, gap := range cat.Gaps {
		side.unread[strings.ToLower(gap.Table.Name)] = true
	}
	return side
}

// IsSource tells the source from the target.
func (s *Side) IsSource() bool {
	return s.Place == pipeline.OnSource
}

// TablesNamed returns the tables with a name, in any schema and ignoring case.
func (s *Side) TablesNamed(name string) []*schema.Table {
	return s.byName[strings.ToLower(name)]
}

// manyNamesakes is the number of tables of one name from which an index is faster than a search.
const manyNamesakes = 8

// TablesIn returns the tables of one schema that have a name, ignoring the case of the table's.
func (s *Side) TablesIn(name schema.Name) []*schema.Table {
	key := strings.ToLower(name.Name)
	namesakes := s.byName[key]
	isElsewhere := func(t *schema.Table) bool { return t.Schema != name.Schema }
	if len(namesakes) < manyNamesakes {
		if !slices.ContainsFunc(namesakes, isElsewhere) {
			return namesakes
		}
		return slices.DeleteFunc(slices.Clone(namesakes), isElsewhere)
	}

	if s.bySchema[key] == nil {
		s.bySchema[key] = map[string][]*schema.Table{}
		for _, t := range namesakes {
			s.bySchema[key][t.Schema] = append(s.bySchema[key][t.Schema], t)
		}
	}
	return s.bySchema[key][name.Schema]
}

// IsUnread reports whether a table of this name could not be read.
func (s *Side) IsUnread(name string) bool {
	return s.unread[strings.ToLower(name)]
}

// IsInternalTable reports whether the engine or a tool made a table for itself.
func (s *Side) IsInternalTable(name schema.Name) bool {
	if s.Dialect.IsInternalTable == nil {
		return false
	}
	exists := func(other string) bool { return len(s.TablesNamed(other)) > 0 }
	return s.Dialect.IsInternalTable(name.Name, exists)
}

// Schemas lists the schemas that were read or that hold a table.
func (s *Side) Schemas() []string {
	if s.schemas == nil {
		s.schemas = s.listSchemas()
	}
	return s.schemas
}

func (s *Side) listSchemas() []string {
	names := slices.Clone(s.Catalog.Schemas)
	for _, t := range s.Catalog.Tables {
		if len(names) == 0 || names[len(names)-1] != t.Schema {
			names = append(names, t.Schema)
		}
	}
	if len(s.Catalog.Tables) == 0 {
		for _, gap := range s.Catalog.Gaps {
			if gap.Table.Name != "" {
				names = append(names, gap.Table.Schema)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// DefaultSchema is where the engine puts a table that names no schema, or "".
func (s *Side) DefaultSchema() string {
	return s.Dialect.Syntax.Behavior.DefaultSchema
}

// Writer writes the side's SQL about a table, which may be nil.
func (s *Side) Writer(t *schema.Table) dialect.Writer {
	return s.Dialect.On(s.Catalog, t)
}

// Domain returns the set of values that a column holds.
func (s *Side) Domain(c *schema.Column) *value.Domain {
	key := declaredType{name: c.Type, charset: c.Charset, clauses: c.Clauses}
	domain := s.domains[key]
	if domain == nil {
		domain = new(s.Dialect.Domain(s.Catalog, c))
		s.domains[key] = domain
	}
	return domain
}

// DomainOf returns the set of values that a type holds.
func (s *Side) DomainOf(t change.Type) *value.Domain {
	return s.Domain(&schema.Column{Type: t.Type, Charset: t.Charset})
}

// NormalForm spells an expression as a finding states it. Fingerprints hash it, so comparisons go by Expression.
func (s *Side) NormalForm(expression string) string {
	normal, known := s.normal[expression]
	if !known {
		normal = ddl.NormalForm(s.Dialect.Syntax, expression)
		s.normal[expression] = normal
	}
	return normal
}

// Collation says which values of a column compare as equal.
func (s *Side) Collation(c *schema.Column) value.Collation {
	if s.Dialect.Collation == nil {
		return value.Collation{Name: "binary"}
	}
	return s.Dialect.Collation(s.Catalog, c)
}

// CharsetName names the character set of a text domain as the engine does.
func (s *Side) CharsetName(d *value.Domain) string {
	if d.Charset == nil || s.Dialect.Charsets == nil {
		return finding.FactUnicode
	}
	return cmp.Or(s.Dialect.Charsets.Name(d.Charset), d.Charset.NeutralName())
}

// UserType returns the enum or domain that a column's type names, or nil.
func (s *Side) UserType(c *schema.Column) *schema.UserType {
	if s.Dialect.UserType == nil || len(s.Catalog.Types) == 0 {
		return nil
	}
	userType, known := s.userTypes[c.Type]
	if !known {
		userType = s.Dialect.UserType(s.Catalog, c.Type)
		s.userTypes[c.Type] = userType
	}
	return userType
}

// RefusesNull reports whether a column, or the domain that is its type, is NOT NULL.
func (s *Side) RefusesNull(c *schema.Column) bool {
	if c.NotNull {
		return true
	}
	userType := s.UserType(c)
	if userType == nil || !userType.NotNull {
		return false
	}
	isArray := s.Domain(c).Family == value.Array
	return !isArray
}

// IsFullyRead reports whether the catalog has all that this release reads. One that an earlier release stored has less.
func (s *Side) IsFullyRead() bool {
	return s.Catalog.Reading == 0
}

// OwnerOf returns the owner of a table, or "" if that was not read.
func (s *Side) OwnerOf(t *schema.Table) string {
	if s.owners == nil && s.Catalog.Server != nil {
		s.owners = serverstate.Owners(s.Catalog.Server)
	}
	return s.owners[t.ID()]
}

// FillsItself reports whether a column gets a value when a row brings none.
func (s *Side) FillsItself(c *schema.Column) bool {
	if c.Default != "" || c.Generated != "" || c.Identity != "" {
		return true
	}
	userType := s.UserType(c)
	return userType != nil && userType.Default != ""
}

// TypeOf returns a column's type with its character set and collation.
func TypeOf(c *schema.Column) change.Type {
	return change.Type{Type: c.Type, Charset: c.Charset, Collation: c.Collation}
}
