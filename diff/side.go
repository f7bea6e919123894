package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// side is a catalog with its dialect.
type side struct {
	*dialect.Dialect
	catalog *schema.Catalog
	place   pipeline.Place
	// byName holds the tables under their names in lower case.
	byName map[string][]*schema.Table
	// unread holds, in lower case, the names of the tables that could not be read.
	unread    map[string]bool
	domains   map[[2]string]*value.Domain
	essences  map[string]string
	userTypes map[string]*schema.UserType
}

func newSide(cat *schema.Catalog, place pipeline.Place) (*side, error) {
	d, err := dialects.For(cat.Engine)
	if err != nil {
		return nil, err
	}
	s := &side{Dialect: d, place: place, essences: map[string]string{}}
	s.adopt(cat)
	return s, nil
}

func (s *side) adopt(cat *schema.Catalog) {
	s.catalog, s.byName, s.unread, s.domains = cat, make(map[string][]*schema.Table, len(cat.Tables)), map[string]bool{}, map[[2]string]*value.Domain{}
	s.userTypes = map[string]*schema.UserType{}
	for _, t := range cat.Tables {
		key := strings.ToLower(t.Name)
		s.byName[key] = append(s.byName[key], t)
	}
	for _, gap := range cat.Gaps {
		s.unread[strings.ToLower(gap.Table.Name)] = true
	}
}

// domain is cached, since a schema has few distinct types and many columns.
func (s *side) domain(c *schema.Column) *value.Domain {
	key := [2]string{c.Type, c.Charset}
	d := s.domains[key]
	if d == nil {
		d = new(s.Domain(s.catalog, c))
		s.domains[key] = d
	}
	return d
}

func (s *side) essence(expression string) string {
	essence, known := s.essences[expression]
	if !known {
		essence = ddl.Essence(s.Syntax, expression)
		s.essences[expression] = essence
	}
	return essence
}

func (s *side) collation(c *schema.Column) value.Collation {
	if s.Collation == nil {
		return value.Collation{Name: "binary"}
	}
	return s.Collation(s.catalog, c)
}

func (s *side) isHelper(name schema.Name) bool {
	return s.IsHelper != nil && s.IsHelper(name.Name, func(other string) bool { return len(s.byName[strings.ToLower(other)]) > 0 })
}

// schemas lists the schemas that were read or that hold a table.
func (s *side) schemas() []string {
	names := slices.Clone(s.catalog.Schemas)
	for _, t := range s.catalog.Tables {
		if len(names) == 0 || names[len(names)-1] != t.Schema {
			names = append(names, t.Schema)
		}
	}
	for _, gap := range s.catalog.Gaps {
		if gap.Table.Name != "" && len(s.catalog.Tables) == 0 {
			names = append(names, gap.Table.Schema)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// findSchema matches a name exactly, then ignoring case. Tables that name no
// schema are in whichever one is asked for.
func (s *side) findSchema(schemas []string, name string) (string, bool) {
	if slices.Contains(schemas, name) {
		return name, true
	}
	name = cmp.Or(name, s.Syntax.Habits.DefaultSchema)
	if at := slices.IndexFunc(schemas, func(have string) bool { return strings.EqualFold(have, name) }); at >= 0 {
		return schemas[at], true
	}
	return "", slices.Equal(schemas, []string{""})
}

// charsetOf names the character set of a text column as its engine does.
func (s *side) charsetOf(d *value.Domain) string {
	if d.Charset == nil || s.CharsetName == nil {
		return "UTF-8"
	}
	return cmp.Or(s.CharsetName(d.Charset), d.Charset.AnyName())
}
